"""The geometry of a page. Units are points from the top left, with the page rotated so that its text is upright."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from clausegate.reading.pdf.frames import Box, Frame
from clausegate.reading.tables import Row

BOX_SIDES = (6.5, 20.0)  # A check box or an icon is larger than a bullet, and about as high as a line.


@dataclass(slots=True)
class Span:
    """Words that follow each other on one line, or a whole table."""

    text: str
    left: float
    right: float
    base: float  # The baseline. For a table, its bottom edge.
    size: float
    order: int  # Its position in the file's drawing order.
    bold: int = 0  # Leading characters in bold.
    hang: float = 0.0  # The hanging indent: where its words begin, after any bullet or number.
    end: int = 0  # For a single word, the position in the drawing order just after it.
    table: "TablePart | None" = None
    follows: bool = False  # It continues the word before it, however far away that is.

    @property
    def top(self) -> float:
        return self.table.top if self.table else self.base - 0.7 * self.size

    @property
    def box(self) -> Box:
        return Box(self.left, self.top, self.right, self.base)

    @property
    def is_bold(self) -> bool:
        return self.bold >= len(self.text)


@dataclass(slots=True)
class TablePart:
    """The part of a table that is on one page. A cell's lines are separated by newlines."""

    rows: list[Row]
    edges: list[float]  # Where each column begins.
    top: float


@dataclass(frozen=True, slots=True)
class RulingLine:
    """A horizontal or vertical line: its position on one axis, and its extent along the other."""

    at: float
    start: float
    end: float


@dataclass(slots=True)
class PdfPage:
    """One page."""

    label: str
    frame: Frame = field(default_factory=lambda: Frame(0))
    spans: list[Span] = field(default_factory=list)
    turned: list["PdfPage"] = field(default_factory=list)  # Blocks at a right angle to the rest, each in its frame.
    rotated: str = ""  # Text at an angle: watermarks and stamps.
    horizontal: list[RulingLine] = field(default_factory=list)
    vertical: list[RulingLine] = field(default_factory=list)
    shades: list[RulingLine] = field(default_factory=list)  # The upper and lower edges of filled boxes.
    dots: list[tuple[float, float]] = field(default_factory=list)  # The (y, x) centres of possible bullets.
    icons: list[Box] = field(default_factory=list)  # Small shapes and pictures.
    marked: list[Box] = field(default_factory=list)  # What annotations strike out or redact.
    pictures: dict[int, Box] = field(default_factory=dict)  # By the address of each one's object.
    image_share: float = 0.0  # The share of the page that pictures cover.
    curves: int = 0
    ink_lines: int = 0  # What looks like lines of letters, where no text stands.
    carried: int = 0  # The column count of a table that ended the previous page.
    damaged: bool = False
    unread: bool = False
    undrawn: bool = False  # A form's field has a value, but no look.
    has_text_layer: bool = False  # It is a scan, with the scanner's own invisible text.
    layer_strays: bool = False  # Some of that text stands on blank paper.
    recognised: bool = False
    source: str = ""  # All of its text, as the file holds it.
    left_out: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def erase_lines(self, box: Box) -> None:
        self.horizontal = [r for r in self.horizontal if not (box.holds(r.start, r.at) and box.holds(r.end, r.at))]
        self.vertical = [r for r in self.vertical if not (box.holds(r.at, r.start) and box.holds(r.at, r.end))]

    @property
    def width(self) -> float:
        return self.frame.width

    @property
    def height(self) -> float:
        return self.frame.height

    @property
    def drawn(self) -> bool:
        """Whether it has so many curves that its text may have been converted to outlines."""
        return self.curves > 2_000


def bands(spans: Iterable[Span]) -> list[list[Span]]:
    """Group spans into bands, which overlap vertically, from the top down and from left to right."""
    found: list[list[Span]] = []
    bottom = 0.0
    for span in sorted(spans, key=lambda span: span.top):
        if found and span.top < bottom - 0.15 * span.size:
            found[-1].append(span)
            bottom = max(bottom, span.base)
        else:
            found.append([span])
            bottom = span.base
    return [sorted(band, key=lambda span: span.left) for band in found]


def gap(above: list[Span], below: list[Span]) -> float:
    return min(span.top for span in below) - max(span.base for span in above)


def close_gaps(kept: list[Span], words: list[Span]) -> list[Span]:
    """Mark each word that follows others that were left out, as their space would otherwise look like a gutter."""
    words = sorted(words, key=lambda word: word.order)
    orders = [word.order for word in words]
    for before, word in pairwise(kept):
        if word.order > before.end + 1 and abs(word.base - before.base) < 1 and word.left > before.right:
            between = words[max(0, bisect_right(orders, before.order) - 1) : bisect_right(orders, word.order)]
            word.follows = all(b.left - a.right < 0.85 * a.size for a, b in pairwise(between))
    return kept


def lines(spans: Iterable[Span]) -> list[Span]:
    """Join the spans of one column into whole lines, from the top down."""
    rows: list[list[Span]] = []
    for span in sorted(spans, key=lambda span: span.top if span.table else span.base):
        first = rows[-1][0] if rows else None
        if first and not (span.table or first.table) and span.base - first.base < 0.5 * max(span.size, first.size):
            rows[-1].append(span)
        else:
            rows.append([span])
    return [join(sorted(row, key=lambda span: span.left)) for row in rows]


def join(spans: Sequence[Span]) -> Span:
    if len(spans) == 1:
        return spans[0]
    first = spans[0]
    if all(b.left - a.right > 0.1 * first.size == 0.1 * b.size and not b.bold for a, b in pairwise(spans)):
        text = " ".join([span.text for span in spans])
        return Span(text, first.left, spans[-1].right, spans[-1].base, first.size, first.order, first.bold, first.hang)
    parts: list[str] = []
    main, bold, length = max(spans, key=lambda span: len(span.text)), 0, 0
    right, plain = spans[0].left, False
    for span in spans:
        space = " " if parts and span.left - right > 0.1 * main.size else ""
        parts.append(space + span.text)
        if span.bold and not plain:
            bold = length + len(space) + span.bold
        # A bullet or number in plain type does not end the bold words after it.
        plain = plain or (not span.is_bold and sum(map(str.isalpha, span.text[:12])) > 1)
        length, right = length + len(parts[-1]), max(right, span.right)
    return Span("".join(parts), first.left, right, main.base, main.size, first.order, bold, first.hang)
