"""Hold a statement's amounts against a provision's. Arithmetic compares them, and a model judges all the rest.

A model takes any two numbers for a contradiction. So it is shown the statement with the provision's own amount in it:
if the two then agree, they speak of the same limit, and the arithmetic says whether it is kept.
"""

from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Literal

from clausegate.controller.relations.limits import Limit, Measured, Outcome, hold, measure

Kind = Literal["requirement", "proposal"]  # A requirement sets a limit for the document. A proposal is held to one.

_MOST_PAIRINGS = 3
_WORST_FIRST: tuple[Outcome, ...] = ("breaks", "differs", "stricter", "equal")


@dataclass(frozen=True, slots=True)
class Pairing:
    """What a model is to read, and how the amounts that it no longer sees compare."""

    provision: str
    statement: str
    outcome: Outcome | None  # None if they have no amounts of one kind.
    unmatched: bool  # The statement has a period, sum or share of which the provision gives none.


def pairings(statement: str, provision: str, kind: Kind) -> list[Pairing]:
    """Give each way to pair the statement's amounts with the provision's, those with most words in common first."""
    ours, theirs = measure(statement), measure(provision)
    options = {limit: _counterparts(limit, theirs, kind) for limit in ours.limits}
    unmatched = any(limit.quantity.unit and not found for limit, found in options.items())
    if not (options := {limit: found for limit, found in options.items() if found}):
        return [Pairing(provision, statement, None, unmatched)]
    paired = []
    for choice in islice(product(*options.values()), _MOST_PAIRINGS):
        text = ours.text
        for limit, (other, outcome) in reversed(list(zip(options, choice, strict=True))):
            if outcome != "equal":
                text = text[: limit.start] + theirs.text[other.start : other.end] + text[limit.end :]
        worst = min((outcome for _, outcome in choice), key=_WORST_FIRST.index)
        paired.append(Pairing(theirs.text, text, worst, unmatched))
    return paired


def _counterparts(limit: Limit, provision: Measured, kind: Kind) -> list[tuple[Limit, Outcome]]:
    found: dict[object, tuple[Limit, Outcome]] = {}
    for other in sorted(provision.limits, key=lambda other: -len(limit.near & other.near)):
        if outcome := _against_requirement(other, limit) if kind == "requirement" else hold(limit, other):
            found.setdefault(other.quantity.amount, (other, outcome))
    return list(found.values())


def _against_requirement(given: Limit, wanted: Limit) -> Outcome | None:
    """More than was asked for counts only where it is plain which way is better."""
    if wanted.allowance:  # Whether more is better depends on whose side the checklist is on.
        wanted = replace(wanted, direction=None)
    outcome = hold(given, wanted)
    opposed = given.quantity.bound and given.direction and wanted.direction and given.direction != wanted.direction
    return "differs" if outcome == "stricter" and opposed else outcome  # "At most 18" does not promise "at least 12".
