"""The shape of `config/controller.yaml`, which explains each value."""

from pydantic import Field, PositiveInt

from clausegate.controller.finding.weights import FindingConfig, Fitted
from clausegate.controller.verification.config import VerificationConfig
from clausegate.core.answers import Value
from clausegate.evidence.weights import FusionWeights


class ControllerConfig(Value, extra="forbid"):
    max_iterations: PositiveInt
    max_revisions: int = Field(ge=0)
    fusion: FusionWeights
    verification: VerificationConfig
    finding: FindingConfig
    fitted: Fitted
