"""Amounts with their units and bounds, so that "twelve (12) months" equals "a year" and not "12 days"."""

import re
from collections.abc import Iterable, Iterator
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
_DAY = 86400
# Each unit as a multiple of the smallest that it converts to exactly. A month is no fixed number of days.
_UNITS = {"second": (1, "second"), "minute": (60, "second"), "hour": (3600, "second"), "day": (_DAY, "second")}
_UNITS |= {"week": (7 * _DAY, "second"), "month": (1, "month"), "quarter": (3, "month"), "year": (12, "month")}
_UNITS |= {"night": _UNITS["day"], "annum": _UNITS["year"], "%": (1, "%"), "percent": (1, "%"), "per cent": (1, "%")}
_UNITS |= {name: (1, name) for name in "kb mb gb tb bit byte km mile kg am pm".split()}
_UNITS |= {name: (1, code) for name, code in _CURRENCIES.items()}
_SECONDS = {"second": 1, "month": 365 / 12 * _DAY, "working hour": 1, "working day": 1, "working week": 1}
_ROUNDING = 0.035  # Between units that do not convert exactly: 30 days are a month, and 90 a quarter.
_FREQUENCIES = {"hourly": (1, "hour"), "daily": (1, "day"), "nightly": (1, "day"), "weekly": (1, "week")}
_FREQUENCIES |= {"fortnightly": (2, "week"), "monthly": (1, "month"), "quarterly": (3, "month"), "yearly": (1, "year")}
_FREQUENCIES |= {f"annual{ly}": (1, "year") for ly in ("", "ly")}
_FREQUENCIES |= {f"semi{dash}annual{ly}": (6, "month") for dash in ("", "-") for ly in ("", "ly")}
_IDIOMS = {"half a year": (6, "month"), "a decade": (10, "year"), "half an hour": (30, "minute"), "twice": (2, "")}


def _any_of(names: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))


_WORD = rf"(?:{_any_of(_WORDS)})\b"
_SPELLED = rf"\b{_WORD}(?:[ -](?:{_WORD}|(?:hundred|thousand|million|billion)\b(?: and(?= {_WORD}))?)){{0,20}}"
_DIGITS = r"\d{1,3}(?:,\d{3}){1,8}(?:\.\d{1,9})?(?!\d)|\d{1,30}(?:\.\d{1,9})?(?!\d)"
_PRONOUN = r"(?:(?<=\bno )|(?<=\bany )|(?<=\bthe )|(?<=\bwhich ))one\b(?![ -](?:hundred|\())"  # As in "no one".
_KIND = "business|working|calendar|consecutive|full"
_TIME_UNIT = "minute|hour|day|week|month|quarter|year"
# These three are for building larger patterns, which must ignore case.
NUMBER = rf"(?:{_DIGITS}|{_SPELLED})(?: ?\(\d{{1,4}}\))?"
PERIOD = rf"(?:(?:{NUMBER})[ -](?:(?:{_KIND}) )?(?:second|{_TIME_UNIT})s?|\ban? (?:(?:{_KIND}) )?(?:{_TIME_UNIT}))\b"
FREQUENCY = rf"(?:{_any_of(_FREQUENCIES)}|(?:per|each|every) (?:{_TIME_UNIT}))\b"

_QUANTITY = re.compile(
    r"(?=[\w$€£¥])(?:"
    rf"\b(?P<times>twice|(?:{_DIGITS}|{_SPELLED}) times) (?:an?|per|each|every) (?P<per>{_TIME_UNIT})\b"
    rf"|\b(?:once )?(?P<idiom>{_any_of(_FREQUENCIES | _IDIOMS)})\b"
    rf"|(?:\b(?P<article>(?:once )?(?:an?|per|each|every(?: other)?))"
    rf"(?= (?:(?:{_KIND}) )?(?:{_TIME_UNIT}|annum)\b|(?<![an]) night\b)"
    rf"|(?:(?<![a-z])(?P<currency>{_any_of(name for name in _CURRENCIES if len(name) < 4)}) ?|(?<![\w.]))"
    rf"(?P<number>{_DIGITS}|(?!{_PRONOUN}){_SPELLED})"
    r"(?:st|nd|rd|th)?(?: ?(?P<scale>hundred|thousand|million|billion|bn|(?<! )[km])\b)?"
    rf"(?: ?\((?P<echo>{_DIGITS})\))?(?P<inside> or (?:more|fewer|less))?)"
    rf"(?:[ -]?(?:(?P<kind>{_KIND}|us)[ -])?(?P<unit>{_any_of(_UNITS)})s?(?![a-z]))?"
    rf"(?: \([$€£¥]?(?P<late_echo>{_DIGITS})%?\))?)",
    re.IGNORECASE,
)
_REPEATS = re.compile(r"\b(?:every|each|per|once in) $")

