"""One sheet or table as text, whichever format it came from. Rows count from 1 and columns from 0."""

from collections.abc import Callable
from dataclasses import dataclass, field

from clausegate.reading.tables import Row


@dataclass(eq=False, slots=True)
class Grid:
    name: str  # Empty for a csv file.
    rows: list[Row]  # Those that are visible and hold something.
    occupied: set[int]  # Columns that hold anything, visible or hidden.
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merges: list[tuple[range, range]] = field(default_factory=list)  # Rows and columns.
    split_cells: dict[int, int] = field(default_factory=dict)  # By row, the column that an unquoted delimiter split.
    earlier: dict[str, int] = field(default_factory=dict)  # The columns of an earlier fill, by their headers.
    drafts: dict[int, dict[int, str | None]] = field(default_factory=dict)  # Their cells, moved out of `rows`.
    kind: str = "sheet"
    hidden: bool = False
    protected: bool = False
    options: Callable[[int, int], list[str]] = lambda row, column: []  # Of a cell's dropdown.
    obstacle: Callable[[int, int], str | None] = lambda row, column: None  # Why a cell cannot be written.

    def continued(self, column: int) -> set[int]:
        """Give the rows whose cell in a column is the lower part of a merged one."""
        numbers = {row.number for row in self.rows}
        last = max(numbers, default=0)
        tall = (rows for rows, columns in self.merges if column in columns)
        return {number for rows in tall for number in range(rows.start + 1, min(rows.stop, last + 1))} & numbers

    def place(self, column: int) -> str:
        return f"column {letters(column)}" + (f" of {self}" if self.name else "")

    def __str__(self) -> str:
        return f"{self.kind} {self.name}" if self.name else "the file"


def letters(column: int) -> str:
    above, last = divmod(column, 26)
    return (letters(above - 1) if above else "") + chr(ord("A") + last)
