"""The `lookup` and `judge` blocks of `config/controller.yaml`, apart so that they load without numpy."""

import math
from typing import Annotated

from pydantic import Field, NonNegativeFloat, PositiveInt

from clausegate.core.answers import Value

MOST_SOURCES = 60  # Of one clause. They are stored in one transaction, which holds 100 rows.

Probability = Annotated[float, Field(ge=0, le=1)]


def probability(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


class LookupConfig(Value, extra="forbid"):
    quote_characters: PositiveInt
    same_subject: float = Field(ge=-1, le=1)
    second_passage: bool = True
    referrals: bool = True


class Calibration(Value, extra="forbid"):
    intercept: float
    judge: float
    ranker: float

    def of(self, *, judge: float, ranker: float) -> float:
        return probability(self.intercept + self.judge * judge + self.ranker * ranker)


class JudgeConfig(Value, extra="forbid"):
    rounds: tuple[PositiveInt, ...] = Field(min_length=1)
    finalists: PositiveInt
    min_ranker: float
    margin: NonNegativeFloat
    close: NonNegativeFloat
    confidence: Calibration
    min_confidence: Probability
    min_possible: Probability
    min_verdict: float = Field(gt=0.5, le=1)


class LlmJudgeConfig(Value, extra="forbid"):
    passages: PositiveInt
    excerpts: int = Field(gt=0, le=MOST_SOURCES)
    characters: PositiveInt
    confidence: Probability
