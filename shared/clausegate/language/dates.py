"""Calendar dates, however they are written."""

import re
from typing import NamedTuple

MONTH_NAMES = "January February March April May June July August September October November December".split()
MONTH_ABBREVIATIONS = [name[:3].lower() for name in MONTH_NAMES]
# "May" is a month only with its capital.
MONTH = (
    r"(?:(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)|(?-i:May|MAY))\b\.?"
)
_MONTH = rf"(?P<month>{MONTH})"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>[12]\d{3})\b"
_FORMS = [
    re.compile(form)
    for form in (
        rf"\b{_YEAR}-(?P<month>[01]\d)-{_DAY}",
        rf"\b{_DAY} (?:day )?(?:of )?{_MONTH}(?:,? {_YEAR})?",
        rf"\b{_MONTH} (?:the )?{_DAY}(?:,? {_YEAR})?",
        rf"\b{_MONTH},? (?:of )?{_YEAR}",
    )
]
# 03/01/2025 is in January or in March, so it equals only itself.
_AMBIGUOUS = re.compile(r"\b\d{1,2}([/.])\d{1,2}\1(?:\d{4})\b")
# Any of those forms, for building larger patterns.
DATE = "(?:{})".format(
    re.sub(r"\?P<\w+>", "?:", "|".join(form.pattern for form in _FORMS)) + r"|\b\d\d?[/.]\d\d?[/.]\d{4}\b"
)


class Date(NamedTuple):
    year: int | None = None
    month: int | None = None
    day: int | None = None
    literal: str | None = None


def take_dates(text: str) -> tuple[list[Date], str]:
    """Give the dates, and the text without them."""
    dates = [Date(literal=match[0]) for match in _AMBIGUOUS.finditer(text)]
    text = _AMBIGUOUS.sub(" ", text)
    for form in _FORMS:
        for match in form.finditer(text):
            year, month, day = map(match.groupdict().get, ("year", "month", "day"))
            number = int(match["month"]) if match["month"].isdecimal() else _month_number(str(month))
            dates.append(Date(int(year) if year else None, number, int(day) if day else None))
        text = form.sub(" ", text)
    return dates, text


def _month_number(name: str) -> int:
    return MONTH_ABBREVIATIONS.index(name[:3].casefold()) + 1
