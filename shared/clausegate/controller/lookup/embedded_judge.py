"""The embedded judge: a small ranker reads the retrieved passages, and a larger model only the finalists."""

import re
from dataclasses import dataclass

from clausegate.controller.lookup.config import JudgeConfig
from clausegate.controller.lookup.judge import Judgement, Pick
from clausegate.controller.lookup.ranking import Ranked, rank
from clausegate.controller.lookup.retrieving import Retrieved
from clausegate.controller.lookup.vetoes import BLANK, veto
from clausegate.core.answers import Scores, YesOrNo
from clausegate.core.ports import Answering, Models
from clausegate.language.ticks import may_be_denied

_EITHER_OR = re.compile(r" or (?:\w+ )?\w+\?")
_UNSURE = "The judge is not sure enough that it answers."


@dataclass(frozen=True)
class _Finalist:
    pick: Pick
    yes: float  # The probability that its answer is not "no".
    veto: str | None


@dataclass(frozen=True)
class EmbeddedJudge:
    models: Models
    config: JudgeConfig

    def judge(self, retrieved: Retrieved) -> Judgement:
        ranked, finalists = self._read(retrieved)
        if not finalists:
            return Judgement(tuple(each.hit for each in ranked))
        best, judged = finalists[0], {each.pick.hit.number for each in finalists}
        hits = (*(each.pick.hit for each in finalists), *(each.hit for each in ranked if each.hit.number not in judged))
        sure = list(filter(self._is_sure, finalists))
        if sure and best.veto != BLANK:  # Beside a blank cell, any other row would be the wrong row.
            asks_yes_or_no = retrieved.question.closed and not _EITHER_OR.search(retrieved.question.text)
            verdict = self._verdict(sure) if asks_yes_or_no else None
            return Judgement(hits, picks=tuple(each.pick for each in sure), each_suffices=True, verdict=verdict)
        possible = hits if best.pick.confidence >= self.config.min_possible else ()
        return Judgement(hits, possible=possible, refused=best.pick, reason=best.veto or _UNSURE)

    def _read(self, retrieved: Retrieved) -> tuple[list[Ranked], list[_Finalist]]:
        """Read deeper, round by round, until a finalist is sure or two rounds have given none. Best comes first."""
        config = self.config
        ranked: list[Ranked] = []
        finalists: dict[int, _Finalist] = {}
        sure = False
        for depth in config.rounds:
            ranked += rank(retrieved, retrieved.best(depth)[len(ranked) :], self.models)
            ranked.sort(key=lambda each: -each.merit)
            waiting = [each for each in ranked if each.hit.number not in finalists]
            for each in waiting[: config.finalists]:
                behind = ranked[0].merit - each.merit
                if each.log_odds < config.min_ranker or behind > (config.close if sure else config.margin):
                    continue
                reading = self.models.judge(retrieved.query, each.text)
                finalists[each.hit.number] = _Finalist(
                    self._pick(each, reading), reading.yes, veto(retrieved, each.hit)
                )
                sure = any(map(self._is_sure, finalists.values()))
            if sure or (depth > config.rounds[0] and not finalists):
                break
        return ranked, sorted(finalists.values(), key=lambda each: -each.pick.confidence)

    def _pick(self, ranked: Ranked, reading: Answering) -> Pick:
        confidence = self.config.confidence.of(judge=reading.log_odds, ranker=ranked.log_odds)
        scores = Scores(similarity=ranked.hit.cosine, cross_encoder=ranked.log_odds, responsiveness=confidence)
        return Pick(ranked.hit, confidence, scores)

    def _is_sure(self, finalist: _Finalist) -> bool:
        return finalist.pick.confidence >= self.config.min_confidence and finalist.veto is None

    def _verdict(self, sure: list[_Finalist]) -> YesOrNo | None:
        if any(may_be_denied(each.pick.hit.exact_text) for each in sure):
            return None  # The model was not trained on check boxes.
        if all(each.yes >= self.config.min_verdict for each in sure):
            return "yes"
        return "no" if all(1 - each.yes >= self.config.min_verdict for each in sure) else None
