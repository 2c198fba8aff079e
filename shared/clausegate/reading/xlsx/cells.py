"""One sheet's XML to rows of displayed text."""

import re
from bisect import bisect_left, bisect_right
from copy import deepcopy

from clausegate.language.placeholders import HIDDEN_CELL, STRUCK_CELL
from clausegate.reading import limits
from clausegate.reading.cleaning import (
    HIDDEN_NOTE,
    LINE_BREAK,
    STRUCK_NOTE,
    UNCALCULATED_CELL,
    in_font,
    superscript,
    unreserved,
)
from clausegate.reading.package import Element, Package, to_int
from clausegate.reading.remarks import Remarks
from clausegate.reading.tables import Row
from clausegate.reading.tables.rows import column_of
from clausegate.reading.xlsx.display import display
from clausegate.reading.xlsx.hiding import Hiding
from clausegate.reading.xlsx.styles import PLAIN, CellStyle, cell_styles

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_RANGE = re.compile(r"([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})")
_UNCALCULATED_NOTE = "Some formulas have no saved value. Open the workbook in a spreadsheet program and save it again."


class Cells:
    """A workbook's strings and styles, by which each of its sheets is read."""

    def __init__(self, package: Package, remarks: Remarks, *, from_1904: bool) -> None:
        self._package, self._remarks, self._from_1904 = package, remarks, from_1904
        self._cell_styles = cell_styles(package.part("styles"))
        self._strings: list[str] = []
        self._runs: dict[int, Element] = {}  # Strings with formatting of their own, which depends on their cell's.
        self._rows = self._cells = self._characters = 0
        for name in package.related(package.main, "sharedStrings")[:1]:
            for item in package.stream(name, "si"):
                if item.find("{*}r") is not None:
                    self._runs[len(self._strings)] = deepcopy(item)
                self._strings.append(_unescaped(item.findtext("{*}t") or ""))
                limits.enforce(len(self._strings), limits.MAX_CELLS, "cells")

    def rows(self, name: str, hiding: Hiding | None = None) -> list[Row]:
        """Give the rows that hold something. The size that a sheet declares is never relied on."""
        rows, merges, number = [], [], 0
        for element in self._package.stream(name, "row", "mergeCell", "col", "autoFilter"):
            if hiding:
                hiding.see(element, to_int(element.get("r"), number + 1))
            if element.tag.endswith("row"):
                number = to_int(element.get("r"), number + 1)
                if (row := self._row(element, number)).cells:
                    rows.append(row)
                    self._rows += 1
                    limits.enforce(self._rows - limits.HEADER_SEARCH, limits.MAX_ROWS, "rows")
                    self._count(len(row.cells), sum(map(len, filter(None, row.cells))))
            elif element.tag.endswith("mergeCell") and (found := _RANGE.fullmatch(element.get("ref", ""))):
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
            look = self._cell_styles.get(cell.get("s", "0"), PLAIN)
            if not (text := self._value(cell, look)) or text.isspace():
                continue
            if column >= len(cells):
                limits.enforce(column + 1, limits.MAX_COLUMNS, "columns")
                cells += [""] * (column + 1 - len(cells))
            cells[column] = unreserved(text).replace("\n", LINE_BREAK)
            if look.bold:
                bold.append(column)
        return Row(number, cells, bold=frozenset(bold))

    def _value(self, cell: Element, look: CellStyle) -> str:
        kind, stored, formula = cell.get("t", "n"), None, False
        for child in cell:
            if child.tag.endswith("v"):
                stored = child.text
            elif child.tag.endswith("is"):
                return self._rich_text(child, look)
            else:
                formula = formula or child.tag.endswith("f")
        if not stored:
            if formula and kind != "str":
                self._remarks.note(_UNCALCULATED_NOTE)
                return UNCALCULATED_CELL
            return ""
        if kind == "s":
            index = to_int(stored.strip(), len(self._strings))
            if index in self._runs:
                return self._rich_text(self._runs[index], look)
            stored = self._strings[index] if index < len(self._strings) else "#REF!"
        else:
            stored = self._display(stored, kind, look)
        return self._shown(stored, look) if look.alters else stored

    def _display(self, stored: str, kind: str, look: CellStyle) -> str:
        if kind == "n":
            return display(stored, look.code, from_1904=self._from_1904)
        if kind == "b":
            return "TRUE" if stored in ("1", "true") else "FALSE"
        return stored.removesuffix("Z").removesuffix("T00:00:00") if kind == "d" else stored

    def _rich_text(self, item: Element, look: CellStyle) -> str:
        parts = []
        for child in item:
            if child.tag.endswith("}t"):
                parts.append(self._shown(_unescaped(child.text or ""), look))
            elif child.tag.endswith("}r"):
                font = child.find("{*}rPr")
                parts.append(
                    self._shown(_unescaped(child.findtext("{*}t") or ""), look if font is None else look.in_font(font))
                )
        marks = (STRUCK_CELL, HIDDEN_CELL)
        shown = "".join(part for part in parts if part not in marks)
        return shown if shown.strip() else next((part for part in parts if part in marks), "")

    def _shown(self, text: str, look: CellStyle) -> str:
        """Give a mark for text that is left out, as a blank would be forward-filled from the cell above."""
        if not (look.alters and text.strip()):
            return text
        self._remarks.leave_out(text, HIDDEN_NOTE if look.is_invisible else STRUCK_NOTE if look.struck else "")
        if look.is_invisible or look.struck:
            return HIDDEN_CELL if look.is_invisible else STRUCK_CELL
        return superscript(text) if look.raised else in_font(text, look.font)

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


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text) if "_x" in text else text
