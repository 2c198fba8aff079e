"""Tables whose cells are drawn with lines."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import pairwise

from clausegate.reading.pdf.shapes import PdfPage, RulingLine, Span, TablePart, bands, lines
from clausegate.reading.tables import Row

_TOUCH = 3.0  # The tolerance, in points, within which two lines touch.
_NUMBER = re.compile(r"[$€£]\d|^[\d,.]+%?$")
_MOST_CROSSINGS = 40_000  # Beyond this, the lines are a map or graph paper.


def take_ruled_tables(page: PdfPage) -> None:
    """Replace the spans inside each grid of lines with one span that holds the table."""
    if len(page.horizontal) * len(page.vertical) > _MOST_CROSSINGS:
        return
    for horizontal, vertical in sorted(_grids(page), key=lambda net: -net[0][0].at):
        xs = _distinct([r.at for r in vertical] + [min(r.start for r in horizontal), max(r.end for r in horizontal)])
        ys = _distinct([r.at for r in horizontal] + [min(r.start for r in vertical), max(r.end for r in vertical)])
        if len(xs) < 3 or len(ys) < 2:
            continue
        inside: list[Span] = []
        outside: list[Span] = []
        for span in page.spans:
            within = not span.table and xs[0] - _TOUCH < span.left < xs[-1] and ys[0] < _middle(span) < ys[-1]
            (inside if within else outside).append(span)
        unruled = [RulingLine(y, xs[0], xs[-1]) for y in _unruled_breaks(inside, xs, ys)]
        # One tall row is a page in ruled columns, or a table with no lines between its rows.
        if not inside or (len(ys) <= 3 and not unruled and _has_unruled_rows(inside, xs, ys)):
            continue
        rows = _rows(inside, xs, sorted([*ys, *(rule.at for rule in unruled)]), horizontal + unruled, vertical)
        if any(len(row.filled) > 1 for row in rows) or len(rows) == 1:
            text = " ".join(cell for row in rows for cell in row.filled)
            grid = TablePart(rows, xs[:-1], ys[0])
            page.spans = [*outside, Span(text, xs[0], xs[-1], ys[-1], inside[0].size, inside[0].order, table=grid)]


def _middle(span: Span) -> float:
    return span.base - 0.3 * span.size


def _has_unruled_rows(spans: list[Span], xs: list[float], ys: list[float]) -> bool:
    body = [span for span in spans if span.base > ys[-2]]
    full = [band for band in bands(body) if band[0].left < xs[1] < band[-1].left]
    anew = [band for band in full if len(band) >= len(xs) - 2 and not any(s.text[0].islower() for s in band)]
    return len(anew) >= (2 if len(xs) > 4 else 3) or len(full) > 25


def _unruled_breaks(spans: list[Span], xs: list[float], ys: list[float]) -> list[float]:
    """Find rows with no line between them: each fills every column, and has a number where the previous row has one."""
    breaks: list[float] = []
    zone, figures = -1, set[int]()
    for band in bands(spans) if len(xs) > 3 else ():
        if len(band) == len(xs) - 1 and not any(span.text[0].islower() for span in band):
            own = {n for n, span in enumerate(band) if _NUMBER.search(span.text)}
            if zone == (zone := bisect_right(ys, _middle(band[0]))) and own & figures:
                breaks.append(min(span.top for span in band))
            figures = own
    return breaks


def _distinct(values: list[float]) -> list[float]:
    kept: list[float] = []
    for value in sorted(values):
        if not kept or value - kept[-1] > 1.5 * _TOUCH:
            kept.append(value)
    return kept


def _grids(page: PdfPage) -> list[tuple[list[RulingLine], list[RulingLine]]]:
    """Group the lines that touch each other."""
    heights = [rule.at for rule in page.horizontal]
    grids: list[tuple[set[int], list[RulingLine]]] = []
    for rule in page.vertical:
        crossed = {
            n
            for n in range(bisect_left(heights, rule.start - _TOUCH), bisect_right(heights, rule.end + _TOUCH))
            if page.horizontal[n].start - _TOUCH <= rule.at <= page.horizontal[n].end + _TOUCH
        }
        if crossed:
            touching = [grid for grid in grids if not crossed.isdisjoint(grid[0])]
            grids = [grid for grid in grids if crossed.isdisjoint(grid[0])]
            grids.append((crossed.union(*(n[0] for n in touching)), [rule, *(r for n in touching for r in n[1])]))
    return [([page.horizontal[n] for n in sorted(rows)], vertical) for rows, vertical in grids if len(rows) > 1]


def _rows(
    spans: list[Span], xs: list[float], ys: list[float], horizontal: list[RulingLine], vertical: list[RulingLine]
) -> list[Row]:
    left_borders = [[rule for rule in vertical if abs(rule.at - x) <= 1.5 * _TOUCH] for x in xs]
    top_borders = [[rule for rule in horizontal if abs(rule.at - y) <= 1.5 * _TOUCH] for y in ys]
    owners: dict[tuple[int, int], tuple[int, int]] = {}  # Cells with no line between them are merged.
    for row, (top, bottom) in enumerate(pairwise(ys)):
        for column, (left, right) in enumerate(pairwise(xs)):
            if column and not any(rule.start < (top + bottom) / 2 < rule.end for rule in left_borders[column]):
                owners[row, column] = owners[row, column - 1]
            elif row and not any(rule.start < (left + right) / 2 < rule.end for rule in top_borders[row]):
                owners[row, column] = owners[row - 1, column]
            else:
                owners[row, column] = row, column
    held = defaultdict(list)
    for span in spans:
        column = min(max(0, bisect_right(xs, span.left + min(4, (span.right - span.left) / 2)) - 1), len(xs) - 2)
        held[owners[bisect_right(ys, _middle(span)) - 1, column]].append(span)
    texts = {owner: "\n".join(line.text for line in lines(own)) for owner, own in held.items()}
    bold = {owner for owner, own in held.items() if all(span.is_bold for span in own)}
    rows = []
    for row in range(len(ys) - 1):
        own = [owners[row, column] for column in range(len(xs) - 1)]
        if any(owner[0] == row and owner in texts for owner in own):
            cells = [texts.get(owner, "") if owner[1] == column else None for column, owner in enumerate(own)]
            rows.append(Row(0, cells, bold=frozenset(n for n, owner in enumerate(own) if owner in bold)))
    return rows
