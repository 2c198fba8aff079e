"""Tell when two documents answer the same question differently."""

from clausegate.controller.lookup.parsing import ParsedQuestion
from clausegate.controller.lookup.values import find_values
from clausegate.controller.verification.wording import Wording
from clausegate.evidence.fusion import Hit
from clausegate.evidence.index import Index
from clausegate.language.quantities import find_quantities


def disagree(question: ParsedQuestion, first: Hit, second: Hit, *, index: Index, same_subject: float) -> bool:
    """Whether two documents' passages are on one subject, and differ in the value asked for or in yes and no."""
    if first.document is second.document or index.vectors[first.number] @ index.vectors[second.number] < same_subject:
        return False
    ours, theirs = (_values(question, hit.passage.text) for hit in (first, second))
    if ours and theirs:
        return not (ours <= theirs or theirs <= ours)
    return question.closed and Wording(first.passage.text).negative != Wording(second.passage.text).negative


def _values(question: ParsedQuestion, text: str) -> set[object]:
    if question.kind is None:
        return {each.amount for each in find_quantities(text) if each.unit}
    values = find_values(question.kind, text, question.text)
    return {
        found[0].amount if len(found := find_quantities(value)) == 1 and found[0].unit else value.casefold()
        for value in values
    }
