"""Amounts with their units and bounds, so that "twelve (12) months" equals "a year" and not "12 days"."""

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import Literal, NamedTuple

Bound = Literal["<=", "<", ">=", ">"]

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_WORDS = {word: n for n, word in enumerate(_SMALL)} | {word: 10 * n for n, word in enumerate(_TENS, 2)}
_SCALES = {"hundred": 100, "thousand": 10**3, "k": 10**3, "million": 10**6, "m": 10**6, "billion": 10**9, "bn": 10**9}
_CURRENCIES = {"$": "usd", "us$": "usd", "€": "eur", "£": "gbp", "¥": "jpy", "dollar": "usd", "euro": "eur"}
_CURRENCIES |= {"pound": "gbp", "yen": "jpy"} | {code: code for code in "usd eur gbp jpy chf cad aud inr cny".split()}
# Each unit as a multiple of the smallest that it converts to exactly. A month is no fixed number of days.
_UNITS = {"second": (1, "second"), "minute": (60, "second"), "hour": (3600, "second"), "day": (86400, "second")}
_UNITS |= {"week": (604800, "second"), "month": (1, "month"), "quarter": (3, "month"), "year": (12, "month")}
_UNITS |= {"annum": (12, "month"), "%": (1, "%"), "percent": (1, "%"), "per cent": (1, "%")}
_UNITS |= {name: (1, name) for name in "kb mb gb tb bit byte km mile kg am pm".split()}
_UNITS |= {name: (1, code) for name, code in _CURRENCIES.items()}
_FREQUENCIES = {"hourly": "1 hour", "daily": "1 day", "weekly": "1 week", "fortnightly": "2 weeks"}
_FREQUENCIES |= {"monthly": "1 month", "quarterly": "3 months", "annually": "1 year", "annual": "1 year"}
_FREQUENCIES |= {
    "yearly": "1 year",
    "twice a year": "6 months",
    "twice per year": "6 months",
    "half a year": "6 months",
}
_FREQUENCIES |= {f"semi{dash}annual{ly}": "6 months" for dash in ("", "-") for ly in ("", "ly")}
_FREQUENCIES |= {"a decade": "10 years", "half an hour": "30 minutes", "twice": "2 times"}


def _any_of(names: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))


_PERIOD = r"(?:(?:business|working|calendar|full) )?(?:minute|hour|day|week|month|quarter|year|annum)\b"
_FREQUENCY = re.compile(rf"\b(?:{_any_of(_FREQUENCIES)})\b")
_ONE_PERIOD = re.compile(rf"\b(?:once )?(?:an?|per|each|every) (?={_PERIOD})")
_WORD = rf"(?:{_any_of(_WORDS)})\b"
_SPELLED = re.compile(rf"\b{_WORD}(?:[ -](?:{_WORD}|(?:hundred|thousand|million|billion)\b(?: and(?= {_WORD}))?))*")
_REPEATED = re.compile(r"\b(\d+)( [a-z ]{1,12})? \(([^\w\s]?[\d,.]+%?)\)")  # "thirty (30)", once it is "30 (30)".
_QUANTITY = re.compile(
    rf"(?:(?<![a-z])(?P<currency>{_any_of(name for name in _CURRENCIES if len(name) < 4)}) ?|(?<![\w.]))"
    r"(?P<digits>\d{1,3}(?:,\d{3}){1,8}(?:\.\d{1,9})?(?!\d)|\d{1,30}(?:\.\d{1,9})?(?!\d))(?:st|nd|rd|th)?"
    r"(?: ?(?P<scale>hundred|thousand|million|billion|bn|(?<! )[km])\b)?(?P<inside> or (?:more|fewer|less))?"
    r"(?:[ -]?(?:(?P<working>business|working)[ -]|(?P<kind>calendar|consecutive|full|us)[ -])?"
    rf"(?P<unit>{_any_of(_UNITS)})s?(?![a-z]))?"
)
_MORE = r"(?:more|longer|later|greater|higher|larger|older) than|over|above|beyond|exceed(?:s|ing)?|in excess of"
_LESS = r"(?:less|fewer|shorter|earlier|sooner|lower|smaller|younger) than|under|below"
_LEADING: dict[Bound, str] = {
    "<=": rf"not? (?:to )?(?:{_MORE})|within|in (?:the|their|its) first|up to|at most"
    r"|max(?:imum)?|cap(?:ped|s)?|limit(?:ed)?|ceiling|as m\w+ as",
    ">=": rf"not? (?:{_LESS})|at least|min(?:imum)?",
    ">": _MORE,
    "<": _LESS,
}
BOUND_WORDS = "|".join(_LEADING.values()) + r"|or (?:more|longer|above|over|greater|higher|less|fewer|below|under)"
_BEFORE = [
    (bound, re.compile(rf"\b(?:{words})(?: (?:[a-z]+ ){{0,3}}?(?:of|at|to|is))?(?: (?:a|an|the|once|every|for))*:? $"))
    for bound, words in _LEADING.items()
]
_AFTER: list[tuple[Bound, re.Pattern[str]]] = [
    (
        ">=",
        re.compile(r"\+|(?: [a-z]+){0,2} (?:or (?:more|longer|above|over|greater|higher|later)|at least|minimum)\b"),
    ),
    ("<=", re.compile(r"(?: [a-z]+){0,2} (?:or (?:less|fewer|below|under|lower)|at most|at the latest|maximum)\b")),
]
_ALLOWANCE = re.compile(r"\b(?:has|have) $")  # "has 30 days to pay"
_REACH = 60  # Characters before a number in which its bound may stand.


