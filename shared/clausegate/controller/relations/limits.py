"""Compare numeric limits by arithmetic, as an entailment model treats any two different numbers as a contradiction."""

import re
from dataclasses import dataclass
from typing import Literal

from clausegate.controller.verification.wording import Wording, plain
from clausegate.language.dates import take_dates
from clausegate.language.quantities import Quantity, find_quantities
from clausegate.language.terms import terms

Outcome = Literal["equal", "stricter", "breaks", "differs"]
Direction = Literal["ceiling", "floor"]

_IDIOMS = {
    r"\b(?:forever|indefinitely)\b": "for 1000 years",
    r"\b(?:on )?(?:the )?same[ -]day\b|\bon (?:the|their last) day\b": "within 1 day",
    r"\b(?:at|by|until) the end of (?:the|each|every) (?=day|week|month|quarter|year)": "within 1 ",
    r"\b(?:immediately|straight away|right away)\b": "within 1 minute",
    r"\bas (?:short|few|little|low) as\b": "at least",
}
_REFERENCE = re.compile(
    r"\b(?:section|part|clause|article|schedule|appendix|table|step|version|type|tier|level|iso|soc|sp|cfr) \d[\d.-]*"
    r"|\b[a-z]+-\d+\b(?!-)(?:\(\d+\))?|\b\d+(?!st|nd|rd|th|bn|[kmgt]b)[a-z]{2,}\b|\(\d\)(?= [a-z]{7})"
)
_OLD_AMOUNT = re.compile(r"\b(?:from|instead of|rather than|currently|not)(?: the current| every)* $")
_ADVANCE_NOTICE = re.compile(r"(?:'s?|s')? ?(?:\w+ ){0,2}?(?:notice|warning|before|prior|ahead|in advance)\b")
_AT_MOST = re.compile(r"\b(?:(?:no|not|never)\b[^.;]*more (?:often |frequently )?than|at most|up to) (?:\w+ ){0,2}$")
_DEADLINE = re.compile(r"\b(?:after|within|in|deadline|due|timeout)\b[^.;|]{0,12}$")
_MORE_IS_BETTER = frozenset(terms("accuracy availability uptime coverage completeness character bit insurance"))


@dataclass(frozen=True, slots=True)
class Limit:
    quantity: Quantity
    dimension: str  # "time", a unit, or the stem of what is counted.
    direction: Direction | None  # Whether the amount is a maximum or a minimum, if the text is read as a rule.
    near: frozenset[str]  # The terms around it.


@dataclass(frozen=True, slots=True)
class Measured:
    limits: tuple[Limit, ...]
    masked: str  # The text with an X for each amount.


def measure(text: str) -> Measured:
    """Find the limits of a sentence. In "from 30 days to 60", the old amount is not a limit."""
    wording = Wording(text)
    marked = _REFERENCE.sub(lambda match: re.sub(r"\d", "", match[0]), take_dates(plain(text))[1].lower())
    for pattern, same in _IDIOMS.items():
        marked = re.sub(pattern, same, marked)
    quantities = list({each.start: each for each in find_quantities(marked)}.values())
    edges = [0, *(edge for each in quantities for edge in (each.start, each.end)), len(marked)]
    pieces = [marked[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    limits, masked = [], pieces[0]
    for quantity, before, after in zip(quantities, pieces, pieces[1:], strict=False):
        masked = f"{masked.removesuffix('every ')}every X{after}" if quantity.recurring else f"{masked}X{after}"
        if not (_OLD_AMOUNT.search(before) and len(quantities) > 1):
            limits.append(_limit(quantity, before, after, wording))
    return Measured(tuple(limit for limit in limits if limit.dimension), masked)


def compare(proposed: Measured, required: Measured) -> Outcome | None:
    """Compare each proposed amount with the rule's closest amount of the same kind, and give the worst outcome."""
    outcomes = set()
    for ours in proposed.limits:
        options = [(len(ours.near & theirs.near), _outcome(ours, theirs)) for theirs in required.limits]
        options = [option for option in options if option[1]]
        nearest = {outcome for shared, outcome in options if shared == max(shared for shared, _ in options)}
        outcomes.add(next((each for each in ("equal", "stricter", "differs", "breaks") if each in nearest), None))
    order: tuple[Outcome, ...] = ("breaks", "differs", "stricter", "equal")
    return next((outcome for outcome in order if outcome in outcomes), None)


def _outcome(proposed: Limit, required: Limit) -> Outcome | None:
    ours, theirs = proposed.quantity, required.quantity
    if proposed.dimension != required.dimension or (theirs.recurring and not ours.recurring):
        return None
    if ours.recurring and not theirs.recurring and required.direction != "ceiling":
        return None  # A monthly batch can miss a deadline, but says nothing of how long a thing is kept.
    if ours.about_equals(theirs):
        return "equal"
    if required.direction is None:
        return "differs"
    return "breaks" if (ours.size > theirs.size) == (required.direction == "ceiling") else "stricter"


def _limit(quantity: Quantity, before: str, after: str, sentence: Wording) -> Limit:
    following = terms(re.split(r"[,.;:|()]", after)[0])
    dimension = "time" if quantity.is_time else quantity.unit or "".join(following[:1])
    near = frozenset((*terms(before)[-5:], *following[:3]))
    return Limit(quantity, dimension, _direction(quantity, before, after, sentence), near)


def _direction(quantity: Quantity, before: str, after: str, sentence: Wording) -> Direction | None:
    if quantity.recurring:  # "At least quarterly" caps the time between repeats, as plain "quarterly" does.
        return "floor" if _AT_MOST.search(before) else "ceiling"
    permits = any(modal.force in ("may", "need_not") for modal in sentence.modals)
    if quantity.bound == "<":  # "Must not be under 6" is a floor.
        return "floor" if sentence.negative and not permits else "ceiling"
    if quantity.bound == ">":  # "More than" is a ceiling, unless the rule asks for it: "must have more than".
        return (
            "floor" if re.search(r"\b(?:be|have|shows?) [a-z ]{0,14}$", before) and not sentence.negative else "ceiling"
        )
    if _ADVANCE_NOTICE.match(after) and quantity.unit and quantity.bound is None:
        return "floor"
    if quantity.bound:
        return "floor" if quantity.bound == ">=" else "ceiling"
    if _DEADLINE.search(before) and quantity.unit != "%":
        return "floor" if permits or "only after" in before or "until" in before else "ceiling"
    around = {quantity.unit, *terms(before)[-3:], *terms(after)[:2]}
    return "floor" if around & _MORE_IS_BETTER else None
