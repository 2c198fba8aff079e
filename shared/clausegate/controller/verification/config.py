"""The `verification` block of `config/controller.yaml`, which explains each value."""

import math

from pydantic import Field, PositiveInt

from clausegate.core.answers import Value

_SUREST = 0.999  # The model's odds beyond this are noise.


def log_odds(probability: float) -> float:
    held = min(max(probability, 1 - _SUREST), _SUREST)
    return math.log(held / (1 - held))


class ConfidenceWeights(Value, extra="forbid"):
    intercept: float
    entailment: float
    coverage: float

    def of(self, entailment: float, coverage: float) -> float:
        odds = self.intercept + self.entailment * log_odds(entailment) + self.coverage * coverage
        return (1 + math.tanh(odds / 2)) / 2


class VerificationConfig(Value, extra="forbid"):
    min_similarity: float = Field(ge=-1, le=1)
    min_cross_encoder: float
    min_entailment: float = Field(ge=0, le=1)
    min_confidence: float = Field(ge=0, le=1)
    confidence: ConfidenceWeights
    min_converse: float = Field(ge=0, le=1)
    premise_characters: PositiveInt
