"""The live documents of a collection, searchable by words and by meaning."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from clausegate.core.answers import Role, Source
from clausegate.core.errors import NotFoundError
from clausegate.core.ports import Vectors
from clausegate.core.reading import Reading
from clausegate.evidence.passages import Passage
from clausegate.evidence.postings import Postings
from clausegate.evidence.segment import Segment
from clausegate.evidence.terms import terms


@dataclass(frozen=True, eq=False)
class IndexedDocument:
    """A live version of a document."""

    name: str
    version: str
    role: Role | None
    reader: str
    segment: Segment

    @property
    def reading(self) -> Reading:
        return self.segment.reading

    @cached_property
    def name_terms(self) -> frozenset[str]:
        """The words by which a question may name this document: those of its file name and title."""
        return frozenset(terms(f"{self.name.rpartition('.')[0] or self.name} {self.segment.title}"))

    def source(self, start: int, end: int) -> Source:
        """Cite a span. This is the one place where a source is made, so its quote is always an exact slice."""
        return Source(
            document=self.name,
            version=self.version,
            locator=self.reading.locate(start, end),
            start=start,
            end=end,
            quote=self.reading.text[start:end],
            role=self.role,
            reader=self.reader,
        )


class Index:
    """Passages are numbered through the documents in order of name. Arrays are merged when first needed."""

    def __init__(self, documents: Sequence[IndexedDocument]) -> None:
        self.documents = tuple(sorted(documents, key=lambda document: document.name))
        self._positions = {document.name: position for position, document in enumerate(self.documents)}
        self._starts = np.cumsum([0, *(len(document.segment) for document in self.documents)])

    def __len__(self) -> int:
        return int(self._starts[-1])

    def get(self, name: str) -> IndexedDocument | None:
        return self.documents[self._positions[name]] if name in self._positions else None

    def is_live(self, source: Source) -> bool:
        document = self.get(source.document)
        return document is not None and (document.version, document.reader) == (source.version, source.reader)

    def locate(self, number: int) -> tuple[IndexedDocument, Passage]:
        position = int(self.owners[number])
        document = self.documents[position]
        return document, document.segment.passages[number - self._starts[position]]

    def numbers(self, name: str) -> range:
        """Give the numbers of a document's passages."""
        if name not in self._positions:
            raise NotFoundError(f"No searchable document is named {name!r}.")
        position = self._positions[name]
        return range(self._starts[position], self._starts[position + 1])

    def scope(self, *, document: str | None = None, role: Role | None = None) -> NDArray[np.bool_]:
        """Mark the passages that a search may return. A document that is not live has none."""
        wanted = [document in (None, d.name) and role in (None, d.role) for d in self.documents]
        return np.repeat(np.array(wanted, np.bool_), np.diff(self._starts))

    @cached_property
    def owners(self) -> NDArray[np.intp]:
        """For each passage, the position of its document."""
        return np.repeat(np.arange(len(self.documents)), np.diff(self._starts))

    @cached_property
    def groups(self) -> NDArray[np.intp]:
        """For each passage, a number that it shares with the other parts of its paragraph, row or list."""
        blocks = np.concatenate([document.segment.layout[:, 2] for document in self.documents])
        opens = (np.diff(blocks, prepend=-1) != 0) | (np.diff(self.owners, prepend=-1) != 0)
        return np.asarray(np.cumsum(opens) - 1, np.intp)

    @cached_property
    def postings(self) -> Postings:
        segments = [document.segment for document in self.documents]
        return Postings([segment.postings for segment in segments], [segment.layout[:, 3] for segment in segments])

    @cached_property
    def vectors(self) -> Vectors:
        return np.concatenate([d.segment.vectors for d in self.documents if len(d.segment)], dtype=np.float32)

    @cached_property
    def named_by(self) -> dict[str, list[int]]:
        """For each term, the positions of the documents that have it in their file name or title."""
        positions: dict[str, list[int]] = {}
        for position, document in enumerate(self.documents):
            for term in document.name_terms:
                positions.setdefault(term, []).append(position)
        return positions
