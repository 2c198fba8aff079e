"""The `finding` block of `config/controller.yaml` and its fitted weights, apart so that they load without numpy."""

import math
from collections.abc import Mapping
from typing import Self

from pydantic import Field, PositiveInt, model_validator

from clausegate.core.answers import Value

# `signals.py` and `confidence.py` say what each measures.
RELEVANCE_SIGNALS = (
    *("bias", "peak", "coverage", "gap", "cross_encoder", "behind_cross_encoder", "behind_fusion", "elsewhere"),
    *("length", "size"),
)
CONFIDENCE_SIGNALS = (
    *("bias", "relevance", "cosine", "own_coverage", "elsewhere", "outdone", "span", "span_fits", "named"),
)
SETTLED_SIGNALS = ("bias", "confidence", "decided", "entailed", "open")


def log_odds(weights: Mapping[str, float], signals: Mapping[str, float]) -> float:
    return sum(weight * signals[name] for name, weight in weights.items())


def probability(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


class FindingConfig(Value, extra="forbid"):
    candidates: PositiveInt
    rerank_characters: PositiveInt
    quote_characters: PositiveInt
    most_passages: PositiveInt
    runner_up: float = Field(ge=0)
    same_subject: float = Field(ge=-1, le=1)
    min_similarity: float = Field(ge=-1, le=1)
    min_cross_encoder: float
    min_confidence: float = Field(ge=0, le=1)
    no_span: float
    few_words: float = Field(ge=0, le=1)
    settle_between: tuple[float, float]
    settle_gap: float
    unknown_word: float
    settle_words: int = Field(ge=0)


class Fitted(Value, extra="forbid"):
    relevance: dict[str, float]
    confidence: dict[str, float]
    settled: dict[str, float]
    sureness: float = Field(gt=0)  # Scales log-odds above even, where the regressions are too sure of themselves.

    def calibrated(self, odds: float) -> float:
        return probability(min(odds, 0) + self.sureness * max(odds, 0))

    @model_validator(mode="after")
    def _knows_its_signals(self) -> Self:
        stages = (RELEVANCE_SIGNALS, CONFIDENCE_SIGNALS, SETTLED_SIGNALS)
        for weights, known in zip((self.relevance, self.confidence, self.settled), stages, strict=True):
            if unknown := weights.keys() - set(known):
                raise ValueError(f"there is no signal named {min(unknown)!r}")
        return self
