"""The shape of `config/relations.yaml`, which explains each value."""

from pydantic import Field, NonNegativeInt, PositiveInt

from clausegate.core.answers import Value


class RelationsConfig(Value, extra="forbid"):
    statements_per_step: PositiveInt
    retrieved: PositiveInt
    judged: PositiveInt
    max_agreeing: NonNegativeInt
    min_similarity: float = Field(ge=-1, le=1)
    min_conflict: float = Field(gt=0, le=1)
    min_entailment: float = Field(gt=0, le=1)