_MORE = r"(?:more|longer|later|greater|higher|larger|older) than|over|above|beyond|exceed(?:s|ing)?|in excess of"
_LESS = r"(?:less|fewer|shorter|earlier|sooner|lower|smaller|younger) than|under|below"
_LEADING: dict[Bound, str] = {
    "<=": rf"not? (?:to )?(?:{_MORE})|within|in (?:the|their|its) first|up to|at most"
    r"|max(?:imum)?|cap(?:ped|s)?|limit(?:ed)?|ceiling|as m\w+ as",
    ">=": rf"not? (?:{_LESS})|at least|min(?:imum)?",
    ">": _MORE,
    "<": _LESS,
}
LEADING_BOUND = "|".join(_LEADING.values())
BOUND_WORDS = LEADING_BOUND + r"|or (?:more|longer|above|over|greater|higher|less|fewer|below|under)"
_BEFORE = [
    (bound, re.compile(rf"\b(?:{words})(?: (?:[a-z]+ ){{0,3}}?(?:of|at|to|is))?(?: (?:a|an|the|once|every|for))*:? $"))
    for bound, words in _LEADING.items()
]
_AFTER: dict[Bound, re.Pattern[str]] = {
    ">=": re.compile(r"\+|(?: [a-z]+){0,2} (?:or (?:more|longer|above|over|greater|higher|later)|at least|minimum)\b"),
    "<=": re.compile(r"(?: [a-z]+){0,2} (?:or (?:less|fewer|below|under|lower)|at most|at the latest|maximum)\b"),
}
_ALLOWANCE = re.compile(r"\b(?:has|have) $")  # "has 30 days to pay"
_REACH = 60  # Characters beside a number in which its bound may stand.


class Quantity(NamedTuple):
    value: Fraction  # In the smallest unit of its kind.
    unit: str
    written: Fraction
    bound: Bound | None
    recurring: bool  # It is the time between repeats.
    start: int
    end: int

    @property
    def amount(self) -> tuple[Fraction, str]:
        return self.value, self.unit

    @property
    def is_time(self) -> bool:
        return self.unit in _SECONDS

    @property
    def is_money(self) -> bool:
        return self.unit in _CURRENCIES

    @property
    def size(self) -> float:
        """The value, with any length of time in seconds. Working days take in the weekends that they must span."""
        weekends = 2 * _DAY * (self.value // (5 * _DAY)) if self.unit == "working day" else 0
        return float(self.value + weekends) * _SECONDS.get(self.unit, 1)

    def about_equals(self, other: "Quantity") -> bool:
        if self.unit == other.unit or not (self.is_time and other.is_time):
            return self.amount == other.amount
        return abs(self.size - other.size) <= _ROUNDING * other.size


def find_quantities(text: str) -> list[Quantity]:
    """Give the quantities in order. "Thirty (30)" is one, and "thirty (60)" is two."""
    return [quantity for match in _QUANTITY.finditer(text) for quantity in _read(match)]


def take_quantities(text: str) -> tuple[list[Quantity], str]:
    """Give the quantities, and the text with a comma in place of each."""
    rest = _QUANTITY.sub(lambda match: " , consecutive , " if match["kind"] == "consecutive" else " , ", text)
    return find_quantities(text), rest


def _read(match: re.Match[str]) -> Iterator[Quantity]:
    part = {name: (words or "").casefold() for name, words in match.groupdict().items()}
    before = match.string[max(0, match.start() - _REACH) : match.start()].lower()
    name, recurring = part["currency"] or part["unit"], bool(_REPEATS.search(before))
    if part["times"]:
        written, name, recurring = 1 / (_number(part["times"]) or Fraction(1)), part["per"], True
    elif part["idiom"]:
        count, name = (_FREQUENCIES | _IDIOMS).get(part["idiom"], (1, ""))
        written, recurring = Fraction(count), recurring or part["idiom"] in _FREQUENCIES
    elif part["article"]:
        written, recurring = Fraction(2 if "other" in part["article"] else 1), part["article"] not in ("a", "an")
    else:
        written = _number(part["number"]) * _SCALES.get(part["scale"], 1)
    size, unit = _UNITS.get(name, (1, ""))
    if part["kind"] in ("business", "working"):
        unit = f"working {name}"
    bound = _bound(before, part["inside"], match.string[match.end() : match.end() + _REACH].lower(), unit)
    echoes = (_number(part[echo]) for echo in ("echo", "late_echo") if part[echo])
    for each in dict.fromkeys((written, *echoes)):
        yield Quantity(each * size, unit, each, bound, recurring and unit in _SECONDS, *match.span())


def _number(text: str) -> Fraction:
    if digits := re.match(_DIGITS, text):
        return Fraction(digits[0].replace(",", ""))
    total = group = 0
    for word in re.findall(r"[a-z]+", text):
        if word == "hundred":
            group *= 100
        elif word in _SCALES:
            total, group = total + group * _SCALES[word], 0
        else:
            group += 2 if word == "twice" else _WORDS.get(word, 0)
    return Fraction(total + group)


def _bound(before: str, inside: str, after: str, unit: str) -> Bound | None:
    if inside:
        return ">=" if "more" in inside else "<="
    for bound, pattern in _BEFORE:
        if pattern.search(before):
            return bound
    for bound, pattern in _AFTER.items():
        if pattern.match(after):
            return bound
    return "<=" if unit and _ALLOWANCE.search(before) else None
