"""What the API accepts. An unknown field is refused, so that a misspelt option is never silently ignored."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from clausegate.core.answers import QueryPath, Role

MAX_QUESTION_CHARACTERS = 2000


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


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class UploadRequest(Request):
    name: str
    role: Role | None = Field(None, description="Left out, the role of the document's last upload is kept.")
    supersedes: str | None = Field(None, description="A document of another name that this one replaces.")
    sha256: str | None = Field(None, pattern="^[0-9a-f]{64}$", description="Lets an unchanged file skip the upload.")
    size: int | None = Field(None, ge=0, description="Lets a file that is too large be refused before the upload.")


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
    reviewer: str | None = Field(
        None, max_length=200, description="On AWS the caller's IAM identity is stored instead."
    )
