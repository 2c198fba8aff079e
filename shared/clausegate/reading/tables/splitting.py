"""Cut a grid that holds several tables, stacked or side by side."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from clausegate.reading import limits
from clausegate.reading.tables.rows import Row
from clausegate.reading.tables.shapes import is_bold, is_label, is_labels, is_value

_SAMPLE = 8  # Rows on each side of a cut, by which the kinds of their values are compared.


def split_tables(rows: list[Row]) -> Iterator[list[Row]]:
    for part in stacked_tables(rows) if rows else ():
        beside = _side_by_side(part)
        for table in beside:
            yield from stacked_tables(table) if len(beside) > 1 else [table]


def stacked_tables(rows: list[Row]) -> list[list[Row]]:
    """Cut a grid where a row of labels heads another table."""
    starts = [0]
    for n in range(2, len(rows) - 1):
        if _is_apart(rows, n) or _is_apart(rows, n - 1) or (rows[n].bold and not rows[n - 2].bold):
            top = n - (len(rows[n - 1].filled) == 1)  # A title may stand over the header.
            above, apart = rows[max(starts[-1], top - _SAMPLE) : top], _is_apart(rows, top)
            if len(above) > 1 and _heads(rows[n], rows[n + 1 : n + _SAMPLE], above, apart=apart):
                starts.append(top)
    return [rows[start:end] for start, end in pairwise([*starts, len(rows)])]


def _is_apart(rows: list[Row], n: int) -> bool:
    return rows[n].apart or rows[n].number > rows[n - 1].number + 1


def _heads(row: Row, below: list[Row], above: list[Row], *, apart: bool) -> bool:
    if len(above[-1].filled) < 2 or not is_labels(row):
        return False
    stands_out = is_bold(row) and not is_bold(below[0]) and not is_bold(above[-1])
    if stands_out and apart:
        return True
    if not (apart or stands_out) or not all(is_label(cell, 40) for cell in row.filled):
        return False
    # A plain header has a word over each column of values, and fills every column that the rows under it do.
    below = below[: next((n for n in range(1, len(below)) if _is_apart(below, n)), _SAMPLE)]
    if any(cell and not row.at(column) for each in below for column, cell in enumerate(each.cells)):
        return False
    columns = [column for column, cell in enumerate(row.cells) if cell]
    names_values = any(
        not is_value(str(row.at(column))) and all(is_value(each.at(column) or "") for each in side)
        for side in (below, above[1:])
        for column in columns
    )
    return names_values or (apart and len(columns) > max(len(each.filled) for each in above))


def _side_by_side(rows: list[Row]) -> list[list[Row]]:
    """Cut at empty columns, where each side has a header of its own and its own column of names."""
    body = [row for row in rows if len(row.filled) > 1]
    used = {column for row in body for column, cell in enumerate(row.cells) if cell != ""}
    runs = [list(run) for filled, run in groupby(range(max(used, default=0) + 1), used.__contains__) if filled]
    starts = [0]
    for left, run in pairwise(runs):
        sides = (_columns(body[: limits.HEADER_SEARCH], each[0], each[-1] + 1) for each in (left, run))
        if all(map(_stands_alone, sides)):
            starts.append(run[0])
    if len(starts) == 1:
        return [rows]
    return [_columns(rows, start, end) for start, end in pairwise([*starts, limits.MAX_COLUMNS])]


def _stands_alone(rows: list[Row]) -> bool:
    rows = [row for row in rows if len(row.filled) > 1]
    names = [row.cells[0] for row in rows[1:]]
    named = len(set(names)) == len(names) and all(name and any(map(str.isalpha, name[:1])) for name in names)
    return len(rows) > 1 and is_labels(rows[0]) and (named or rows[0].header) and not {"Yes", "No"} & set(names)


def _columns(rows: list[Row], start: int, end: int) -> list[Row]:
    return [
        replace(row, cells=row.cells[start:end], bold=frozenset(n - start for n in row.bold if start <= n < end))
        for row in rows
        if any(row.cells[start:end])
    ]
