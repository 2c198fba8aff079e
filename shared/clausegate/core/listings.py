"""A collection's listing: for each document, the little that an answer needs to know of it."""

from typing import ClassVar

from pydantic import BaseModel

from clausegate.core.answers import Role, Value
from clausegate.core.documents import Document
from clausegate.core.records import Record


class LiveUpload(Value):
    id: str
    order: int
    version: str
    role: Role | None
    segment: str
    reader: str
    embedder: str


class Entry(Value):
    """One document, as of a revision of its row."""

    name: str
    revision: int
    etag: str | None
    live: LiveUpload | None
    unsearched: str | None

    @classmethod
    def of(cls, document: Document, revision: int) -> "Entry":
        live = LiveUpload.model_validate(dict(upload) | upload.fingerprints) if (upload := document.live) else None
        return cls(name=document.name, revision=revision, etag=document.etag, live=live, unsearched=document.unsearched)


class ListingChange(Record):
    """A row of the change log. Its id is its number, or begins with "pending" until it has been given one."""

    table: ClassVar[str] = "collections"

    entries: list[Entry]

    @property
    def partition(self) -> str:
        return changes_partition(self.collection)

    @property
    def number(self) -> int:
        return int(self.id) if self.id.isdecimal() else 0


class Listing(BaseModel):
    number: int = 0  # Every change up to this one is in it.
    entries: dict[str, Entry] = {}

    def apply(self, changes: list[ListingChange]) -> bool:
        """Take in changes, which may come twice and in any order. Returns whether any was news."""
        changed = False
        for entry in (entry for change in changes for entry in change.entries):
            if (known := self.entries.get(entry.name)) is None or known.revision < entry.revision:
                self.entries[entry.name], changed = entry, True
        self.number = max([self.number, *(change.number for change in changes)])
        return changed


def changes_partition(collection: str) -> str:
    return f"{collection}#changes"
