"""What has become of the documents that a stored answer cites. It is worked out on reading, so it is never behind."""

from collections import defaultdict
from functools import cached_property

from clausegate.app.storage.clause_rows import load_clauses
from clausegate.app.storage.finding import find_successor
from clausegate.app.storage.live_versions import LiveVersions
from clausegate.app.storage.readings import load_reading
from clausegate.app.wiring import Services
from clausegate.core.answers import Source
from clausegate.core.documents import Document
from clausegate.core.errors import NotFoundError
from clausegate.core.reading import Reading
from clausegate.core.responses import Change, Response
from clausegate.evidence.still_stands import has_words, still_stands


class History:
    """Serves one request, and reads each version once."""

    def __init__(self, services: Services, collection: str) -> None:
        self._services = services
        self._collection = collection
        self._successors: dict[str, Document | None] = {}
        self._readings: dict[tuple[str, str, str], Reading | None] = {}

    @cached_property
    def _searchable(self) -> LiveVersions:
        return self._services.listings.current(self._collection)

    def changes(self, response: Response) -> list[Change]:
        live = self._searchable.live
        moved = {name for name in response.cited if name not in live or not response.quotes_from(name, live[name])}
        moved |= set(response.purged)
        quotes = defaultdict(set)
        for clause in load_clauses(self._services.records, response) if moved else ():
            for source in clause.sources:
                if source.document in moved:
                    quotes[source.document].add(source)
        found = (self._change(response, name, cited) for name, cited in quotes.items())
        return [change for change in found if change]

    def _change(self, response: Response, name: str, quotes: set[Source]) -> Change | None:
        if name in response.purged:
            return Change(document=name, status="purged", quotes_gone=len(quotes))
        if name not in self._successors:
            self._successors[name] = find_successor(self._services, self._collection, name)
        if (successor := self._successors[name]) is None or successor.live is None:
            return Change(document=name, status="deleted", quotes_gone=len(quotes))
        new = self._reading(successor.name, str(successor.live.version), successor.live.fingerprints["reader"])
        same = (successor.name, successor.live.version) == (name, response.cited[name])
        gone = sum(
            new is None or not self._stands(source, new, same_file=successor.live.version == source.version)
            for source in quotes
        )
        if same and not gone:
            return None
        return Change(document=name, status="superseded", replaced_by=successor.name, quotes_gone=gone, reread=same)

    def _stands(self, source: Source, new: Reading, *, same_file: bool) -> bool:
        """A later reader may part the same file otherwise, so there only the words count."""
        old = None if same_file else self._reading(source.document, source.version, source.reader or "r1")
        return still_stands(old, source.start, source.end, new) if old else has_words(new, source.quote)

    def _reading(self, name: str, version: str, reader: str) -> Reading | None:
        if (key := (name, version, reader)) not in self._readings:
            try:
                self._readings[key] = load_reading(
                    self._services, self._collection, name=name, version=version, reader=reader
                )
            except NotFoundError:  # A purge is at work.
                self._readings[key] = None
        return self._readings[key]


def is_stale(changes: list[Change]) -> bool:
    return any(change.quotes_gone for change in changes)
