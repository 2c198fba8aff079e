"""Build a reading's text, with the exact offsets of its blocks, cells, pages and footnotes."""

from collections import deque
from collections.abc import Sequence

from clausegate.core.reading import Block, BlockKind, Cell, Page
from clausegate.reading import limits
from clausegate.reading.cleaning import MARK, PAGE_BREAK, clean, unmarked
from clausegate.reading.outline import Outline


class Transcript:
    def __init__(self) -> None:
        self.footnotes: dict[str, tuple[str, str]] = {}  # Each one's locator and text, by the key in its mark.
        self.coming_pages: deque[str] = deque()  # The page label for each page break in the text to be written.
        self._lines: list[str] = []
        self._blocks: list[Block] = []
        self._pages: list[Page] = []
        self._outline = Outline()
        self._previous: int | None = None  # The last paragraph or item, which would be the lead-in of a new list.
        self._offset = self._tables = self._rows = self._cells = 0

    def page(self, label: str) -> None:
        self._pages.append(Page(label, self._offset))

    @property
    def is_empty(self) -> bool:
        return not self._blocks

    def table(self) -> int:
        """Begin a table, and give its number."""
        self._outline.interrupt()
        self._tables += 1
        return self._tables

    def row(self, table: int, pairs: Sequence[tuple[str, str]], *, place: str, under: tuple[str, ...] = ()) -> None:
        """Write clean labels and values as "Label: value | Label: value". A blank value leaves out its label."""
        self._rows += 1
        self._cells += len(pairs)
        limits.enforce(self._rows, limits.MAX_ROWS, "rows")
        limits.enforce(self._cells, limits.MAX_CELLS, "cells")
        parts: list[str] = []
        cells = []
        end = self._offset
        for label, marked in pairs:
            if value := marked if marked.isascii() else MARK.sub("", marked):
                lead = (" | " if parts else "") + (f"{label}: " if label else "")
                parts.append(lead + marked)
                end += len(lead) + len(value)
            cells.append(Cell(label, end - len(value), end))
        if not parts and pairs and pairs[0][0]:
            parts.append(f"{pairs[0][0]}:")
            cells = [Cell(cell.label, end + len(parts[0]), end + len(parts[0])) for cell in cells]
        self._write("row", "".join(parts), place=place, table=table, cells=tuple(cells), under=under)

    def _write(
        self,
        kind: BlockKind,
        text: str,
        *,
        place: str = "",
        parent: int | None = None,
        anchor: int | None = None,
        table: int | None = None,
        cells: tuple[Cell, ...] = (),
        under: tuple[str, ...] = (),
    ) -> int:
        text, anchors = (text, []) if text.isascii() else self._take_marks(text)
        index = len(self._blocks)
        if text:
            at, end = self._outline.position(), self._offset + len(text)
            limits.enforce(end, limits.MAX_TEXT_CHARS, "characters of text")
            limits.enforce(index + 1, limits.MAX_BLOCKS, "paragraphs and rows")
            headings, place = at.headings + under, place or at.place
            self._blocks.append(
                Block(kind, self._offset, end, headings, at.number, place, parent, anchor, table, cells)
            )
            self._lines.append(text)
            self._offset = end + 1
            if kind not in ("footnote", "aside"):
                self._previous = index if kind in ("paragraph", "item") else None
        for key, offset in anchors:
            self._footnote(key, index if text else None, offset if text else None, under)
        return index

    def _take_marks(self, text: str) -> tuple[str, list[tuple[str, int]]]:
        """Remove page-break and footnote marks, keeping the offset of each."""
        parts, anchors, length, done = [], [], 0, 0
        for found in MARK.finditer(text):
            parts.append(text[done : found.start()])
            length += found.start() - done
            done = found.end()
            if found[0] == PAGE_BREAK and self.coming_pages:
                self._pages.append(Page(self.coming_pages.popleft(), self._offset + length))
            elif found[1]:
                anchors.append((found[1], self._offset + length))
        return "".join(parts) + text[done:], anchors

    def _footnote(self, key: str, parent: int | None, anchor: int | None, under: tuple[str, ...] = ()) -> None:
        if key in self.footnotes:
            place, text = self.footnotes.pop(key)
            self._write("footnote", unmarked(clean(text)), place=place, parent=parent, anchor=anchor, under=under)

    def loose_footnotes(self) -> None:
        """Write the footnotes whose marks were not found."""
        for key in list(self.footnotes):
            self._footnote(key, None, None)
