"""A reading: a document's text, and the structure that lies over it.

All offsets count characters in `Reading.text`. These are dataclasses, as a sheet can have a million cells.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from pydantic import TypeAdapter

from clausegate.core.errors import ConflictError

FORMAT_VERSION = 1  # Of a stored reading's JSON.
# Raise this with any change that moves an offset: stored readings are keyed by it.
READER_FINGERPRINT = "r1"

DocumentFormat = Literal["docx", "pdf", "xlsx", "csv", "md", "html", "txt"]
BlockKind = Literal[
    "heading",
    "paragraph",
    "item",  # One entry of a list, or a lettered sub-clause.
    "row",  # One row of a table, written with its headers.
    "footnote",
    "aside",  # Kept in the text but never cited: front matter, contents pages, navigation.
]


@dataclass(frozen=True, slots=True)
class Cell:
    """One value of a row. `start:end` is the value alone, and is empty for a blank cell."""

    label: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Block:
    """A heading, paragraph, list item, row or footnote. Only a long cell of a row can have a line break inside it."""

    kind: BlockKind
    start: int
    end: int
    headings: tuple[str, ...] = ()  # Outermost first. A key/value table adds the name of its record.
    number: str = ""  # The full clause number that the block stands under, such as "5.2(b)".
    place: str = ""  # Where pages and sections do not say it: "sheet Controls, row 12", "footnote 3".
    parent: int | None = None  # The index of an item's lead-in, or of the block that a footnote is tied to.
    anchor: int | None = None  # The offset of a footnote's mark in its parent.
    table: int | None = None  # Rows of one table share this number.
    cells: tuple[Cell, ...] = ()


@dataclass(frozen=True, slots=True)
class Page:
    """Where a page begins, and its label as a viewer shows it."""

    label: str
    start: int


@dataclass(frozen=True, slots=True)
class Reading:
    """Everything that was read from one file.

    It depends on the file's bytes. The name's extension only breaks ties among the text formats (csv, md, html and
    txt), so a stored reading is keyed by that extension as well as by the file's hash.
    """

    format: DocumentFormat
    text: str
    blocks: tuple[Block, ...]  # In order, and never overlapping.
    title: str = ""
    pages: tuple[Page, ...] = ()
    unread_pages: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # What a person should know, such as unresolved tracked changes.

    def locate(self, start: int, end: int) -> str:
        """Say where a span stands in words that a person can follow, such as "p. 3, §5.2(b)"."""
        parts = []
        if self.pages:
            first, last = (self._page_at(offset) for offset in (start, max(start, end - 1)))
            parts.append(f"p. {first}" if first == last else f"pp. {first}–{last}")
        index = self.block_at(start)
        block = self.blocks[index]
        if block.number:
            parts.append(f"§{block.number}")
        elif block.headings and not block.place.startswith(f"sheet {block.headings[-1]},"):
            parts.append(block.headings[-1])
        if block.place:
            parts.append(block.place)
        return ", ".join(parts) or f"paragraph {index + 1}"

    def block_at(self, offset: int) -> int:
        """Give the position of the block that an offset falls in."""
        return max(0, bisect_right(self.blocks, offset, key=lambda block: block.start) - 1)

    def _page_at(self, offset: int) -> str:
        return self.pages[max(0, bisect_right(self.pages, offset, key=lambda page: page.start) - 1)].label

    def to_json(self) -> bytes:
        """The version comes first, so that it can be checked without parsing a shape that is not known."""
        return b'{"format_version":%d,' % FORMAT_VERSION + _adapter().dump_json(self, exclude_defaults=True)[1:]

    @staticmethod
    def from_json(data: bytes) -> "Reading":
        if (found := re.match(rb'{"format_version":(\d+),', data)) and int(found[1]) > FORMAT_VERSION:
            raise ConflictError(f"A stored reading has format {int(found[1])}, from a newer Clausegate. Upgrade.")
        return _adapter().validate_json(data)


def name_pages(labels: Sequence[str]) -> str:
    """Name pages in few words, such as "pages 2–4, 9"."""
    runs: list[list[str]] = []
    for label in labels:
        last = runs[-1][-1] if runs else ""
        if last.isdecimal() and len(last) < 9 and label == str(int(last) + 1):
            runs[-1][1:] = [label]
        else:
            runs.append([label])
    more = " and more" if len(runs) > 40 else ""
    return f"page{'s' * (len(labels) > 1)} {', '.join('–'.join(run) for run in runs[:40])}{more}"


@cache
def _adapter() -> TypeAdapter[Reading]:
    return TypeAdapter(Reading)
