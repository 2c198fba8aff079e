"""BM25 over postings that merge with one sort.

A posting is one 64-bit integer: the term's hash (32 bits), the passage (24) and the term's count in it (8).
Sorted, the postings of a term are one slice, so documents are merged without reading their text again.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from clausegate.evidence.terms import pairs, term_key

MAX_PASSAGES = 1 << 24
# The usual BM25 settings for passages: how soon repeats stop counting, and how much length is held against one.
_SATURATION, _LENGTH_PENALTY = 0.9, 0.75


def pack_postings(passages: Sequence[list[str]]) -> NDArray[np.uint64]:
    """Pack each passage's stems, and each pair of neighbouring stems."""
    packed = (
        term_key(term) << 32 | position << 8 | min(count, 255)
        for position, stems in enumerate(passages)
        for term, count in Counter(stems + pairs(stems)).items()
    )
    return np.fromiter(packed, np.uint64)


class Postings:
    """The postings of several documents, with passages numbered through them in order."""

    def __init__(self, packed: Sequence[NDArray[np.uint64]], lengths: Sequence[NDArray[np.int32]]) -> None:
        self._packed = np.empty(sum(map(len, packed)), np.uint64)
        filled = self._count = 0
        for part, part_lengths in zip(packed, lengths, strict=True):
            np.add(part, np.uint64(self._count << 8), out=self._packed[filled : filled + len(part)])
            filled += len(part)
            self._count += len(part_lengths)
        self._packed.sort()
        length = np.concatenate([*lengths, np.empty(0, np.int32)]).astype(np.float32)
        relative = length / max(1.0, float(length.sum()) / max(1, self._count))
        self._damping = _SATURATION * (1 - _LENGTH_PENALTY + _LENGTH_PENALTY * relative)

    def rarity(self, term: str) -> float:
        """Give a term's inverse document frequency."""
        return self._rarity(len(self._find(term)))

    def holders(self, term: str) -> NDArray[np.intp]:
        """Give the passages that hold a term, in order."""
        return _passages(self._find(term))

    def score(self, weights: Mapping[str, float]) -> NDArray[np.float32]:
        """Give every passage's BM25 score for weighted terms."""
        scores = np.zeros(self._count, np.float32)
        for term, weight in weights.items():
            found = self._find(term)
            passages, counts = _passages(found), (found & np.uint64(255)).astype(np.float32)
            gain = weight * self._rarity(len(found)) * (_SATURATION + 1)
            scores[passages] += gain * counts / (counts + self._damping[passages])
        return scores

    def _find(self, term: str) -> NDArray[np.uint64]:
        key = term_key(term) << 32
        start, end = self._packed.searchsorted(np.array([key, key | 0xFFFFFFFF], np.uint64))
        return self._packed[start:end]

    def _rarity(self, holders: int) -> float:
        return math.log(1 + (self._count - holders + 0.5) / (holders + 0.5))


def _passages(postings: NDArray[np.uint64]) -> NDArray[np.intp]:
    return (postings >> np.uint64(8) & np.uint64(MAX_PASSAGES - 1)).astype(np.intp)
