"""Does a quote still stand in a new version? "7 years" does not stand in "7 years and 6 months"."""

import re

from clausegate.core.reading import Reading
from clausegate.evidence.quoting import merge, widen

_ROOM = 2000  # Characters, for a list that a quote only leads into.


def still_stands(old: Reading, start: int, end: int, new: Reading) -> bool:
    """Whether the new version has the quote in the same whole sentences, rows and lists, with the same exceptions."""
    before = _whole(old, start, end)
    return any(_whole(new, *found.span()) == before for found in re.finditer(_pattern(old.text[start:end]), new.text))


def has_words(reading: Reading, quote: str) -> bool:
    """Whether a reading has a quote as whole words, however its lines are broken."""
    return bool(re.search(rf"(?<!\S){_pattern(quote)}(?!\S)", reading.text))


def _pattern(quote: str) -> str:
    return r"\s+".join(map(re.escape, quote.split()))


def _whole(reading: Reading, start: int, end: int) -> list[str]:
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
    return " ".join(reading.text[opens:closes] for opens, closes in merge(reading, spans)).split()
