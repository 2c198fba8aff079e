"""Limits, compared by arithmetic. An entailment model takes any two numbers for a contradiction."""

import re
from dataclasses import dataclass
from typing import Literal

from clausegate.controller.verification.dates import take_dates
from clausegate.controller.verification.quantities import Quantity, take_quantities
from clausegate.controller.verification.wording import Wording, plain
from clausegate.evidence.terms import terms

Outcome = Literal["equal", "stricter", "breaks", "differs"]
Direction = Literal["ceiling", "floor"]

_DAY = 86400
_SECONDS = {"second": 1, "month": 365 / 12 * _DAY, "working hour": 3600, "working week": 7 * _DAY}
_ROUNDING = 0.035  # Between units that do not convert exactly: 30 days are a month, and 90 a quarter.
_GAP = " , "  # What `take_quantities` leaves in a quantity's place.
_MARK = "recurring"
_TIMES = re.compile(r"\b(twice|\w+ times) (?:an?|per|each|every) (day|week|month|quarter|year)\b")
_RECURS = re.compile(
    r"\b(?:once (?:an?|per|each|every)|each|every|per)(?= (?:[\w()-]+ ){0,3}?(?:hour|day|week|month|quarter|year)s?\b)"
    r"|\b(?=(?:hourly|daily|weekly|fortnightly|monthly|quarterly|yearly|(?:semi-?|(?<!semi-))annual(?:ly)?)\b)"
)
_SAME_AS = {
    r"\bnightly\b|\b(?:each|every) night\b": "daily",
    r"\bevery other\b": "every 2",
    r"\bconsecutive ": "",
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
_OUTGOING = re.compile(r"\b(?:from|instead of|rather than|currently|not)(?: the current| every| recurring)* $")
_AHEAD = re.compile(r"(?:'s?|s')? ?(?:\w+ ){0,2}?(?:notice|warning|before|prior|ahead|in advance)\b")
_AT_MOST = re.compile(r"\b(?:(?:no|not|never)\b[^.;]*more (?:often |frequently )?than|at most|up to) (?:\w+ ){0,2}$")
_PROMPTLY = re.compile(r"\b(?:after|within|in|deadline|due|timeout)\b[^.;|]{0,12}$")
_MORE_IS_BETTER = frozenset(terms("accuracy availability uptime coverage completeness character bit insurance"))


@dataclass(frozen=True, slots=True)
class Limit:
    size: float  # Seconds, for any length of time.
    dimension: str  # "time", a unit, or the stem of what is counted.
    unit: str
    recurring: bool  # It is the time between repeats.
    direction: Direction | None  # Read as a rule: what it allows no more, or no less, than.
    near: frozenset[str]  # The terms around it.


@dataclass(frozen=True, slots=True)
class Measured:
    limits: tuple[Limit, ...]
    masked: str  # The text with an X for each amount.


def measure(text: str) -> Measured:
    """Find the limits of a sentence. In "from 30 days to 60", the amount that is being replaced is none."""
    wording = Wording(text)
    marked = _REFERENCE.sub(lambda match: re.sub(r"\d", "", match[0]), take_dates(plain(text))[1].lower())
    for pattern, same in _SAME_AS.items():
        marked = re.sub(pattern, same, marked)
    marked = re.sub(r" +,", ",", _TIMES.sub(_as_period, marked))
    marked = _RECURS.sub(lambda match: f"{_MARK} {'every' if match[0] else ''}", marked)
    quantities, rest = take_quantities(marked)
    pieces = rest.split(_GAP)
    if len(pieces) != len(quantities) + 1:
        return Measured((), plain(text))
    limits = [
        _limit(quantity, before, after, wording)
        for quantity, before, after in zip(quantities, pieces, pieces[1:], strict=False)
        if not (_OUTGOING.search(before) and len(quantities) > 1)
    ]
    masked = re.sub(rf"{_MARK} (?:every )?", "every ", "X".join(pieces))
    return Measured(tuple(limit for limit in limits if limit.dimension), masked)


def compare(proposed: Measured, required: Measured) -> Outcome | None:
    """Hold each amount of a statement against the rule's nearest of its kind, and give the worst outcome."""
    outcomes = set()
    for ours in proposed.limits:
        options = [(len(ours.near & theirs.near), _outcome(ours, theirs)) for theirs in required.limits]
        options = [option for option in options if option[1]]
        nearest = {outcome for shared, outcome in options if shared == max(shared for shared, _ in options)}
        outcomes.add(next((each for each in ("equal", "stricter", "differs", "breaks") if each in nearest), None))
    order: tuple[Outcome, ...] = ("breaks", "differs", "stricter", "equal")
    return next((outcome for outcome in order if outcome in outcomes), None)


def _outcome(ours: Limit, theirs: Limit) -> Outcome | None:
    if ours.dimension != theirs.dimension or (theirs.recurring and not ours.recurring):
        return None
    if ours.recurring and not theirs.recurring and theirs.direction != "ceiling":
        return None  # A monthly batch can miss a deadline, but says nothing of how long a thing is kept.
    slack = _ROUNDING * theirs.size if ours.unit != theirs.unit else 0
    if abs(ours.size - theirs.size) <= slack:
        return "equal"
    if theirs.direction is None:
        return "differs"
    return "breaks" if (ours.size > theirs.size) == (theirs.direction == "ceiling") else "stricter"


def _as_period(match: re.Match[str]) -> str:
    counts = take_quantities(match[1])[0]
    if not counts or not counts[0].value:
        return match[0]
    hours = {"day": 24, "week": 168, "month": 730, "quarter": 2190, "year": 8760}[match[2]]
    return f"every {max(1, round(hours / counts[0].value))} hours"


def _limit(quantity: Quantity, before: str, after: str, sentence: Wording) -> Limit:
    size, dimension = float(quantity.value), quantity.unit
    if quantity.unit == "working day":
        size, dimension = size + 2 * _DAY * (size // (5 * _DAY)), "time"  # With the weekends that it must span.
    elif quantity.unit in _SECONDS:
        size, dimension = size * _SECONDS[quantity.unit], "time"
    following = terms(re.split(r"[,.;:|()]", after)[0])
    recurring = dimension == "time" and bool(re.search(rf"{_MARK} (?:every )?$", before))
    near = frozenset((*terms(before)[-5:], *following[:3]))
    direction = _direction(quantity, before, after, sentence, recurring=recurring)
    return Limit(size, dimension or "".join(following[:1]), quantity.unit, recurring, direction, near)


def _direction(quantity: Quantity, before: str, after: str, sentence: Wording, *, recurring: bool) -> Direction | None:
    if recurring:  # "At least quarterly" caps the time between repeats, as plain "quarterly" does.
        return "floor" if _AT_MOST.search(before) else "ceiling"
    permits = any(modal.force in ("may", "need_not") for modal in sentence.modals)
    if quantity.bound == "<":  # A ban or an alarm on what is under an amount makes it a floor.
        return "floor" if sentence.negative and not permits else "ceiling"
    if quantity.bound == ">":  # So does one on what is over it a ceiling, unless the rule asks for more.
        return (
            "floor" if re.search(r"\b(?:be|have|shows?) [a-z ]{0,14}$", before) and not sentence.negative else "ceiling"
        )
    if _AHEAD.match(after) and quantity.unit and quantity.bound is None:
        return "floor"
    if quantity.bound:
        return "floor" if quantity.bound == ">=" else "ceiling"
    if _PROMPTLY.search(before) and quantity.unit != "%":
        return "floor" if permits or "only after" in before or "until" in before else "ceiling"
    around = {quantity.unit, *terms(before)[-3:], *terms(after)[:2]}
    return "floor" if around & _MORE_IS_BETTER else None
