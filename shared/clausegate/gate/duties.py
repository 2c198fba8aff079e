"""The duties that one English sentence states: who must, may or must not do what."""

import re
from dataclasses import dataclass
from typing import Literal

Modality = Literal["must", "must_not", "may", "should", "should_not"]

_HINTS = "must shall may should will cannot agree undertake requir prohibit forbid permit allow entitl oblig".split()
_MODAL = re.compile(
    r"\b(?:(?P<verb>(?i:must|shall|should)|may|MAY|will|WILL|can(?=not)"
    r"|(?:agree|undertake)s?(?= (?:not )?to (?!(?:the|these|this|those|such|all|any|an?|our|its) )))"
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
# After "may" or "cannot", these tell what is possible, and neither grant nor forbid.
_POSSIBILITY = re.compile(
    r" (?:also |always |sometimes )?(?:be (?:(?:in)?feasible|(?:im)?possible|(?:un)?necessary|(?:un)?able|(?:un)?aware"
    r"|appropriate|difficult|useful|helpful|likely|required|needed|less|more)\b"
    r"|include,? (?:for example|but)|take up to)"
)
_NEVER = re.compile(r"in no (?:event|case)|under no circumstances?|at no time", re.I)
_INVERTED = re.compile(r"(.{1,200}?),? ((?:be|have|exceed)\b.*)", re.I)
_RELEASE = re.compile(r"be (?:held )?(?:required|obligated|obliged|liable)\b", re.I)
_OPENING_CLAUSE = re.compile(r"(?:if|since|because|although|when|where|while)\b[^,;:]*", re.I)
_INDIRECT = re.compile(r"\b(?:how|why|what)(?: [\w'’]+){1,2} $")
_BEFORE_SUBJECT = re.compile(r"(?:.*[:;](?: |$))?(?:(?:then|however|further|also|for example),? )?", re.I | re.S)
_RELATIVE = re.compile(r"\b(?:that|which|who|as|if|where|whether|when)(?: (?!and\b|or\b)[\w'’]+){0,2} $", re.I)
_LEADING_CONDITION = re.compile(
    r"(?:if|when|where|unless|upon|in the event|in case|subject to|except|notwithstanding|during|after|before|prior to"
    r"|following|since|because|although|under no circumstances"
    r"|within|for|to the extent|once|on|at|in)\b.*, ",
    re.I,
)
_TRAILING_CONDITION = re.compile(
    r"\b(?:only if|if|unless|except|provided that|subject to|so long as)\b[^;]{3,300}", re.I
)
_JOINT = re.compile(r"[,;]? (?:and|but|or)(?: that)? |[;:] |, (?:provided|however)(?:,? however)?,?(?: that)? ")


@dataclass(frozen=True, slots=True)
class Duty:
    subject: str
    modality: Modality
    action: str
    condition: str = ""


def has_hint(text: str) -> bool:
    """A cheap look for a modal word, which spares most text the full pattern."""
    return any(map(text.lower().__contains__, _HINTS))


def find_duties(sentence: str) -> list[Duty]:
    if sentence.endswith("?") or not has_hint(sentence):
        return []
    modals = [modal for modal in _MODAL.finditer(sentence) if _binds(modal) and not _is_subordinate(modal)][:12]
    duties: list[Duty] = []
    begin = 0
    for modal, following in zip(modals, [*modals[1:], None], strict=False):
        if modal.start() < begin:
            continue
        joints = list(_JOINT.finditer(sentence, modal.end(), following.start())) if following else []
        end = joints[-1].start() if joints else len(sentence)
        before, action = sentence[begin : modal.start()], trim(sentence[modal.end() : end])
        leading = _LEADING_CONDITION.match(before)
        subject = trim(_BEFORE_SUBJECT.sub("", before[leading.end() if leading else 0 :], 1)).removesuffix(" also")
        never = _NEVER.match(subject) or _NEVER.match(before)
        if never and (not subject or _NEVER.match(subject)) and (inverted := _INVERTED.match(action)):
            subject, action = inverted.groups()  # "In no event shall the fee exceed…"
        trailing = _TRAILING_CONDITION.search(action)
        condition = "; ".join(trim(part[0]) for part in (leading, trailing) if part)
        if duties and not subject:
            subject, condition = duties[-1].subject, condition or duties[-1].condition
        forbids = bool(never or re.match(r"(?:no|neither|none|nothing)\b", subject, re.I))
        if modality := _modality(modal, action, forbids):
            duties.append(Duty(subject, modality, action, condition))
        begin = joints[-1].end() if joints else len(sentence)
    return duties


def _binds(modal: re.Match[str]) -> bool:
    """Whether a modal can state a duty, unlike one that defines, guesses or stands in a title."""
    sentence, verb = modal.string, modal["verb"] or ""
    guesses = verb in ("may", "can") and _POSSIBILITY.match(sentence, modal.end())
    titled = verb == "Should" and sentence[: modal.start()].endswith("Who ")
    return bool(modal.start()) and not (guesses or titled or _NO_DUTY.match(sentence, modal.end()))


def _is_subordinate(modal: re.Match[str]) -> bool:
    """Whether a modal only describes something, as in "data that may be lost" or "how it must be done"."""
    sentence, before = modal.string, modal.string[max(0, modal.start() - 50) : modal.start()]
    opening = _OPENING_CLAUSE.match(sentence)
    if opening and modal.start() < opening.end() and (main := _MODAL.search(sentence, opening.end())):
        # "If staff must travel, they must book early." A later modal with no subject of its own only goes on.
        between = sentence[opening.end() : main.start()]
        if between.strip(" ,") and not _JOINT.search(between):
            return True
    weak = (modal["verb"] or "").lower() not in ("must", "shall", "should")
    return bool(_INDIRECT.search(before) or (weak and _RELATIVE.search(before)))


def _modality(modal: re.Match[str], action: str, forbids: bool) -> Modality | None:
    word, negated = (modal["verb"] or modal["state"]).lower(), bool(modal["negated"] or modal["denied"]) or forbids
    if word in ("prohibited", "forbidden"):
        return "may" if negated else "must_not"
    if negated and (_RELEASE.match(action) or word in ("required", "obliged", "obligated")):
        return None  # "Need not" is no prohibition.
    if word == "should":
        return "should_not" if negated else "should"
    if negated:
        return "must_not"
    granted = modal.string.startswith((" have the right", " be entitled", " be permitted", " be free"), modal.end())
    return "may" if granted or word in ("may", "permitted", "allowed", "entitled") else "must"


def trim(text: str) -> str:
    return re.sub(r"[,;] (?:and|or)$", "", text.strip()).strip(" ,;:.")
