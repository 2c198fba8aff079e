"""Modals, and the force of each: whether it obliges, forbids, permits, advises or excuses."""

import re
from typing import Literal, NamedTuple

Force = Literal["must", "must_not", "may", "should", "should_not", "need_not", "will", "will_not"]

_BOUND = r"(?:required|obliged|obligated|mandatory|compulsory|necessary)"
_FREE = r"(?:allowed|permitted|entitled|free(?= to))"
_NOT = r"(?:not|never|at no time|under no circumstances|in no event)"
# Earlier forms win, so each negative stands before the positive that it contains.
_FORMS: dict[Force, str] = {
    "need_not": rf"need not|(?:(?:shall|will) )?not (?:be )?(?:{_BOUND}|have to|need|require)|optional"
    r"|(?:under )?no (?:obligation|duty|need|requirement)",
    "must_not": rf"(?:must|shall|may|can|agrees?|undertakes?) {_NOT}(?: be {_FREE})?|(?:will )?{_NOT} (?:be )?{_FREE}"
    r"|(?:shall be )?(?:prohibit(?:s|ed)|forbid(?:s|den)|barred|banned)|(?:must |shall )?refrain|no right|cannot",
    "should_not": rf"(?:should|ought) {_NOT}|not (?:recommended|advised)|discouraged",
    "will_not": rf"will {_NOT}",
    "may": rf"(?:(?:shall|will) be )?{_FREE}|may|can|could|might|permits|allows|lets|entitles"
    r"|(?:(?:shall|will) )?(?:has|have|reserves?|retains?) (?:the|a) (?:right|option)|(?:is|are) able to",
    "must": rf"must|shall|(?:has|have|needs?) to|(?:is|are) to|needs?|requires?|(?:will be )?{_BOUND}"
    r"|(?:agrees?|undertakes?) to|(?:has|have) (?:an?|the) (?:duty|obligation)",
    "should": r"should|ought|recommend(?:s|ed)|advis(?:ed|able)|encouraged|(?:is|are) expected to",
    "will": r"will",
}
MODAL = re.compile("|".join(rf"\b(?P<{force}>{form})\b" for force, form in _FORMS.items()))
_NEGATED: dict[Force, Force] = {"must": "must_not", "may": "must_not", "should": "should_not", "will": "will_not"}
_NEGATIVE_SUBJECT = re.compile(
    r"(?:^|[,;:] )(?:no(?! (?:\w+ than))|none|nobody|nothing|neither|under no|in no|at no)\b[^,;:]*$"
)
_NEGATIVE_OBJECT = re.compile(r" (?:neither|\w+ no(?! \w+ than))\b")
_REACH = 200  # Characters around a modal in which a negation is sought.


class Modal(NamedTuple):
    force: Force
    start: int
    end: int


def find_modals(text: str) -> list[Modal]:
    """Give the modals of lower-case text. "No party may" forbids, as "may not" does."""
    modals = []
    for match in MODAL.finditer(text):
        force = next(name for name in _FORMS if match[name])
        before, after = text[max(0, match.start() - _REACH) : match.start()], text[match.end() : match.end() + _REACH]
        if _NEGATIVE_SUBJECT.search(before) or _NEGATIVE_OBJECT.match(after):
            force = "need_not" if force == "must" and match[0] not in ("must", "shall") else _NEGATED.get(force, force)
        modals.append(Modal(force, *match.span()))
    return modals
