"""The shape of `config/relations.yaml`, which explains each value."""

from typing import Annotated

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveInt

from clausegate.core.answers import Value

Probability = Annotated[float, Field(gt=0, le=1)]


class RelevanceConfig(Value, extra="forbid"):
    cross_encoder: NonNegativeFloat
    retrieval: NonNegativeFloat
    minimum: float
    margin: NonNegativeFloat
    likely: float
    clear: float
    same_subject: float


class ContradictionConfig(Value, extra="forbid"):
    certain: Probability
    sure: Probability
    doubtful: Probability
    both_ways: Probability
    broken_limit: Probability
    other_amount: Probability


class RelationsConfig(Value, extra="forbid"):
    statements_per_step: PositiveInt
    retrieved: PositiveInt
    judged: PositiveInt
    max_agreeing: NonNegativeInt
    relevance: RelevanceConfig
    contradiction: ContradictionConfig
    min_covers: Probability
    min_supports: Probability
