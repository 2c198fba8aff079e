"""What the API accepts. An unknown field is refused, so that a misspelt option is never silently ignored."""

from collections.abc import Mapping
from typing import Annotated, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from clausegate.core.answers import QueryPath, Role
from clausegate.core.assessments import Stage, Threshold, Tuning, Weights
from clausegate.core.errors import InvalidInputError, explain

MAX_QUESTION_CHARACTERS = 2000
MAX_PROPOSAL_CHARACTERS = 20_000
MAX_OBJECTIVE_CHARACTERS = 1000


def bounded_text(limit: int) -> AfterValidator:
    def check(text: str) -> str:
        text = text.strip()
        if not any(character.isalnum() for character in text):
            raise ValueError("is empty")
        if len(text) > limit:
            raise ValueError(f"has {len(text):,} characters, and the limit is {limit:,}")
        if any("\ud800" <= character <= "\udfff" for character in text):
            raise ValueError("holds bytes that are not text")
        return text

    return AfterValidator(check)


QuestionText = Annotated[str, bounded_text(MAX_QUESTION_CHARACTERS)]
ClaimedName = Annotated[
    str | None, Field(max_length=200, description="On AWS the caller's IAM identity is stored instead.")
]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class FileRequest(Request):
    name: str
    size: int | None = Field(None, ge=0, description="Lets a file that is too large be refused before the upload.")


class UploadRequest(FileRequest):
    role: Role | None = Field(None, description="Left out, it is that of the version that this replaces.")
    supersedes: str | None = Field(None, description="A document of another name that this one replaces.")
    sha256: str | None = Field(None, pattern="^[0-9a-f]{64}$", description="Lets an unchanged file skip the upload.")


class QuestionnaireRequest(FileRequest):
    column: str | None = Field(None, max_length=200, description="The questions' header or letter, if it is not found.")


class AskRequest(Request):
    question: QuestionText
    document: str | None = None
    role: Role | None = None
    path: QueryPath | None = None


class SearchRequest(Request):
    query: QuestionText
    top: int = Field(10, ge=1, le=100)
    document: str | None = None
    role: Role | None = None


class DecisionRequest(Request):
    decision: Literal["approve", "decline"]
    note: str | None = Field(None, max_length=2000)
    reviewer: ClaimedName = None


class ProposalTerms(Request):
    objective: Annotated[str, bounded_text(MAX_OBJECTIVE_CHARACTERS)] | None = Field(
        None, description="Left out, it is the parent's, or else the config's."
    )
    parent: str | None = Field(
        None, min_length=1, max_length=36, description="The id of the proposal that this revises."
    )
    stage: Stage = "default"
    step: int | None = Field(None, ge=1, le=10_000, description="Left out, it is one more than the parent's, or 1.")


class ProposalRequest(ProposalTerms):
    text: Annotated[str, bounded_text(MAX_PROPOSAL_CHARACTERS)]
    draft: bool = Field(False, description="Only store it, for an IdeaGeneratedSignal or a later request to start.")


class ProposalFileRequest(FileRequest, ProposalTerms):
    pass


class AdaptRequest(Request):
    stage: Stage = "default"
    weights: Weights | None = None
    trust_threshold: Threshold | None = None
    min_axis_score: Threshold | None = None
    note: str | None = Field(None, max_length=2000)
    changed_by: ClaimedName = None

    def tuning(self) -> Tuning:
        if (changes := Tuning.model_validate(self, from_attributes=True)) == Tuning():
            raise InvalidInputError("Give weights, a trust_threshold or a min_axis_score to change.")
        return changes


Shape = TypeVar("Shape", bound=Request)


def validated(shape: type[Shape], values: Mapping[str, object]) -> Shape:
    try:
        return shape.model_validate(values)
    except ValidationError as error:
        raise InvalidInputError(f"{explain(error)}.") from error
