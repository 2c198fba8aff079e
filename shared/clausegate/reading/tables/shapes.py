"""Classify a grid: records under a header, key/value pairs, or only page layout."""

import re
from itertools import pairwise

from clausegate.reading import limits
from clausegate.reading.markers import is_marker
from clausegate.reading.tables.rows import Row, as_name

_VALUE = re.compile(r"[-+($€£]*\d[\d.,/:% -]*[)%]?$|[A-Z]{1,6}[-_]?\d[\w.()-]*$|\[.*\]$|\S+@\S+$|\d.* [a-z]+s$|[☒☐✓✗]")
_GENERIC_KEYS = frozenset({"field", "attribute", "key", "property", "item", "parameter", "label", "element", ""})
_GENERIC_VALUES = frozenset({"value", "values", "detail", "details", "content", "information", "entry"})
_MEASURES = [
    re.compile(pattern)
    for pattern in (r"\w+ (?:\w+ )?(?:minute|hour|day|week|month|year)s?", r"[$€£][\d,.]+", r"[\d.]+ ?%")
]
_PER_ROW = re.compile(r"\b(?:by|approv|review|sign|date|status|done|complete|assign|result|answer)", re.I)
_COMMON_HEADER = re.compile(
    r"\b(?:descriptions?|definitions?|meaning|responsibilit(?:y|ies)|requirements?|period|purpose|answer|response"
    r"|comments?|notes?|actions?|frequency|amount|rate|fee|price|owner|status|date|time|name|type|level|examples?"
    r"|retention|dut(?:y|ies)|deadline|limit|cost|rules?)\b",
    re.I,
)


def is_bold(row: Row) -> bool:
    return row.header or all(column in row.bold for column, cell in enumerate(row.cells) if cell)


def is_label(cell: str, longest: int = 80) -> bool:
    return len(cell) <= longest and not _VALUE.match(cell) and not (cell.endswith(".") and cell.count(" ") > 3)


def is_value(cell: str) -> bool:
    """Whether a cell is a number, date, period or code, which no label is."""
    return bool(_VALUE.match(cell)) or any(kind.fullmatch(cell) for kind in _MEASURES)


def is_labels(row: Row) -> bool:
    filled = row.filled
    years = all(re.fullmatch(r"(?:FY|Q)? ?\d{1,4}", cell) for cell in filled[1:]) and len(filled) > 2
    if years and is_label(filled[0]) and (is_bold(row) or all(cell[:2] in ("19", "20") for cell in filled[1:])):
        return True
    odd = sum(not is_label(cell, 300 if is_bold(row) else 80) for cell in filled)
    return len(filled) > 1 and odd * 4 < len(filled)


def is_layout(every: list[Row], *, in_document: bool) -> bool:
    """Whether the grid only sets clause numbers or bullets beside their text."""
    if not in_document or any(row.header or len(row.filled) > 2 for row in every):
        return False
    firsts = [row.filled[0] for row in every if len(row.filled) == 2]
    return all(map(is_marker, firsts)) and (
        bool(firsts) or not any(row.filled[0].endswith(":") or row.cells[-1] for row in every[1:])
    )


def is_pairs(every: list[Row], width: int, *, in_document: bool) -> bool:
    """Whether labels run down the first column, each with its value beside it."""
    rows = [row for row in every if len(row.filled) > 1]
    if not rows:
        return width == 2
    keys = [row.filled[0] for row in rows]
    colons = sum(key.endswith(":") for key in keys) * 2 > len(keys)
    if any(len(row.filled) > 2 for row in rows):
        cells = [cell for row in rows for cell in row.cells[::2] if cell]
        striped = all(row.bold == {0, 2} for row in rows if len(row.filled) > 2)
        return width <= 4 and (striped or sum(cell.endswith(":") for cell in cells) * 4 >= len(cells) * 3)
    first = rows[0]
    if is_generic(first) or colons:
        return True
    if first.header or not all(len(key) <= 100 for key in keys):
        return False
    if len(rows) > 1 and is_bold(first) and not is_bold(rows[1]):
        return not is_labels(first) and is_label(keys[0]) and 0 in rows[1].bold
    if not is_label(keys[0]):
        return False
    if len(rows) == 1 or not is_labels(first) or (0 in first.bold and not is_bold(first)):
        return True
    # Values of one kind, such as durations, or a vertically merged label, indicate records and not key/value pairs.
    alike = len(rows) > 2 and any(all(kind.fullmatch(row.filled[1]) for row in rows[1:]) for kind in _MEASURES)
    if alike or any(above == below for above, below in pairwise(keys)):
        return False
    return in_document and not (_COMMON_HEADER.search(first.filled[1]) and len(first.filled[1]) <= 30)


