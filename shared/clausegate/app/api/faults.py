"""What is wrong with a request: in a sentence if a person typed it, and by its field if a program got it wrong."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from clausegate.core.advice import DETAILS

_TYPED = {
    "question": "The question",
    "query": "The search",
    "text": "The text",
    "objective": "The objective",
    "name": "The name",
    "note": "The note",
    "items": "The checklist",
    "sources": "The list of quotes",
    "column": "The column",
    "columns": "The column",
    "answer_columns": "The answer column",
    "comment_columns": "The comment column",
}


def describe_faults(faults: Iterable[Mapping[str, Any]], *, skip: int = 0) -> str:
    """Word pydantic's errors. The first `skip` parts of a place say only where in the request the fields are."""
    return " ".join(dict.fromkeys(_describe(fault, fault["loc"][skip:] or fault["loc"]) for fault in faults))


def _describe(fault: Mapping[str, Any], place: Sequence[str | int]) -> str:
    if fault["type"] == "json_invalid":
        return "The body is not valid JSON."
    cause = fault["msg"].removeprefix("Value error, ")
    if fault["loc"][:1] == ("path",):
        return f"The address is not complete. Follow the link again.{DETAILS}{place[0]}: {cause}."
    if not place or place[0] not in _TYPED or fault["type"] not in ("value_error", "string_too_long", "too_long"):
        return f"{'.'.join(map(str, place))}: {cause}.".removeprefix(": ")
    if fault["type"] != "value_error":
        cause = f"is too long, and the limit is {fault['ctx']['max_length']:,}"
    is_item = place[0] == "items" and len(place) > 1
    subject = f"Item {int(place[1]) + 1} of the checklist" if is_item else _TYPED[str(place[0])]
    return f"{subject} {cause}. {'Shorten it' if 'the limit' in cause else 'Write it in words'}, and try again."
