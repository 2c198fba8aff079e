"""Whether an item of a checklist asks something, or requires it."""

import re

from clausegate.language.modals import MODAL
from clausegate.language.quantities import find_quantities
from clausegate.language.sentences import without_label

_ASKS = re.compile(
    r"(?:please )?(?:what|which|who|whom|whose|how|why|whether|does|did|do(?! not)|is|are|has|have|can|will"
    r"|(?:when|where) (?:is|are|was|does|do|did|must|can|may|will|shall)"
    r"|describe|explain|summari[sz]e|list|identify|(?:state|name|give|specify) (?:the|any|all))\b"
)
_STATES = re.compile(r"\b(?:is|are|be|has|have|does|no|not|only)\b")
_LONGEST_HEADING = 5  # Words.


def is_requirement(item: str) -> bool:
    """A bare heading, such as "Governing law", is a question: it gets its quote, and can never be wrongly met."""
    text = without_label(" ".join(item.split())).lower()
    if "?" in text or _ASKS.match(text):
        return False
    is_sentence = len(text.split()) > _LONGEST_HEADING or (text.endswith(".") and len(text.split()) > 2)
    return is_sentence or bool(MODAL.search(text) or _STATES.search(text) or find_quantities(text))
