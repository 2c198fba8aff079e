"""One page of a PDF to its spans, rules and pictures."""

import ctypes
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from clausegate.reading.cleaning import raised
from clausegate.reading.markers import is_marker
from clausegate.reading.pdf.shapes import Rule, Sheet, Span, join
from clausegate.reading.pdf.words import Words, turn

_THIN = 3.0  # Points. A filled box up to this thick is a line.
_MOST_PATHS = 5_000  # More than this is a drawing, and no table.
_FILLED_IN = (pdfium.FPDF_ANNOT_WIDGET, pdfium.FPDF_ANNOT_FREETEXT)


def load(document: Any, index: int) -> Sheet:
    sheet = Sheet(_label(document, index))
    try:
        page = document[index]
        if _has_fields(page):
            pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY)  # What was typed into a form is not page text.
            page.close()
            page = document[index]
        text_page = page.get_textpage()
    except pypdfium2.PdfiumError:
        sheet.damaged = True
        return sheet
    words = Words(text_page.raw)
    x0, y0, x1, y1 = page.get_bbox()
    (left, right), (top, bottom) = map(sorted, zip(turn(x0, y0, words.angle), turn(x1, y1, words.angle), strict=True))
    sheet.height, sheet.turned = bottom - top, [words.turned()]
    _Drawing(sheet, words.angle, top, max(1.0, (right - left) * sheet.height)).read(page.raw)
    found = list(words.upright())
    for word in found:
        word.base -= top
    sheet.spans = _spans(_without_leaders(_marks_in_place(_unstruck(found, sheet))), sheet.upright)
    page.close()
    return sheet


def _label(document: Any, index: int) -> str:
    buffer = ctypes.create_string_buffer(82)
    length = pdfium.FPDF_GetPageLabel(document, index, buffer, 82)
    return " ".join(buffer.raw[: length - 2].decode("utf-16-le", "ignore").split() if 2 < length <= 82 else ()) or str(
        index + 1
    )


def _has_fields(page: Any) -> bool:
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, index)
        kind = pdfium.FPDFAnnot_GetSubtype(annotation)
        pdfium.FPDFPage_CloseAnnot(annotation)
        if kind in _FILLED_IN:
            return True
    return False


def _unstruck(words: list[Span], sheet: Sheet) -> list[Span]:
    """Leave out words with a line through their middle, as a redline prints what it deletes."""
    heights, kept = [rule.at for rule in sheet.level], []
    for word in words:
        first, last = (bisect_left(heights, word.base - share * word.size) for share in (0.42, 0.17))
        slack = min(0.4 * word.size, (word.right - word.left) / 3)
        through = [
            r for r in sheet.level[first:last][:50] if r.start <= word.left + slack and r.end >= word.right - slack
        ]
        # A table's rule that overflowing text crosses runs on past the words.
        if through and _ends_at_words(through[0], word, words):
            sheet.struck = True
        else:
            kept.append(word)
    return kept


def _ends_at_words(rule: Rule, word: Span, words: list[Span]) -> bool:
    at = bisect_left(words, word.order, key=lambda other: other.order)
    line = [other for other in words[max(0, at - 40) : at + 40] if abs(other.base - word.base) < 1]
    return min(w.left for w in line) - word.size < rule.start and rule.end < max(w.right for w in line) + word.size


def _marks_in_place(words: list[Span]) -> list[Span]:
    """Move a raised number to behind its word. Some programs draw it after the whole line."""
    for n, word in enumerate(words):
        if n and len(word.text) <= 3 and word.left < words[n - 1].left and _is_raised(word, words[n - 1]):
            for back in range(n - 2, max(-1, n - 40), -1):
                if -1 < word.left - words[back].right < 0.5 * words[back].size and _is_raised(word, words[back]):
                    word.order = words[back].order
                    words[back + 1 : n + 1] = [word, *words[back + 1 : n]]
                    break
    return words


def _without_leaders(words: list[Span]) -> list[Span]:
    """Drop the dots that fill a table's cells. Those before a line's last number stay, to show a contents line."""
    kept = []
    for n, word in enumerate(words):
        if len(word.text) > 1 and not word.text.strip(".") and len(word.text) != 3:
            rest = [other.text for other in words[n + 1 : n + 3] if abs(other.base - word.base) < 1]
            if not (len(rest) == 1 and rest[0].isalnum()):
                continue
        kept.append(word)
    return kept


def _spans(words: list[Span], upright: list[Rule]) -> list[Span]:
    """Join words that follow each other closely. A wide gap or a rule may part two columns, so it ends a span."""
    places = [rule.at for rule in upright]
    groups: list[list[Span]] = []
    main = None  # The last word that was not raised.
    for word, following in zip(words, [*words[1:], None], strict=False):
        if main and _is_raised(word, main) and -1 < word.left - groups[-1][-1].right < 0.5 * main.size:
            word.text, word.bold = raised(word.text), len(word.text) * main.is_bold
            if word.text[0] in "⁰¹²³⁴⁵⁶⁷⁸⁹®™":
                word.left, word.order = groups[-1][-1].right, 0
            word.base, word.size = main.base, main.size
        elif following and _is_raised(word, following) and -1 < following.left - word.right < 2 * following.size:
            word.text, word.base, word.size = raised(word.text), following.base, following.size
        near = False
        if main and abs(word.base - main.base) < 0.4 * max(word.size, main.size):
            last, size = groups[-1][-1], max(word.size, main.size)
            marker = len(groups[-1]) == 1 and is_marker(last.text)
            crossing = upright[bisect_left(places, last.right - 1) : bisect_right(places, word.left + 1)]
            near = -size < word.left - last.right < (4.5 if marker else 0.85) * size
            near = near and not any(rule.start < word.base - 0.3 * size < rule.end for rule in crossing[:200])
            if near and marker and _is_value(groups, word):
                near = False
            if near and word.order > last.hang:  # The file has a space here, however narrow.
                word.left = max(word.left, last.right + 0.11 * size)
        if near:
            groups[-1].append(word)
        else:
            groups.append([word])
        main = word
    spans = []
    for group in groups:
        group[0].hang = group[len(group) > 1 and is_marker(group[0].text)].left
        spans.append(join(group))
    return spans


