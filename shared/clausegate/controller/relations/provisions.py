"""Provisions: the whole sentences and rows that a proposal is held against, with what must be quoted beside them."""

from bisect import bisect_right
from dataclasses import dataclass

from clausegate.controller.verification.rules import split_rules, unlabelled
from clausegate.core.answers import Source
from clausegate.core.reading import Block, Reading
from clausegate.evidence.fusion import Hit
from clausegate.evidence.index import IndexedDocument
from clausegate.evidence.passages import Extent, block_sentences

MAX_SOURCES = 4  # Of one provision: a lead-in, the sentence, an exception and a footnote.
_MAX_LIST = 1200  # Characters of a list that are quoted with its lead-in.


@dataclass(frozen=True)
class Provision:
    document: IndexedDocument
    sentence: Extent
    spans: tuple[Extent, ...]  # All that is quoted, in order.
    text: str  # What the models read: the sentence with its lead-in.
    context: str  # Its headings, or the name of its row.
    retrieval: float  # Its passage's fused score.

    @property
    def sources(self) -> tuple[Source, ...]:
        return tuple(self.document.source(*span) for span in self.spans)


def read_provisions(hit: Hit) -> list[Provision]:
    """Give a provision for each sentence of a passage, which may be several short ones."""
    reading, passage = hit.document.reading, hit.passage
    provisions = []
    for position in range(_block_at(reading, passage.start), _block_at(reading, passage.end - 1) + 1):
        block = reading.blocks[position]
        sentences = block_sentences(reading, block)
        lead = _lead_in(reading, block, sentences)
        for place, (start, end) in enumerate(sentences):
            if start < passage.start or end > passage.end:
                continue
            quoted = [*lead, (start, end), *_exception(reading, sentences[place : place + 2])]
            if end == block.end:
                quoted += _items(reading, position)
            quoted += _footnote(reading, position, start, end)
            text = " ".join(unlabelled(" ".join(reading.text[a:b].split())) for a, b in sorted({*lead, (start, end)}))
            spans = _merged(reading, quoted)[:MAX_SOURCES]
            provisions.append(Provision(hit.document, (start, end), spans, text, passage.context, hit.score))
    return provisions


def _block_at(reading: Reading, offset: int) -> int:
    return max(0, bisect_right(reading.blocks, offset, key=lambda block: block.start) - 1)


def _lead_in(reading: Reading, block: Block, sentences: list[Extent]) -> list[Extent]:
    if block.kind == "item" and block.parent is not None:
        return block_sentences(reading, reading.blocks[block.parent])[-1:]
    return []


def _exception(reading: Reading, pair: list[Extent]) -> list[Extent]:
    rules = split_rules("\n".join(reading.text[start:end] for start, end in pair))
    return pair[1:] if rules and rules[0].exceptions else []


def _items(reading: Reading, position: int) -> list[Extent]:
    """A lead-in says nothing without its list."""
    end = opens = reading.blocks[position].end
    if not reading.text[:opens].endswith(":"):
        return []
    for block in reading.blocks[position + 1 : position + 50]:
        if block.kind != "item" or block.parent is None or block.parent < position or block.end - opens > _MAX_LIST:
            break
        end = block.end
    return [(reading.blocks[position + 1].start, end)] if end > opens else []


def _footnote(reading: Reading, position: int, start: int, end: int) -> list[Extent]:
    notes = (block for block in reading.blocks if block.kind == "footnote" and block.parent == position)
    return [(note.start, note.end) for note in notes if note.anchor is not None and start < note.anchor <= end][:1]


def _merged(reading: Reading, spans: list[Extent]) -> tuple[Extent, ...]:
    merged: list[Extent] = []
    for start, end in sorted(set(spans)):
        if merged and not reading.text[merged[-1][1] : start].strip():
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return tuple(merged)
