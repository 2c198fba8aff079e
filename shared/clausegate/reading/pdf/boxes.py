"""Check boxes and option buttons. Whether a drawn one is ticked is told from its pixels, whatever draws the tick."""

from bisect import bisect_left

from clausegate.reading.pdf.frames import Box
from clausegate.reading.pdf.ink import Ink, Mask
from clausegate.reading.pdf.shapes import BOX_SIDES, PdfPage, Span

_TICKS = frozenset("xX×✓✔✗✘√•●■☒\ufffd")
_EMPTY = frozenset("☐□◻❑❒")
_MOST = 500  # A page with more small shapes is a chart.
_CONTRAST = 45  # Of 255.


def with_boxes(words: list[Span], fields: list[tuple[Box, bool]], page: PdfPage, ink: Ink) -> list[Span]:
    """Write each box as ☒ or ☐, in place of whatever glyph ticks it. `fields` are a form's own boxes."""
    words = _tick_glyphs(words, ink) if any(word.text in _EMPTY for word in words) else words
    boxes = fields[:_MOST] + [
        each for each in _drawn(words, page, ink) if not any(box.holds(*each[0].centre) for box, _ in fields)
    ]
    for box, ticked in boxes:
        across, down = box.centre
        words = [word for word in words if not (word.text in _TICKS | _EMPTY and box.holds(*word.box.centre))]
        line = [n for n, word in enumerate(words) if abs(word.base - 0.35 * word.size - down) < 0.7 * word.size]
        mark = Span("☒" if ticked else "☐", box.left, box.right, down + 3.5, 10.0, 0)
        at = len(words)
        if line:
            at = min(line, key=lambda n: min(abs(words[n].left - across), abs(words[n].right - across) + 3))
            mark.base, mark.size, mark.order, mark.end = (
                words[at].base,
                words[at].size,
                words[at].order,
                words[at].order,
            )
            mark.left, mark.right = mark.left + 0.12 * mark.size, mark.right - 0.12 * mark.size
            at += words[at].left < across
        words.insert(at, mark)
        around = box.inner(1.4)
        page.erase_lines(around)
        page.dots = [dot for dot in page.dots if not box.holds(dot[1], dot[0])]
        page.icons = [icon for icon in page.icons if not around.holds(*icon.centre)]
    return words


def _tick_glyphs(words: list[Span], ink: Ink) -> list[Span]:
    """A box that is a glyph can have a tick typed or drawn over it."""
    ticks, used = [word for word in words if word.text in _TICKS][:_MOST], set[int]()
    for word in words:
        if word.text in _EMPTY:
            over = [tick for tick in ticks if word.box.holds(*tick.box.centre)]
            darkest, lightest = ink.drawing.levels(word.box.inner(0.4))
            word.text = "☒" if over or lightest - darkest > 2 * _CONTRAST else word.text
            used.update(map(id, over))
    return [word for word in words if id(word) not in used]


def _drawn(words: list[Span], page: PdfPage, ink: Ink) -> list[tuple[Box, bool]]:
    squares = [box for box in page.icons if abs((box.right - box.left) - (box.bottom - box.top)) < 2] + _ruled_squares(
        page
    )
    found: dict[Box, str] = {}
    for box in sorted(squares, key=lambda box: box.left - box.right) if len(squares) <= _MOST else ():
        if not any(outer.holds(*box.centre) for outer in found) and (state := _state(box, ink.page)):
            near = [word for word in words if word.box.top - 4 < box.centre[1] < word.base + 4]
            if near and not any(word.text not in _TICKS and box.holds(*word.box.centre) for word in near):
                found[box] = state
    # A ring, a solid square or a white sign on colour is a bullet or an icon, unless its counterpart is there too.
    states = set(found.values())
    sure = {"empty", "ticked"} | ({"solid"} if "empty" in states else set())
    sure |= {"ring", "dotted"} if states >= {"ring", "dotted"} else set()
    return [(box, state not in ("empty", "ring")) for box, state in found.items() if state in sure]


def _ruled_squares(page: PdfPage) -> list[Box]:
    """Find squares whose sides are drawn one by one."""
    short = [rule for rule in page.horizontal if BOX_SIDES[0] <= rule.end - rule.start <= BOX_SIDES[1]][: 2 * _MOST]
    heights = [rule.at for rule in short]
    return [
        Box(top.start, top.at, top.end, bottom.at)
        for top in short
        for bottom in short[
            bisect_left(heights, top.at + top.end - top.start - 2) : bisect_left(
                heights, top.at + top.end - top.start + 2
            )
        ]
        if abs(bottom.start - top.start) < 1
    ]


def _state(box: Box, page: Mask) -> str | None:
    def is_inked(across: float, down: float, reach: float) -> bool:
        patch = Box(across - reach, down - reach, across + reach, down + reach)
        return page.levels(patch)[0] < ground - _CONTRAST

    (across, down), ground = box.centre, page.levels(box.inner(1.5))[1]
    sides = [(box.left, down), (box.right, down), (across, box.top), (across, box.bottom)]
    if not all(is_inked(*side, 1.3) for side in sides):
        return None
    square = sum(is_inked(x, y, 0.07 * (box.right - box.left) + 0.4) for x in box[::2] for y in box[1::2]) >= 3
    darkest, lightest = page.levels(box.inner(0.5))
    if darkest > ground - 1.5 * _CONTRAST:
        return "empty" if square else "ring"
    if not square:
        return "dotted"
    rim = page.levels(Box(*box.inner(0.62)[:3], box.inner(0.62).top + 0.7))[1]
    return "ticked" if lightest - darkest > _CONTRAST and rim > ground - 2 * _CONTRAST else "solid"
