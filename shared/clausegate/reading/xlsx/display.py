"""A cell's number as its format displays it."""

import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

from clausegate.language.dates import MONTH_NAMES

# Formats 14 and 22 depend on the user's locale, so they are shown as unambiguous ISO dates.
BUILT_IN = {
    **dict(enumerate(("General", "0", "0.00", "#,##0", "#,##0.00", "$#,##0;($#,##0)", "$#,##0;($#,##0)"))),
    **dict(enumerate(("$#,##0.00;($#,##0.00)", "$#,##0.00;($#,##0.00)", "0%", "0.00%", "0.00E+00", "# ?/?"), 7)),
    **dict(enumerate(("# ??/??", "yyyy-mm-dd", "d-mmm-yy", "d-mmm", "mmm-yy", "h:mm AM/PM", "h:mm:ss AM/PM"), 13)),
    **dict(enumerate(("h:mm", "h:mm:ss", "yyyy-mm-dd h:mm"), 20)),
    **dict.fromkeys((27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58), "yyyy-mm-dd"),
    **dict.fromkeys((37, 38, 41), "#,##0;(#,##0)"),
    **dict.fromkeys((39, 40, 43), "#,##0.00;(#,##0.00)"),
    **{42: "$#,##0;($#,##0)", 44: "$#,##0.00;($#,##0.00)", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss", 48: "0.0E+0"},
}
_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]0+|y+|m+|d+|h+|s+|.', re.I | re.S)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_ELAPSED = re.compile(r"\[(?:h+|m+|s+)\]")
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_DIGITS = ("0", "#", "?")
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)


def display(stored: str, code: str, *, from_1904: bool = False) -> str:
    """Give a stored number as Excel shows it. A number that its format cannot show is given plainly."""
    try:
        number = float(stored)
    except ValueError:
        return stored
    if code == "General" or not abs(number) < 1e30:
        return _general(number)
    tokens, signed = _choose_section(_sections(code), number)
    if any(token[0] in "ymdhsYMDHS" or _ELAPSED.fullmatch(token.lower()) for token in tokens):
        return _date_time(number, tokens, from_1904) if 0 <= number < 2_957_000 else _general(number)
    return ("-" if signed and number < 0 else "") + _amount(abs(number), tokens).strip()


def _general(number: float) -> str:
    text = f"{number:.15g}"
    return f"{number:.10g}" if "." in text and abs(number) < 1e6 else text


@lru_cache(maxsize=512)
def _sections(code: str) -> tuple[tuple[str, ...], ...]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code[:255]):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return tuple(map(tuple, sections))


def _choose_section(sections: tuple[tuple[str, ...], ...], number: float) -> tuple[tuple[str, ...], bool]:
    """Give the section for a number, and whether its minus sign must be added."""
    tests = [next(filter(None, map(_CONDITION.fullmatch, section)), None) for section in sections]
    if any(tests):
        for section, test in zip(sections, tests, strict=True):
            if not test or ("<" if number < float(test[2]) else ">" if number > float(test[2]) else "=") in test[1]:
                return section, "-" not in section and "(" not in section
        return ("General",), True
    if number < 0 and len(sections) > 1:
        # A section that shows negatives only by colour keeps the minus sign, as text has no colour.
        return sections[1], bool(sections[1]) and not any(mark in "".join(sections[1]) for mark in "-(−")
    return sections[2] if number == 0 and len(sections) > 2 and "@" not in sections[2] else sections[0], True


def _literal(token: str) -> str:
    if token[0] == "[":
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    return token[1:-1] if token[0] == '"' else token[1:] if token[0] == "\\" else "" if token[0] in "_*" else token


def _amount(number: float, tokens: tuple[str, ...]) -> str:
    slots = [n for n, token in enumerate(tokens) if token in _DIGITS]
    if not slots or (not number and all(tokens[n] == "?" for n in slots)):
        shown = (_general(number) if t.lower() in ("general", "@") else _literal(t) for t in tokens if t != "?")
        return "".join(shown)
    first, last = slots[0] - (slots[0] > 0 and tokens[slots[0] - 1] == "."), slots[-1] + 1
    body, after = tokens[first:last], list(tokens[last:])
    value = Decimal(f"{number:.15g}").scaleb(2 * tokens.count("%"))
    while after[:1] == [","]:
        value, after = value.scaleb(-3), after[1:]
    point = body.index(".") if "." in body else len(body)
    decimals = [token for token in body[point:] if token in _DIGITS]
    if "/" in tokens[first : last + 1]:
        units, part = divmod(Fraction(value).limit_denominator(99), 1)
        text, after = f"{units or ''} {part or ''}".strip() or "0", [token for token in after if len(token) > 1]
    elif after and after[0][:2].lower() in ("e+", "e-"):
        text, after = f"{number:.{len(decimals)}E}", after[1:]
    else:
        units_text, _, fraction = f"{value.quantize(Decimal(1).scaleb(-len(decimals)), context=_EXACT):f}".partition(
            "."
        )
        fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
        text = _integer_part(units_text, body[:point]) + (f".{fraction}" if fraction else "")
    return "".join(map(_literal, tokens[:first])) + text + "".join(map(_literal, after))


def _integer_part(digits: str, pattern: tuple[str, ...]) -> str:
    if "," in pattern:
        return f"{int(digits):,}"
    digits, shown = digits.zfill(pattern.count("0")), ""
    for token in reversed(pattern):  # Literals may stand among the digits, as in 000-00-0000.
        if token in _DIGITS:
            digits, shown = digits[:-1], digits[-1:] + shown
        else:
            shown = _literal(token) + shown
    return digits + shown


def _date_time(number: float, tokens: tuple[str, ...], from_1904: bool) -> str:
    seconds = round(number * 86_400)
    # Excel wrongly treats 1900 as a leap year.
    epoch = (1904, 1, 1) if from_1904 else (1899, 12, 30 if number >= 60 else 31)
    at = datetime(*epoch) + timedelta(seconds=seconds)  # noqa: DTZ001 - a sheet's times have no zone
    lowered = [token.lower() for token in tokens]
    units = [
        (n, token.lstrip("[")[0]) for n, token in enumerate(lowered) if token[0] in "ymdhs" or _ELAPSED.match(token)
    ]
    around = zip([(0, ""), *units], units, [*units[1:], (0, "")], strict=False)
    minutes = {n for (_, before), (n, unit), (_, after) in around if unit == "m" and (before == "h" or after == "s")}
    hour = (at.hour % 12 or 12) if "am/pm" in lowered or "a/p" in lowered else at.hour
    shown = []
    for n, token in enumerate(lowered):
        if _ELAPSED.fullmatch(token):
            shown.append(f"{seconds // {'h': 3600, 'm': 60, 's': 1}[token[1]]:0{len(token) - 2}}")
        elif token in ("am/pm", "a/p"):
            shown.append("PM" if at.hour >= 12 else "AM")
        elif token[0] == "y":
            shown.append(str(at.year)[0 if len(token) > 2 else 2 :])
        elif token[0] in "md" and len(token) > 2:
            name = MONTH_NAMES[at.month - 1] if token[0] == "m" else _DAYS[at.weekday()]
            shown.append(name if len(token) == 4 else name[:3])
        elif token[0] in "mdhs":
            part = at.minute if n in minutes else {"m": at.month, "d": at.day, "h": hour, "s": at.second}[token[0]]
            shown.append(f"{part:0{min(2, len(token))}}")
        elif token != "@":
            shown.append(_literal(tokens[n]))
    return "".join(shown)
