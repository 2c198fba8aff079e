"""What relevance weighs. No signal knows any particular question: each compares a question with a passage."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from clausegate.controller.finding.candidates import Candidate
from clausegate.core.ports import Models
from clausegate.evidence.fusion import Ranking
from clausegate.evidence.index import Index
from clausegate.language.terms import STOP_WORDS, pairs, stem, terms, words

_CROWD = 10  # A passage that answers stands out from the one at this rank.
_MOST_WORDS = 16  # The rarest words of a question, each of which is embedded.
_LEAST_IMPORTANCE = 0.02


class Asked:
    """The words of a question, each weighed by how much of its meaning it carries and how rare it is in the scope.

    "Does it require cyber insurance?" shares most of its words with any rule. It is the one that is missing that says
    that the rule does not answer, and a word's cosine with the whole question tells which words those are.
    """

    def __init__(self, query: str, ranking: Ranking, scope: NDArray[np.bool_], *, index: Index, models: Models) -> None:
        spelled = {stem(word): word for word in words(query) if word not in STOP_WORDS}
        wanted = [term for term in ranking.terms if term.stem in spelled and term.stem not in ranking.names]
        self.terms = sorted(wanted or ranking.terms, key=lambda term: -term.weight)[:_MOST_WORDS]
        self._index = index
        self._vectors = models.embed([spelled.get(term.stem, term.stem) for term in self.terms] or [query])
        self._vectors = self._vectors[: len(self.terms)]
        self._framing = np.array([term.share for term in self.terms])
        self._importance = np.maximum(self._vectors @ ranking.vector, _LEAST_IMPORTANCE)
        holders = np.array([scope[index.postings.holders(term.stem)].sum() for term in self.terms])
        shares = self._importance * self._framing * np.log(1 + scope.sum() / (holders + 1))
        self._shares = shares / max(float(shares.sum()), 1e-6)
        # The rest is measured in the document that fits best, so that it favours no document over another.
        lead = int(index.owners[np.where(scope, ranking.scores, -np.inf).argmax()])
        inside = index.within([lead]) & index.citable
        meanings = np.sort(ranking.meaning[inside])[::-1]
        self._size = len(meanings)
        self._crowd = float(meanings[_CROWD] if self._size > _CROWD else min(meanings[-1], meanings[0] / 2))
        # A far better match in a document that was not asked about suggests that this one has no such clause.
        self._elsewhere = float(ranking.scores[index.citable].max() - ranking.scores[inside].max())

    def relevance_signals(self, candidate: Candidate, read: Sequence[Candidate]) -> dict[str, float]:
        """Measure one candidate, alone and against the others that the cross-encoder read."""
        hit, text = candidate.hit, candidate.text
        has = self._matched(f"{hit.passage.context} {text}", hit.document.name_terms)
        own = self._matched(f"{hit.passage.context} {hit.passage.text}", hit.document.name_terms)
        unexplained = np.maximum(self._importance - self._vectors @ self._index.vectors[hit.number], 0)
        unknown = np.array([not term.documents[hit.position] for term in self.terms], bool)
        return {
            "bias": 1.0,
            "cosine": hit.cosine,
            "peak": hit.meaning - self._crowd,
            # The share of the question's words that the quote has, and that the passage has before it is widened.
            "coverage": float(has @ self._shares),
            "own_coverage": float(own @ self._shares),
            # The most important word that it lacks, less what its meaning has of that word.
            "gap": float((~has * self._framing * unexplained).max(initial=0)),
            "unknown": float((unknown * self._framing * unexplained).max(initial=0)),  # The same for its document.
            "cross_encoder": candidate.cross_encoder / 10,
            "behind_cross_encoder": (max(other.cross_encoder for other in read) - candidate.cross_encoder) / 10,
            "behind_fusion": max(other.hit.score for other in read) - hit.score,
            "elsewhere": self._elsewhere,
            "size": math.log(min(1000, max(50, self._size)) / 200),
            "length": math.log(min(len(text), 800) / 250),
        }

    def _matched(self, text: str, besides: frozenset[str]) -> NDArray[np.bool_]:
        stems = terms(text)
        present = {*stems, *pairs(stems), *besides}
        return np.array([term.stem in present or not present.isdisjoint(term.synonyms) for term in self.terms], bool)
