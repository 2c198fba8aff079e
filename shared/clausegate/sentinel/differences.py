"""Differences that the entailment model reads past: "twice a year" and "every two years", "should" and "must"."""

from clausegate.language.modals import find_modals
from clausegate.language.quantities import Quantity, find_quantities


def differ_in_a_number(one: str, other: str) -> bool:
    """Whether each text has an amount that the other lacks. One that only adds an amount does not differ."""
    ours, theirs = find_quantities(one), find_quantities(other)
    return _has_other_amount(ours, theirs) and _has_other_amount(theirs, ours)


def differ_in_force(one: str, other: str) -> bool:
    """Whether each text has a kind of modal that the other lacks. In a proposal, "will" is as binding as "must"."""
    ours, theirs = ({each.force.replace("will", "must") for each in find_modals(text.lower())} for text in (one, other))
    return bool(ours - theirs and theirs - ours)


def _has_other_amount(ours: list[Quantity], theirs: list[Quantity]) -> bool:
    return any(not any(map(quantity.about_equals, theirs)) for quantity in ours)
