"""A page's words, with where and how each is set."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pypdfium2.raw as pdfium

from clausegate.reading import limits
from clausegate.reading.cleaning import symbol
from clausegate.reading.pdf.shapes import Span

# PDFium writes a hyphen at the end of a line as U+FFFE or U+0002, and leaves out the line break.
_WORD = re.compile("[^\\s\ufffe\x02]+[\ufffe\x02]?|[\ufffe\x02]")
_HYPHENS = str.maketrans({"\ufffe": "-", "\x02": "-", "\0": "\ufffd"} | dict.fromkeys("\ufdd0\ufdd1\ufdd2", "\ufffd"))
_BOLD = re.compile(r"bold|black|heavy|demi|cmbx|-medi$", re.I)
_SYMBOLIC = re.compile(r"wingding|webding|dingbat", re.I)


@dataclass(frozen=True, slots=True)
class _Type:
    font: str
    size: float
    bold: bool
    angle: int  # In degrees, anticlockwise.


def turn(x: float, y: float, angle: int) -> tuple[float, float]:
    """Give a point across and down a page on which text at this angle is upright."""
    return (x, -y) if angle == 0 else (y, x) if angle == 90 else (-x, y) if angle == 180 else (-y, -x)


class Words:
    """Asks PDFium about the ends of each word, and about every letter only where the ends differ."""

    def __init__(self, text_page: Any) -> None:
        self._page = text_page
        self._types: dict[bytes, _Type] = {}
        self._fonts: dict[bytes, tuple[str, bool]] = {}
        self._box, self._matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self.top = 0.0  # Where the page begins, from which baselines are counted.
        self._text = self._characters()
        self._found = [(found.start(), found.end(), self._type(found.start())) for found in _WORD.finditer(self._text)]
        angles: Counter[int] = Counter()
        for start, end, kind in self._found:
            angles[kind.angle] += (end - start) * (kind.angle % 90 == 0)
        self.angle = max((0, 90, 180, 270), key=angles.__getitem__)

    def upright(self) -> Iterator[Span]:
        for start, end, kind in self._found:
            if kind.angle == self.angle:
                yield from self._spans(start, end, kind)

    def letters(self, word: Span) -> Iterator[Span]:
        for index in range(word.order, word.end):
            yield from self._span(index, index + 1, self._type(index), *self._place(index))

    def turned(self) -> str:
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
            return "".join(map(chr, buffer[:count]))
        # It left out or added characters, so positions in its text are not those of the page.
        codes = (pdfium.FPDFText_GetUnicode(self._page, index) for index in range(count))
        return "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)

    def _type(self, index: int) -> _Type:
        handle = pdfium.FPDFText_GetTextObject(self._page, index)
        if (kind := self._types.get(key := bytes(handle))) is None:
            matrix = self._matrix
            pdfium.FPDFText_GetMatrix(self._page, index, matrix)
            stated, width = pdfium.FPDFText_GetFontSize(self._page, index), math.hypot(matrix.a, matrix.b)
            size = abs(stated * (matrix.a * matrix.d - matrix.b * matrix.c)) / width if width else 0.0
            degrees = math.degrees(math.atan2(matrix.b, matrix.a)) + 180 * (stated < 0) if 0 < size < 1e4 else 0.0
            font, bold = self._font(pdfium.FPDFTextObj_GetFont(handle)) if handle else ("", False)
            # A scanner's text layer leans by a few degrees.
            kind = _Type(font, round(size, 1) if 1 < size < 1e4 else 1.0, bold, round(degrees / 10) * 10 % 360)
            self._types[key] = kind
        return kind

    def _font(self, handle: Any) -> tuple[str, bool]:
        if (key := bytes(handle)) not in self._fonts:
            buffer = ctypes.create_string_buffer(256)
            pdfium.FPDFFont_GetBaseFontName(handle, buffer, 256)
            name = buffer.value.decode("latin-1")
            self._fonts[key] = name, bool(_BOLD.search(name))
        return self._fonts[key]

    def _place(self, index: int) -> tuple[float, float, float]:
        """Give a character's left and right edges and its baseline."""
        box = self._box
        pdfium.FPDFText_GetLooseCharBox(self._page, index, box)
        pdfium.FPDFText_GetCharOrigin(self._page, index, self._x, self._y)
        one, other = turn(box.left, box.top, self.angle)[0], turn(box.right, box.bottom, self.angle)[0]
        return min(one, other), max(one, other), turn(self._x.value, self._y.value, self.angle)[1] - self.top

    def _spans(self, start: int, end: int, kind: _Type) -> Iterator[Span]:
        left, right, base = self._place(start)
        if end - start > 1:
            last, (_, far, last_base) = self._type(end - 1), self._place(end - 1)
            # A raised mark can stand before the last punctuation.
            inner = end - start > 2 and self._text[end - 2].isdigit() and self._type(end - 2).size != kind.size
            alike = last.size == kind.size and (last.font == kind.font or self._text[start].isascii()) and not inner
            if not (alike and abs(last_base - base) < 1 and left < far < left + 1.2 * kind.size * (end - start)):
                yield from self._pieces(start, end)
                return
            right = far
        yield from self._span(start, end, kind, left, right, base)

    def _pieces(self, start: int, end: int) -> Iterator[Span]:
        kind, (left, right, base) = self._type(start), self._place(start)
        for index in range(start + 1, end):
            own, (near, far, own_base) = self._type(index), self._place(index)
            apart = abs(own_base - base) >= 1 or near > right + 0.5 * kind.size or far < left - 8 * kind.size
            if apart or (own.size, own.font) != (kind.size, kind.font):
                yield from self._span(start, index, kind, left, right, base)
                start, kind, left, right, base = index, own, near, far, own_base
            left, right = min(left, near), max(right, far)
        yield from self._span(start, end, kind, left, right, base)

    def _span(self, start: int, end: int, kind: _Type, left: float, right: float, base: float) -> Iterator[Span]:
        text = self._text[start:end].translate(_HYPHENS)
        if len(text) == 1:
            if "\uf020" <= text <= "\uf0ff" or (text <= "\xff" and _SYMBOLIC.search(kind.font)):
                text = symbol(ord(text) & 0xFF, kind.font) if text != "\uf020" else ""
            elif text == "\x7f" or (text == "o" and "courier" in kind.font.lower()):
                text = "•"
        elif not text.isascii():
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if (text := text.replace("\u200b", "")) and abs(left) + abs(right) + abs(base) < 1e6:
            yield Span(text, left, right, base, kind.size, start, len(text) * kind.bold, end=end)
