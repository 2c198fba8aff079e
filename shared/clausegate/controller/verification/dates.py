"""Calendar dates, however they are written."""

import re
from typing import NamedTuple

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
# "May" is a month only with its capital, and every month only beside a day or a year.
_MONTH = (
    r"(?P<month>(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)|May|MAY)\b\.?"
)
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
            number = int(match["month"]) if match["month"].isdecimal() else _MONTHS.index(str(month)[:3].casefold()) + 1
            dates.append(Date(int(year) if year else None, number, int(day) if day else None))
        text = form.sub(" ", text)
    return dates, text
