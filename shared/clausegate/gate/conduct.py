"""Telling a duty from a prediction or a legal effect, which use the same modal verbs."""

import re

from clausegate.gate.parties import is_passive

# With no party, these say what the law or the contract does, and ask nothing of anyone.
_LEGAL_EFFECT = re.compile(
    r"(?:(?:\w+ly|not|also|then|thereafter|together|in any way|at all times) )*"
    r"(?:apply|bind|inure|survive|constitute|commence|begin|continue|expire|terminate|end|renew|remain|prevail|govern"
    r"|control|supersede|affect|limit|operate|relieve|become|vest|belong|accrue|extend|create|confer|entitle|preclude"
    r"|impair|cease|take effect|come into|have (?:the same|no)"
    r"|be (?:\w+ly )?(?:binding|(?:in)?effective|valid|void|null|considered|deemed|treated as|enforceable|entitled"
    r"|extended|renewed|affected|cumulative|final|the|an?|in (?:full )?(?:force|effect|addition)|of no"
    r"|subject to(?!.{0,60}(?:approval|consent))))\b",
    re.I,
)
# After "will" or "may", these happen to a party, and are not done by it.
_EXPERIENCE = re.compile(
    r"(?:(?:\w+ly|not|also|then|still|already) )*(?:have|get|receive|earn|learn|notice|feel|know|encounter|lose|become"
    r"|hear|like|experience|own|be(?! (?:\w+ly )?(?:responsible|liable|required|bound)))\b",
    re.I,
)
_WEAK = re.compile(r"(?:will|may|cannot)(?: not| never)?$")
_IF = re.compile(r"if\b", re.I)


def governs_conduct(subject: str, verb: str, action: str, *, party: str | None, deadline: str | None) -> bool:
    """A weak modal needs a party that acts, or a passive. "It will be sent" needs a party or a deadline too."""
    declares = party is None and not verb.startswith(("must", "should"))  # "Sessions must expire" is a duty.
    if _IF.match(subject) or (declares and _LEGAL_EFFECT.match(action)):
        return False
    if not (_WEAK.match(verb) and action):
        return True
    if is_passive(action):
        return verb != "will" or bool(party or deadline)
    return party is not None and not _EXPERIENCE.match(action)
