"""Tell the numbers in the margin of a pleading or a bill from those of a list or a table."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from clausegate.reading.markers import ends_sentence


class NumberedLine(NamedTuple):
    number: int
    position: int  # Among all lines, numbered or not.
    text: str


def count_lines(lines: Sequence[NumberedLine]) -> bool:
    """Whether numbers count printed lines: they keep step with them, even beside empty and wrapped ones."""
    pairs = list(pairwise(lines))
    # Every line has a number, or every fifth. Blank lines may be counted too.
    steady = sum(
        (step := below.number - above.number) == 1 or (2 * (below.position - above.position) > step > 1 and step <= 10)
        for above, below in pairs
    )
    wrapped = sum(
        not below.text
        or (
            below.text[0].islower()
            and len(above.text) > 30
            and (below.number > above.number + 1 or not ends_sentence(above.text))
        )
        for above, below in pairs
    )
    return steady >= max(2, 0.8 * len(pairs)) and wrapped >= max(2, len(pairs) / 4)
