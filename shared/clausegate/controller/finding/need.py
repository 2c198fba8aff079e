"""What a question needs of its answer, read from its wording."""

import re
from dataclasses import dataclass
from itertools import pairwise

from clausegate.controller.finding.values import Kind
from clausegate.language.sentences import split_sentences
from clausegate.language.terms import STOP_WORDS, terms, words

AUXILIARY = (
    r"(?:am|is|are|was|were|do|does|did|has|have|had|can|could|may|might|must|shall|should|will|would)(?:n['’]t)?"
)
WH_WORD = r"(?:what|which|who|whom|whose|when|where|why|how)"

_OPEN = re.compile(
    rf"(?:^|[,:;] )(?:(?:so|and|then) )?(?:(?:in|on|at|to|for|by|of|within|after|under|from) )?{WH_WORD}\b"
)
_CLOSED = re.compile(rf"(?:^|[,:;] )(?:(?:so|and|then) )?{AUXILIARY}\b")
# The thing asked for: "notice period" in "What is the notice period for...", "days" in "How many days...".
_FOCUS = re.compile(
    rf"\b(?:(?:what|which|who)(?:['’]s| is| are| was| were)?|how (?:many|much)) (?!{AUXILIARY}\b|happens\b)(.+?)"
    rf"(?= (?:{AUXILIARY}|of|for|in|on|at|to|under|if|that|when|before|after|by|from|with|needed|required|applies)\b"
    rf"|[?,]|$)"
)
_TIME_UNIT = r"(?:seconds|minutes|hours|days|weeks|months|years)"
_BY_WORDING: list[tuple[Kind, re.Pattern[str]]] = [
    ("duration", re.compile(rf"\bhow many (?:\w+ )?{_TIME_UNIT}\b|\bin {_TIME_UNIT}\?")),
    ("money", re.compile(r"\bin (?:dollars|euros|pounds|usd|eur|gbp)\b|\bdollar (?:amount|value|figure|limit|cap)")),
    ("frequency", re.compile(r"\bhow (?:often|frequently|regularly)\b")),
    (
        "number",
        re.compile(
            r"\bhow long (?:must|should|can|is|does) (?:\w+ ){0,3}(?:password|key|pin|passphrase)s? (?:be|have)"
        ),
    ),
    (
        "period",
        re.compile(r"\bhow (?:long|soon|fast|quickly|early|late|old|stale|recent|far (?:ahead|back|in advance))\b"),
    ),
    ("period", re.compile(r"\bhow much (?:\w+ )?(?:time|notice|warning)\b")),
    ("date", re.compile(r"\b(?:when|(?:what|which) (?:date|day|year)) (?:was|were|did)\b")),
    ("deadline", re.compile(r"\bby when\b|\b(?:what|which) date\b")),
    ("moment", re.compile(rf"\bwhen {AUXILIARY}\b")),
    ("money", re.compile(r"\bhow much\b.*\b(?:cost|pay|paid|charge|spend|owe|earn|fee|fine|insurance|money|worth)")),
    ("money", re.compile(r"^what (?:does|do|will|would)\b.*\bcost\b")),
    ("count", re.compile(r"\bhow many (?!times|per ?cent|dollars|euros|pounds)")),
    ("number", re.compile(r"\bhow (?:many|much|big|large|small|high|low)\b")),
    ("name", re.compile(r"\bby name\b|\bwhat is the name of\b")),
]
_BY_FOCUS: dict[Kind, str] = {
    "period": "period duration timeframe timeline window",
    "deadline": "deadline cutoff",
    "date": "date",
    "frequency": "frequency interval cadence",
    "percentage": "percentage percent",
    "money": "price cost fee rate fine budget salary commission premium deductible",
    "number": "number length size count amount quantity threshold",
    "email": "mailbox inbox",
    "link": "url link",
    "name": "product brand vendor company provider tool model firm insurer carrier state country city name",
}
_FOCUS_KINDS = {word: kind for kind, listed in _BY_FOCUS.items() for word in listed.split()}
_FOCUS_PHRASES: dict[str, Kind] = {"email address": "email", "web address": "link", "cut off": "deadline"}
_FOCUS_PHRASES |= {f"{line} number": "phone" for line in ("phone", "telephone", "fax", "hotline")}
_LIST = re.compile(
    r"^(?:list|name|enumerate)\b|\b(?:what|which) (?:are|were)\b|\b(?:what|which) (?:\w+ ){0,2}(?:\w+[^s\W]s|data"
    r"|information"
    r"|criteria) (?:are|is|must|do|does|can|should|apply)\b|\bwhat (?:must|has to|needs to|should)\b.*\b(?:include"
    r"|contain|cover)"
)
_EVENT = re.compile(
    r"^(?:did|was|were|has \w+(?: \w+)? (?:been|ever)|how (?:many|much)\b.*\bdid)\b"
    r"|\b(?:(?<!to )last \w|latest\b|most recent\b)"
)
_PAST = re.compile(r"\b(?:did|was|were|has|have)\b")
IDENTIFIER = re.compile(r"\b([A-Z]{1,5})[-–]0*(\d{1,6})\b")
_CAPITALISED = re.compile(r"\b\d*[A-Z][\w&]*")


