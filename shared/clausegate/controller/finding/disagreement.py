"""Tell when two documents answer the same question differently."""

import re

from clausegate.controller.finding.candidates import Candidate
from clausegate.controller.finding.need import Need
from clausegate.controller.finding.values import Kind, find_values
from clausegate.evidence.index import Index
from clausegate.language.quantities import take_quantities
from clausegate.language.terms import words

_NUMBERS: tuple[Kind, ...] = ("number", "count")
_MEASURES: tuple[Kind, ...] = ("duration", "period", "frequency", "deadline", "moment", "money", "percentage")
_DENIAL = re.compile(
    r"\b(?:not(?! (?:later|less|more|fewer|limited))|never|cannot|prohibited|forbidden)\b", re.IGNORECASE
)


def disagree(need: Need, first: Candidate, second: Candidate, *, index: Index, same_subject: float) -> bool:
    """Whether two documents' passages are on one subject, and differ in the value asked for or in yes and no."""
    if first.hit.document is second.hit.document:
        return False
    if float(index.vectors[first.hit.number] @ index.vectors[second.hit.number]) < same_subject:
        return False
    ours, theirs = (_values(need, each.hit.passage.text) for each in (first, second))
    if ours and theirs:
        return not (ours <= theirs or theirs <= ours)
    return need.closed and bool(_DENIAL.search(first.hit.passage.text)) != bool(_DENIAL.search(second.hit.passage.text))


def _values(need: Need, text: str) -> set[object]:
    if need.kind in (None, *_MEASURES, *_NUMBERS):
        amounts: set[object] = {
            each.amount for each in take_quantities(text.lower())[0] if each.unit or need.kind in _NUMBERS
        }
        if amounts or need.kind is None:
            return amounts
    return (
        {" ".join(words(value)) for value in find_values(need.kind or "date", text)} if need.kind != "moment" else set()
    )
