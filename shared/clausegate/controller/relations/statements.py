"""Cut a proposal into the statements that are checked one by one."""

import re
import textwrap

from clausegate.controller.verification.wording import plain
from clausegate.language.sentences import split_sentences, without_label
from clausegate.language.terms import terms

_MAX_CHARS = 500  # Characters. A longer sentence is cut, so that the models read all of it.
_MAX_ACTIONS = 4
_PREAMBLE = re.compile(
    r"^(?:(?:proposal|idea|suggestion): |(?:in order )?to [^,]{1,80}, |(?:also|finally|first|next|then|lastly), "
    r"|(?:we|i) (?:also )?(?:propose|suggest|plan|want|intend|would like)(?: to| that)? |let's |please )+",
    re.IGNORECASE,
)
_VERBS = "allow|let|permit|stop|skip|drop|waive|exempt|keep|store|disable|turn|delete|remove|lower|raise|cut|extend"
_CONJUNCTION = re.compile(rf"; (?:and |but )?|, (?:and|but|while|then) | (?:and|but) (?=(?:{_VERBS}) )")


def split_statements(text: str) -> list[str]:
    """Give each distinct sentence that says enough to be checked, as it was written."""
    sentences = (text[start:end] for start, end in split_sentences(text))
    parts = (part for each in sentences for part in (textwrap.wrap(each, _MAX_CHARS) if each[_MAX_CHARS:] else [each]))
    return list(dict.fromkeys(part for part in parts if len(terms(part)) > 1))


def split_actions(statement: str) -> list[str]:
    """Give a statement without its preamble, then each of its actions: one search for all would find only one topic."""
    whole = without_label(plain(statement))
    whole = _PREAMBLE.sub("", whole) or whole
    parts = [part for part in _CONJUNCTION.split(whole) if len(terms(part)) > 2]
    return [whole, *parts[-_MAX_ACTIONS:]] if len(parts) > 1 else [whole]
