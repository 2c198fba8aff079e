"""BM25 over postings that merge with one sort.

A posting is one 64-bit integer: the term's hash (32 bits), the passage (24) and the term's count in it (8). A count
of 0 marks a term that stands only in the headings or lead-in above. Sorted, the postings of a term are one slice, so
documents are merged without reading their text again.
"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clausegate.language.terms import pairs, term_key

MAX_PASSAGES = 1 << 24
# The usual BM25 settings for passages: how soon repeats stop counting, and how much length is held against one.
BM25_K1, BM25_B = 0.9, 0.75
_CONTEXT_COUNT = 0.7  # What a term in the headings counts for, beside 1 for each time in the text.
_SHORTEST = 0.5  # Of the mean length. A scrap gains nothing by being shorter still.


class Matches(NamedTuple):
    """Where a term stands, and how fully it counts there: 1 for once in a text of the mean length."""

    passages: NDArray[np.intp]
    in_passage: NDArray[np.float32]
    excerpts: NDArray[np.intp]
    in_excerpt: NDArray[np.float32]


def pack_postings(passages: Sequence[list[str]], contexts: Sequence[list[str]]) -> NDArray[np.uint64]:
    """Pack each passage's stems, each pair of neighbouring stems, and the terms of its context."""
    packed = (
        term_key(term) << 32 | position << 8 | min(count, 255)
        for position, (stems, context) in enumerate(zip(passages, contexts, strict=True))
        for term, count in (dict.fromkeys(context, 0) | dict(Counter(stems + pairs(stems)))).items()
    )
    return np.fromiter(packed, np.uint64)


class Postings:
    """The postings of several documents, with passages numbered through them in order."""

    def __init__(
        self, packed: Sequence[NDArray[np.uint64]], lengths: Sequence[NDArray[np.int32]], excerpts: NDArray[np.intp]
    ) -> None:
        self._packed = np.empty(sum(map(len, packed)), np.uint64)
        filled = count = 0
        for part, part_lengths in zip(packed, lengths, strict=True):
            np.add(part, np.uint64(count << 8), out=self._packed[filled : filled + len(part)])
            filled += len(part)
            count += len(part_lengths)
        self._packed.sort()
        length = np.concatenate([*lengths, np.empty(0, np.int32)]).astype(np.float32)
        excerpt_length = np.bincount(excerpts, length).astype(np.float32)
        self._excerpts, self._count = excerpts, int(np.count_nonzero(excerpt_length))
        self._passage_damping, self._excerpt_damping = _damping(length), _damping(excerpt_length)

    def holders(self, term: str) -> NDArray[np.intp]:
        """Give the passages that hold a term, in order."""
        return _passages(self._find(term))

    def match(self, term: str) -> Matches:
        found = self._find(term)
        passages, counts = _passages(found), (found & np.uint64(255)).astype(np.float32)
        excerpts = self._excerpts[passages]
        firsts = np.flatnonzero(np.diff(excerpts, prepend=-1))
        totals = np.add.reduceat(counts, firsts) if len(found) else counts
        excerpts = excerpts[firsts]
        in_passage = _saturate(counts, self._passage_damping[passages])
        return Matches(passages, in_passage, excerpts, _saturate(totals, self._excerpt_damping[excerpts]))

    def rarity(self, matches: Matches) -> float:
        """Give a term's inverse document frequency, counted in excerpts."""
        holders = len(matches.excerpts)
        return math.log(1 + (max(0, self._count - holders) + 0.5) / (holders + 0.5))

    def _find(self, term: str) -> NDArray[np.uint64]:
        key = term_key(term) << 32
        start, end = self._packed.searchsorted(np.array([key, key | 0xFFFFFFFF], np.uint64))
        return self._packed[start:end]


def _damping(lengths: NDArray[np.float32]) -> NDArray[np.float32]:
    mean = max(1.0, float(lengths.sum()) / max(1, int(np.count_nonzero(lengths))))
    return np.asarray(BM25_K1 * (1 - BM25_B + BM25_B * np.maximum(lengths / mean, _SHORTEST)))


def _saturate(counts: NDArray[np.float32], damping: NDArray[np.float32]) -> NDArray[np.float32]:
    counts = np.maximum(counts, _CONTEXT_COUNT)
    return np.asarray((BM25_K1 + 1) * counts / (counts + damping), np.float32)


def _passages(postings: NDArray[np.uint64]) -> NDArray[np.intp]:
    return (postings >> np.uint64(8) & np.uint64(MAX_PASSAGES - 1)).astype(np.intp)
