"""The shape of `config/controller.yaml`, which explains each value."""

from typing import ClassVar

from pydantic import AliasChoices, Field, PositiveInt

from clausegate.controller.lookup.config import JudgeConfig, LlmJudgeConfig, LookupConfig
from clausegate.controller.verification.config import VerificationConfig
from clausegate.core.answers import Value
from clausegate.evidence.weights import FusionWeights

_RETIRED_FINDING = """candidates rerank_characters most_passages runner_up min_similarity min_cross_encoder
    min_confidence no_span few_words settle_between settle_words settle_gap unknown_word"""


class ControllerConfig(Value, extra="forbid"):
    retired_keys: ClassVar = ("fitted", *(f"finding.{key}" for key in _RETIRED_FINDING.split()))
    added_keys: ClassVar = ("judge", "llm_judge")

    max_iterations: PositiveInt
    max_revisions: int = Field(ge=0)
    fusion: FusionWeights
    lookup: LookupConfig = Field(validation_alias=AliasChoices("lookup", "finding"))
    judge: JudgeConfig
    llm_judge: LlmJudgeConfig
    verification: VerificationConfig
