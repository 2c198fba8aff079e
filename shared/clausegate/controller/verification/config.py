"""The `verification` block of `config/controller.yaml`, which explains each value."""

from pydantic import Field, PositiveInt

from clausegate.core.answers import Value


class VerificationConfig(Value, extra="forbid"):
    min_similarity: float = Field(ge=-1, le=1)
    min_cross_encoder: float
    min_entailment: float = Field(ge=0, le=1)
    min_converse: float = Field(0.5, ge=0, le=1)
    premise_characters: PositiveInt = 1600