@dataclass(frozen=True, slots=True)
class Need:
    """What an answer must have."""

    text: str
    closed: bool  # It asks yes or no.
    kind: Kind | None
    focus: tuple[str, ...]  # The stems of the thing asked for.
    wants_list: bool
    wants_event: bool  # It asks what happened, which a rule cannot say.
    identifiers: frozenset[tuple[str, str]]
    names: tuple[str, ...]  # Words with a capital that does not come from opening a sentence.
    openers: tuple[str, ...]  # Words that open a sentence, and so may be names or not.
    asking: str  # The sentence that asks.
    background: frozenset[str]  # The stems that only the sentences before it have.
    doubted: bool = False  # It is a statement, and wants a source that gives another figure.


def read_need(text: str) -> Need:
    sentences = [text[start:end] for start, end in split_sentences(text)] or [text or "?"]
    last = next((sentence for sentence in reversed(sentences) if sentence.endswith("?")), sentences[-1])
    asking = " ".join(last.lower().split())
    opens, closes = _OPEN.search(asking), _CLOSED.search(asking)
    closed = closes is not None and (opens is None or closes.start() < opens.start())
    asking = asking[opens.start() :].lstrip(",:; ") if opens and not closed else asking
    focus = [] if closed or not (match := _FOCUS.search(asking)) else words(match[1])[:6]
    capitalised = [match for sentence in sentences for match in _CAPITALISED.finditer(sentence)]
    if not any(word.islower() for word in text.split()):  # In a title or in capitals, they mark nothing.
        capitalised = []
    named = [match for match in capitalised if terms(match[0])]
    return Need(
        text=text,
        closed=closed,
        kind=None if closed else _kind(asking, focus),
        focus=tuple(terms(" ".join(focus))),
        wants_list=not closed and _LIST.search(asking) is not None,
        wants_event=bool(_EVENT.search(asking) and _PAST.search(asking)),
        identifiers=frozenset(IDENTIFIER.findall(text)),
        names=tuple(match[0] for match in named if match.start()),
        openers=tuple(match[0] for match in named if not match.start()),
        asking=last,
        background=frozenset(terms(text.rpartition(last)[0] if terms(last) else "")) - set(terms(last)),
    )


def _kind(asking: str, focus: list[str]) -> Kind | None:
    for kind, pattern in _BY_WORDING:
        if pattern.search(asking):
            return kind
    if re.match(r"(?:\w+ )?whom?\b", asking):
        return "party"
    nouns = [word for word in focus if word not in STOP_WORDS or word == "off"]
    phrase = next((kind for phrase, kind in _FOCUS_PHRASES.items() if phrase in " ".join(focus)), None)
    # The head noun comes last, or before a verb: "Which city hosts it?"
    heads = [
        *nouns[-1:],
        *(
            noun
            for noun, following in pairwise(focus[:4])
            if following.endswith(("s", "ed")) and asking.startswith("which")
        ),
    ]
    return phrase or next((_FOCUS_KINDS[head] for head in heads if head in _FOCUS_KINDS), None)
