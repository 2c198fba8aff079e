"""What kind of value a cell holds."""

import re

from clausegate.language.dates import MONTH
from clausegate.language.quantities import PERIOD

IDENTIFIER = re.compile(r"\b[A-Z]{1,6}(?:[-_.][A-Z]{1,6})?[-_.]?\d{1,6}(?:[.-]\d{1,4}){0,3}\b(?: ?\(\d{1,3}\))?")

_AMOUNT = r"[-+(<>≤≥~]? ?\d[\d,.' ]{0,24}\)?"
_TYPES = re.compile(
    "|".join(
        f"(?P<{name}>{pattern})"
        for name, pattern in {
            "date": r"(?:\d{4}-\d\d-\d\d|\d{1,2}[/.-]\d{1,2}[/.-]\d{2,4}|\d{4}/\d\d?/\d\d?)"
            r"(?:[ T]\d[\d:.+Z-]{3,20}(?: ?[AP]M)?)?"
            rf"|(?i:(?:\d\d?[ -])?{MONTH}[ -](?:\d\d?(?:st|nd|rd|th)?,? )?\d{{2,4}})",
            "number": _AMOUNT,
            "percent": rf"{_AMOUNT} ?%",
            "money": rf"[-(]?(?:[$€£¥]|USD|EUR|GBP) ?{_AMOUNT}[kKmM]?|{_AMOUNT} ?(?:[$€£¥]|USD|EUR|GBP)",
            "duration": rf"[<>≤≥~]? ?(?i:{PERIOD})",
            "boolean": r"(?i:yes|no|true|false|y|n|x)|[☒☐✓✔]",
            "none": r"(?i:n/?a|none|not applicable|null)|[-–—]{1,3}",
            "email": r"[\w.+-]+@[\w.-]+",
            "identifier": IDENTIFIER.pattern,
        }.items()
    )
)


def value_type(value: str) -> str:
    """Name a value's type: date, number, percent, money, duration, boolean, email, identifier, none or text."""
    found = _TYPES.fullmatch(value) if len(value) <= 48 else None
    return found.lastgroup or "text" if found else "text"


def canonical_name(label: str) -> str:
    """Turn "Control ID #" into "control_id"."""
    words = re.findall(r"[^\W_]+", re.sub(r"\([^()]{12,}\)", "", label).casefold())
    return "_".join(words[:8]) or ("number" if "#" in label else "")
