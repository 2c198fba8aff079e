"""Atomic obligations: who must, may or must not do what, by when. Found by rule, in English."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import BaseModel, ConfigDict

from clausegate.core.reading import Block, Reading
from clausegate.evidence.sentences import split_sentences
from clausegate.gate.values import placeholders

Modality = Literal["must", "must_not", "may", "should", "should_not"]

_HINTS = "must shall may should will cannot agree undertake requir prohibit forbid permit allow entitl oblig".split()
_MODAL = re.compile(
    r"\b(?:(?P<verb>(?i:must|shall|should)|may|MAY|will|WILL|can(?=not)|(?:agree|undertake)s?(?= (?:not )?to ))"
    r"(?P<negated>(?i: ?not| never| in no event| under no circumstances))?(?: to\b)?"
    r"|(?:is|are) (?P<denied>not |never )?(?:strictly |expressly )?"
    r"(?P<state>required|obliged|obligated|prohibited|forbidden|permitted|allowed|entitled)"
    r"(?: to\b| from\b|(?=[.;:]|$)))"
    r"(?![\w-])"
)
# A modal that defines or predicts, and binds no one.
_NO_DUTY = re.compile(
    r" ?(?:also )?(?:means?\b|have the (?:following |respective |same )?meanings?"
    r"|be (?:deemed|construed|referred|amended from)"
    r"|(?:vary|result|occur|arise|cause|differ|seem|need|want|wish|find|see|help|or may not)\b|be\W*$|be\))",
    re.I,
)
_RELATIVE = re.compile(r"\b(?:that|which|who|as|if|where|whether|when)(?: (?!and\b|or\b)[\w'’]+){0,2} $", re.I)
_LEADING_CONDITION = re.compile(
    r"(?:if|when|where|unless|upon|in the event|in case|subject to|except|notwithstanding|during|after|before|prior to"
    r"|within|for|to the extent|once|on|at|in)\b.*, ",
    re.I,
)
_TRAILING_CONDITION = re.compile(
    r"\b(?:only if|if|unless|except|provided that|subject to|so long as)\b[^;]{3,300}", re.I
)
_JOINT = re.compile(r"[,;]? (?:and|but|or)(?: that)? |[;:] |, (?:provided|however)(?:,? however)?,?(?: that)? ")
_LABEL = re.compile(r"(?:\(\w{1,4}\)|\w{1,3}[.)]|\d[\d.]{1,12}|•) ")
_COUNT = (
    r"(?:(?:\d[\d,.]{0,12}|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|fourteen|fifteen|eighteen"
    r"|(?:twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)(?:[- ][a-z]{3,5})??)(?: ?\(\d{1,4}\))?)"
)
_PERIOD = rf"{_COUNT}[ -](?:(?:business|calendar|working|consecutive) )?(?:second|minute|hour|day|week|month|year)s?\b"
_BOUND = (
    r"at least|at most|(?:no|not) (?:more|less|fewer|later) than|(?:more|less|fewer|greater) than|up to"
    r"|a (?:min|max)imum of"
)
_DEADLINE = re.compile(
    rf"\b(?:(?:within|every|after|for|{_BOUND}) (?:a period of |at least |every )?{_PERIOD}|{_PERIOD}"
    r"|(?:by|before|no later than) (?:\d\d? )?(?-i:[A-Z])[a-z]{2,8}\.? \d{1,4}(?:st|nd|rd|th)?(?:, \d{4})?"
    r"|(?:at least )?(?:once )?(?:annually|quarterly|monthly|weekly|daily|(?:per|a|each) (?:year|quarter|month))"
    r"|immediately|promptly|without undue delay)",
    re.I,
)
_THRESHOLD = re.compile(
    rf"\b(?:{_BOUND}|exceed(?:s|ing)?|in excess of|over|above|below) "
    rf"(?:an? )?(?!an? )(?!{_PERIOD})[$€£]?{_COUNT}(?<![,.])"
    r"(?:%| (?!and\b|or\b|of\b|in\b|to\b)[a-z]+\b|\b)|[$€£]\d[\d,.]{0,16}(?<![,.])|\b\d[\d.]{0,6} ?%",
    re.I,
)
_DEADLINE_HINTS = (
    "second minute hour day daily week month quarter year annual immediat prompt delay 1 2 3 4 5 6 7 8 9".split()
)
_THRESHOLD_HINTS = "least,most,than,up to,imum,exce,over ,above,below,$,€,£,%".split(",")
_LONGEST_SENTENCE = 3_000  # Each requirement quotes its sentence, so an endless one would cost its length squared.


class Requirement(BaseModel):
    """One obligation. `quote` is `text[start:end]`: its sentence, or its item of a list."""

    model_config = ConfigDict(frozen=True)

    id: str
    subject: str
    modality: Modality
    action: str
    condition: str | None
    deadline: str | None
    threshold: str | None
    issues: tuple[str, ...]
    locator: str
    start: int
    end: int
    quote: str


@dataclass(frozen=True, slots=True)
class _Duty:
    subject: str
    modality: Modality
    action: str
    condition: str = ""


def extract_requirements(reading: Reading) -> list[Requirement]:
    """Give one requirement for each modal verb, and one for each item of a list that completes such a verb."""
    lead_ins = {block.parent for block in reading.blocks if block.kind == "item"}
    open_duties: dict[int | None, _Duty] = {}
    found: list[Requirement] = []
    for index, block in enumerate(reading.blocks):
        inherited = open_duties.get(block.parent) if block.kind == "item" else None
        for start, end in _sentences(reading.text, block, always=inherited is not None):
            sentence = reading.text[start:end]
            words = sentence[label.end() :] if (label := _LABEL.match(sentence)) else sentence
            duties = _duties(words) if len(words) <= _LONGEST_SENTENCE else []
            if inherited and not duties and words:
                duties = [replace(inherited, action=f"{inherited.action[-300:]} {_trim(words)}".strip())]
            inherited = None
            if duties and index in lead_ins and end == block.end and not sentence.endswith((".", ";")):
                open_duties[index] = duties.pop()
            for duty in duties:
                if duty.action or duty.subject:
                    found.append(_requirement(reading, duty, len(found) + 1, start, end))
    return found


def _sentences(text: str, block: Block, *, always: bool) -> Iterator[tuple[int, int]]:
    if block.kind in ("heading", "aside") or not (always or _has_hint(text[block.start : block.end])):
        return
    for start, end in [(cell.start, cell.end) for cell in block.cells] or [(block.start, block.end)]:
        if always or _has_hint(text[start:end]):
            yield from ((start + first, start + last) for first, last in split_sentences(text[start:end]))


def _has_hint(text: str) -> bool:
    """A cheap look for a modal word, which spares most text the full pattern."""
    return any(map(text.lower().__contains__, _HINTS))


def _duties(sentence: str) -> list[_Duty]:
    if sentence.endswith("?") or not _has_hint(sentence):
        return []
    modals = [
        modal
        for modal in _MODAL.finditer(sentence)
        if modal.start() and not _NO_DUTY.match(sentence, modal.end()) and not _is_subordinate(sentence, modal)
    ][:12]
    duties: list[_Duty] = []
    begin = 0
    for modal, following in zip(modals, [*modals[1:], None], strict=False):
        if modal.start() < begin:
            continue
        joints = list(_JOINT.finditer(sentence, modal.end(), following.start())) if following else []
        end = joints[-1].start() if joints else len(sentence)
        before, action = sentence[begin : modal.start()], _trim(sentence[modal.end() : end])
        leading = _LEADING_CONDITION.match(before)
        subject = _trim(before[leading.end() if leading else 0 :]).removesuffix(" also")
        trailing = _TRAILING_CONDITION.search(action)
        condition = "; ".join(_trim(part[0]) for part in (leading, trailing) if part)
        if duties and not subject:
            subject, condition = duties[-1].subject, condition or duties[-1].condition
        forbids = bool(re.match(r"(?:no|neither|none|nothing|in no event|under no circumstances)\b", subject, re.I))
        if modality := _modality(modal, forbids):
            duties.append(_Duty(subject, modality, action, condition))
        begin = joints[-1].end() if joints else len(sentence)
    return duties


def _is_subordinate(sentence: str, modal: re.Match[str]) -> bool:
    """Whether a weak modal only describes something, as in "data that may be lost"."""
    weak = (modal["verb"] or "").lower() not in ("must", "shall", "should")
    return weak and bool(_RELATIVE.search(sentence[max(0, modal.start() - 50) : modal.start()]))


def _modality(modal: re.Match[str], forbids: bool) -> Modality | None:
    word, negated = (modal["verb"] or modal["state"]).lower(), bool(modal["negated"] or modal["denied"]) or forbids
    if word in ("prohibited", "forbidden"):
        return "may" if negated else "must_not"
    released = modal.string.startswith((" be required", " be obligated", " be obliged", " be liable"), modal.end())
    if negated and (released or word in ("required", "obliged", "obligated")):
        return None  # "Need not" is no prohibition.
    if word == "should":
        return "should_not" if negated else "should"
    if negated:
        return "must_not"
    granted = modal.string.startswith((" have the right", " be entitled", " be permitted", " be free"), modal.end())
    return "may" if granted or word in ("may", "permitted", "allowed", "entitled") else "must"


def _trim(text: str) -> str:
    return re.sub(r"[,;] (?:and|or)$", "", text.strip()).strip(" ,;:.")


def _requirement(reading: Reading, duty: _Duty, number: int, start: int, end: int) -> Requirement:
    scope, quote = f"{duty.action} | {duty.condition} | {duty.subject}", reading.text[start:end]
    lowered = scope.lower()
    deadline = _DEADLINE.search(scope) if any(map(lowered.__contains__, _DEADLINE_HINTS)) else None
    threshold = _THRESHOLD.search(scope) if any(map(lowered.__contains__, _THRESHOLD_HINTS)) else None
    return Requirement(
        id=f"R{number}",
        subject=duty.subject,
        modality=duty.modality,
        action=duty.action,
        condition=duty.condition or None,
        deadline=deadline[0] if deadline else None,
        threshold=threshold[0] if threshold else None,
        issues=("it holds a placeholder",) if placeholders(quote) else (),
        locator=reading.locate(start, end),
        start=start,
        end=end,
        quote=quote,
    )
