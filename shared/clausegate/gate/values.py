"""What kind of value a cell holds, and whether it is only a placeholder."""

import re

IDENTIFIER = re.compile(r"\b[A-Z]{1,6}(?:[-_.][A-Z]{1,6})?[-_.]?\d{1,6}(?:[.-]\d{1,4}){0,3}\b(?: ?\(\d{1,3}\))?")

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_AMOUNT = r"[-+(<>≤≥~]? ?\d[\d,.' ]{0,24}\)?"
_TYPES = re.compile(
    "|".join(
        f"(?P<{name}>{pattern})"
        for name, pattern in {
            "date": r"(?:\d{4}-\d\d-\d\d|\d{1,2}[/.-]\d{1,2}[/.-]\d{2,4}|\d{4}/\d\d?/\d\d?)"
            r"(?:[ T]\d[\d:.+Z-]{3,20}(?: ?[AP]M)?)?"
            rf"|(?i:(?:\d\d?[ -])?{_MONTH}[ -](?:\d\d?(?:st|nd|rd|th)?,? )?\d{{2,4}})",
            "number": _AMOUNT,
            "percent": rf"{_AMOUNT} ?%",
            "money": rf"[-(]?(?:[$€£¥]|USD|EUR|GBP) ?{_AMOUNT}[kKmM]?|{_AMOUNT} ?(?:[$€£¥]|USD|EUR|GBP)",
            "duration": rf"{_AMOUNT}(?i:(?:business |calendar |working )?(?:second|minute|hour|day|week|month|year)s?)",
            "boolean": r"(?i:yes|no|true|false|y|n|x)|[☒☐✓✔]",
            "none": r"(?i:n/?a|none|not applicable|null)|[-–—]{1,3}",
            "email": r"[\w.+-]+@[\w.-]+",
            "identifier": IDENTIFIER.pattern,
        }.items()
    )
)
_PROMPT = (
    r"(?:fill|insert|enter|add|specify|describe|list|select|choose|provide|type|include|identify|your|name|date|company"
    r"|address|title|tbd|to be|placeholder)\b"
)
_PLACEHOLDER = re.compile(
    rf"\[(?i:{_PROMPT})[^\[\]]{{0,200}}\]|\[[^\[\]]{{1,40}} (?i:name|date|address|here|number)\]|\[[ _.●•]{{1,40}}\]"
    r"|<[A-Za-z][^<>@=/]{2,120}>|\{\{[^{}]{1,60}\}\}|_{4,}|\bTB[DC]\b|\bX{3,}\b|\b(?:MM|DD)/(?:MM|DD)/YY(?:YY)?"
    r"|Click (?:or tap )?(?:here )?to enter (?:a )?\w+\.?|Choose an item\.?|Lorem ipsum.*"
    r"|#(?:REF!|VALUE!|DIV/0!|NAME\?|NUM!|N/A)"
)
_HINTS = ("[", "<", "{", "_", "#", "TB", "XXX", "/YY", "Click ", "Choose an", "Lorem")
_ONLY_A_PROMPT = re.compile(
    r"\[(?![Ss]ee )[^\[\]\d]{1,300}\]\.?|\((?:select|choose|enter|[^()]{1,40} name)\)"
    r"|(?i:tb[dc]|todo|to be (?:determined|confirmed|completed))\.?|\?+"
)


def value_type(value: str) -> str:
    """Name a value's type: date, number, percent, money, duration, boolean, email, identifier, none or text."""
    found = _TYPES.fullmatch(value) if len(value) <= 48 else None
    return found.lastgroup or "text" if found else "text"


def placeholders(text: str) -> list[str]:
    """Find what a template left to be filled in, such as "[Fill in date]"."""
    if _ONLY_A_PROMPT.fullmatch(text):
        return [text]
    return _PLACEHOLDER.findall(text) if any(map(text.__contains__, _HINTS)) else []


def is_placeholder(value: str) -> bool:
    """Whether a value is mostly placeholder."""
    return sum(map(len, placeholders(value))) * 2 > len(value)


def canonical_name(label: str) -> str:
    """Turn "Control ID #" into "control_id"."""
    words = re.findall(r"[^\W_]+", re.sub(r"\([^()]{12,}\)", "", label).casefold())
    return "_".join(words[:8]) or ("number" if "#" in label else "")
