"""The `finding` block of `config/controller.yaml` and its fitted weights, apart so that they load without numpy."""

import math
from collections.abc import Mapping
from typing import Self

from pydantic import Field, PositiveInt, model_validator

from clausegate.core.answers import Value

# `signals.py` says what each measures.
RELEVANCE_SIGNALS = (
    *("bias", "cosine", "meaning", "words", "excerpt_words", "coverage", "absent", "focus", "cross_encoder"),
    *("behind_cross_encoder", "behind_fusion", "length", "rule", "question_length"),
)
CONFIDENCE_SIGNALS = (
    "bias",
    "relevance",
    "second",
    "outdone",
    "absent",
    "span",
    "span_fits",
    "typed",
    "question_length",
)


class Logistic(Value, extra="forbid"):
    """A weight for each signal: first for open questions, then for those that ask yes or no."""

    weights: dict[str, tuple[float, float]]

    def log_odds(self, signals: Mapping[str, float], *, closed: bool) -> float:
        return sum(pair[closed] * signals[name] for name, pair in self.weights.items())


def probability(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


class FindingConfig(Value, extra="forbid"):
    candidates: PositiveInt
    rerank_characters: PositiveInt
    span_passages: PositiveInt
    quote_characters: PositiveInt
    most_passages: PositiveInt
    runner_up: float = Field(ge=0)
    same_subject: float = Field(ge=-1, le=1)
    min_similarity: float = Field(ge=-1, le=1)
    min_cross_encoder: float
    min_confidence: float = Field(ge=0, le=1)
    escalate_above: float = Field(ge=0, le=1)


class Fitted(Value, extra="forbid"):
    relevance: Logistic
    confidence: Logistic

    @model_validator(mode="after")
    def _knows_its_signals(self) -> Self:
        for model, known in ((self.relevance, RELEVANCE_SIGNALS), (self.confidence, CONFIDENCE_SIGNALS)):
            if unknown := model.weights.keys() - set(known):
                raise ValueError(f"there is no signal named {min(unknown)!r}")
        return self
