"""The judge: given a question and what was retrieved for it, it names the passages that answer, or none."""

from dataclasses import dataclass, field
from typing import Protocol

from clausegate.controller.lookup.retrieving import Retrieved
from clausegate.core.answers import Scores, YesOrNo
from clausegate.evidence.fusion import Hit


@dataclass(frozen=True)
class Pick:
    hit: Hit
    confidence: float  # That it answers.
    scores: Scores = field(default_factory=Scores)


@dataclass(frozen=True)
class Judgement:
    """With picks it is an answer. Without, it is "not sure" if any passage is possible, and else "no evidence"."""

    ranked: tuple[Hit, ...]  # What was read, best first.
    picks: tuple[Pick, ...] = ()
    each_suffices: bool = False  # Every pick answers alone, so later ones may be left out for room.
    possible: tuple[Hit, ...] = ()
    refused: Pick | None = None  # The best of those that were not picked, for the audit trail.
    reason: str = ""  # Why it was not. Free of document text, so that it can be logged.
    verdict: YesOrNo | None = None
    value: str | None = None  # These two are unverified. With None, the value is looked for by rule.
    wording: str = ""


class Judge(Protocol):
    def judge(self, retrieved: Retrieved) -> Judgement:
        """May raise `LlmError`."""
