"""Lines to paragraphs and tables, across columns and pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from clausegate.reading.cleaning import PAGE_TURN, unmarked
from clausegate.reading.markers import ends_sentence, is_contents_line, parse_marker, strip_bullet
from clausegate.reading.pdf.shapes import Grid, Span

_LABELLED = re.compile(r"[A-Z][\w /&-]{1,40}: ")


@dataclass(slots=True)
class Line:
    span: Span
    page: int
    column: int
    left: float  # The edges of its column.
    right: float


@dataclass(slots=True)
class Piece:
    """A paragraph, or a table with its parts on later pages."""

    lines: list[Line] = field(default_factory=list)

    def texts(self) -> list[str]:
        turns = [0, *(b.page - a.page for a, b in pairwise(self.lines))]
        return [PAGE_TURN * turn + line.span.text for turn, line in zip(turns, self.lines, strict=True)]


def flow(pages: list[list[list[Span]]]) -> list[Piece]:
    """Group the lines of every column of every page."""
    lines = list(_lines(pages))
    leading = _leading(lines)
    pieces: list[Piece] = []
    for line in lines:
        if pieces and _continues(pieces[-1], line, leading):
            pieces[-1].lines.append(line)
        else:
            pieces.append(Piece([line]))
    return pieces


def _lines(pages: list[list[list[Span]]]) -> Iterator[Line]:
    count = 0
    for page, columns in enumerate(pages):
        for column in filter(None, columns):
            count += 1
            left, right = min(span.left for span in column), max(span.right for span in column)
            yield from (Line(span, page, count, left, right) for span in column)


def _leading(lines: list[Line]) -> dict[float, float]:
    """Measure, for each type size, the distance between two lines of one sentence."""
    steps: dict[float, Counter[float]] = defaultdict(Counter)
    for a, b in pairwise(lines):
        if a.column == b.column and a.span.size == b.span.size and b.span.text[0].islower():
            if not (ends_sentence(a.span.text) or parse_marker(b.span.text)):
                steps[a.span.size][round(b.span.base - a.span.base)] += 1
    return {size: counts.most_common(1)[0][0] for size, counts in steps.items()}


def _continues(piece: Piece, line: Line, leading: dict[float, float]) -> bool:
    last = piece.lines[-1]
    above, span = last.span, line.span
    if above.table or span.table:
        return bool(above.table and span.table and line.page == last.page + 1 and _same_table(above.table, span.table))
    text, size = unmarked(above.text), above.size
    ended, lower = ends_sentence(text), span.text[0].islower()
    marker = parse_marker(span.text)
    if line.page > last.page + 1 or is_contents_line(text) or (strip_bullet(span.text) and span.text[0] not in "-–"):
        return False
    if abs(span.size - size) > (0.25 if lower and not ended else 0.07) * size:
        return False
    # Had the next word fitted, the line would not have been broken.
    word = (span.right - span.left) * (len(span.text.partition(" ")[0]) + 1) / len(span.text)
    full = above.right + 1.2 * word + size > last.right
    if span.is_bold != above.is_bold and not lower:
        if (span.is_bold and (ended or not full)) or (above.is_bold and not span.bold and (not full or len(text) < 50)):
            return False
    if marker or strip_bullet(span.text):
        # "…as set out in Section" can wrap before "5.2. The", and an inline list before "(b)".
        hangs = (
            span.left - line.left < above.hang - last.left - 0.5 * size
            and len(piece.lines) + (above.hang > above.left) > 1
        )
        inline = marker is not None and marker.series[0] == "(" and _is_inline(piece, marker.name)
        if (
            (ended or text.endswith((" and", " or", ",")))
            and not inline
            or not full
            or hangs
            or span.hang > span.left + 3 * size
        ):
            return False
    elif _LABELLED.match(span.text) and (ended or span.bold or _LABELLED.match(text)):
        return False
    if line.column != last.column:
        return (lower and not marker) or (full and not ended and len(text) > 25 and not span.is_bold)
    step, usual = span.base - above.base, leading.get(size, 1.35 * size)
    if step > usual + max(1.6, 0.17 * size):
        return lower and not ended and not marker and step < 2.6 * size
    if lower or (size > 13 and not ended and not marker):
        return True
    if (
        ended
        and span.left > max(above.hang, above.left) + 0.6 * size
        and (len(piece.lines) > 1 or above.hang <= above.left)
    ):
        return False  # An indented first line.
    return full or (not ended and text.rpartition(" ")[2] in ("the", "of", "a", "to", "by", "in", "and", "or", "for"))


def _is_inline(piece: Piece, name: str) -> bool:
    """Whether the item before this one stands inside the paragraph, not at its start."""
    before = {"ii": "i", "iii": "ii", "iv": "iii", "v": "iv", "vi": "v"}.get(name) or name[:-1] + chr(ord(name[-1]) - 1)
    return f" ({before}) " in " ".join(line.span.text for line in piece.lines[-8:])


def _same_table(above: Grid, below: Grid) -> bool:
    if len(above.edges) == len(below.edges):
        heads = bool(below.rows) and len(below.rows[0].bold) >= max(2, len(below.rows[0].filled))
        return not heads or any(row.cells == below.rows[0].cells for row in above.rows[:3])
    return len(below.edges) < len(above.edges) and all(any(abs(a - b) < 12 for a in above.edges) for b in below.edges)
