"""Lexical and vector scores, fused into one ranking."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clausegate.core.answers import Source
from clausegate.core.ports import Vectors
from clausegate.evidence.index import Index, IndexedDocument
from clausegate.evidence.passages import Passage
from clausegate.evidence.terms import pairs, terms
from clausegate.evidence.weights import FusionWeights


@dataclass(frozen=True, slots=True)
class Hit:
    """A retrieved passage."""

    number: int
    document: IndexedDocument
    passage: Passage
    score: float
    cosine: float
    lexical: float  # BM25, as a share of the best passage's.

    def source(self) -> Source:
        return self.document.source(self.passage.start, self.passage.end)


def fuse(
    query: str, vector: Vectors, *, index: Index, scope: NDArray[np.bool_], weights: FusionWeights, top: int
) -> list[Hit]:
    """Rank the passages in scope by cosine, plus BM25 as a share of its maximum, plus a bonus for a named document."""
    numbers = np.flatnonzero(scope)
    if not len(numbers):
        return []
    stems = terms(query)
    lexical = index.postings.score(dict.fromkeys(pairs(stems), weights.phrases) | dict.fromkeys(stems, 1.0))[numbers]
    lexical /= max(float(lexical.max()), 1e-6)
    first, last = numbers[0], numbers[-1] + 1
    cosine = (index.vectors[first:last] @ vector)[numbers - first]
    scores = cosine + weights.words * lexical + weights.document_name * _naming(stems, index)[index.owners[numbers]]
    best = np.argpartition(-scores, top)[:top] if len(scores) > top else np.arange(len(scores))
    return [
        Hit(int(numbers[n]), *index.locate(int(numbers[n])), float(scores[n]), float(cosine[n]), float(lexical[n]))
        for n in best[np.lexsort((best, -scores[best]))]
    ]


def _naming(stems: list[str], index: Index) -> NDArray[np.float32]:
    """Say how plainly the query names each document, from 0 to 1. A word in every name names none."""
    count = len(index.documents)
    naming = np.zeros(count, np.float32)
    for term in dict.fromkeys(stems):
        if positions := index.named_by.get(term):
            naming[positions] += np.log(count / len(positions)) / np.log(count + 1)
    return np.minimum(naming, 1)
