"""Decide what each paragraph and table of a PDF is, and write it on its page."""

import re
from collections import Counter
from itertools import pairwise

from clausegate.reading.cleaning import LINE_BREAK, PAGE_BREAK, clean, unmarked
from clausegate.reading.composer import Composer
from clausegate.reading.markers import ends_sentence, is_caption, is_title, parse_marker, strip_bullet
from clausegate.reading.pdf.flow import LineGroup
from clausegate.reading.pdf.shapes import PdfPage
from clausegate.reading.tables import Row, collect, write_table
from clausegate.reading.titles import largest_opening
from clausegate.reading.wrapping import Wrapping

_CONTENTS = re.compile(r"(?:table of )?contents:?", re.I)


class Writer:
    def __init__(self, composer: Composer, pages: list[PdfPage], wrapping: Wrapping, size: float) -> None:
        self._composer, self._wrapping, self._size = composer, wrapping, size
        self._labels = [page.label for page in pages]
        self._recognised = [page.recognised or page.has_text_layer for page in pages]
        self._page = -1
        self._indents: list[float] = []  # Of the bullets that are open.

    def write(self, pieces: list[LineGroup]) -> None:
        texts = ["" if piece.lines[0].span.table else clean(self._wrapping.join(piece.texts())) for piece in pieces]
        large = Counter(
            round(p.lines[0].span.size) for p, text in zip(pieces, texts, strict=True) if self._is_large(p, text)
        )
        # A font size that is used once is a title or a cover, and must not become the top heading level.
        sizes = sorted((size for size, count in large.items() if count > 1), reverse=True)
        opening = [
            (unmarked(text), p.lines[0].span.size) for p, text in zip(pieces, texts, strict=True) if not p.lines[0].page
        ]
        self._composer.title = largest_opening(opening, self._size)
        for piece, text, before in zip(pieces, texts, ["", *texts], strict=False):
            self.turn_to(piece.lines[0].page)
            self._composer.coming_pages.extend(self._labels[self._page + 1 : piece.lines[-1].page + 1])
            self._page = piece.lines[-1].page
            self._composer.recognised = any(self._recognised[piece.lines[0].page : self._page + 1])
            if piece.lines[0].span.table and _CONTENTS.fullmatch(before):
                self._composer.aside(" ".join(piece.texts()))
            elif piece.lines[0].span.table:
                write_table(self._composer, collect(self._rows(piece)))
            elif self._is_large(piece, text):
                self._composer.heading(text, 1 + sum(size > round(piece.lines[0].span.size) for size in sizes))
            else:
                self._paragraph(piece, text)
            while self._composer.coming_pages:  # Their page-break marks were dropped with a repeated header.
                self._composer.page(self._composer.coming_pages.popleft())

    def turn_to(self, page: int) -> None:
        for label in self._labels[self._page + 1 : page + 1]:
            self._composer.page(label)
        self._page = max(self._page, page)

    def _is_large(self, piece: LineGroup, text: str) -> bool:
        large = (
            piece.lines[0].span.size >= 1.14 * self._size
            and len(piece.lines) <= 3
            and 1 < len(text) <= 150
            and text.count(" ") < 16
        )
        return large and not text.endswith((".", ",", ";")) and not strip_bullet(text) and any(map(str.isalpha, text))

    def _paragraph(self, piece: LineGroup, text: str) -> None:
        first, emphasis = piece.lines[0], 0
        for line in piece.lines:
            emphasis += line.span.bold + line.span.is_bold
            if not line.span.is_bold:
                break
        plain = unmarked(text)
        if strip_bullet(text):
            indent = first.span.left
            while self._indents and not -4 > self._indents[-1] - indent > -100:
                self._indents.pop()
            self._indents.append(indent)
            self._composer.prose(text, depth=len(self._indents) - 1)
            return
        self._indents.clear()
        marker = parse_marker(plain, heading=True)
        stands_out = (emphasis >= len(text) or plain.isupper()) and first.span.size >= 0.9 * self._size
        titled = is_title(plain[marker.end if marker else 0 :], sentence_case=True) and not is_caption(plain)
        if stands_out and titled and not ends_sentence(plain) and ": " not in plain:
            self._composer.guessed_heading(text)
        else:
            self._composer.prose(text, emphasis=min(emphasis, len(text)))

    def _rows(self, piece: LineGroup) -> list[Row]:
        """Join the parts of a table under its first header, and rejoin a row that a page break split."""
        grids = [line.span.table for line in piece.lines if line.span.table]
        edges, rows = grids[0].edges, list(grids[0].rows)
        for grid in grids[1:]:
            if len(grid.edges) < len(edges):
                places = [min(range(len(edges)), key=lambda n: abs(edges[n] - edge)) for edge in grid.edges]
                for row in grid.rows:
                    own = dict(zip(places, row.cells, strict=True))
                    row.cells, row.bold = [own.get(n, "") for n in range(len(edges))], frozenset()
            fresh = list(grid.rows)
            for header in rows[:3]:
                if fresh and fresh[0].cells == header.cells:
                    self._composer.remarks.leave_out(" ".join(fresh.pop(0).filled))
            if fresh and rows and _continues_row(rows[-1], fresh[0]):
                mark = PAGE_BREAK
                for n, cell in enumerate(fresh.pop(0).cells):
                    if cell:
                        rows[-1].cells[n], mark = f"{rows[-1].cells[n] or ''}\n{mark}{cell}".lstrip(), ""
            elif fresh:
                fresh[0].page_breaks += 1
            rows += fresh
        for number, row in enumerate(rows, 1):
            row.number = number
            row.cells = [cell and self._cell(cell.split("\n")) for cell in row.cells]
        return rows

    def _cell(self, lines: list[str]) -> str:
        starts = [n for n, line in enumerate(lines) if n and strip_bullet(line.lstrip(PAGE_BREAK))]
        return LINE_BREAK.join(self._wrapping.join(lines[a:b]) for a, b in pairwise([0, *starts, len(lines)]))


def _continues_row(above: Row, row: Row) -> bool:
    pairs = [(old, new) for old, new in zip(above.cells, row.cells, strict=True) if new]
    cut = any(old and new[0].islower() and not ends_sentence(old) for old, new in pairs)
    if row.cells[0]:
        return cut and row.cells[0][0].islower() and not (above.cells[0] or "a")[0].islower()
    return cut or len(pairs) == 1
