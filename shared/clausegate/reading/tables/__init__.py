"""A grid of cells to rows that make sense alone, whichever format the grid came from."""

import re

from clausegate.reading.composer import Composer
from clausegate.reading.tables.rows import Row, as_name, collect
from clausegate.reading.tables.shapes import (
    find_header,
    is_bold,
    is_label,
    is_labels,
    is_layout,
    is_pairs,
    key_columns,
    split_pairs,
)
from clausegate.reading.tables.splitting import split_tables

__all__ = ["Row", "collect", "write_table"]

_NAME_LABEL = re.compile(r"\b(?:id|identifier|ref|reference|name|title)$", re.I)
_FILLED_NOTE = "Blank cells at the start of some rows were filled from the row above, as they stand for merged cells."


def write_table(composer: Composer, rows: list[Row], *, sheet: str | None = None) -> None:
    """Write collected rows. `sheet` names a spreadsheet's sheet, is empty for a csv, and is None inside a document."""
    for part in split_tables(rows):
        columns = sorted({column for row in part for column, cell in enumerate(row.cells) if cell})
        if columns and len(columns) <= columns[-1]:
            for row in part:
                row.bold = (
                    frozenset(new for new, old in enumerate(columns) if old in row.bold) if row.bold else row.bold
                )
                row.cells = [row.cells[column] for column in columns if column < len(row.cells)]
        for row in part:
            del row.cells[len(columns) :]
        if part:
            _Table(composer, part, len(columns), sheet).write()


class _Table:
    def __init__(self, composer: Composer, rows: list[Row], width: int, sheet: str | None) -> None:
        self.composer, self.rows, self.width, self.sheet = composer, rows, width, sheet
        self.number = 0

    def write(self) -> None:
        if self.width == 1 or is_layout(self.rows, in_document=self.sheet is None):
            for row in self.rows:
                self._prose(row)
        elif is_pairs(self.rows, self.width, in_document=self.sheet is None):
            self._pairs(self.rows)
        else:
            top = find_header(self.rows, self.width)
            if top:
                self._pairs(self.rows[:top], preamble=True)
            labels, first = ([""] * self.width, 0) if top is None else self._labels(top)
            self._records(labels, self.rows[first:])

    def _place(self, row: Row) -> str:
        if self.sheet is None:
            return f"table {self.number}, row {row.number}"
        return f"sheet {self.sheet}, row {row.number}" if self.sheet else f"row {row.number}"

    def _page_break(self, row: Row) -> None:
        if row.page_breaks and self.composer.coming_pages:
            self.composer.page(self.composer.coming_pages.popleft())
        row.page_breaks = 0

    def _prose(self, row: Row) -> None:
        self._page_break(row)
        if self.sheet is None:
            self.composer.prose(" ".join(row.filled))
        else:
            self.composer.paragraph(" ".join(row.filled), place=self._place(row))

    def _pairs(self, rows: list[Row], *, preamble: bool = False) -> None:
        """Write one row per key/value pair, under its record's name. A repeat of the first key begins a new record."""
        records: list[list[tuple[Row, str, str]]] = [[]]
        seen: set[str] = set()
        for row in rows:
            for key, value in split_pairs(row, preamble):
                if (key in seen and records[-1][0][1] == key) or (not key and seen):
                    records.append([])
                    seen.clear()
                records[-1].append((row, key, value))
                seen.update([key] if key else [])
        for record in records:
            if any(key for _, key, _ in record):
                self.number = self.composer.table()
            names = [as_name(value) for _, key, value in record if _NAME_LABEL.search(key) and 0 < len(value) <= 120]
            banners = [as_name(value) for _, key, value in record if not key and len(value) <= 120]
            name = " ".join(names[:2] or banners[-1:]) if not preamble else ""
            for row, key, value in record:
                self._page_break(row)
                if key:
                    self.composer.row(
                        self.number, [(key, value)], place=self._place(row), under=(name,) if name else ()
                    )
                else:
                    self.composer.paragraph(value, place="" if self.sheet is None else self._place(row))

    def _labels(self, top: int) -> tuple[list[str], int]:
        """Join a header of up to three rows, in which a merged label spans the labels below it."""
        labels, end = [""] * self.width, top
        while True:
            row, spread = self.rows[end], ""
            self.composer.remarks.leave_out(" ".join(row.filled))  # The label of an empty column is never written.
            for column in range(self.width):
                cell = row.at(column)
                spread = spread if cell is None else as_name(cell).rstrip(": ")[:300]
                if spread and not labels[column].endswith(spread):
                    labels[column] = f"{labels[column]} / {spread}" if labels[column] else spread
            end += 1
            if end - top == 3 or end + 1 >= len(self.rows):
                return labels, end
            below = self.rows[end]
            divides = any(cell is None and below.at(column) for column, cell in enumerate(row.cells))
            # Under a label that is not divided, a second row of the header has nothing new to say.
            whole = (column for column, cell in enumerate(row.cells) if cell and row.at(column + 1) is not None)
            is_record = not is_bold(below) and any(below.at(column) not in ("", row.at(column)) for column in whole)
            if is_record or not (divides and (below.header or is_labels(below))):
                return labels, end

    def _records(self, labels: list[str], rows: list[Row]) -> None:
        self.number = self.composer.table()
        under: tuple[str, ...] = ()
        above: list[str | None] = []
        keys = key_columns(rows, labels) if any(labels) else 0
        for n, row in enumerate(rows):
            self._page_break(row)
            filled = row.filled
            if filled == [label for label in labels if label]:
                continue  # The header again, at the top of a printed page.
            alone = len(filled) == 1 and row.cells[0] and len(filled[0]) <= 120 and n + 1 < len(rows)
            if alone and (None in row.cells or (self.width > 2 and is_label(filled[0]) and is_bold(row))):
                under, above = (as_name(filled[0]),), []
                self.composer.row(self.number, [("", filled[0])], place=self._place(row), under=under)
                continue
            cells = row.cells + [""] * (self.width - len(row.cells))
            if (
                above
                and row.number <= rows[n - 1].number + 1
                and not filled[0].lower().startswith(("total", "subtotal"))
            ):
                blank = min(keys, next(column for column, cell in enumerate(cells) if cell))
                if any(above[:blank]):
                    cells[:blank] = above[:blank]
                    self.composer.remarks.note(_FILLED_NOTE)
            above = cells
            if len(filled) == 1 and None in cells and row.cells[0] and cells.count(None) == self.width - 1:
                pairs = [("", filled[0])]
            else:
                pairs = [
                    (label, cell) for label, cell in zip(labels, cells, strict=True) if cell or (cell == "" and label)
                ]
            self.composer.row(self.number, pairs, place=self._place(row), under=under)
