"""What the fitted models weigh. No signal knows any particular question: each compares a question with a passage."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from clausegate.controller.finding.candidates import Candidate
from clausegate.controller.finding.need import Need
from clausegate.controller.finding.responsiveness import gives_value
from clausegate.controller.finding.statement import as_statement
from clausegate.core.ports import Models
from clausegate.evidence.fusion import Ranking
from clausegate.evidence.index import Index
from clausegate.evidence.terms import FRAME_TERMS, STOP_WORDS, pairs, stem, terms, words

_WIDEST_MARGIN = 20.0  # The span model's margin says no more beyond this.
_FARTHEST = 4.0  # Nor does a gap in log-odds.
_CROWD = 10  # A passage that answers stands out from the one at this rank.
_MOST_WORDS = 16  # The rarest words of a question, each of which is embedded.
_LEAST_IMPORTANCE = 0.02
_PREMISE_CHARACTERS = 480
_CERTAIN = 1e-3  # Keeps the log-odds finite.


class Asked:
    """The words of a question, each weighed by how much of its meaning it carries and how rare it is in the scope.

    "Does it require cyber insurance?" shares most of its words with any rule. It is the one that is missing that says
    that the rule does not answer, and a word's cosine with the whole question tells which words those are.
    """

    def __init__(self, query: str, ranking: Ranking, scope: NDArray[np.bool_], *, index: Index, models: Models) -> None:
        spelled = {stem(word): word for word in words(query) if word not in STOP_WORDS}
        wanted = [term for term in ranking.terms if term.stem in spelled and term.stem not in ranking.names]
        self.terms = sorted(wanted or ranking.terms, key=lambda term: -term.weight)[:_MOST_WORDS]
        self._index, self._ranking = index, ranking
        self._vectors = models.embed([spelled.get(term.stem, term.stem) for term in self.terms] or [query])
        self._vectors = self._vectors[: len(self.terms)]
        self._framing = np.array([0.25 if term.stem in FRAME_TERMS else 1.0 for term in self.terms])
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
        self._elsewhere = float(ranking.scores[index.citable].max() - ranking.scores[inside].max())

    def relevance_signals(self, need: Need, candidate: Candidate, read: Sequence[Candidate]) -> dict[str, float]:
        """Measure one candidate, alone and against the others that the cross-encoder read."""
        hit, text = candidate.hit, candidate.text
        has = self._matched(f"{hit.passage.context} {text}", hit.document.name_terms)
        own = self._matched(f"{hit.passage.context} {hit.passage.text}", hit.document.name_terms)
        unexplained = np.maximum(self._importance - self._vectors @ self._index.vectors[hit.number], 0)
        return {
            "bias": 1.0,
            "cosine": hit.cosine,
            "peak": hit.meaning - self._crowd,
            "coverage": float(has @ self._shares),
            "own_coverage": float(own @ self._shares),
            "gap": float((~has * self._framing * unexplained).max(initial=0)),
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


def confidence_signals(
    need: Need, query: str, cited: Sequence[Candidate], read: Sequence[Candidate], *, models: Models
) -> dict[str, float]:
    """Measure an answer. The span model only reads for open questions, as it cannot point at a yes or a no."""
    best = cited[0]
    margin, fits = 0.0, 0.0
    if not need.closed:
        text = best.with_context(" ".join(best.text.split()))
        span = models.find_span(query, text)
        margin = max(-_WIDEST_MARGIN, min(_WIDEST_MARGIN / 2, span.margin)) / 10
        if need.kind:
            fits = 1.0 if gives_value(need, f"is {text[span.start : span.end]}") else -1.0
    return best.signals | {
        "relevance": float(np.logaddexp.reduce([each.relevance for each in cited])),
        # How far a passage that failed a check is ahead.
        "outdone": min(_FARTHEST, max(other.relevance for other in read) - best.relevance),
        "span": margin,
        "span_fits": fits,
        "named": float(need.kind in ("party", "name")),
    }


def decided(need: Need, best: Candidate, *, models: Models) -> float:
    """Give the log-odds that a quote settles a yes/no question, either way, and is not merely on its subject."""
    premise = best.with_context(" ".join(best.text.split()))[:_PREMISE_CHARACTERS]
    neutral = models.infer(premise, as_statement(need.text)).neutral
    return math.log((1 - neutral + _CERTAIN) / (neutral + _CERTAIN))
