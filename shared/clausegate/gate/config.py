"""The shape of `config/gate.yaml`."""

from typing import Annotated, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, model_validator

from clausegate.core.reading import DocumentFormat

Share = Annotated[float, Field(ge=0, le=1, strict=True, allow_inf_nan=False)]
ThresholdName = Literal["auto_accept", "human_review", "min_schema_compliance", "min_coverage"]


class Thresholds(BaseModel):
    """The thresholds for one format."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    auto_accept: Share
    human_review: Share
    min_schema_compliance: Share
    min_coverage: Share


class GateConfig(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    thresholds: dict[Literal["default", DocumentFormat], dict[ThresholdName, Share]]
    on_recognised: Literal["review", "accept"] = "review"
    min_shared_wording: Share = 0.2
    on_review: Literal["wait", "proceed"] = "wait"

    @model_validator(mode="after")
    def _check_blocks(self) -> Self:
        if missing := [name for name in get_args(ThresholdName) if name not in self.thresholds.get("default", {})]:
            raise ValueError(f"thresholds.default lacks {', '.join(missing)}")
        for name in self.thresholds:
            merged = self.thresholds_for(name)
            if merged.human_review > merged.auto_accept:
                raise ValueError(
                    f"thresholds.{name}: human_review ({merged.human_review}) is above "
                    f"auto_accept ({merged.auto_accept})"
                )
        return self

    def thresholds_for(self, document_format: str) -> Thresholds:
        """Merge a format's thresholds over the defaults, key by key."""
        own = next((block for name, block in self.thresholds.items() if name == document_format), {})
        return Thresholds.model_validate(self.thresholds["default"] | own)
