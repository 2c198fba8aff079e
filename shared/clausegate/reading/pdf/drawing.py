"""The lines, shaded boxes and pictures on a page."""

import ctypes
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from clausegate.reading.pdf import calls
from clausegate.reading.pdf.shapes import PdfPage, RulingLine
from clausegate.reading.pdf.words import rotate

_THIN = 3.0  # Points. A filled box up to this thick is a line.
_DOT = (2.0, 6.5)  # Points across. A bullet is larger than the corner of a border, and smaller than a check box.
_MOST_PATHS = 5_000  # A page with more paths holds a drawing, not a table.


class Drawing:
    def __init__(self, page: PdfPage, angle: int, top: float, area: float) -> None:
        self._page, self._angle, self._top, self._area = page, angle, top, area
        self._floats = [ctypes.c_float() for _ in range(4)]
        self._paths = self._curves = 0

    def read(self, handle: Any) -> None:
        at = calls.address(handle)
        every = (calls.page_object(at, n) for n in range(pdfium.FPDFPage_CountObjects(handle)))
        drawn = (item for item in every if calls.object_type(item) != pdfium.FPDF_PAGEOBJ_TEXT)
        self._visit((ctypes.cast(item, pdfium.FPDF_PAGEOBJECT) for item in drawn), pypdfium2.PdfMatrix(), 0)
        page = self._page
        page.drawn = self._curves > 2_000
        if self._paths > _MOST_PATHS:
            page.horizontal, page.vertical, page.shades, page.dots = [], [], [], []
        page.dots.sort()
        page.horizontal, page.vertical, page.shades = map(_merge, (page.horizontal, page.vertical, page.shades))

    def _visit(self, objects: Iterator[Any], outer: Any, depth: int) -> None:
        for item in objects:
            kind = pdfium.FPDFPageObj_GetType(item)
            if kind == pdfium.FPDF_PAGEOBJ_TEXT:
                continue
            own = pdfium.FS_MATRIX()
            pdfium.FPDFPageObj_GetMatrix(item, own)
            matrix = pypdfium2.PdfMatrix.from_raw(own).multiply(outer)
            if kind == pdfium.FPDF_PAGEOBJ_IMAGE:
                self._page.image_share += abs(matrix.a * matrix.d - matrix.b * matrix.c) / self._area
            elif kind == pdfium.FPDF_PAGEOBJ_PATH:
                self._dot(item, outer)
                self._path(item, matrix)
            elif kind == pdfium.FPDF_PAGEOBJ_FORM and depth < 8:
                count = pdfium.FPDFFormObj_CountObjects(item)
                self._visit((pdfium.FPDFFormObj_GetObject(item, n) for n in range(count)), matrix, depth + 1)

    def _dot(self, path: Any, outer: Any) -> None:
        """Record a shape that could be a bullet. Browsers draw bullets as paths, not as characters."""
        if self._paths > _MOST_PATHS or not pdfium.FPDFPageObj_GetBounds(path, *self._floats):
            return
        left, bottom, right, top = outer.on_rect(*(edge.value for edge in self._floats))
        if _DOT[0] <= right - left <= _DOT[1] and abs((top - bottom) - (right - left)) < 0.5:
            across, down = rotate((left + right) / 2, (top + bottom) / 2, self._angle)
            self._page.dots.append((down - self._top, across))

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
            across, down = rotate(*matrix.on_point(x.value, y.value), self._angle)  # type: ignore[call-arg]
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
            self._page.horizontal.append(RulingLine((top + bottom) / 2, left, right))
        elif right - left <= _THIN < bottom - top:
            self._page.vertical.append(RulingLine((left + right) / 2, top, bottom))
        elif shade and right - left > 15 and bottom - top > 6:
            self._page.shades += [RulingLine(top, left, right), RulingLine(bottom, left, right)]


def _merge(rules: list[RulingLine]) -> list[RulingLine]:
    """Join the pieces of each line, as tables are drawn cell by cell. The result is sorted by position."""
    tracks: list[list[RulingLine]] = []
    for rule in sorted(rules, key=lambda rule: rule.at):
        if tracks and rule.at - tracks[-1][0].at < 1.5:
            tracks[-1].append(rule)
        else:
            tracks.append([rule])
    merged: list[RulingLine] = []
    for track in tracks:
        at = track[0].at
        for n, rule in enumerate(sorted(track, key=lambda rule: rule.start)):
            if n and rule.start <= merged[-1].end + _THIN:
                merged[-1] = RulingLine(at, merged[-1].start, max(merged[-1].end, rule.end))
            else:
                merged.append(RulingLine(at, rule.start, rule.end))
    return merged
