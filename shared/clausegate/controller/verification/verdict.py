"""The result of verifying one claim."""

from typing import Literal

from pydantic import computed_field

from clausegate.core.answers import Scores, Value

Stage = Literal["similarity", "cross_encoder", "entailment", "guards"]


class Verdict(Value):
    """A stage that did not run has no score: those after a failed one, and those that a quote does not need."""

    similarity: float | None = None
    cross_encoder: float | None = None
    entailment: float | None = None
    contradiction: float | None = None
    guards: tuple[str, ...] = ()
    failed_stage: Stage | None = None
    reason: str = ""  # Free of document text, so that it can be logged.
    quoted: bool = False  # The claim is whole sentences of the evidence, unchanged.
    confidence: float = 0.0  # That a supported claim is true to its evidence, not that it answers a question.

    @computed_field  # type: ignore[prop-decorator]
    @property
    def entailed(self) -> bool:
        return self.failed_stage in (None, "guards")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def supported(self) -> bool:
        return self.failed_stage is None

    @property
    def scores(self) -> Scores:
        return Scores(
            similarity=self.similarity, cross_encoder=self.cross_encoder, entailment=self.entailment, guards=self.guards
        )
