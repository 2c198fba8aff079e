"""A quote as prose and table rows, by the cells that its reading records and never by its punctuation."""

from itertools import groupby

from clausegate.app.api.page_shapes import QuotedCell, QuotePart
from clausegate.core.reading import Block, Reading


def quote_parts(reading: Reading, start: int, end: int) -> list[QuotePart]:
    """Give nothing for a quote that is all prose."""
    blocks = reading.blocks_in(start, end)
    rows = [(block, _cells(reading.text, block, start, end)) for block in blocks if block.end > start]
    parts = []
    for table, group in groupby(rows, key=lambda each: each[0].table if each[1] else None):
        own = list(group)
        if table is None:
            parts.append(QuotePart(text=reading.text[max(start, own[0][0].start) : min(end, own[-1][0].end)]))
        else:
            parts.append(QuotePart(rows=[cells for _, cells in own]))
    return parts if any(part.rows for part in parts) else []


def _cells(text: str, row: Block, start: int, end: int) -> list[QuotedCell]:
    """A blank cell is given only with its whole row, where it keeps the columns in line."""
    cells = []
    for cell in row.cells:
        first, last = max(start, cell.start), min(end, cell.end)
        if first < last or (start <= row.start and row.end <= end):
            value = "… " * (first > cell.start) + text[first:last] + " …" * (last < cell.end)
            cells.append(QuotedCell(label=cell.label, value=value))
    is_banner = len(row.cells) == 1 and not row.cells[0].label
    return [] if is_banner else cells
