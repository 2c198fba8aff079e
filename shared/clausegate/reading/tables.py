"""A grid of cells to rows that make sense alone, whichever format the grid came from."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from clausegate.reading import limits
from clausegate.reading.cleaning import LINE_BREAK, clean, unmarked
from clausegate.reading.composer import Composer
from clausegate.reading.markers import dangles, is_marker, parse_marker, strip_bullet

_VALUE = re.compile(r"[-+($€£]*\d[\d.,/:% -]*[)%]?$|[A-Z]{1,6}[-_]?\d[\w.()-]*$|\[.*\]$|\S+@\S+$|\d.* [a-z]+s$")
_GENERIC_KEYS = frozenset({"field", "attribute", "key", "property", "item", "parameter", "label", "element", ""})
_GENERIC_VALUES = frozenset({"value", "values", "detail", "details", "content", "information", "entry"})
_NAME_LABEL = re.compile(r"\b(?:id|identifier|ref|reference|name|title)$", re.I)
_COMMON_HEADER = re.compile(
    r"\b(?:descriptions?|definitions?|meaning|responsibilit(?:y|ies)|requirements?|period|purpose|answer|response"
    r"|comments?|notes?|actions?|frequency|amount|rate|fee|price|owner|status|date|time|name|type|level|examples?)\b",
    re.I,
)


@dataclass(slots=True)
class Row:
    """One row of a grid. None is a cell that the one to its left is merged over."""

    number: int
    cells: list[str | None]
    header: bool = False  # The file marks it as one.
    bold: frozenset[int] = field(default=frozenset())  # The columns that are bold or shaded.
    turns: int = 0  # Pages that begin with it.

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def at(self, column: int) -> str | None:
        return self.cells[column] if column < len(self.cells) else ""


def collect(rows: Iterable[Row]) -> list[Row]:
    """Clean each cell and keep the rows that hold something, stopping as soon as a limit is passed."""
    kept, cells = [], 0
    for row in rows:
        row.cells = [cell and _clean_cell(cell) for cell in row.cells]
        while row.cells and row.cells[-1] == "":
            row.cells.pop()
        if any(row.cells):
            kept.append(row)
            cells += len(row.cells)
            limits.enforce(len(row.cells), limits.MAX_COLUMNS, "columns")
            limits.enforce(len(kept) - limits.HEADER_SEARCH, limits.MAX_ROWS, "rows")
            limits.enforce(cells - limits.HEADER_SEARCH * limits.MAX_COLUMNS, limits.MAX_CELLS, "cells")
    return kept


def _clean_cell(text: str) -> str:
    """Keep the line breaks that part a long cell's statements, which often have no full stop to show it."""
    if len(text) <= 100 or LINE_BREAK not in text:
        return clean(text)
    parts: list[str] = []
    for line in filter(None, map(clean, text.split(LINE_BREAK))):
        if parts:
            above = parts[-1]
            wrapped = line[0].islower() or dangles(above) or above.endswith(",") or is_marker(above)
            parts.append("\n" if not wrapped or strip_bullet(line) or parse_marker(line) else " ")
        parts.append(line)
    return "".join(parts)


def write_table(composer: Composer, rows: list[Row], *, sheet: str | None = None, headerless: bool = False) -> None:
    """Write collected rows. `sheet` names a spreadsheet's sheet, is empty for a csv, and is None inside a document."""
    for part in _stacked_tables(rows) if sheet is not None else [rows]:
        columns = sorted({column for row in part for column, cell in enumerate(row.cells) if cell})
        if columns and len(columns) <= columns[-1]:
            for row in part:
                row.bold = (
                    frozenset(new for new, old in enumerate(columns) if old in row.bold) if row.bold else row.bold
                )
                row.cells = [row.cells[column] for column in columns if column < len(row.cells)]
        if part:
            _Table(composer, part, len(columns), sheet).write(headerless)


def _stacked_tables(rows: list[Row]) -> list[list[Row]]:
    """Cut a sheet where, after an empty row, a bold row of labels heads another table."""
    starts = [0]
    for n in range(2, len(rows) - 1):
        row, top = rows[n], n - (len(rows[n - 1].filled) == 1)
        if row.bold and rows[top].number > rows[top - 1].number + 1 and len(rows[top - 1].filled) > 1:
            if _is_labels(row) and _is_bold(row) and not _is_bold(rows[n + 1]) and not _is_bold(rows[top - 1]):
                starts.append(top)
    return [rows[start:end] for start, end in zip(starts, [*starts[1:], len(rows)], strict=True)]


def _name(cell: str) -> str:
    return unmarked(cell).replace("\n", " ")


def _is_bold(row: Row) -> bool:
    return row.header or all(column in row.bold for column, cell in enumerate(row.cells) if cell)


def _is_label(cell: str, longest: int = 80) -> bool:
    return len(cell) <= longest and not _VALUE.match(cell) and not (cell.endswith(".") and cell.count(" ") > 3)


