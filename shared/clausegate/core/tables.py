"""Checklists, and the tables that hold one against documents. Each cell has a stored answer of its own."""

from datetime import datetime
from typing import ClassVar, Literal

from clausegate.core.answers import Answered, Place, Role, Value
from clausegate.core.fingerprints import fingerprint
from clausegate.core.names import stable_id
from clausegate.core.records import Record

Decided = Literal["answered", "met", "not_met", "unsure", "not_addressed"]
WHOLE = ""  # In place of a document's name, for the row of the collection as one.


class Checklist(Record):
    table: ClassVar[str] = "library"

    name: str
    items: list[str]

    @property
    def partition(self) -> str:
        return f"{self.collection}#checklists"


class Item(Value):
    text: str  # As typed.
    kind: Literal["question", "requirement"]

    @property
    def key(self) -> str:
        return fingerprint(self.text.split())


class Table(Record):
    """The latest run of a checklist. Its id follows from its name and scope, so running it again finds its cells."""

    table: ClassVar[str] = "library"

    name: str
    items: list[Item]
    documents: list[str]  # Its rows.
    whole: bool = False
    role: Role | None = None
    every_document: bool = True  # Its rows were not chosen by name, so a later run takes in new documents.
    again: bool = False  # This run also asks what has not changed.
    run: str  # The id of its job.
    started_at: datetime
    asking: int | None = None  # The cells that this run asks, once it has been planned.
    finished_at: datetime | None = None

    @property
    def partition(self) -> str:
        return f"{self.collection}#tables"

    def row_prefix(self, document: str) -> str:
        return f"{self.id}/{fingerprint(document)}/"


class Outcome(Value):
    status: Decided
    value: str | None = None  # An exact part of a quote, or a person's own words.
    verdict: Answered | None = None
    excerpt: str = ""  # How its first quote begins, for a cell that has no value.
    wording: str = ""  # The fingerprint of all that it quotes.
    cited: tuple[Place, ...] = ()  # For `unsure`, the passages that may decide it.

    def reads_as(self, other: "Outcome") -> bool:
        """Whether a person would see no change: a quote may have moved, or be reworded under the same value."""
        shown = {
            (each.status, each.verdict, each.value or (each.status == "answered" and each.wording))
            for each in (self, other)
        }
        return len(shown) == 1


class Cell(Record):
    """Its id is its row's prefix and its item's key."""

    table: ClassVar[str] = "library"

    run: str  # That last asked it.
    answer_id: str
    basis: str = ""  # The fingerprint of the versions that were read.
    outcome: Outcome | None = None
    before: Outcome | None = None  # As it stood when it was last asked again.
    fell_back: bool = False  # The LLM failed, so a later run asks again.
    error: str | None = None

    @property
    def partition(self) -> str:
        return cells_partition(self.collection)


def cells_partition(collection: str) -> str:
    return f"{collection}#cells"


def named_id(name: str, *scope: object) -> str:
    return stable_id("checklist", name.casefold(), *scope)
