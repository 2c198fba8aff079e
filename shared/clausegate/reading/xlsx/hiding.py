"""A sheet's hidden rows and columns. A row that only a filter hides is still part of the data."""

import re

from clausegate.reading import limits
from clausegate.reading.package import Element, Package, local_name, to_int
from clausegate.reading.remarks import Remarks
from clausegate.reading.tables import Row


class Hiding:
    def __init__(self, package: Package, part: str) -> None:
        self._rows: set[int] = set()
        self._columns: set[int] = set()
        self._filtered: list[range] = []
        for table in package.related(part, "table"):
            for element in package.tree(table).iter("{*}autoFilter"):
                self.see(element, 0)

    def see(self, element: Element, row: int) -> None:
        """Take note of a row, a column or a filter, as the sheet streams by."""
        name, size = local_name(element), element.get("ht") or element.get("width") or ""
        if name == "autoFilter" and element.find("{*}filterColumn/*") is not None:
            first, *_, last = (
                [0, 0] if not (found := re.findall(r"\d{1,7}", element.get("ref", ""))) else [*map(int, found * 2)]
            )
            self._filtered[100:] = [range(first + 1, last + 1)]
        elif element.get("hidden") in ("1", "true") or re.fullmatch(r"0(?:\.\d*)?", size):
            if name == "row":
                self._rows.add(row)
            elif name == "col":
                self._columns.update(
                    range(max(0, to_int(element.get("min")) - 1), min(to_int(element.get("max")), limits.MAX_COLUMNS))
                )

    def apply(self, rows: list[Row], remarks: Remarks, *, sheet: str) -> list[Row]:
        note = f"Sheet {sheet} has hidden rows or columns, which were left out."
        shown = []
        for row in rows:
            if row.number in self._rows and not any(row.number in each for each in self._filtered):
                remarks.leave_out(" ".join(row.filled), note)
                continue
            for column in (
                sorted(self._columns.intersection(range(len(row.cells))), reverse=True) if self._columns else ()
            ):
                text = row.cells.pop(column)
                if text and row.at(column) is None:
                    row.cells[column] = text  # A merged cell shows in its other columns.
                else:
                    remarks.leave_out(text or "", note)
                row.bold = frozenset(n - (n > column) for n in row.bold if n != column)
            shown.append(row)
        return shown
