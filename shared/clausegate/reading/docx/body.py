"""Decide what each of Word's paragraphs and tables is, and write it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from clausegate.core.reading import Reading
from clausegate.reading.cleaning import LINE_BREAK, clean, unmarked
from clausegate.reading.composer import Composer
from clausegate.reading.docx.paragraphs import Imported, Paragraph, Part, Picture, WordTable
from clausegate.reading.markers import is_caption, is_title, mentions_figure, parse_marker, split_at_breaks
from clausegate.reading.tables import Row, collect, write_table
from clausegate.reading.titles import largest_opening

_CONTENTS_STYLE = re.compile(r"toc ?\d|table of figures|contents \d|index \d")


class Body:
    def __init__(self, composer: Composer, parts: list[Part]) -> None:
        self._composer = composer
        sizes: Counter[int] = Counter()
        for part in parts:
            if isinstance(part, Paragraph) and not part.style.heading:
                sizes[part.size] += len(part.text)
        self._size = max(sizes, key=sizes.__getitem__, default=0)
        opening = [
            p for p in islice(_unwrap(parts), 10) if isinstance(p, Paragraph) and not (p.label or p.style.heading)
        ]
        composer.title = largest_opening([(unmarked(clean(part.text)), part.size) for part in opening], self._size)
        self._written = 0
        self._indents: list[int] = []  # Of the bullets that are open.

    def write(self, parts: Iterable[Part], *, only_pictures: bool) -> None:
        parts = list(_unwrap(parts))
        for n, part in enumerate(parts):
            if isinstance(part, Paragraph):
                self._paragraph(part)
            elif isinstance(part, WordTable):
                write_table(self._composer, collect(self._rows(part)))
            elif isinstance(part, Picture):
                self._picture(part, parts[max(0, n - 2) : n + 3], is_page=only_pictures)
            elif inner := self._import(part):
                self._composer.include(inner)

    def _picture(self, picture: Picture, nearby: list[Part], *, is_page: bool) -> None:
        from clausegate.reading.pictures import PICTURE_NOTE, write_picture

        is_figure = any(isinstance(part, Paragraph) and mentions_figure(part.text) for part in nearby)
        if is_figure or (picture.is_artwork and not is_page):
            self._composer.remarks.note(PICTURE_NOTE)
        else:
            write_picture(self._composer, picture.data, is_page=is_page)

    def _import(self, part: Imported) -> Reading | None:
        if isinstance(inner := self._composer.embedded.read(part.data, part.name), str):
            self._composer.remarks.note(f"Imported content was not read. {inner}")
            self._composer.remarks.doubt("unread_part", "imported content")
            return None
        return inner

    def _paragraph(self, paragraph: Paragraph) -> None:
        composer, style, label = self._composer, paragraph.style, paragraph.label
        number = f"{label.text} " if label and label.text else ""
        text = clean(number + paragraph.text)
        bold = paragraph.emphasis and paragraph.emphasis + len(number)
        depth = self._depth(paragraph)
        self._written += 1
        if _CONTENTS_STYLE.fullmatch(style.name):
            composer.aside(text)
        elif style.name == "title" and len(text) <= 200 and not number:
            composer.title = composer.title or (unmarked(text) if self._written < 6 else "")
            composer.guessed_heading(text)
        elif style.heading and not (label and not number) and not _has_stray_outline_level(paragraph):
            composer.heading(text, style.heading, depth=depth, emphasis=bold)
        elif not label and self._looks_like_heading(paragraph, unmarked(text)):
            composer.guessed_heading(text)
        else:
            if number[:1].isdigit() and not parse_marker(text) and parse_marker(text, heading=True):
                composer.clause(text, depth=depth, emphasis=bold)
                return
            first, *rest = split_at_breaks(number + paragraph.text) or [""]
            composer.prose(first, depth=depth, bullet=bool(label and not number), emphasis=bold)
            for line in rest:
                composer.prose(line)

    def _looks_like_heading(self, paragraph: Paragraph, text: str) -> bool:
        stands_out = paragraph.emphasis >= len(text) or paragraph.size >= self._size + 3 or text.isupper()
        if not stands_out or text.endswith((".", ":")) or ": " in text or is_caption(text):
            return False
        marker = parse_marker(text, heading=True)
        return is_title(text[marker.end if marker else 0 :], sentence_case=True)

    def _depth(self, paragraph: Paragraph) -> int | None:
        """A number's depth is its level. People nest bullets by indenting them, whatever their level."""
        label = paragraph.label
        if label is None or label.text:
            self._indents.clear()
            return label.level if label else None
        indent = paragraph.style.indent or label.indent or 720 * (label.level + 1)
        while self._indents and self._indents[-1] > indent - 150:
            self._indents.pop()
        self._indents.append(indent)
        return max(label.level, len(self._indents) - 1)

    def _rows(self, grid: WordTable) -> Iterator[Row]:
        above: list[str | None] = []
        for index, row in enumerate(grid.rows):
            cells: list[str | None] = []
            bold = set()
            for cell in row:
                text, first = self.flat(cell.parts), next(iter(cell.parts), None)
                if cell.continues and not text and len(cells) < len(above):
                    text = above[len(cells)] or ""
                if cell.shaded or (isinstance(first, Paragraph) and _is_bold(first)):
                    bold.add(len(cells))
                cells += [text, *[None] * (cell.span - 1)]
            above = list(cells)
            # Authors often mark every row as a repeating header, in which case the mark is ignored.
            yield Row(index + 1, cells, index in grid.headers and len(grid.headers) < len(grid.rows), frozenset(bold))

    def flat(self, parts: Iterable[Part]) -> str:
        """Put a cell or note on one line. A table inside it keeps its own headers."""
        lines = []
        for part in parts:
            if isinstance(part, Paragraph):
                lines.append(f"{part.label.text or '•'} {part.text}" if part.label else part.text)
            elif isinstance(part, Picture):
                self._composer.remarks.note("A table has a large picture. Any text in it was not read.")
            elif isinstance(part, Imported):
                lines += imported.text.split("\n") if (imported := self._import(part)) else []
            else:
                inner = Composer("docx")
                inner.remarks = self._composer.remarks
                write_table(inner, collect(self._rows(part)))
                lines.append(inner.finish().text.replace(" | ", ", ").replace("\n", "; "))
        return LINE_BREAK.join(lines).strip()


def _has_stray_outline_level(paragraph: Paragraph) -> bool:
    """Whether a list item has an outline level left over from pasting, and is not really a heading."""
    return bool(paragraph.label) and paragraph.style.name == "list paragraph" and not _is_bold(paragraph)


def _is_bold(paragraph: Paragraph) -> bool:
    return paragraph.emphasis >= len(unmarked(clean(paragraph.text))) > 0


def _unwrap(parts: Iterable[Part]) -> Iterator[Part]:
    for part in parts:
        if isinstance(part, WordTable) and _is_layout_table(part):
            yield from _unwrap(inner for row in part.rows for cell in row for inner in cell.parts)
        else:
            yield part


def _is_layout_table(grid: WordTable) -> bool:
    """Whether a table is only for page layout, and holds whole sections."""
    parts = [part for row in grid.rows for cell in row for part in cell.parts]
    if len(grid.rows) == 1 and (
        len(parts) > 2 * len(grid.rows[0]) or any(isinstance(part, WordTable) for part in parts)
    ):
        return True
    filled = [sum(bool(cell.parts) for cell in row) for row in grid.rows]
    return all(len(row) <= 1 for row in grid.rows) or (not filled[0] and sum(filled) <= 4)
