"""Normalise text to one line, and define the in-text marks for page breaks and footnotes."""

import re
import unicodedata

# Unicode reserves these noncharacters for internal use. None of them reaches a reading.
PAGE_BREAK = "\ufdd0"
MARK = re.compile("\ufdd0|\ufdd1([^\ufdd0-\ufdd2]{0,40})\ufdd2|[\ufdd1\ufdd2]")
LINE_BREAK = "\u2028"
CHANGES_NOTE = "The document has unresolved tracked changes. It was read as if all were accepted."
STRUCK_NOTE = "The document has struck-out text, which was left out."
STRUCK_CELL = "[struck out]"
UNCALCULATED_CELL = "[formula with no saved value]"
_RESERVED = re.compile("[\ufdd0-\ufdd2]")
_MARKS = "(?:\ufdd0|\ufdd1[^\ufdd0-\ufdd2]*+\ufdd2)++"
_SPACE_BY_MARK = re.compile(f" ({_MARKS})(?=[ .,;:]|$)|^({_MARKS}) ")  # Left stray once the mark is removed.

_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufffc\ufffe\uffff"
    "\ud800-\udfff\U000e0000-\U000e007f]"
)
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_SYMBOL_FONT = {0xA3: "≤", 0xB3: "≥", 0xB1: "±", 0xB4: "×", 0xB9: "≠", 0xB0: "°", 0xAE: "→", 0x6D: "µ", 0xD2: "®"}
_DINGBATS = {0xFE: "☒", 0xFD: "☒", 0x78: "☒", 0xA8: "☐", 0x6F: "☐", 0x71: "☐", 0xFC: "✓", 0xFB: "✗", 0xE0: "→"}


def footnote_mark(key: str) -> str:
    return f"\ufdd1{key}\ufdd2"


def clean(text: str) -> str:
    """Put text on one line with single spaces, and drop invisible characters."""
    text = " ".join(text.split())
    if not text.isprintable():
        text = " ".join(_INVISIBLE.sub("", uncoloured(text)).split())
    if text.isascii():
        return text
    if _RESERVED.search(text):
        text = " ".join(MARK.sub(lambda found: found[0] if found[1] or found[0] == PAGE_BREAK else "", text).split())
        text = _SPACE_BY_MARK.sub(r"\1\2", text)
    return unicodedata.normalize("NFC", _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text))


def uncoloured(text: str) -> str:
    """Drop the colour codes in text that was copied from a terminal."""
    return _COLOUR.sub("", text) if "\x1b" in text else text


def unreserved(text: str) -> str:
    """Remove reserved characters from a file's text, so that they are not mistaken for our marks."""
    return text if text.isascii() else _RESERVED.sub("", text)


def unmarked(text: str) -> str:
    return text if text.isascii() else MARK.sub("", text).strip()


def superscript(text: str) -> str:
    """Write digits as Unicode superscripts, so that 10⁶ does not become 106."""
    return text.translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")) if text.strip().isdigit() else text


def symbol(code: int, font: str) -> str:
    """Give the character that a byte stands for in Symbol or Wingdings. Most of the rest serve as bullets."""
    if "symbol" in font.lower():
        return _SYMBOL_FONT.get(code, chr(code) if 0x20 <= code < 0x40 else "•")
    if font.endswith("2"):
        return {0x52: "☒", 0x53: "☒", 0x54: "☒", 0xA3: "☐", 0x50: "✓", 0x4F: "✗"}.get(code, "•")
    return _DINGBATS.get(code, "•")
