"""Verify a claim against evidence that the caller gives. This needs the models, and no stack."""

from clausegate.adapters.onnx import open_models
from clausegate.app.answers.config import load_controller_config
from clausegate.controller.verification import Verdict, verify_claim
from clausegate.core.errors import InvalidInputError

MAX_CLAIM = 4_000  # Characters.
MAX_EVIDENCE = 100_000


class Verifier:
    """Loads the models at the first claim that needs them, after installing any that are missing."""

    def __init__(self) -> None:
        self._config = load_controller_config().verification
        self._models = open_models(install=True)

    def verify(self, claim: str, evidence: str) -> Verdict:
        for name, text, most in (("claim", claim, MAX_CLAIM), ("evidence", evidence, MAX_EVIDENCE)):
            if not text.strip():
                raise InvalidInputError(f"The {name} is empty.")
            if len(text) > most:
                raise InvalidInputError(f"The {name} has {len(text):,} characters, and the limit is {most:,}.")
        return verify_claim(claim, evidence, models=self._models, config=self._config)
