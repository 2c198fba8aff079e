"""Lines to paragraphs and tables, across columns and pages."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from clausegate.language.ticks import BOX
from clausegate.reading.cleaning import PAGE_BREAK, unmarked
from clausegate.reading.markers import dangles, ends_sentence, is_contents_line, is_labelled, parse_marker, strip_bullet
from clausegate.reading.pdf.shapes import Span, TablePart


@dataclass(slots=True)
class Line:
    span: Span
    page: int
    column: int
    left: float  # The edges of its column.
    right: float


@dataclass(slots=True)
class LineGroup:
    """A paragraph, or a table with its parts on later pages."""

    lines: list[Line] = field(default_factory=list)

    def texts(self) -> list[str]:
        breaks = [0, *(b.page - a.page for a, b in pairwise(self.lines))]
        return [PAGE_BREAK * count + line.span.text for count, line in zip(breaks, self.lines, strict=True)]


def flow(pages: list[list[list[Span]]]) -> list[LineGroup]:
    """Group the lines of every column of every page."""
    lines = list(_lines(pages))
    leading = _leading(lines)
    pieces: list[LineGroup] = []
    for line in lines:
        if pieces and _continues(pieces[-1], line, leading):
            pieces[-1].lines.append(line)
        else:
            pieces.append(LineGroup([line]))
    return pieces


def _lines(pages: list[list[list[Span]]]) -> Iterator[Line]:
    count = 0
    for page, columns in enumerate(pages):
        for column in filter(None, columns):
            count += 1
            prose = [span for span in column if not span.table] or column
            left, right = min(span.left for span in prose), max(span.right for span in prose)
            yield from (Line(span, page, count, left, right) for span in column)


def _leading(lines: list[Line]) -> dict[float, float]:
    """Measure the line spacing for each font size, from lines that continue a sentence."""
    steps: dict[float, Counter[float]] = defaultdict(Counter)
    for a, b in pairwise(lines):
        wrapped = b.span.text[0].islower() and not (ends_sentence(a.span.text) or parse_marker(b.span.text))
        if wrapped and a.column == b.column and a.span.size == b.span.size:
            steps[a.span.size][round(b.span.base - a.span.base)] += 1
    return {size: counts.most_common(1)[0][0] for size, counts in steps.items()}


def _continues(piece: LineGroup, line: Line, leading: dict[float, float]) -> bool:
    last = piece.lines[-1]
    above, span = last.span, line.span
    if above.table or span.table:
        first = piece.lines[0].span.table
        return bool(first and span.table and line.page == last.page + 1 and _same_table(first, span.table))
    text, size = unmarked(above.text), above.size
    ended, marker = ends_sentence(text), parse_marker(span.text)
    lower = span.text[0].islower() and not marker
    if line.page > last.page + 1 or is_contents_line(text) or (strip_bullet(span.text) and span.text[0] not in "-–"):
        return False
    if BOX.match(span.text) or (BOX.search(text[-8:]) and not lower):
        return False
    # The line above is full, and so was wrapped, if the next word would not have fitted on it.
    word = (span.right - span.left) * (len(span.text.partition(" ")[0]) + 1) / len(span.text)
    full = above.right + 1.2 * word + size > last.right
    runs_on = (lower and not ended) or (dangles(text) and (full or not (marker or strip_bullet(span.text))))
    if (
        abs(span.size - size)
        > (0.25 if runs_on or (full and not (ended or above.is_bold or span.is_bold)) else 0.07) * size
    ):
        return False
    if not runs_on and _begins_paragraph(piece, line, full=full):
        return False
    if line.column != last.column:
        return runs_on or lower or (full and not ended and len(text) > 25 and not span.is_bold)
    step = span.base - above.base
    if step > leading.get(size, 1.35 * size) + max(1.6, 0.17 * size):
        return runs_on and step < 2.6 * size
    if runs_on or lower or (size > 13 and not ended and not marker):
        return True
    indented = span.left > max(above.hang, above.left) + 0.6 * size and (
        len(piece.lines) > 1 or above.hang <= above.left
    )
    return full and not (ended and indented)


def _begins_paragraph(piece: LineGroup, line: Line, *, full: bool) -> bool:
    """Whether a line's font or first word shows that it begins a paragraph."""
    last, span = piece.lines[-1], line.span
    above, text = last.span, unmarked(last.span.text)
    ended, marker = ends_sentence(text), parse_marker(span.text)
    if span.is_bold and not above.is_bold and (ended or not full):
        return True
    if not span.bold and all(each.span.is_bold for each in piece.lines[-3:]) and (not full or len(text) < 50):
        return True
    if marker or strip_bullet(span.text):
        if not full or span.hang > span.left + 3 * span.size:
            return True
        own = parse_marker(piece.lines[0].span.text)
        if marker and own and (marker.series, marker.places[0][1] - 1) == own.places[0] and marker.series[0] != "(":
            return True
        if marker and marker.series[0] == "(" and _is_inline(piece, marker.name):
            return False
        outdented = span.left - line.left < max(above.hang, above.left) - last.left - 0.5 * span.size
        return ended or text.endswith((" and", " or", ",")) or (outdented and line.column == last.column)
    return is_labelled(span.text) and bool(ended or span.bold or is_labelled(text))


def _is_inline(piece: LineGroup, name: str) -> bool:
    """Whether the item before this one stands inside the paragraph, not at its start."""
    before = {"ii": "i", "iii": "ii", "iv": "iii", "v": "iv", "vi": "v"}.get(name) or name[:-1] + chr(ord(name[-1]) - 1)
    return f" ({before}) " in " ".join(line.span.text for line in piece.lines[-8:])


def _same_table(above: TablePart, below: TablePart) -> bool:
    if len(above.edges) == len(below.edges):
        heads = bool(below.rows) and len(below.rows[0].bold) >= max(2, len(below.rows[0].filled))
        return not heads or any(row.cells == below.rows[0].cells for row in above.rows[:3])
    return len(below.edges) < len(above.edges) and all(any(abs(a - b) < 12 for a in above.edges) for b in below.edges)
