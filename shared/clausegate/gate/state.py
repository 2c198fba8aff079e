"""What the gate decides on. Anyone's extractor may supply it, so only `avg_confidence` is required."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Annotated, Self

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, JsonValue, field_validator, model_validator

from clausegate.core.reading import Doubt
from clausegate.gate.config import Share

Count = Annotated[int, Field(ge=0, le=10**12, strict=True)]


class _Part(BaseModel):
    """Ignores keys that it does not know, as other extractors report more than we do."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True, populate_by_name=True)


class _CheckedPart(_Part):
    """Refuses a misspelt key, which would silently disable its check."""

    @model_validator(mode="before")
    @classmethod
    def _refuse_misspellings(cls, given: object) -> object:
        if isinstance(given, Mapping):
            missing = [name for name in cls.model_fields if name not in given]
            for key in given.keys() - cls.model_fields.keys():
                if meant := get_close_matches(str(key)[:40].lower(), missing, 1, 0.72):
                    raise ValueError(f"unknown key {str(key)[:40]!r}; did you mean {meant[0]}?")
        return given


class SchemaField(_Part):
    """A column of a table, a key of a key/value table, or the text of the prose."""

    label: str = ""
    canonical_name: str = ""
    type: str = "text"
    examples: tuple[JsonValue, ...] = ()
    confidence: Share | None = None


class Entity(_Part):
    """A kind of thing that the document lists, such as a control, or its prose."""

    name: str = ""
    layout: str = ""
    count: Count = 0
    fields: tuple[SchemaField, ...] = ()


class SchemaMap(_Part):
    document_format: str = Field("", validation_alias=AliasChoices("document_format", "format"))
    structural_pattern: str = ""
    entities: tuple[Entity, ...] = ()
    anomalies: tuple[JsonValue, ...] = ()
    version: str = ""  # A hash of the structure alone: documents made from one template share it.
    placeholders: Count = 0
    avg_confidence: Share

    @field_validator("document_format", mode="before")
    @classmethod
    def _as_extension(cls, given: object) -> object:
        return given.strip(" .").lower() if isinstance(given, str) else "" if given is None else given


class EvalReport(_CheckedPart):
    """What extraction found. A figure that is not given is not checked."""

    total_requirements: Count | None = None
    schema_issues: Count = 0
    coverage_ratio: Share | None = None
    unread_pages: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    sound_prose: bool = False  # Apart from its tables, it has several sentences that can all be relied on.

    @field_validator("schema_issues", mode="before")
    @classmethod
    def _count_listed(cls, given: object) -> object:
        return len(given) if isinstance(given, list) else given

    @model_validator(mode="after")
    def _check_counts(self) -> Self:
        if self.schema_issues and self.total_requirements is None:
            raise ValueError("schema_issues needs total_requirements")
        if self.total_requirements and self.schema_issues > self.total_requirements:
            raise ValueError(
                f"schema_issues ({self.schema_issues}) is above total_requirements ({self.total_requirements})"
            )
        return self


class GateState(_CheckedPart):
    schema_map: SchemaMap | None = None
    eval_report: EvalReport | None = None

    @field_validator("schema_map", "eval_report", mode="before")
    @classmethod
    def _empty_is_absent(cls, given: object) -> object:
        return None if given == {} else given
