"""The limits that a sentence sets, each a floor or a ceiling, and whether another amount keeps one."""

import re
from dataclasses import dataclass
from typing import Literal

from clausegate.controller.verification.wording import Wording, plain
from clausegate.language.dates import DATE
from clausegate.language.quantities import Quantity, find_quantities
from clausegate.language.terms import terms

Outcome = Literal["equal", "stricter", "breaks", "differs"]
Direction = Literal["ceiling", "floor"]

_IDIOMS = {
    r"\b(?:forever|indefinitely|in perpetuity)\b": "for 1000 years",
    r"\b(?:on )?(?:the )?same[ -]day\b|\bon (?:the|their last) day\b": "within 1 day",
    r"\b(?:at|by|until) the end of (?:the|each|every) (?=day|week|month|quarter|year)": "within 1 ",
    r"\b(?:immediately|straight away|right away)\b": "within 1 minute",
    r"\bas (?:short|few|little|low) as\b": "at least",
}
_REFERENCE = re.compile(
    r"\b(?:section|part|clause|article|schedule|appendix|table|step|version|type|tier|level|iso|soc|sp|cfr) \d[\d.-]*"
    r"|\b[a-z]+-\d+\b(?!-)(?:\(\d+\))?|\b\d+(?!st|nd|rd|th|bn|[kmgt]b)[a-z]{2,}\b|\(\d\)(?= [a-z]{7})"
)
_DATE = re.compile(DATE)
_EVERY = re.compile(r"\b(?:once )?(?:every|each|per) $")
_OLD_AMOUNT = re.compile(r"\b(?:from|instead of|rather than|currently|not)(?: the current| every)* $")
_ADVANCE_NOTICE = re.compile(r"(?:'s?|s')? ?(?:\w+ ){0,2}?(?:notice|warning|before|prior|ahead|in advance)\b")
_AT_MOST = re.compile(r"\b(?:(?:no|not|never)\b[^.;]*more (?:often |frequently )?than|at most|up to) (?:\w+ ){0,2}$")
_DEADLINE = re.compile(r"\b(?:after|within|in|deadline|due|timeout)\b[^.;|]{0,12}$")
_GRANTS = re.compile(r"\b(?:has|have|gets?|given|allowed|up to) $")
_IMPOSES = re.compile(r"\b(?:no|not|only|at (?:least|most)|max\w*|min\w*|cap\w*|limit\w*|less|under)\b[^,;]{0,30}$")
_DEFINES = re.compile(r'"([^"]{3,60})" (?:means|shall mean|is|will be|shall be)[^.;"]{0,30}$')
_MORE_IS_BETTER = frozenset(terms("accuracy availability uptime coverage completeness character bit insurance"))


@dataclass(frozen=True, slots=True)
class Limit:
    quantity: Quantity
    dimension: str  # "time", a unit, or the stem of what is counted.
    direction: Direction | None  # Whether the amount is a maximum or a minimum, if the text is read as a rule.
    near: frozenset[str]  # The terms around it.
    allowance: bool  # It is granted, not imposed: "has 30 days to pay", "may return up to 5%".
    start: int  # With the "every" of a frequency.
    end: int


@dataclass(frozen=True, slots=True)
class Measured:
    limits: tuple[Limit, ...]
    text: str  # What their offsets count in: the text with a figure for each idiom, such as "immediately".


def measure(text: str) -> Measured:
    """Find the limits of a text. In "from 30 days to 60", the old amount is not a limit."""
    wording, text = Wording(text), plain(text)
    for pattern, same in _IDIOMS.items():
        text = re.sub(pattern, same, text, flags=re.IGNORECASE)
    marked = "".join(each.lower()[0] for each in _DATE.sub(lambda match: " " * len(match[0]), text))
    marked = _REFERENCE.sub(lambda match: re.sub(r"\d", "#", match[0]), marked)
    quantities = list({each.start: each for each in find_quantities(marked)}.values())
    edges = [0, *(edge for each in quantities for edge in (each.start, each.end)), len(marked)]
    pieces = [marked[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    limits = (
        _limit(_as_used(quantity, before, marked), before, after, wording)
        for quantity, before, after in zip(quantities, pieces, pieces[1:], strict=False)
        if not (_OLD_AMOUNT.search(before) and len(quantities) > 1)
    )
    return Measured(tuple(limit for limit in limits if limit.dimension), text)


def hold(given: Limit, required: Limit) -> Outcome | None:
    """Say how an amount stands to a limit, or None if they measure different things."""
    ours, theirs = given.quantity, required.quantity
    if given.dimension != required.dimension or (theirs.recurring and not ours.recurring):
        return None
    if ours.recurring and not theirs.recurring and required.direction != "ceiling":
        return None  # A monthly batch can miss a deadline, but says nothing of how long a thing is kept.
    if ours.about_equals(theirs):
        return "equal"
    if required.direction is None:
        return "differs"
    return "breaks" if (ours.size > theirs.size) == (required.direction == "ceiling") else "stricter"


def _as_used(quantity: Quantity, before: str, text: str) -> Quantity:
    """An amount that defines a term has the bound with which the term is used: "within the Notice Period"."""
    if quantity.bound or not (defined := _DEFINES.search(before)):
        return quantity
    used = re.sub(rf"(?:the )?{re.escape(defined[1])}.*", "1 day", text, count=1)
    return quantity._replace(bound=next((each.bound for each in find_quantities(used) if each.end == len(used)), None))


def _limit(quantity: Quantity, before: str, after: str, sentence: Wording) -> Limit:
    following = terms(re.split(r"[,.;:|()]", after)[0])
    every = _EVERY.search(before) if quantity.recurring else None
    return Limit(
        quantity,
        dimension="time" if quantity.is_time else quantity.unit or "".join(following[:1]),
        direction=_direction(quantity, before, after, sentence),
        near=frozenset((*terms(before)[-5:], *following[:3])),
        allowance=(_permits(sentence) or bool(_GRANTS.search(before))) and not _IMPOSES.search(before),
        start=quantity.start - len(every[0] if every else ""),
        end=quantity.end,
    )


def _permits(sentence: Wording) -> bool:
    return any(modal.force in ("may", "need_not") for modal in sentence.modals)


def _direction(quantity: Quantity, before: str, after: str, sentence: Wording) -> Direction | None:
    if quantity.recurring:  # "At least quarterly" caps the time between repeats, as plain "quarterly" does.
        return "floor" if _AT_MOST.search(before) else "ceiling"
    permits = _permits(sentence)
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
