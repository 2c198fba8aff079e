"""Provisions: the sentences and rows that a proposal is checked against, each with the context to quote."""

import re
from dataclasses import dataclass

from clausegate.core.answers import Source
from clausegate.core.reading import Block, Reading
from clausegate.evidence.fusion import Hit
from clausegate.evidence.index import IndexedDocument
from clausegate.evidence.passages import Extent, block_sentences
from clausegate.evidence.quoting import widen
from clausegate.language.modals import MODAL
from clausegate.language.sentences import without_label

MAX_SOURCES = 4  # Of one provision: a lead-in, the sentence with its exception, its list and a footnote.
_QUOTE_CHARS = 1500  # Characters. A lead-in is quoted with its list if that fits.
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
        lead = _lead_in(reading, block)
        for start, end in block_sentences(reading, block):
            if start < passage.start or end > passage.end:
                continue
            spans = widen(reading, start, end, room=_QUOTE_CHARS, neighbours=False)
            nearest = sorted(sorted(spans, key=lambda span: max(span[0] - start, start - span[1]))[:MAX_SOURCES])
            text = _text(reading, (start, end))
            if lead and not (text[:1].isupper() and MODAL.search(text)):  # With its own modal, an item stands alone.
                text = f"{_text(reading, lead[0])} {text}"
            provisions += [
                Provision(hit.document, tuple(nearest), each, bool(block.cells), hit.score) for each in _duties(text)
            ]
    return provisions


def _text(reading: Reading, span: Extent) -> str:
    return without_label(" ".join(reading.text[slice(*span)].split()))


def _duties(text: str) -> list[str]:
    """Split "X will: (a) ..., (b) ..." into one sentence per duty, as the models miss one duty among many."""
    lead, *items = _INLINE_ITEM.split(text)
    if len(items) < 2 or not re.search(r"\b(?:will|shall|must|not|to)$", lead):
        return [text]
    return [f"{lead} {item}" for item in items]


def _lead_in(reading: Reading, block: Block) -> list[Extent]:
    if block.kind == "item" and block.parent is not None:
        return block_sentences(reading, reading.blocks[block.parent])[-1:]
    return []