def _is_labels(row: Row) -> bool:
    filled = row.filled
    years = all(re.fullmatch(r"(?:FY|Q)? ?\d{1,4}", cell) for cell in filled[1:]) and len(filled) > 2
    if years and _is_label(filled[0]) and (_is_bold(row) or all(cell[:2] in ("19", "20") for cell in filled[1:])):
        return True
    odd = sum(not _is_label(cell, 300 if _is_bold(row) else 80) for cell in filled)
    return len(filled) > 1 and odd * 4 < len(filled)


class _Table:
    def __init__(self, composer: Composer, rows: list[Row], width: int, sheet: str | None) -> None:
        self.composer, self.rows, self.width, self.sheet = composer, rows, width, sheet
        self.number = 0

    def write(self, headerless: bool) -> None:
        if self.width == 1 or self._is_layout():
            for row in self.rows:
                self._prose(row)
        elif self._is_pairs():
            self._pairs(self.rows)
        else:
            top = None if headerless else self._find_header()
            if top:
                self._pairs(self.rows[:top], preamble=True)
            labels, first = ([""] * self.width, 0) if top is None else self._labels(top)
            self._records(labels, self.rows[first:])

    def _place(self, row: Row) -> str:
        if self.sheet is None:
            return f"table {self.number}, row {row.number}"
        return f"sheet {self.sheet}, row {row.number}" if self.sheet else f"row {row.number}"

    def _turn(self, row: Row) -> None:
        if row.turns and self.composer.coming_pages:
            self.composer.page(self.composer.coming_pages.popleft())
        row.turns = 0

    def _prose(self, row: Row) -> None:
        self._turn(row)
        if self.sheet is None:
            self.composer.prose(" ".join(row.filled))
        else:
            self.composer.paragraph(" ".join(row.filled), place=self._place(row))

    def _is_layout(self) -> bool:
        """Whether the grid only sets clause numbers or bullets beside their text."""
        if self.sheet is not None or any(row.header or len(row.filled) > 2 for row in self.rows):
            return False
        firsts = [row.filled[0] for row in self.rows if len(row.filled) == 2]
        return all(map(is_marker, firsts)) and (
            bool(firsts) or not any(row.filled[0].endswith(":") or row.cells[-1] for row in self.rows[1:])
        )

    def _is_pairs(self) -> bool:
        """Whether labels run down the first column, each with its value beside it."""
        rows = [row for row in self.rows if len(row.filled) > 1]
        if not rows:
            return self.width == 2
        keys = [row.filled[0] for row in rows]
        colons = sum(key.endswith(":") for key in keys) * 2 > len(keys)
        if any(len(row.filled) > 2 for row in rows):
            cells = [cell for row in rows for cell in row.cells[::2] if cell]
            striped = all(row.bold == {0, 2} for row in rows if len(row.filled) > 2)
            return self.width <= 4 and (striped or sum(cell.endswith(":") for cell in cells) * 4 >= len(cells) * 3)
        first = rows[0]
        if _is_generic(first) or colons:
            return True
        if first.header or not all(len(key) <= 100 for key in keys):
            return False
        if len(rows) > 1 and _is_bold(first) and not _is_bold(rows[1]):
            return not _is_labels(first) and _is_label(keys[0]) and 0 in rows[1].bold
        if not _is_label(keys[0]):
            return False
        if len(rows) == 1 or not _is_labels(first) or (0 in first.bold and not _is_bold(first)):
            return True
        return self.sheet is None and not (_COMMON_HEADER.search(first.filled[1]) and len(first.filled[1]) <= 30)

    def _pairs(self, rows: list[Row], *, preamble: bool = False) -> None:
        """Write one row for each pair, under the name of its record. A key that comes again begins another."""
        records: list[list[tuple[Row, str, str]]] = [[]]
        seen: set[str] = set()
        for row in rows:
            for key, value in _split_pairs(row, preamble):
                if (key in seen and records[-1][0][1] == key) or (not key and seen):
                    records.append([])
                    seen.clear()
                records[-1].append((row, key, value))
                seen.update([key] if key else [])
        for record in records:
            if any(key for _, key, _ in record):
                self.number = self.composer.table()
            names = [_name(value) for _, key, value in record if _NAME_LABEL.search(key) and 0 < len(value) <= 120]
            banners = [_name(value) for _, key, value in record if not key and len(value) <= 120]
            name = " ".join(names[:2] or banners[-1:]) if not preamble else ""
            for row, key, value in record:
                self._turn(row)
                if key:
                    self.composer.row(
                        self.number, [(key, value)], place=self._place(row), under=(name,) if name else ()
                    )
                else:
                    self.composer.paragraph(value, place="" if self.sheet is None else self._place(row))

    def _find_header(self) -> int | None:
        """Take the first row of labels that is about as wide as the table."""
        head = self.rows[: limits.HEADER_SEARCH]
        widest = max(len(row.filled) for row in head)
        for n, row in enumerate(self.rows[: min(limits.HEADER_SEARCH, len(self.rows) - 1)]):
            filled = row.filled
            spread = len(filled) + row.cells.count(None)
            if len(filled) < 2 and not (self.width == 2 and row.at(1) and _is_bold(row)):
                continue
            if row.header:
                return n
            if sum(cell.endswith(":") for cell in filled) * 2 >= len(filled) and len(filled) < widest:
                continue
            if spread * 2 > widest:
                return n if _is_labels(row) else None
        return None

    def _labels(self, top: int) -> tuple[list[str], int]:
        """Join a header of up to three rows, in which merged labels stand over their parts."""
        labels, end = [""] * self.width, top
        while True:
            row, spread = self.rows[end], ""
            for column in range(self.width):
                cell = row.at(column)
                spread = spread if cell is None else _name(cell).rstrip(": ")[:300]
                if spread and not labels[column].endswith(spread):
                    labels[column] = f"{labels[column]} / {spread}" if labels[column] else spread
            end += 1
            if end - top == 3 or end + 1 >= len(self.rows):
                return labels, end
            below = self.rows[end]
            divides = any(cell is None and below.at(column) for column, cell in enumerate(row.cells))
            if not (divides and (below.header or _is_labels(below))):
                return labels, end

    def _records(self, labels: list[str], rows: list[Row]) -> None:
        self.number = self.composer.table()
        under: tuple[str, ...] = ()
        above: list[str | None] = []
        keys = _key_columns(rows) if any(labels) else 0
        for n, row in enumerate(rows):
            self._turn(row)
            filled = row.filled
            if filled == [label for label in labels if label]:
                continue  # The header again, at the top of a printed page.
            alone = len(filled) == 1 and row.cells[0] and len(filled[0]) <= 120 and n + 1 < len(rows)
            if alone and (None in row.cells or (self.width > 2 and _is_label(filled[0]) and _is_bold(row))):
                under, above = (_name(filled[0]),), []
                self.composer.row(self.number, [("", filled[0])], place=self._place(row), under=under)
                continue
            cells = row.cells + [""] * (self.width - len(row.cells))
            if (
                above
                and row.number <= rows[n - 1].number + 1
                and not filled[0].lower().startswith(("total", "subtotal"))
            ):
                blank = min(keys, next(column for column, cell in enumerate(cells) if cell))
                cells[:blank] = above[:blank]
            above = cells
            if len(filled) == 1 and None in cells and row.cells[0] and cells.count(None) == self.width - 1:
                pairs = [("", filled[0])]
            else:
                pairs = [
                    (label, cell) for label, cell in zip(labels, cells, strict=True) if cell or (cell == "" and label)
                ]
            self.composer.row(self.number, pairs, place=self._place(row), under=under)


