"""The kinds of value that a question can ask for, and whether a text gives one."""

import re
from typing import Literal, cast

from clausegate.language.terms import terms

Kind = Literal[
    "duration",  # A number of hours, days or years.
    "period",  # That, or a time that an event bounds: "until it is revoked".
    "frequency",
    "date",
    "deadline",
    "moment",  # Any answer to "when".
    "money",
    "percentage",
    "number",
    "count",  # A number of things, so not a date, a duration or a sum of money.
    "email",
    "phone",
    "link",
    "party",
    "name",
]

_NUMBER = (
    r"(?:\d[\d,.]*|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)"
    r"teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million|billion|dozen|twice|half)"
)
_UNIT = r"(?:second|sec|minute|min|hour|hr|day|week|month|quarter|year|decade|centur(?:y|ie))s?"
_MONTH = r"(?:jan|feb|mar|apr|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?|may"
_DURATION = (
    rf"\b{_NUMBER}(?:st|nd|rd|th)? ?\)?[ -]?(?:(?:business|working|calendar|consecutive|full|additional|successive|"
    rf"further|more|contract|fiscal)[ -]){{0,2}}{_UNIT}\b|\b(?:an?|same|next|first|second|third|last) (?:business |"
    rf"working |calendar )?(?!seconds?\b|quarter of\b){_UNIT}\b|\banniversary\b|\b\d+ ?[hd]\b"
)
_DATE = (
    rf"\b(?:{_MONTH}) (?:the )?\d{{1,4}}|\b\d\d?(?:st|nd|rd|th)? (?:day )?(?:of )?(?:{_MONTH})(?!\w)"
    r"|\b\d{1,4}[/.-]\d\d?[/.-]\d{2,4}\b|(?<![\w-])(?:1\d|20)\d\d\b(?!-)"
)
_FREQUENCY = (
    r"\b(?:hourly|daily|nightly|(?:bi-?)?(?:weekly|monthly)|quarterly|(?:semi-?|bi-?)?annual(?:ly)?|yearly|once|twice"
    rf"|continuous(?:ly)?|real[ -]time|ad hoc|whenever|each time|(?:every|each|per) (?:\w+ ){{0,2}}{_UNIT})\b"
)
_AT_ONCE = r"\b(?:immediate(?:ly)?|promptly|forthwith|without (?:undue )?delay|as soon as)\b"
_BOUNDED = r"\b(?:until|as long as|so long as|duration of|life of|indefinite(?:ly)?|perpetu\w+|permanently|forever)\b"
_PERCENTAGE = r"\d ?%|\bper ?cent\b|\bbasis points\b"
_MONEY = (
    r"[$€£¥₹] ?\d|\b(?:usd|eur|gbp|chf|cad|aud|jpy|inr|rmb|cny) ?\d|\d[km]? ?(?:usd|eur|gbp|chf|cad|aud|jpy|inr|rmb|€)"
    rf"|\b{_NUMBER}\)? (?:u\.?s\.? )?(?:dollar|euro|pound|yen|cent)s?\b|\bfree of (?:any )?charge|\bno (?:additional )?"
    r"(?:charge|cost)\b|\b(?:months?|years?)['’]?s?['’]? (?:fees|pay|salary|rent)|\b(?:amounts?|fees) (?:\w+"
    r" )?pa(?:id|yable)"
)
_PATTERNS: dict[Kind, re.Pattern[str]] = {
    cast(Kind, kind): re.compile("|".join(parts), re.IGNORECASE)
    for kind, parts in dict[str, tuple[str, ...]](
        duration=(_DURATION,),
        period=(_DURATION, _AT_ONCE, _BOUNDED, rf"\b(?:by|through|on|before) (?:{_DATE})"),
        frequency=(_FREQUENCY, _DURATION),
        date=(_DATE,),
        deadline=(_DURATION, _DATE, _AT_ONCE, r"\b(?:later than|prior to|before|by the end)\b"),
        moment=(
            *(_DURATION, _DATE, _AT_ONCE, _BOUNDED, _FREQUENCY),
            r"\d ?[ap]\.?m\b|\b(?:when|upon|before|after|prior to|if|during|following|in the event|on the|at the)\b",
        ),
        money=(_MONEY, r"\b(?:price|cost|fee|rate|amount|total|budget|salary|limit)[^:|]{0,20}: \d"),
        percentage=(_PERCENTAGE,),
        number=(rf"(?<![\w.-]){_NUMBER}(?:[kmbx]|[kmgt]b|st|nd|rd|th)?\b", _PERCENTAGE, _MONEY, r"\bunlimited\b"),
        email=(r"\w@ ?[\w-]+\.\w",),
        phone=(r"\(?\d{3}\)?[ .–-]\d{3,4}[ .–-]\d{4}\b|\+\d[\d ()-]{7,20}|\b(?:call|dial) \d{3}",),
        link=(r"https?://\w|\bwww\.\w|\w\.(?:com|org|gov|net|io)\b",),
    ).items()
}
# Numbers that only label something: "AC-17", "Section 5.2", "SOC 2", "(3)", or "4.1" at the start of a clause.
_LABEL = re.compile(
    r"\b[A-Z]{1,5}[-–]\d+\w*(?: ?\(\w{1,2}\))*|\b(?:Sections?|Clause|Article|Part|Schedule|Table|Version|Exhibit|No\.?"
    r"|Count|SOC|ISO|SP|Rev\.?):? \d[\d.-]*|(?:^|(?<=[.:;] ))\(?\d{1,2}(?:(?:\.\d{1,2})+\.?|[.)])(?= )",
    re.MULTILINE,
)
_NO_COUNT = re.compile(rf"{_DATE}|{_DURATION}|[$€£¥₹] ?[\d,.]+|[\d.]+ ?%|\d+(?:[–-]\d+){{2,}}", re.IGNORECASE)
# A percentage is a price only where money is spoken of.
_CHARGE = re.compile(
    r"\b(?:fee|interest|rate|price|pricing|commission|royalt|sales|revenue|profit|cost|pay|paid|charge|discount|penalt"
    r"|fine|turnover|amount|salary|tax)",
    re.IGNORECASE,
)
_CAPITALISED = re.compile(r"(?<=[\w,:)] )[“\"(]?([A-Z][\w&-]+)")
_ROLE = re.compile(
    r"\b(?:part(?:y|ies)|team|staff|personnel|board|committee|council|department|office|agenc(?:y|ies)|authorit(?:y"
    r"|ies)"
    r"|compan(?:y|ies)|on-?call|lead|head|chair|counsel|we|you|anyone|everyone|people|person|individual|employee|client"
    r"|agent|consultant|member|\w{3,}(?:er|or|ee|ant|ist|ian))s?\b",
    re.IGNORECASE,
)


def find_values(kind: Kind, text: str, *, besides: frozenset[str] = frozenset()) -> list[str]:
    """Give the values of a kind that a text states. A name or number in `besides` came from the question."""
    if kind in ("party", "name"):
        known = set(terms(" ".join(besides)))
        names = [name for name in _CAPITALISED.findall(text) if not set(terms(name)) <= known]
        return names + _ROLE.findall(text) if kind == "party" else names
    plain = " ".join(text.split())
    if kind in ("number", "count"):
        plain = _LABEL.sub(" ", _NO_COUNT.sub(" ", plain) if kind == "count" else plain)
        return [found for found in _PATTERNS["number"].findall(plain) if found.lower() not in besides]
    if kind == "money" and _CHARGE.search(plain):
        return _PATTERNS[kind].findall(plain) + _PATTERNS["percentage"].findall(plain)
    return _PATTERNS[kind].findall(plain)
