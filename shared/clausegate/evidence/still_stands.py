"""Does a quote still stand in a new version, and if not, what does? "7 years" is not in "7 years and 6 months"."""

import heapq
import re

from clausegate.core.reading import Reading
from clausegate.evidence.passages import Extent
from clausegate.evidence.quoting import merge, widen
from clausegate.language.sentences import split_sentences

_ROOM = 2000  # Characters, for a list that a quote only leads into.
_BLOCKS = 8  # Those most like a lost sentence, whose own sentences are then compared with it.
_ALIKE = 0.3  # The share of their words that two sentences must have in common.
_SENTENCES = 20


def find_again(old: Reading, start: int, end: int, new: Reading) -> Extent | None:
    """Find a quote in a new version, in the same whole sentences, rows and lists, with the same exceptions."""
    before = in_context(old, start, end).split()
    found = (each.span() for each in re.finditer(_pattern(old.text[start:end]), new.text))
    return next((span for span in found if in_context(new, *span).split() == before), None)


def find_words(reading: Reading, quote: str) -> Extent | None:
    """Find a quote as whole words, however its lines are broken."""
    found = re.search(rf"(?<!\S){_pattern(quote)}(?!\S)", reading.text)
    return found.span() if found else None


def find_rewording(old: Reading, start: int, end: int, new: Reading) -> list[Extent]:
    """Give the spans of a new version that are most like a quote, leaving out what stood elsewhere all along."""
    quote, spans = old.text[start:end], []
    for first, last in split_sentences(quote)[:_SENTENCES]:
        wanted = _words(quote[first:last])
        blocks = (block for block in new.blocks if block.kind not in ("aside", "heading"))
        near = heapq.nlargest(
            _BLOCKS, blocks, key=lambda block: len(wanted & _words(new.text[block.start : block.end]))
        )
        scored = [
            (len(wanted & _words(text)) / len(wanted | _words(text) or " "), (block.start + a, block.start + b))
            for block in near
            for a, b in split_sentences(new.text[block.start : block.end])
            if (text := new.text[block.start + a : block.start + b]) in quote or text not in old.text
        ]
        spans += [span for share, span in heapq.nlargest(1, scored) if share >= _ALIKE]
    return merge(new, [each for span in merge(new, spans) for each in _whole(new, *span)])


def in_context(reading: Reading, start: int, end: int) -> str:
    return "\n".join(reading.text[opens:closes] for opens, closes in _whole(reading, start, end))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _pattern(quote: str) -> str:
    return r"\s+".join(map(re.escape, quote.split()))


def _whole(reading: Reading, start: int, end: int) -> list[Extent]:
    blocks, first, last = reading.blocks, reading.block_at(start), reading.block_at(end - 1)
    if last > first and blocks[last].kind == "item":  # It quotes a list, to which items may have been added.
        while (
            last + 1 < len(blocks)
            and blocks[last + 1].kind == "item"
            and blocks[last + 1].parent == blocks[last].parent
        ):
            last += 1
        while (
            first
            and blocks[first].kind == blocks[first - 1].kind == "item"
            and blocks[first - 1].parent == blocks[first].parent
        ):
            first -= 1
    spans = [(start, end), *widen(reading, start, end, room=_ROOM, whole_list=True, neighbours=False)]
    spans += [
        (block.start, block.end)
        for block in blocks[first : last + 1]
        if block.cells or (block.kind == "item" and last > first)
    ]
    return merge(reading, spans)
