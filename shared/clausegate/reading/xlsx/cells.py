"""One sheet's XML to rows of displayed text."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from clausegate.reading import limits
from clausegate.reading.cleaning import LINE_BREAK, STRUCK_CELL, STRUCK_NOTE, UNCALCULATED_CELL, superscript, unreserved
from clausegate.reading.package import Element, Package, to_int
from clausegate.reading.tables import Row
from clausegate.reading.tables.rows import column_of
from clausegate.reading.xlsx.display import BUILT_IN, display

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_RANGE = re.compile(r"([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})")
_UNCALCULATED_NOTE = "Some formulas have no saved value. Open the workbook in a spreadsheet program and save it again."


@dataclass(frozen=True, slots=True)
class _CellStyle:
    code: str = "General"
    bold: bool = False  # Or shaded.
    struck: bool = False


class Cells:
    """A workbook's strings and styles, by which each of its sheets is read."""

    def __init__(self, package: Package, notes: list[str], *, from_1904: bool) -> None:
        self._package, self._notes, self._from_1904 = package, notes, from_1904
        self._cell_styles = _cell_styles(package.part("styles"))
        self._strings: list[str] = []
        self._rows = self._cells = self._characters = 0
        for name in package.related(package.main, "sharedStrings")[:1]:
            for item in package.stream(name, "si"):
                self._strings.append(self._rich_text(item))
                limits.enforce(len(self._strings), limits.MAX_CELLS, "cells")

    def rows(self, name: str) -> list[Row]:
        """Give the rows that hold something. The size that a sheet declares is never relied on."""
        rows, merges, number = [], [], 0
        for element in self._package.stream(name, "row", "mergeCell"):
            if element.tag.endswith("row"):
                number = to_int(element.get("r"), number + 1)
                if (row := self._row(element, number)).cells:
                    rows.append(row)
                    self._rows += 1
                    limits.enforce(self._rows - limits.HEADER_SEARCH, limits.MAX_ROWS, "rows")
                    self._count(len(row.cells), sum(map(len, filter(None, row.cells))))
            elif found := _RANGE.fullmatch(element.get("ref", "")):
                merges.append((column_of(found[1]), int(found[2]), column_of(found[3]), int(found[4])))
                limits.enforce(len(merges), limits.MAX_CELLS, "cells")
        rows.sort(key=lambda row: row.number)
        self._merge(rows, merges)
        return rows

    def _count(self, cells: int, characters: int) -> None:
        self._cells += cells
        self._characters += characters
        limits.enforce(self._cells, limits.MAX_CELLS, "cells")
        limits.enforce(self._characters, limits.MAX_TEXT_CHARS, "characters of text")

    def _row(self, element: Element, number: int) -> Row:
        cells: list[str | None] = []
        bold, column = [], -1
        for cell in element:
            place = cell.get("r")
            column = column_of(place.rstrip("0123456789")[:3]) if place else column + 1
            if not len(cell) or column < 0:
                continue
            look = self._cell_styles.get(cell.get("s", "0"), _PLAIN)
            if not (text := self._value(cell, look)) or text.isspace():
                continue
            if look.struck:
                self._notes.append(STRUCK_NOTE)
                text = STRUCK_CELL  # A blank would be forward-filled from the cell above.
            if column >= len(cells):
                limits.enforce(column + 1, limits.MAX_COLUMNS, "columns")
                cells += [""] * (column + 1 - len(cells))
            cells[column] = unreserved(text).replace("\n", LINE_BREAK)
            if look.bold:
                bold.append(column)
        return Row(number, cells, bold=frozenset(bold))

    def _value(self, cell: Element, look: _CellStyle) -> str:
        kind, stored, formula = cell.get("t", "n"), None, False
        for child in cell:
            if child.tag.endswith("v"):
                stored = child.text
            elif child.tag.endswith("is"):
                return self._rich_text(child)
            else:
                formula = formula or child.tag.endswith("f")
        if not stored:
            if formula and kind != "str":
                self._notes.append(_UNCALCULATED_NOTE)
                return UNCALCULATED_CELL
            return ""
        if kind == "s":
            index = to_int(stored.strip(), len(self._strings))
            return self._strings[index] if index < len(self._strings) else "#REF!"
        if kind == "n":
            return display(stored, look.code, from_1904=self._from_1904)
        if kind == "b":
            return "TRUE" if stored in ("1", "true") else "FALSE"
        return stored.removesuffix("Z").removesuffix("T00:00:00") if kind == "d" else stored

    def _rich_text(self, item: Element) -> str:
        parts = []
        for child in item:
            if child.tag.endswith("t"):
                parts.append(child.text or "")
            elif child.tag.endswith("}r"):
                text, font = child.findtext("{*}t") or "", child.find("{*}rPr")
                if _has(font, "strike") and text.strip():
                    self._notes.append(STRUCK_NOTE)
                else:
                    above = font is not None and font.find("{*}vertAlign[@val='superscript']") is not None
                    parts.append(superscript(text) if above else text)
        text = "".join(parts)
        return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text) if "_x" in text else text

    def _merge(self, rows: list[Row], merges: list[tuple[int, int, int, int]]) -> None:
        """Carry a merged value down its rows, and mark the cells beside it as covered."""
        numbers, width = [row.number for row in rows], max((len(row.cells) for row in rows), default=0)
        covered = 0
        for left, top, right, bottom in merges:
            first, last = bisect_left(numbers, top), bisect_right(numbers, bottom)
            if first < last and numbers[first] == top and left <= right and (text := rows[first].at(left)):
                right = min(right, width - 1)
                covered += (last - first) * (right - left + 1)
                limits.enforce(covered, limits.MAX_CELLS, "cells")
                self._count(0, (last - first - 1) * len(text))
                for row in rows[first:last]:
                    row.cells += [""] * (right + 1 - len(row.cells))
                    row.cells[left : right + 1] = [text, *[None] * (right - left)]
                    if left in rows[first].bold:
                        row.bold |= {left}


_PLAIN = _CellStyle()


def _has(font: Element | None, tag: str) -> bool:
    found = None if font is None else font.find(f"{{*}}{tag}")
    return found is not None and found.get("val") not in ("0", "false")


def _cell_styles(styles: Element | None) -> dict[str, _CellStyle]:
    if styles is None:
        return {}
    codes = BUILT_IN | {to_int(f.get("numFmtId")): f.get("formatCode", "") for f in styles.findall("{*}numFmts/*")}
    fonts = dict(enumerate(styles.findall("{*}fonts/*")))
    colours = (fill.find("{*}patternFill[@patternType='solid']/{*}fgColor") for fill in styles.findall("{*}fills/*"))
    shaded = {n for n, colour in enumerate(colours) if colour is not None and not _is_white(colour)}
    looks = {}
    for n, style in enumerate(styles.findall("{*}cellXfs/*")):
        font = fonts.get(to_int(style.get("fontId")))
        bold = _has(font, "b") or to_int(style.get("fillId")) in shaded
        looks[str(n)] = _CellStyle(codes.get(to_int(style.get("numFmtId"))) or "General", bold, _has(font, "strike"))
    return looks


def _is_white(colour: Element) -> bool:
    themed = colour.get("theme") == "0" and not colour.get("tint")
    return themed or colour.get("rgb", "").upper().endswith("FFFFFF") or colour.get("indexed") == "9"
