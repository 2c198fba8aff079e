"""Retrieve the passages that might answer, and have the cross-encoder read the most promising."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from clausegate.controller.finding.need import Need
from clausegate.controller.finding.references import cross_references, definitions
from clausegate.controller.finding.responsiveness import gives_value, is_foreign, objection
from clausegate.core.answers import Source
from clausegate.core.ports import Models
from clausegate.evidence.fusion import Hit, Ranking
from clausegate.evidence.passages import Extent
from clausegate.evidence.quoting import merge, widen

_PER_GROUP = 3  # Passages from one paragraph, row or list.
_FEWEST_READ = 4
_OBJECTORS_READ = 2  # A close passage that fails a check is read too: if it is far the best, the others are decoys.
_READ_CHARACTERS = 600
_CONTEXT_CHARACTERS = 100


@dataclass(slots=True)
class Candidate:
    """A passage with all that would be quoted for it."""

    hit: Hit
    spans: list[Extent]
    objection: str | None
    cross_encoder: float = 0.0
    signals: dict[str, float] = field(default_factory=dict)
    relevance: float = 0.0  # The log-odds that it answers.

    @property
    def text(self) -> str:
        return "\n".join(self.hit.document.reading.text[start:end] for start, end in self.spans)

    @property
    def sources(self) -> list[Source]:
        return [self.hit.document.source(*span) for span in self.spans]

    @property
    def as_read(self) -> str:
        """The quote as the span and entailment models are given it."""
        return self.with_context(" ".join(self.text.split()))

    def with_context(self, text: str) -> str:
        context = self.hit.passage.context[-_CONTEXT_CHARACTERS:]
        return (f"{context}: {text}" if context else text)[:_READ_CHARACTERS]


def gather(
    need: Need, ranking: Ranking, scope: NDArray[np.bool_], *, top: int, room: int, check_names: bool
) -> list[Candidate]:
    """Quote and check the best passages. This calls no model."""
    candidates: list[Candidate] = []
    for hit in ranking.best(scope, top, per_group=_PER_GROUP):
        reading = hit.document.reading
        spans = widen(reading, hit.passage.start, hit.passage.end, whole_list=need.wants_list, room=room)
        candidate = Candidate(hit, spans, None)
        text = candidate.text
        if not gives_value(need, text):  # "within the Notice Period" gives its value through the definition.
            pointed = (*definitions(reading, text), *cross_references(reading, text))
            giving = [(start, end) for start, end in pointed if gives_value(need, reading.text[start:end])]
            if need.kind not in ("party", "name", "moment"):
                candidate.spans = merge(reading, [*spans, *giving[:1]])
        foreign = check_names and is_foreign(need, ranking.terms, hit.position)
        candidate.objection = objection(need, hit, candidate.text, foreign=foreign)
        candidates.append(candidate)
    return candidates


def rerank(query: str, candidates: list[Candidate], *, models: Models, characters: int) -> list[Candidate]:
    """Score the leading candidates until `characters` have been read, and give those that were scored."""
    read: dict[str, list[Candidate]] = {}
    objectors = 0
    for candidate in candidates:
        text = candidate.with_context(candidate.hit.passage.text)
        if text not in read:
            objectors += candidate.objection is not None
            if candidate.objection and objectors > _OBJECTORS_READ:
                continue
            characters -= len(query) + len(text)
            if characters < 0 and len(read) >= _FEWEST_READ:
                break
        read.setdefault(text, []).append(candidate)
    for twins, logit in zip(read.values(), models.rerank(query, list(read)), strict=True):
        for candidate in twins:
            candidate.cross_encoder = logit
    return [candidate for twins in read.values() for candidate in twins]
