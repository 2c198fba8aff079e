"""One look-up, from a sub-query to the quotes that answer it or the reason that none does."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from clausegate.controller.config import ControllerConfig
from clausegate.controller.finding.candidates import Candidate, gather, rerank
from clausegate.controller.finding.choosing import choose, cite
from clausegate.controller.finding.confidence import confidence_signals, settling_signals
from clausegate.controller.finding.naming import narrow
from clausegate.controller.finding.need import Need, read_need
from clausegate.controller.finding.related import Link, closest, links
from clausegate.controller.finding.responsiveness import BLANK
from clausegate.controller.finding.signals import Asked
from clausegate.controller.finding.values import find_values
from clausegate.controller.finding.weights import log_odds, probability
from clausegate.core.answers import Scores, Source
from clausegate.core.ports import AnswerSpan, Models
from clausegate.evidence.fusion import Ranking
from clausegate.evidence.index import Index

Stage = Literal["similarity", "cross_encoder", "responsiveness"]

_ASKING_SHARE = 0.6


@dataclass(slots=True)
class Finding:
    """What a look-up found. It answers only if it has sources and no rejection."""

    need: Need
    query: str = ""  # What the models were asked: the sub-query, less the names of documents.
    sources: list[Source] = field(default_factory=list)
    cited: list[Candidate] = field(default_factory=list)  # Those that the sources quote, best first.
    rivals: list[Candidate] = field(default_factory=list)  # From other documents, which say otherwise.
    rejection: tuple[Stage, str] | None = None
    confidence: float = 0.0
    scores: Scores = field(default_factory=Scores)
    related: list[Source] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    widened: bool = False
    span: AnswerSpan | None = None  # Where the span model finds the answer in the best quote.
    read: list[Candidate] = field(default_factory=list)  # These two are what the weights are fitted on.
    signals: dict[str, float] = field(default_factory=dict)

    @property
    def answers(self) -> bool:
        return bool(self.sources) and self.rejection is None


@dataclass(frozen=True, kw_only=True)
class Finder:
    index: Index
    models: Models
    config: ControllerConfig

    def look_up(
        self,
        sub_query: str,
        scope: NDArray[np.bool_],
        *,
        room: int,
        pinned: bool = False,
        hint: str = "",
        measured: bool = False,
        doubted: bool = False,
    ) -> Finding:
        """Find the quotes in scope that answer, in about `room` characters.

        `pinned` says that the scope was chosen for the question, so its names need not appear there. `hint` adds
        words to retrieval alone, and `measured` prefers a passage with a figure: both serve the sides of a
        comparison. A `doubted` statement is answered only by another figure.
        """
        need, settings = read_need(sub_query), self.config.finding
        if doubted:
            need = replace(need, closed=True, kind=None, doubted=True)
        elif measured and need.kind is None:  # A side of a comparison is a topic, in which no span can be pointed at.
            need = replace(need, closed=True)
        if not scope.any():
            return Finding(need)
        narrowed = narrow(need, scope, self.index)
        vector = self.models.embed([f"{narrowed.query} {hint}".strip()])[0]
        if need.background:  # Otherwise the scene that was set outweighs the question, and every part finds the same.
            vector = vector + _ASKING_SHARE * self.models.embed([read_need(narrowed.query).asking])[0]
            vector /= np.linalg.norm(vector)
        ranking = Ranking(
            f"{sub_query} {hint}",
            vector,
            index=self.index,
            weights=self.config.fusion,
            names=narrowed.names,
            background=need.background,
        )
        found = gather(need, ranking, narrowed.scope, top=settings.candidates, room=room, check_names=not pinned)
        read = rerank(narrowed.query, found, models=self.models, characters=settings.rerank_characters)
        asked = Asked(narrowed.query, ranking, narrowed.scope, index=self.index, models=self.models)
        for candidate in read:
            candidate.signals = asked.relevance_signals(candidate, read)
            if measured:  # The other side of a comparison is meant to match too.
                candidate.signals["elsewhere"] = 0.0
            candidate.relevance = log_odds(self.config.fitted.relevance, candidate.signals)
        read.sort(key=lambda candidate: -candidate.relevance)
        finding = Finding(need, query=narrowed.query, read=read, widened=narrowed.widened)
        finding.links = links(sub_query, read, ranking, scope, index=self.index)
        finding.related = closest(read, found, finding.links)
        self.judge(finding, room=room, measured=measured)
        return finding

    def judge(self, finding: Finding, *, room: int, measured: bool = False) -> None:
        """Run the stages in order. A quote entails itself, so responsiveness takes the place of the third."""
        need, read, settings = finding.need, finding.read, self.config.finding
        passing = [candidate for candidate in read if self._failure(candidate) is None]
        if not passing or read[0].objection == BLANK:  # Any other row would be the wrong row.
            finding.sources, finding.rejection = read[0].sources, self._failure(read[0])
            finding.scores = Scores(similarity=read[0].hit.cosine, cross_encoder=read[0].cross_encoder)
            return
        if measured:
            near = [each for each in passing if each.relevance >= passing[0].relevance - settings.runner_up]
            passing = [
                each for each in near if find_values("number", each.text) or find_values("duration", each.text)
            ] or passing
        finding.cited, finding.rivals = choose(need, passing, index=self.index, config=settings, room=room)
        finding.sources = cite(finding.cited, room=room)
        best = finding.cited[0]
        asking = read_need(finding.query).asking if need.background else finding.query  # A scene misleads this model.
        finding.span = None if need.closed else self.models.find_span(asking, best.as_read)
        finding.signals = confidence_signals(need, finding.cited, read, finding.span)
        odds = log_odds(self.config.fitted.confidence, finding.signals)
        settling = None if measured and need.closed else self.settle(finding, odds)
        if settling:
            odds = log_odds(self.config.fitted.settled, settling)
        finding.confidence = self.config.fitted.calibrated(odds)
        finding.scores = Scores(
            similarity=best.hit.cosine,
            cross_encoder=best.cross_encoder,
            entailment=1.0,
            responsiveness=finding.confidence,
        )
        if finding.confidence < settings.min_confidence:
            finding.rejection = ("responsiveness", "The closest source is unlikely to answer the question.")
        elif finding.span and finding.span.margin < settings.no_span and best.signals["coverage"] < settings.few_words:
            finding.rejection = ("responsiveness", "The source has few of the question's words, and no answer in it.")
        elif settling and not need.doubted and self.is_unknown(settling):
            finding.rejection = ("responsiveness", "The document never mentions a key word of the question.")

    def settle(self, finding: Finding, odds: float) -> dict[str, float] | None:
        """Give the entailment model's signals for an answer with these log-odds, if they could change the outcome."""
        need, settings = finding.need, self.config.finding
        low, high = settings.settle_between
        if not low <= probability(odds) <= high or len(need.text.split()) > settings.settle_words:
            return None
        if not need.closed and finding.signals["gap"] < settings.settle_gap:
            return None
        read = settling_signals(need, finding.query, finding.cited[0], finding.span, models=self.models)
        return finding.signals | read | {"confidence": odds}

    def is_unknown(self, settling: dict[str, float]) -> bool:
        """Whether a yes/no question is undecided, and has an important word that the document lacks."""
        return settling["decided"] < 0 and settling["unknown"] > self.config.finding.unknown_word

    def _failure(self, candidate: Candidate) -> tuple[Stage, str] | None:
        if candidate.hit.cosine < self.config.finding.min_similarity:
            return "similarity", "The source is on another subject."
        if candidate.cross_encoder < self.config.finding.min_cross_encoder:
            return "cross_encoder", "The source is not relevant enough."
        return ("responsiveness", candidate.objection) if candidate.objection else None
