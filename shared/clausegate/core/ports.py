"""The two edges that the checkpoints call through: the embedded models, and an LLM."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol, TypeAlias, TypeVar

from pydantic import BaseModel

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Vectors: TypeAlias = "NDArray[np.float32]"
Reply = TypeVar("Reply", bound=BaseModel)


@dataclass(frozen=True, slots=True)
class Inference:
    """The probabilities that a premise entails, is silent on, or contradicts a hypothesis."""

    entailment: float
    neutral: float
    contradiction: float


@dataclass(frozen=True, slots=True)
class AnswerSpan:
    """The likeliest answer in a text, in characters. `margin` is its logit less that of "no answer"."""

    start: int
    end: int
    margin: float


class Models(Protocol):
    """The embedded models. Each is loaded when it is first called."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Give one unit vector per text."""

    def rerank(self, query: str, texts: Sequence[str]) -> list[float]:
        """Give the cross-encoder's logit for each text."""

    def infer(self, premise: str, hypothesis: str) -> Inference: ...

    def find_span(self, question: str, text: str) -> AnswerSpan: ...


class Chat(Protocol):
    """An LLM that replies in a given shape."""

    def complete(self, *, system: str, user: str, reply: type[Reply], temperature: float = 0.0) -> Reply:
        """Make one completion, or raise `LlmError`."""