class Quantity(NamedTuple):
    value: Fraction  # In the smallest unit of its kind.
    unit: str
    written: Fraction
    bound: Bound | None

    @property
    def amount(self) -> tuple[Fraction, str]:
        return self.value, self.unit


def take_quantities(text: str) -> tuple[list[Quantity], str]:
    """Give the quantities of lower-case text, and the text without them."""
    text = _FREQUENCY.sub(lambda match: _FREQUENCIES[match[0]], text)
    text = _SPELLED.sub(_in_digits, _ONE_PERIOD.sub("1 ", text))
    text = _REPEATED.sub(lambda m: m[0] if re.sub(r"\.0+$|\D", "", m[3]) != m[1] else m[1] + (m[2] or ""), text)
    rest = _QUANTITY.sub(lambda match: " , consecutive , " if match["kind"] == "consecutive" else " , ", text)
    return [_quantity(match) for match in _QUANTITY.finditer(text)], rest


def _in_digits(match: re.Match[str]) -> str:
    if match[0] == "one" and re.search(
        r"\b(?:no|any|the|which) $", match.string[max(0, match.start() - 6) : match.start()]
    ):
        return match[0]
    total = group = 0
    for word in re.findall(r"[a-z]+", match[0])[:20]:
        if word == "hundred":
            group *= 100
        elif word in _SCALES:
            total, group = total + group * _SCALES[word], 0
        else:
            group += _WORDS.get(word, 0)
    return str(total + group)


def _quantity(match: re.Match[str]) -> Quantity:
    written = Fraction(match["digits"].replace(",", "")) * _SCALES.get(match["scale"], 1)
    size, unit = _UNITS.get(match["currency"] or match["unit"], (1, ""))
    if match["working"]:
        unit = f"working {match['unit']}"
    return Quantity(written * size, unit, written, _bound(match))


def _bound(match: re.Match[str]) -> Bound | None:
    if match["inside"]:
        return ">=" if "more" in match["inside"] else "<="
    before = match.string[max(0, match.start() - _REACH) : match.start()]
    for bound, pattern in _BEFORE:
        if pattern.search(before):
            return bound
    for bound, pattern in _AFTER:
        if pattern.match(match.string, match.end()):
            return bound
    return "<=" if match["unit"] and _ALLOWANCE.search(before) else None
