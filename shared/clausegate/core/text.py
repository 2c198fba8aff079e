"""Making a document's or a user's text safe to show."""

import re

# Control characters, the marks that reorder text, and bytes of a file name that are not text.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def safe(text: str) -> str:
    """Replace the characters that a terminal or a page would act on."""
    return _UNSAFE.sub("\ufffd", text)
