"""What the sentinel makes of a proposal, and the signals that carry it."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from clausegate.core.answers import Value

Axis = Literal["alignment", "feasibility", "novelty"]
AXES: tuple[Axis, ...] = get_args(Axis)
Stage = Literal["default", "exploration", "critique", "synthesis"]
Verdict = Literal["accept", "human_review", "reject"]
ParseStatus = Literal["parsed", "parse_failed", "llm_failed", "llm_unavailable", "no_llm"]
Threshold = Annotated[float, Field(ge=0, le=10)]


class Weights(Value, extra="forbid"):
    alignment: float = Field(0.4, ge=0)
    feasibility: float = Field(0.3, ge=0)
    novelty: float = Field(0.3, ge=0)

    @model_validator(mode="after")
    def _sum_to_one(self) -> Self:
        if abs((total := self.alignment + self.feasibility + self.novelty) - 1) > 1e-6:
            raise ValueError(f"must sum to 1, not {total:g}")
        return self


class Tuning(Value, extra="forbid"):
    """What a stage, or a collection, may set for itself."""

    weights: Weights | None = None
    trust_threshold: Threshold | None = None
    min_axis_score: Threshold | None = None


class AxisScore(Value):
    score: float = Field(ge=1, le=10)
    explanation: str
    measured: bool = True  # If not, the score is the default, and means nothing.


class Nearest(Value):
    """The reference that a proposal is most like."""

    idea_id: str
    similarity: float
    is_parent: bool = False
    differs_in: Literal["number", "party"] | None = None  # "party" is only in assessments of earlier releases.


class Repeat(Value):
    """An earlier proposal that a new one seems to repeat."""

    idea_id: str
    sure: bool  # If not, it can only hold the new one.


class Comparison(Value):
    """How a proposal stands to its parent and its earlier siblings."""

    nearest: Nearest | None
    repeat: Repeat | None = None
    sent_before: str | None = None  # An earlier copy that got no scores, and so was left out.


class Frame(Value):
    """The terms on which one assessment may use the LLM, and what it has spent."""

    id: str
    budget: int = 2  # Completions, over all retries of the step. HTTP retries are bounded apart.
    spent: int = 0
    model: str | None = None
    temperature: float = 0.0
    prompt: str = ""  # Its fingerprint.


class AssessmentMetadata(Comparison):
    stage: Stage
    weights: Weights
    trust_threshold: float
    min_axis_score: float
    weighted_sum: float
    adjustments: dict[str, float]
    frame: Frame
    parse_status: ParseStatus
    used_defaults: bool
    fingerprints: dict[str, str] = {}


class IdeaAssessment(Value):
    idea_id: str
    trust_score: float
    is_stable: bool
    rejection_reason: str | None
    axis_scores: dict[Axis, AxisScore]
    metadata: AssessmentMetadata

    @property
    def repeats(self) -> str | None:
        """The id of an earlier proposal that it seems to repeat."""
        return self.metadata.repeat.idea_id if self.metadata.repeat else None

    @property
    def trusted(self) -> bool:
        """Whether trust met its threshold on measured scores."""
        return not self.metadata.used_defaults and self.trust_score >= self.metadata.trust_threshold


class TrustAssessmentSignal(Value):
    collection: str
    target_idea_id: str
    assessment: IdeaAssessment


class IdeaGeneratedSignal(Value):
    """Starts the assessment of a draft."""

    collection: str
    target_idea_id: str


class BreakerOpenedSignal(Value):
    failures: int
    open_seconds: float