def _is_value(groups: list[list[Span]], word: Span) -> bool:
    """Whether what looks like a clause number, such as 1.0, is a cell in the middle of a row."""
    number = groups[-1][0]
    inside = len(groups) > 1 and abs(groups[-2][-1].base - number.base) < 1 and len(groups[-2]) < 4
    return (
        number.text[-1].isdigit() and word.left - number.right > 0.85 * word.size and (inside or word.text[0].isdigit())
    )


def _is_raised(word: Span, beside: Span) -> bool:
    return word.size < 0.87 * beside.size and 0.15 * beside.size < beside.base - word.base < 0.7 * beside.size


class _Drawing:
    """Gathers the lines, shaded boxes and pictures of a page."""

    def __init__(self, sheet: Sheet, angle: int, top: float, area: float) -> None:
        self._sheet, self._angle, self._top, self._area = sheet, angle, top, area
        self._floats = [ctypes.c_float() for _ in range(4)]
        self._paths = self._curves = 0

    def read(self, page: Any) -> None:
        objects = (pdfium.FPDFPage_GetObject(page, n) for n in range(pdfium.FPDFPage_CountObjects(page)))
        self._visit(objects, pypdfium2.PdfMatrix(), 0)
        sheet = self._sheet
        sheet.drawn = self._curves > 2_000
        if self._paths > _MOST_PATHS:
            sheet.level, sheet.upright, sheet.shades = [], [], []
        sheet.level, sheet.upright, sheet.shades = _merge(sheet.level), _merge(sheet.upright), _merge(sheet.shades)

    def _visit(self, objects: Iterator[Any], outer: Any, depth: int) -> None:
        for item in objects:
            kind = pdfium.FPDFPageObj_GetType(item)
            if kind == pdfium.FPDF_PAGEOBJ_TEXT:
                continue
            own = pdfium.FS_MATRIX()
            pdfium.FPDFPageObj_GetMatrix(item, own)
            matrix = pypdfium2.PdfMatrix.from_raw(own).multiply(outer)
            if kind == pdfium.FPDF_PAGEOBJ_IMAGE:
                self._sheet.pictured += abs(matrix.a * matrix.d - matrix.b * matrix.c) / self._area
            elif kind == pdfium.FPDF_PAGEOBJ_PATH:
                self._path(item, matrix)
            elif kind == pdfium.FPDF_PAGEOBJ_FORM and depth < 8:
                count = pdfium.FPDFFormObj_CountObjects(item)
                self._visit((pdfium.FPDFFormObj_GetObject(item, n) for n in range(count)), matrix, depth + 1)

    def _path(self, path: Any, matrix: Any) -> None:
        self._paths += 1
        count, (x, y, *_) = pdfium.FPDFPath_CountSegments(path), self._floats
        if self._paths > _MOST_PATHS or count > 2_000:
            self._curves += count
            return
        figures: list[list[tuple[float, float]]] = []
        for index in range(count):
            segment = pdfium.FPDFPath_GetPathSegment(path, index)
            kind = pdfium.FPDFPathSegment_GetType(segment)
            if kind == pdfium.FPDF_SEGMENT_BEZIERTO:
                self._curves += count
                return
            if kind == pdfium.FPDF_SEGMENT_MOVETO or not figures:
                figures.append([])
            pdfium.FPDFPathSegment_GetPoint(segment, x, y)
            across, down = turn(*matrix.on_point(x.value, y.value), self._angle)  # type: ignore[call-arg]
            if not abs(across) + abs(down) < 1e6:
                return
            figures[-1].append((across, down - self._top))
        filled, stroked = ctypes.c_int(), ctypes.c_int()
        pdfium.FPDFPath_GetDrawMode(path, filled, stroked)
        for points in figures:
            for corners in pairwise(points) if stroked.value else [points] if filled.value else ():
                self._box(list(corners), shade=not stroked.value)

    def _box(self, points: list[tuple[float, float]], *, shade: bool) -> None:
        (left, *_, right), (top, *_, bottom) = (sorted(axis * 2) for axis in zip(*points, strict=True))
        if bottom - top <= _THIN < right - left:
            self._sheet.level.append(Rule((top + bottom) / 2, left, right))
        elif right - left <= _THIN < bottom - top:
            self._sheet.upright.append(Rule((left + right) / 2, top, bottom))
        elif shade and right - left > 15 and bottom - top > 6:
            self._sheet.shades += [Rule(top, left, right), Rule(bottom, left, right)]


def _merge(rules: list[Rule]) -> list[Rule]:
    """Join the pieces of each line, as tables are drawn cell by cell. The result is sorted by position."""
    tracks: list[list[Rule]] = []
    for rule in sorted(rules, key=lambda rule: rule.at):
        if tracks and rule.at - tracks[-1][0].at < 1.5:
            tracks[-1].append(rule)
        else:
            tracks.append([rule])
    merged: list[Rule] = []
    for track in tracks:
        at = track[0].at
        for n, rule in enumerate(sorted(track, key=lambda rule: rule.start)):
            if n and rule.start <= merged[-1].end + _THIN:
                merged[-1] = Rule(at, merged[-1].start, max(merged[-1].end, rule.end))
            else:
                merged.append(Rule(at, rule.start, rule.end))
    return merged
