"""Exceptions: the words that limit a rule, and the sentences that take back part of an earlier one."""

import re

from clausegate.language.sentences import without_label

EXCEPTION = re.compile(
    r"\b(?:unless|except(?:ing|ions?)?|other than|exclud(?:ing|ed|es?)|(?:apart|aside) from|save (?:for|as|where|that)"
    r"|but not|not appl(?:y|icable)|exempt(?:ed)?|barring|absent)\b",
    re.IGNORECASE,
)
_TAKES_BACK = re.compile(
    r"(?:however|but|except|unless|notwithstanding|provided|nevertheless|nonetheless|this applies)\b"
    r"|(?:this|that|these|those|such|it|the (?:foregoing|above|preceding))\b"
    r"[^.]{0,80}\b(?:not apply|only applies|applies only|waived|excludes?)\b"
    r"|[^.]{0,120}\b(?:exempt(?:ed)?|exceptions?)\b",
    re.IGNORECASE,
)


def is_exception(sentence: str) -> bool:
    """Whether a sentence, such as "This does not apply to interns.", limits what was said before it."""
    return _TAKES_BACK.match(without_label(sentence[:300])) is not None
