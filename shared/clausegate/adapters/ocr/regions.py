"""Geometry on bitmaps: runs of pixels, connected regions and skew."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Bitmap = NDArray[np.bool_]
Positions = NDArray[np.intp]

_MOST_SKEW = 15  # Degrees.


class Region(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top


def runs(bitmap: Bitmap) -> tuple[Positions, Positions, Positions]:
    """Give the row, start and end of each unbroken run of pixels."""
    rows, columns = np.nonzero(np.diff(bitmap, axis=1, prepend=False, append=False))
    return rows[::2], columns[::2], columns[1::2]


def regions(bitmap: Bitmap, *, shortest: int = 1) -> list[Region]:
    """Give the bounds of each connected region, counting only runs of at least a length."""
    rows, starts, ends = runs(bitmap)
    long = ends - starts >= shortest
    found = list(zip(rows[long].tolist(), starts[long].tolist(), ends[long].tolist(), strict=True))
    parents, above = list(range(len(found))), 0

    def root(n: int) -> int:
        while parents[n] != n:
            parents[n] = parents[parents[n]]
            n = parents[n]
        return n

    for n, (row, start, end) in enumerate(found):
        while (found[above][0], found[above][2]) < (row - 1, start):
            above += 1
        other = above
        while found[other][0] < row and found[other][1] <= end:
            parents[root(other)] = root(n)
            other += 1
    members = defaultdict(list)
    for n, run in enumerate(found):
        members[root(n)].append(run)
    return [
        Region(min(run[1] for run in own), own[0][0], max(run[2] for run in own), own[-1][0] + 1)
        for own in members.values()
    ]


def skew(bitmap: Bitmap) -> float:
    """Give the degrees anticlockwise by which to turn a bitmap so that its rows are most distinct."""
    ys, xs = (axis[::3] for axis in np.nonzero(bitmap))

    def sharpness(degrees: float) -> float:
        rows = np.rint(ys - xs * np.tan(np.radians(degrees)) + bitmap.shape[1]).astype(np.intp)
        return float((np.bincount(rows) ** 2).sum()) * (1 - abs(degrees) / 1e3)

    rough = max(np.arange(-_MOST_SKEW, _MOST_SKEW + 0.5, 0.5), key=sharpness)
    return float(max(rough + np.arange(-0.5, 0.55, 0.05), key=sharpness))
