"""Choose a question's path from its wording alone."""

import re

from clausegate.controller.finding.need import read_need
from clausegate.controller.planning.parts import split_question
from clausegate.core.answers import QueryPath

# Something is described and not named, so one look-up must find its name for the next: "the team that owns backups".
_DESCRIBED = re.compile(
    r"\b(?:the|an?) (?:[\w'’-]+ ){1,4}(?:who|whose|that|which|(?:in|for|of|by|after) which) (?!the |an? |we )"
)


def route(question: str) -> QueryPath:
    """Send comparisons, several parts and several hops to ReasonPath, and one look-up to FastPath."""
    hops = _DESCRIBED.search(question) is not None and not read_need(question).closed
    return "reason" if hops or len(split_question(question)) > 1 else "fast"
