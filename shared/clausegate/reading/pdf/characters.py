"""A page's characters, in the file's order, with their fonts."""

import ctypes
import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import compress, count, repeat
from typing import Any

import pypdfium2.raw as pdfium

from clausegate.reading import limits
from clausegate.reading.cleaning import is_symbol_font
from clausegate.reading.pdf import calls
from clausegate.reading.pdf.frames import Rectangle

# PDFium writes a hyphen at the end of a line as U+FFFE or U+0002, and leaves out the line break.
_WORD = re.compile("[^\\s\ufffe]+\ufffe?|\ufffe")
# Control codes, private ones inside a word, and the letter that some fonts give for their "ti" ligature.
_SUSPECT = re.compile(
    "(?!\r\n)(?<!\r)[\x00-\x1f\ufffe\ufdd0-\ufdd2]|(?<=[a-z])[\ue000-\uefff\uf100-\uf8ff\uf000-\uf01fƟ]|[\ue000-\uefff\uf000-\uf01f](?=[a-z])"
)
_BOLD = re.compile(r"bold|black|heavy|demi|cmbx|-medi$", re.I)


@dataclass(frozen=True, slots=True)
class Font:
    font: str
    size: float
    bold: bool
    angle: int  # In degrees, anticlockwise.
    embedded: bool


class Characters:
    """`text` has one character for each of PDFium's, with U+FFFD for a glyph that maps to no letter."""

    def __init__(self, text_page: Any) -> None:
        self._page, self.address = text_page, calls.address(text_page)
        self._fonts: dict[int | None, Font] = {}  # By text object.
        self._settings: dict[tuple[object, ...], Font] = {}
        self._floats = (ctypes.c_float * 6)()
        self._floats_at = ctypes.addressof(self._floats)
        self.text = self._mark_unmapped(self._characters())
        self.words = [(found.start(), found.end(), self.font(found.start())) for found in _WORD.finditer(self.text)]
        lengths: Counter[int] = Counter()
        for start, end, kind in self.words:
            lengths[kind.angle] += end - start
        # The right angles at which there is text, the commonest first.
        self.angles = sorted(filter(lengths.get, (0, 90, 180, 270)), key=lambda angle: -lengths[angle]) or [0]

    def is_stamp(self, angle: int) -> bool:
        """Whether the text at an angle is too little to be a table or a paragraph."""
        return sum(kind.angle == angle for _, _, kind in self.words) < 12

    def glyph(self, index: int) -> Rectangle:
        """Give the box that a character's ink would fill."""
        left, right, bottom, top = edges = [ctypes.c_double() for _ in range(4)]
        pdfium.FPDFText_GetCharBox(self._page, index, *edges)
        return left.value, bottom.value, right.value, top.value

    def is_coloured(self, index: int) -> bool:
        parts = [ctypes.c_uint() for _ in range(4)]
        pdfium.FPDFText_GetFillColor(self._page, index, *parts)
        return len({part.value for part in parts[:3]}) > 1

    def _mark_unmapped(self, text: str) -> str:
        unmapped = set(compress(count(), map(calls.is_unmapped, repeat(self.address), range(len(text)))))
        if not unmapped and text.replace("\r\n", "").isprintable() and "Ɵ" not in text:
            return text
        letters = list(text)
        for found in _SUSPECT.finditer(text):
            if pdfium.FPDFText_IsHyphen(self._page, found.start()) == 1:
                letters[found.start()] = "\ufffe"
            elif found[0] not in "\t\n\r" or found.start() in unmapped:
                letters[found.start()] = "\ufffd"
        # Old fonts have no mapping at all, and their codes are the letters. Those are judged by their legibility.
        for found in _WORD.finditer(text) if 0 < len(unmapped) * 2 < len(text) else ():
            lost = unmapped.intersection(range(*found.span()))
            if len(lost) < len(found[0]) or not (found[0].isascii() and any(map(str.isalnum, found[0]))):
                for index in lost:
                    letters[index] = letters[index] if is_symbol_font(self.font(index).font) else "\ufffd"
        return "".join(letters)

    def _characters(self) -> str:
        total = max(0, pdfium.FPDFText_CountChars(self._page))
        limits.enforce(total, limits.MAX_PAGE_CHARS, "characters on one page")
        buffer = (ctypes.c_ushort * (2 * total + 1))()
        length = pdfium.FPDFText_GetText(self._page, 0, total, buffer) - 1 if total else 0
        if length == total:
            text = bytes(buffer)[: 2 * total].decode("utf-16-le", "replace")
            return text if len(text) == total else "".join(map(chr, buffer[:total]))
        # It left out or added characters, so positions in its text are not those of the page.
        codes = (pdfium.FPDFText_GetUnicode(self._page, index) for index in range(total))
        return "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)

    def font(self, index: int) -> Font:
        handle = calls.char_object(self.address, index)
        if (kind := self._fonts.get(handle)) is None:
            calls.char_matrix(self.address, index, self._floats_at)
            a, b, c, d = self._floats[:4]
            setting = (handle and calls.object_font(handle), calls.char_size(self.address, index), a, b, c, d)
            if setting not in self._settings:
                self._settings[setting] = _measure_font(*setting)
            kind = self._fonts[handle] = self._settings[setting]
        return kind


def _measure_font(font: int | None, stated: float, a: float, b: float, c: float, d: float) -> Font:
    name = ctypes.create_string_buffer(256)
    handle = ctypes.cast(font or 0, pdfium.FPDF_FONT)
    pdfium.FPDFFont_GetBaseFontName(handle, name, 256)
    size = abs(stated * (a * d - b * c)) / math.hypot(a, b) if a or b else 0.0
    degrees = math.degrees(math.atan2(b, a)) + 180 * (stated < 0) if 0 < size < 1e4 else 0.0
    angle = round(degrees / 10) * 10 % 360  # A scanner's text layer leans by a few degrees.
    text = name.value.decode("latin-1")
    return Font(
        text,
        round(size, 1) if 1 < size < 1e4 else 1.0,
        bool(_BOLD.search(text)),
        angle,
        pdfium.FPDFFont_GetIsEmbedded(handle) == 1,
    )
