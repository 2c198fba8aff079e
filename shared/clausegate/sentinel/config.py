"""The shape of `config/sentinel.yaml`, which explains each value."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from clausegate.core.answers import Value
from clausegate.core.assessments import Stage, Threshold, Tuning, Weights

Share = Annotated[float, Field(ge=0, le=1)]


class StageConfig(Tuning):
    focus: str | None = None


class BreakerConfig(Value, extra="forbid"):
    failures: PositiveInt = 3
    open_seconds: float = Field(300, gt=0)
    cache_seconds: float = Field(5, ge=0)


class RepeatsConfig(Value, extra="forbid"):
    compared: PositiveInt = 5
    min_similarity: Share = 0.35
    same_entailment: Share = 0.8
    likely_entailment: Share = 0.1
    likely_similarity: Share = 0.72
    max_contradiction: Share = 0.5


class Terms(Value):
    """What one assessment is held to."""

    stage: Stage
    weights: Weights
    trust_threshold: float
    min_axis_score: float
    focus: str


class SentinelMechanismConfig(Value, extra="forbid"):
    trust_threshold: Threshold = 6.0
    min_axis_score: Threshold = 5.0
    weights: Weights = Weights()
    enable_length_penalty: bool = True
    length_penalty_threshold: NonNegativeInt = 1500
    enable_progression_adjustment: bool = True
    enable_edge_trust: bool = True
    objective_override: str | None = None
    default_objective: str | None = None
    default_llm_score_on_error: float = Field(5, ge=1, le=10)
    temperature: float = Field(0.1, ge=0, le=2)
    default_focus: str = "Weigh the proposal as it stands."
    stages: dict[Literal["exploration", "critique", "synthesis"], StageConfig] = {}
    repeats: RepeatsConfig = RepeatsConfig()
    breaker: BreakerConfig = BreakerConfig()

    def objective(self, given: str | None) -> str | None:
        return next(
            filter(None, ((each or "").strip() for each in (self.objective_override, given, self.default_objective))),
            None,
        )

    def terms(self, stage: Stage, adapted: Iterable[Tuning] = ()) -> Terms:
        """Merge the general values, then the stage's, then a collection's changes to that stage. Later ones win."""
        values = dict(self) | {"stage": stage, "focus": self.default_focus}
        own = [settings for name, settings in self.stages.items() if name == stage]
        for layer in (*own, *adapted):
            values |= {name: value for name, value in layer if value is not None}
        return Terms.model_validate(values)
