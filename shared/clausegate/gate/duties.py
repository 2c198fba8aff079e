"""The duties that one English sentence states: who must, may or must not do what."""

import re
from dataclasses import dataclass
from typing import Literal, get_args

from clausegate.language.modals import Force, Modal, find_modals

Modality = Literal["must", "must_not", "may", "should", "should_not"]

_MODALITIES: dict[Force, Modality] = {name: name for name in get_args(Modality)} | {
    "will": "must",
    "will_not": "must_not",
}
_HINTS = "must shall may should will cannot agree undertak requir prohibit forbid permit allow entitl oblig".split()
_HINTS += ["ought", "has to", "have to", "need", "right"]
# Modals that link a subject to an action. Others, such as "optional" and "could", state no duty.
_AUXILIARY = re.compile(
    r"(?:must|shall|should|ought|may|will|cannot|agree|undertake|(?:ha(?:s|ve)|needs?) to|need not"
    r"|(?:ha(?:s|ve)|reserves?|retains?) (?:the|a) right)"
)
_COPULA = re.compile(r"\b(?:is|are) (?:strictly |expressly )?$")
_PARTICIPLE = re.compile(r"(?:required|obliged|obligated|prohibited|forbidden|permitted|allowed|entitled)$")
_LINK = re.compile(r"(?: to\b| from\b)?")
# A month, a name, a compound such as "must-have", or a plain verb: "agrees to the terms".
_NO_MODAL = re.compile(r"May|Will|\w+-|\w+ to (?:the|these|this|those|such|all|any|an?|our|its) ")
# Words after a modal that make it a definition or a prediction, not a duty.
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
_LIABLE = re.compile(r"be (?:held )?liable\b", re.I)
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
_CONJUNCTION = re.compile(r"[,;]? (?:and|but|or)(?: that)? |[;:] |, (?:provided|however)(?:,? however)?,?(?: that)? ")


@dataclass(frozen=True, slots=True)
class Duty:
    subject: str
    modality: Modality
    action: str
    condition: str = ""


def has_hint(text: str) -> bool:
    """A cheap prefilter for modal words, so that most text skips the full pattern."""
    return any(map(text.lower().__contains__, _HINTS))


def find_duties(sentence: str) -> list[Duty]:
    if sentence.endswith("?") or not has_hint(sentence):
        return []
    found = _verbs(sentence)
    modals = [modal for modal in found if _binds(sentence, modal) and not _is_subordinate(sentence, modal, found)][:12]
    duties: list[Duty] = []
    begin = 0
    for modal, following in zip(modals, [*modals[1:], None], strict=False):
        if modal.start < begin:
            continue
        joints = list(_CONJUNCTION.finditer(sentence, modal.end, following.start)) if following else []
        end = joints[-1].start() if joints else len(sentence)
        before, action = sentence[begin : modal.start], trim(sentence[modal.end : end])
        leading = _LEADING_CONDITION.match(before)
        subject = trim(_BEFORE_SUBJECT.sub("", before[leading.end() if leading else 0 :], 1)).removesuffix(" also")
        never = _NEVER.match(subject) or _NEVER.match(before)
        if never and (not subject or _NEVER.match(subject)) and (inverted := _INVERTED.match(action)):
            subject, action = inverted.groups()  # "In no event shall the fee exceed…"
        trailing = _TRAILING_CONDITION.search(action)
        condition = "; ".join(trim(part[0]) for part in (leading, trailing) if part)
        if duties and not subject:
            subject, condition = duties[-1].subject, condition or duties[-1].condition
        if modality := _modality(modal, action, never=bool(never)):
            duties.append(Duty(subject, modality, action, condition))
        begin = joints[-1].end() if joints else len(sentence)
    return duties


def _verbs(sentence: str) -> list[Modal]:
    """Give the modals that can state a duty, each extended to its whole verb phrase, as in "is required to"."""
    lowered, found = sentence.replace("İ", "I").lower(), []  # "İ" lowers to two characters, which shifts offsets.
    for force, start, end in find_modals(lowered):
        words, link = lowered[start:end], _LINK.match(lowered, end)
        linked, copula = link.end() if link else end, _COPULA.search(lowered, max(0, start - 20), start)
        if copula and _PARTICIPLE.search(words) and (linked > end or lowered[end : end + 1] in ".;:"):
            found.append(Modal(force, copula.start(), linked))
        elif _AUXILIARY.match(words) and not _NO_MODAL.match(sentence, start):
            found.append(Modal(force, start, linked))
    return found


def _binds(sentence: str, modal: Modal) -> bool:
    """Whether a modal can state a duty, unlike one in a definition, a possibility or a title."""
    guesses = sentence.startswith(("may", "can"), modal.start) and _POSSIBILITY.match(sentence, modal.end)
    titled = sentence.startswith("Who Should", modal.start - len("Who "))
    return bool(modal.start) and not (guesses or titled or _NO_DUTY.match(sentence, modal.end))


def _is_subordinate(sentence: str, modal: Modal, modals: list[Modal]) -> bool:
    """Whether a modal only describes something, as in "data that may be lost" or "how it must be done"."""
    before, opening = sentence[max(0, modal.start - 50) : modal.start], _OPENING_CLAUSE.match(sentence)
    main = next((each for each in modals if opening and modal.start < opening.end() <= each.start), None)
    if opening and main:
        # "If staff must travel, they must book early." A later modal is the main one only if it has its own subject.
        between = sentence[opening.end() : main.start]
        if between.strip(" ,") and not _CONJUNCTION.search(between):
            return True
    weak = not sentence[modal.start : modal.end].lower().startswith(("must", "shall", "should"))
    return bool(_INDIRECT.search(before) or (weak and _RELATIVE.search(before)))


def _modality(modal: Modal, action: str, *, never: bool) -> Modality | None:
    """Give None for "need not" and "shall not be liable", which forbid nothing."""
    modality = _MODALITIES.get(modal.force)
    if never and modality:
        modality = "should_not" if modality.startswith("should") else "must_not"
    return None if modality == "must_not" and _LIABLE.match(action) else modality


def trim(text: str) -> str:
    return re.sub(r"[,;] (?:and|or)$", "", text.strip()).strip(" ,;:.")
