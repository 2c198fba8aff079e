"""A page's words, each with its position and font."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import pypdfium2.raw as pdfium

from clausegate.reading import limits
from clausegate.reading.cleaning import symbol
from clausegate.reading.pdf import calls
from clausegate.reading.pdf.shapes import Span

# PDFium writes a hyphen at the end of a line as U+FFFE or U+0002, and leaves out the line break.
_WORD = re.compile("[^\\s\ufffe\x02]+[\ufffe\x02]?|[\ufffe\x02]")
_HYPHENS = str.maketrans({"\ufffe": "-", "\x02": "-", "\0": "\ufffd"} | dict.fromkeys("\ufdd0\ufdd1\ufdd2", "\ufffd"))
_BOLD = re.compile(r"bold|black|heavy|demi|cmbx|-medi$", re.I)
_SYMBOLIC = re.compile(r"wingding|webding|dingbat", re.I)


@dataclass(frozen=True, slots=True)
class _Font:
    font: str
    size: float
    bold: bool
    angle: int  # In degrees, anticlockwise.


def rotate(x: float, y: float, angle: int) -> tuple[float, float]:
    """Rotate a point to (x, y), with y pointing down, so that text at this angle is upright."""
    return (x, -y) if angle == 0 else (y, x) if angle == 90 else (-x, y) if angle == 180 else (-y, -x)


class Words:
    """For speed, measures only each word's first and last letters, and the others only if those two differ."""

    def __init__(self, text_page: Any) -> None:
        self._page = text_page
        self._address = calls.address(text_page)
        self._fonts: dict[int | None, _Font] = {}  # By text object.
        self._settings: dict[tuple[object, ...], _Font] = {}
        self._floats, self._point = (ctypes.c_float * 6)(), (ctypes.c_double * 2)()
        self._floats_at, self._point_at = ctypes.addressof(self._floats), ctypes.addressof(self._point)
        self.top = 0.0  # Where the page begins, from which baselines are counted.
        self._text = self._characters()
        self._found = [(found.start(), found.end(), self._font(found.start())) for found in _WORD.finditer(self._text)]
        angles: Counter[int] = Counter()
        for start, end, kind in self._found:
            angles[kind.angle] += (end - start) * (kind.angle % 90 == 0)
        self.angle = max((0, 90, 180, 270), key=angles.__getitem__)

    def upright(self) -> Iterator[Span]:
        for start, end, kind in self._found:
            if kind.angle == self.angle:
                yield from self._word(start, end, kind)

    def letters(self, word: Span) -> Iterator[Span]:
        for index in range(word.order, word.end):
            yield from self._span(index, index + 1, self._font(index), *self._place(index))

    def rotated(self) -> str:
        parts, last = [], -1
        for start, end, kind in self._found:
            if kind.angle != self.angle:
                parts.append(" " * (start > last) + self._text[start:end].translate(_HYPHENS))
                last = end
        return "".join(parts)

    def _characters(self) -> str:
        count = max(0, pdfium.FPDFText_CountChars(self._page))
        limits.enforce(count, limits.MAX_PAGE_CHARS, "characters on one page")
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        length = pdfium.FPDFText_GetText(self._page, 0, count, buffer) - 1 if count else 0
        if length == count:
            text = bytes(buffer)[: 2 * count].decode("utf-16-le", "replace")
            return text if len(text) == count else "".join(map(chr, buffer[:count]))
        # It left out or added characters, so positions in its text are not those of the page.
        codes = (pdfium.FPDFText_GetUnicode(self._page, index) for index in range(count))
        return "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)

    def _font(self, index: int) -> _Font:
        handle = calls.char_object(self._address, index)
        if (kind := self._fonts.get(handle)) is None:
            calls.char_matrix(self._address, index, self._floats_at)
            a, b, c, d = self._floats[:4]
            setting = (handle and calls.object_font(handle), calls.char_size(self._address, index), a, b, c, d)
            if setting not in self._settings:
                self._settings[setting] = _measure_font(*setting)
            kind = self._fonts[handle] = self._settings[setting]
        return kind

    def _box(self, index: int) -> tuple[float, float, float]:
        """Give a character's left and right edges, and a height that letters of one size on one line share."""
        calls.char_box(self._address, index, self._floats_at)
        left, top, right, bottom = self._floats[:4]
        if self.angle:
            (left, top), (right, _) = rotate(left, top, self.angle), rotate(right, bottom, self.angle)
        return (left, right, top) if left <= right else (right, left, top)

    def _base(self, index: int) -> float:
        calls.char_origin(self._address, index, self._point_at, self._point_at + 8)
        return rotate(self._point[0], self._point[1], self.angle)[1] - self.top

    def _word(self, start: int, end: int, kind: _Font) -> Iterable[Span]:
        (left, right, height), base = self._box(start), self._base(start)
        if end - start > 1:
            _, right, last_height = self._box(end - 1)
            alike = left < right < left + 1.2 * kind.size * (end - start)
            if alike and (height != last_height or self._text[start] > "\x7e"):
                last = self._font(end - 1)
                alike = last.size == kind.size and (last.font == kind.font or self._text[start].isascii())
                alike = alike and abs(self._base(end - 1) - base) < 1
            # A superscript can come just before a word's final punctuation.
            if not alike or (
                end - start > 2 and self._text[end - 2].isdigit() and self._font(end - 2).size != kind.size
            ):
                return self._pieces(start, end)
        return self._span(start, end, kind, left, right, base)

    def _place(self, index: int) -> tuple[float, float, float]:
        return *self._box(index)[:2], self._base(index)

    def _pieces(self, start: int, end: int) -> Iterator[Span]:
        kind, (left, right, base) = self._font(start), self._place(start)
        for index in range(start + 1, end):
            own, (near, far, own_base) = self._font(index), self._place(index)
            apart = abs(own_base - base) >= 1 or near > right + 0.5 * kind.size or far < left - 8 * kind.size
            if apart or (own.size, own.font) != (kind.size, kind.font):
                yield from self._span(start, index, kind, left, right, base)
                start, kind, left, right, base = index, own, near, far, own_base
            left, right = min(left, near), max(right, far)
        yield from self._span(start, end, kind, left, right, base)

    def _span(self, start: int, end: int, kind: _Font, left: float, right: float, base: float) -> list[Span]:
        text = self._text[start:end]
        if len(text) == 1 or not (text.isascii() and text.isprintable()):
            text = _display_text(text, kind.font)
        if text and abs(left) + abs(right) + abs(base) < 1e6:
            return [Span(text, left, right, base, kind.size, start, len(text) * kind.bold, end=end)]
        return []


def _display_text(text: str, font: str) -> str:
    text = text.translate(_HYPHENS)
    if len(text) == 1:
        if "\uf020" <= text <= "\uf0ff" or (text <= "\xff" and _SYMBOLIC.search(font)):
            return symbol(ord(text) & 0xFF, font) if text != "\uf020" else ""
        if text == "\x7f" or (text == "o" and "courier" in font.lower()):
            return "•"
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\u200b", "")


def _measure_font(font: int | None, stated: float, a: float, b: float, c: float, d: float) -> _Font:
    name = ctypes.create_string_buffer(256)
    pdfium.FPDFFont_GetBaseFontName(ctypes.cast(font or 0, pdfium.FPDF_FONT), name, 256)
    size = abs(stated * (a * d - b * c)) / math.hypot(a, b) if a or b else 0.0
    degrees = math.degrees(math.atan2(b, a)) + 180 * (stated < 0) if 0 < size < 1e4 else 0.0
    angle = round(degrees / 10) * 10 % 360  # A scanner's text layer leans by a few degrees.
    text = name.value.decode("latin-1")
    return _Font(text, round(size, 1) if 1 < size < 1e4 else 1.0, bool(_BOLD.search(text)), angle)
