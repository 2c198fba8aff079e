"""Provisions: the whole sentences and rows that a proposal is held against, with what must be quoted beside them."""

import re
from dataclasses import dataclass

from clausegate.controller.verification.force import MODAL
from clausegate.controller.verification.rules import split_rules, unlabelled
from clausegate.core.answers import Source
from clausegate.core.reading import Block, Reading
from clausegate.evidence.fusion import Hit
from clausegate.evidence.index import IndexedDocument
from clausegate.evidence.passages import Extent, block_sentences

MAX_SOURCES = 4  # Of one provision: a lead-in, the sentence with its exception, its list and a footnote.
_MAX_LIST = 1200  # Characters of a list that are quoted with its lead-in.
_INLINE_ITEM = re.compile(r"(?:[,;]? (?:and|or)|[,;:])? \((?:[a-z]|[ivx]{1,4})\) ")


@dataclass(frozen=True)
class Provision:
    document: IndexedDocument
    spans: tuple[Extent, ...]  # All that is quoted, in order.
    text: str  # What the models read: the sentence, or one item of it, with the lead-in that it needs.
    is_row: bool
    retrieval: float  # Its passage's fused score.

    @property
    def sources(self) -> tuple[Source, ...]:
        return tuple(self.document.source(*span) for span in self.spans)


def read_provisions(hit: Hit) -> list[Provision]:
    """Give a provision for each sentence of a passage, which may be several short ones."""
    reading, passage = hit.document.reading, hit.passage
    provisions = []
    for position in range(reading.block_at(passage.start), reading.block_at(passage.end - 1) + 1):
        block = reading.blocks[position]
        sentences = block_sentences(reading, block)
        lead = _lead_in(reading, block)
        for place, (start, end) in enumerate(sentences):
            if start < passage.start or end > passage.end:
                continue
            quoted = [*lead, (start, end), *_exception(reading, sentences[place : place + 2])]
            if end == block.end:
                quoted += _items(reading, position)
            quoted += _footnote(reading, position, start, end)
            spans, text = _merged(reading, quoted), _text(reading, (start, end))
            if lead and not (text[:1].isupper() and MODAL.search(text)):  # With its own modal, an item stands alone.
                text = f"{_text(reading, lead[0])} {text}"
            provisions += [Provision(hit.document, spans, each, bool(block.cells), hit.score) for each in _duties(text)]
    return provisions


def _text(reading: Reading, span: Extent) -> str:
    return unlabelled(" ".join(reading.text[slice(*span)].split()))


def _duties(text: str) -> list[str]:
    """Part "X will: (a) ..., (b) ..." into a sentence for each duty, as the models lose one among many."""
    lead, *items = _INLINE_ITEM.split(text)
    if len(items) < 2 or not re.search(r"\b(?:will|shall|must|not|to)$", lead):
        return [text]
    return [f"{lead} {item}" for item in items]


def _lead_in(reading: Reading, block: Block) -> list[Extent]:
    if block.kind == "item" and block.parent is not None:
        return block_sentences(reading, reading.blocks[block.parent])[-1:]
    return []


def _exception(reading: Reading, pair: list[Extent]) -> list[Extent]:
    rules = split_rules("\n".join(reading.text[start:end] for start, end in pair))
    return pair[1:] if rules and rules[0].exceptions else []


def _items(reading: Reading, position: int) -> list[Extent]:
    """A lead-in says nothing without its list."""
    end = opens = reading.blocks[position].end
    if not reading.text.endswith(":", 0, opens):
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