def _is_generic(row: Row) -> bool:
    filled = [cell.lower().rstrip(":") for cell in row.filled]
    return len(filled) == 2 and filled[0] in _GENERIC_KEYS and filled[1] in _GENERIC_VALUES


def _split_pairs(row: Row, preamble: bool) -> list[tuple[str, str]]:
    """Give a row's keys and values. A title or note across the row has no key."""
    filled = row.filled
    if _is_generic(row):
        return []
    if len(filled) == 1:
        key = filled[0]
        field_name = key.endswith(":") or not (preamble or None in row.cells or not row.cells[0])
        return [(_name(key).rstrip(": "), "")] if field_name and len(key) <= 100 else [("", key)]
    if len(filled) == 2 and not filled[1].endswith(":") and len(filled[0]) <= 300:
        return [(_name(filled[0]).rstrip(": "), filled[1])]
    if preamble and not any(cell.endswith(":") for cell in filled):
        return [("", " | ".join(filled))]
    pairs: list[tuple[str, str]] = []
    for column, cell in enumerate(row.cells):
        if cell and len(cell) <= 100 and (cell.endswith(":") or (column in row.bold and column % 2 == 0)):
            pairs.append((_name(cell).rstrip(": "), ""))
        elif cell and pairs and not pairs[-1][1]:
            pairs[-1] = (pairs[-1][0], cell)
        elif cell:
            pairs.append(("", cell))
    return pairs


def _key_columns(rows: list[Row]) -> int:
    """Count the leading columns whose blanks mean "as above", which is how merged labels export.

    Such a column is filled in the first row, and is never blank where a column to its left is filled. Amounts
    are not carried down: a blank there is a missing value.
    """
    rows = [row for row in rows if len(row.filled) > 1 or not row.cells[0]]
    count = 0
    while rows and rows[0].at(count) and count + 1 < len(rows[0].cells):
        if count and any(row.at(count - 1) and not row.at(count) for row in rows):
            break
        if count and not any(not row.at(count) for row in rows):
            break
        if any(re.fullmatch(r"[$€£][\d.,]+|[\d.,]+ ?%", row.at(count) or "") for row in rows[:20]):
            break
        count += 1
    return count
