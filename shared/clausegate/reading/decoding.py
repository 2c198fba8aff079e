"""Bytes to text: Unicode as its byte-order mark says, or else UTF-8, or else Windows-1252."""

import re

from bs4 import UnicodeDammit

from clausegate.core.errors import UnreadableError
from clausegate.language.legibility import is_misdecoded
from clausegate.reading.cleaning import uncoloured, unreserved

_SAMPLE = 65_536
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")


def decode(data: bytes, *, declared: str | None = None) -> tuple[str, str]:
    """Give a file's text, with "\\n" for every line end, and its encoding. Refuse binary or garbled text."""
    decoded = UnicodeDammit(data, [declared] if declared else [], user_encodings=["utf-8", "cp1252"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or ""
    garbled = encoding != declared and not encoding.startswith("utf") and (encoding != "cp1252" or is_misdecoded(text))
    text = uncoloured(unreserved(text).rstrip("\x00\x1a"))
    sample = text[:_SAMPLE]
    if len(_CONTROL.findall(sample)) > max(2, len(sample) // 100):
        raise UnreadableError(
            "The format is unsupported: the file is binary, and is not a document or picture that can be read. "
            "If it is text, save it as UTF-8."
        )
    if text and (garbled or decoded.contains_replacement_characters):
        raise UnreadableError("The text is garbled: its encoding is not UTF-8 or Windows-1252. Save it as UTF-8.")
    return re.sub(r"\r\r?\n|\r", "\n", text.replace("\x00", "").lstrip("\ufeff")), encoding
