"""Does the evidence support a claim? Three model stages, then guards for what the models miss."""

from clausegate.controller.verification.config import VerificationConfig
from clausegate.controller.verification.stages import verify_cited, verify_claim
from clausegate.controller.verification.verdict import Verdict

__all__ = ["Verdict", "VerificationConfig", "verify_cited", "verify_claim"]