def find_header(every: list[Row], width: int) -> int | None:
    """Take the first row of labels that is about as wide as the table."""
    head = every[: limits.HEADER_SEARCH]
    widest = max(len(row.filled) for row in head)
    for n, row in enumerate(every[: min(limits.HEADER_SEARCH, len(every) - 1)]):
        filled = row.filled
        spread = len(filled) + row.cells.count(None)
        if len(filled) < 2 and not (width == 2 and row.at(1) and is_bold(row)):
            continue
        if row.header:
            return n
        if sum(cell.endswith(":") for cell in filled) * 2 >= len(filled) and len(filled) < widest:
            continue
        if spread * 2 > widest:
            return n if is_labels(row) else None
    return None


def is_generic(row: Row) -> bool:
    filled = [cell.lower().rstrip(":") for cell in row.filled]
    return len(filled) == 2 and filled[0] in _GENERIC_KEYS and filled[1] in _GENERIC_VALUES


def split_pairs(row: Row, preamble: bool) -> list[tuple[str, str]]:
    """Give a row's keys and values. A title or note across the row has no key."""
    filled = row.filled
    if is_generic(row):
        return []
    if len(filled) == 1:
        key = filled[0]
        field_name = key.endswith(":") or not (preamble or None in row.cells or not row.cells[0])
        return [(as_name(key).rstrip(": "), "")] if field_name and len(key) <= 100 else [("", key)]
    if len(filled) == 2 and not filled[1].endswith(":") and len(filled[0]) <= 300:
        return [(as_name(filled[0]).rstrip(": "), filled[1])]
    if preamble and not any(cell.endswith(":") for cell in filled):
        return [("", " | ".join(filled))]
    pairs: list[tuple[str, str]] = []
    for column, cell in enumerate(row.cells):
        if cell and len(cell) <= 100 and (cell.endswith(":") or (column in row.bold and column % 2 == 0)):
            pairs.append((as_name(cell).rstrip(": "), ""))
        elif cell and pairs and not pairs[-1][1]:
            pairs[-1] = (pairs[-1][0], cell)
        elif cell:
            pairs.append(("", cell))
    return pairs


def key_columns(rows: list[Row], labels: list[str]) -> int:
    """Count the leading columns to forward-fill: their blanks mean "as above", as merged cells are exported.

    Such a column is filled in the first row, and is never blank where a column to its left is filled. The first
    one groups the rows: blanks are common in it, and it never repeats a value. Amounts, dates and sign-offs are not
    carried down: a blank there is a missing value.
    """
    rows = [row for row in rows if len(row.filled) > 1 or not row.cells[0]]
    firsts = [row.cells[0] for row in rows]
    repeats = any(above and above == below for above, below in pairwise(firsts))
    if repeats or firsts.count("") * 5 < len(firsts):
        return 0
    count = 0
    while rows and rows[0].at(count) and count + 1 < len(rows[0].cells) and not _PER_ROW.search(labels[count]):
        if count and any(row.at(count - 1) and not row.at(count) for row in rows):
            break
        if count and not any(not row.at(count) for row in rows):
            break
        if any(re.fullmatch(r"[$€£][\d.,]+|[\d.,]+ ?%", row.at(count) or "") for row in rows[:20]):
            break
        count += 1
    return count
