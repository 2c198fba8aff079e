"""Reading order. White space that runs down between spans parts either columns of prose or cells of a table."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from statistics import median

from clausegate.reading.markers import is_contents_line, is_marker, parse_marker
from clausegate.reading.pdf.aligned import aligned_table, gutters, occupied
from clausegate.reading.pdf.shapes import Sheet, Span, bands, lines


def read_in_order(sheets: list[Sheet]) -> Iterator[list[list[Span]]]:
    """Give each page's columns in reading order, each as its lines and tables from the top down."""
    last = None
    for sheet in sheets:
        sheet.carried = len(last.edges) if last else 0
        columns = [lines(column) for column in _columns(sheet.spans, sheet, 0) if column]
        last = columns[-1][-1].table if columns else None
        yield columns


def _columns(spans: list[Span], sheet: Sheet, depth: int) -> Iterator[list[Span]]:
    current: list[Span] = []
    rows, done, start = bands(spans), 0, 0
    while start < len(rows):
        first, end = _region(rows, start, done)
        if end == start:
            start += 1
            continue
        region = rows[first:end]
        inside = [span for band in region for span in band]
        cut = next((at for at in gutters(inside) if _parts_prose(region, at)), None) if depth < 6 else None
        if cut is not None and (length := _drawn_together(region, cut)) < len(region) and first + length > start:
            end, inside = first + length, [span for band in region[:length] for span in band]
        if cut is not None:
            yield current + [span for band in rows[done:first] for span in band]
            yield from _columns([span for span in inside if span.left < cut], sheet, depth + 1)
            yield from _columns([span for span in inside if span.left >= cut], sheet, depth + 1)
            current, done = [], end
        else:
            end = start + _table_length(rows[start:end])
            if table := aligned_table(rows[first:end], sheet):
                current += [*(span for band in rows[done:first] for span in band), table]
                done = end
        start = end
    yield current + [span for band in rows[done:] for span in band]


def _region(rows: list[list[Span]], start: int, floor: int) -> tuple[int, int]:
    """Give the run of bands around one that keeps a gutter open. It is empty if that band has none."""
    size = min(span.size for span in rows[start])
    taken = occupied([], rows[start], size)
    if len(taken) < 2 or is_contents_line(" ".join(span.text for span in rows[start])):
        return start, start
    end, first = start + 1, start
    while end < len(rows) and _gap(rows[end - 1], rows[end]) < 6 * size:
        wider = occupied(taken, rows[end], size)
        if not any(left[1] > taken[0][0] and right[0] < taken[-1][1] for left, right in pairwise(wider)):
            break
        if len(wider) < len(taken) and end - start > 2 and _gap(rows[end - 1], rows[end]) > 1.5 * size:
            break  # Another layout begins, which only happens to share a gutter.
        taken, end = wider, end + 1
    # The second column, or the first cell of a row, may begin higher than the rest.
    while first > floor and _gap(rows[first - 1], rows[first]) < size and rows[first - 1][0].left > taken[0][1]:
        if len(occupied(taken, rows[first - 1], size)) < len(taken):
            break
        first -= 1
    # So may the rest of a row that the page break cut.
    rest = [span for band in rows[:first] for span in band] if floor == 0 and first < 60 else []
    if rest and all(span.left > taken[0][1] for span in rest) and _gap(rows[first - 1], rows[first]) < 3 * size:
        aligned = all(any(abs(span.left - left) < 2.5 * size for left, _ in taken) for span in rest)
        first = 0 if aligned and not any(span.size > 1.1 * size or span.table for span in rest) else first
    return first, end


def _gap(above: list[Span], below: list[Span]) -> float:
    return min(span.top for span in below) - max(span.base for span in above)


def _drawn_together(region: list[list[Span]], cut: float) -> int:
    """End columns at a gap across the page if the file drew all above it first, as it does before a wide table."""
    latest = list(accumulate((max(span.order for span in band) for band in region), max))
    earliest = list(accumulate((min(span.order for span in band) for band in reversed(region)), min))[::-1]
    for n in range(3, len(region)):
        apart = latest[n - 1] < earliest[n] and _gap(region[n - 1], region[n]) > 1.5 * region[n][0].size
        if apart and _turns([span for band in region[:n] for span in band], cut) in (1, 2, 3):
            return n
    return len(region)


def _turns(spans: list[Span], at: float) -> int:
    """Count how often the file's drawing crosses a gutter: for a table on each row, for columns only once."""
    return sum(a != b for a, b in pairwise(span.left < at for span in sorted(spans, key=lambda span: span.order)))


def _table_length(rows: list[list[Span]]) -> int:
    """End a table before a heading or sentence that only happens to leave a gutter open."""
    second = min(band[1].left for band in rows if len(band) > 1)
    numbered = len(rows[0]) == 2 and is_marker(rows[0][0].text)  # Clauses beside their numbers.
    for n, (above, band) in enumerate(pairwise(rows), 1):
        first = band[0]
        if any(span.table for span in band) or (
            numbered and len(band) > 1 and not is_marker(first.text) and first.left < second
        ):
            return n
        if len(band) == 1 and first.left < second - first.size:
            later = any(len(after) > 1 for after in rows[n + 1 : n + 3])
            apart = _gap(above, band) > 0.9 * first.size
            if first.right > second or first.size > 1.1 * rows[0][-1].size or (apart and not later):
                return n
    return len(rows)


def _parts_prose(region: list[list[Span]], at: float) -> bool:
    spans = [span for band in region for span in band]
    left, right = [s for s in spans if s.left < at], [s for s in spans if s.left >= at]
    if any(span.table for span in spans):
        return True
    near, far = lines(left), lines(right)
    if len(near) < 2 or median(line.text.count(" ") for line in near) < 2 or gutters(left):
        return False
    if all(is_marker(line.text) or line.text.isdigit() for line in far):
        return False  # Page numbers of a contents list, or figures beside their labels.
    turns = _turns(spans, at)
    if turns * 8 <= len(near) + 8:
        return sum(line.text.endswith(":") for line in near) * 2 <= len(near)
    if len(near) < 3 or not _flows(near) or median(line.text.count(" ") for line in far) < 2:
        return False
    together = [band for band in region[1:] if band[0].left < at <= band[-1].left and _opens(band[0])]
    rows = sum(_opens(next(span for span in band if span.left >= at)) for band in together)
    return (turns > len(near) and rows * 3 < len(region)) or (rows == 0 and turns > 3 and len(near) > 12)


def _opens(span: Span) -> bool:
    return span.text[0].isupper() or parse_marker(span.text) is not None


def _flows(column: list[Span]) -> bool:
    """Whether lines wrap like prose: they fill their column, and many begin inside a sentence."""
    left, right = min(line.left for line in column), max(line.right for line in column)
    full = sum(line.right > left + 0.7 * (right - left) for line in column)
    wrapped = sum(line.text[0].islower() for line in column)
    return right - left > 10 * column[0].size and full * 2 > len(column) and wrapped * 4 >= len(column)
