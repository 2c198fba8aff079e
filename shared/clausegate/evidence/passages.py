"""Cut a reading into passages, the unit of retrieval, along its structure."""

from collections.abc import Iterator
from dataclasses import dataclass

from clausegate.core.reading import Block, Reading
from clausegate.evidence.sentences import split_sentences

# Change this with anything that changes a passage or its terms: stored segments are keyed by it.
PASSAGE_FINGERPRINT = "p1"

MAX_PASSAGE = 800  # Characters. A passage can be shown whole as a related source.
_MAX_CONTEXT = 120  # Characters of headings or lead-in that are embedded with a passage.


@dataclass(frozen=True, slots=True)
class Passage:
    """A paragraph, a row, or a list with its lead-in; or a part of one that is too long."""

    start: int
    end: int
    group: int  # The index of the first block of that paragraph, row or list.
    context: str  # The headings above it, and the lead-in or row name if that is in an earlier passage.
    text: str  # What is embedded.


def cut_passages(reading: Reading) -> list[Passage]:
    """Cut each paragraph, row and list on its own, so that an edit of one leaves the others' text unchanged."""
    passages = []
    for group, blocks in _groups(reading):
        first = blocks[0]
        sentences = [span for block in blocks for span in block_sentences(reading, block)]
        for position, (start, end) in enumerate(_pack(sentences)):
            lead = _lead(reading, blocks) if position else ""
            context = " > ".join(filter(None, (*first.headings[-2:], lead)))
            body = " ".join(reading.text[start:end].split())
            if any(character.isalnum() for character in body):
                text = f"{context[-_MAX_CONTEXT:]}: {body}" if context else body
                passages.append(Passage(start, end, group, context, text))
    return passages


def block_sentences(reading: Reading, block: Block) -> list[tuple[int, int]]:
    """Give a block's sentences as offsets in the reading. One that is longer than a passage comes in parts."""
    spans = split_sentences(reading.text[block.start : block.end])
    return [part for start, end in spans for part in _parts(reading.text, block.start + start, block.start + end)]


def _groups(reading: Reading) -> Iterator[tuple[int, list[Block]]]:
    """Yield each block that can be cited, together with the list items that follow it."""
    group, members = 0, list[Block]()
    for position, block in enumerate(reading.blocks):
        continues = block.kind == "item" and block.parent is not None and block.parent >= group
        if members and not continues:
            yield group, members
            members = []
        if block.kind == "aside" or (block.kind == "heading" and _heads_something(reading, position)):
            continue
        if not members:
            group = position
        members.append(block)
    if members:
        yield group, members


def _heads_something(reading: Reading, position: int) -> bool:
    """A heading with nothing under it may be a one-line rule, and would otherwise be lost to search."""
    if position + 1 == len(reading.blocks):
        return False
    heading, following = reading.blocks[position : position + 2]
    return following.kind != "heading" or len(following.headings) > len(heading.headings)


def _lead(reading: Reading, blocks: list[Block]) -> str:
    """Name what the later parts of a long row or list belong to."""
    first = blocks[0]
    if first.cells:
        values = (reading.text[cell.start : cell.end] for cell in first.cells)
        return " ".join([value for value in values if 0 < len(value) <= _MAX_CONTEXT // 2][:4])
    if len(blocks) > 1 and (sentences := block_sentences(reading, first)):
        start, end = sentences[-1]
        return reading.text[start : min(end, start + _MAX_CONTEXT)]
    return ""


def _parts(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > MAX_PASSAGE:
        window = (start + MAX_PASSAGE // 3, start + MAX_PASSAGE)
        cuts = (text.rfind(mark, *window) + len(mark) - 1 for mark in ("; ", " | ", ": ", ", ", " "))
        cut = next((cut for cut in cuts if cut >= window[0]), window[1])
        yield start, cut
        start = cut + (text[cut] == " ")
    yield start, end


def _pack(sentences: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """Join sentences into the fewest passages, of about equal length so that none is a stray scrap."""
    if not sentences:
        return
    start, end = sentences[0]
    last = sentences[-1][1]
    for next_start, next_end in sentences[1:]:
        remaining = last - start
        share = remaining / -(-remaining // MAX_PASSAGE)
        if next_end - start > MAX_PASSAGE or (next_start + next_end) / 2 - start > share:
            yield start, end
            start = next_start
        end = next_end
    yield start, end
