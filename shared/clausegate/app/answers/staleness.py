"""What has become of the documents that a stored answer cites. It is worked out on reading, so it is never behind."""

from collections import defaultdict
from functools import cached_property

from clausegate.app.storage.clause_rows import load_clauses
from clausegate.app.storage.live_versions import LiveVersions
from clausegate.app.storage.readings import upload_reading
from clausegate.app.storage.transactions import find_successor
from clausegate.app.wiring import Services
from clausegate.core.documents import Document
from clausegate.core.responses import Change, Response


class History:
    """Serves one request, and reads each new version once."""

    def __init__(self, services: Services, collection: str) -> None:
        self._services = services
        self._collection = collection
        self._successors: dict[str, Document | None] = {}
        self._texts: dict[str, str] = {}

    @cached_property
    def _searchable(self) -> LiveVersions:
        return self._services.live_versions.current(self._collection)

    def changes(self, response: Response) -> list[Change]:
        live = self._searchable.live
        moved = {name for name in response.cited if name not in live or not response.quotes_from(name, live[name])}
        moved |= set(response.purged)
        quotes = defaultdict(set)
        for clause in load_clauses(self._services.records, response) if moved else ():
            for source in clause.sources:
                if source.document in moved:
                    quotes[source.document].add((source.start, source.quote))
        found = (self._change(response, name, [quote for _, quote in cited]) for name, cited in quotes.items())
        return [change for change in found if change]

    def _change(self, response: Response, name: str, quotes: list[str]) -> Change | None:
        if name in response.purged:
            return Change(document=name, status="purged", quotes_gone=len(quotes))
        if name not in self._successors:
            self._successors[name] = find_successor(self._services, self._collection, name)
        if (successor := self._successors[name]) is None or successor.live is None:
            return Change(document=name, status="deleted", quotes_gone=len(quotes))
        if successor.name not in self._texts:
            self._texts[successor.name] = _spaced(upload_reading(self._services, successor, successor.live).text)
        gone = sum(_spaced(quote) not in self._texts[successor.name] for quote in quotes)
        same = (successor.name, successor.live.version) == (name, response.cited[name])
        if same and not gone:
            return None
        return Change(document=name, status="superseded", replaced_by=successor.name, quotes_gone=gone, reread=same)


def is_stale(changes: list[Change]) -> bool:
    return any(change.quotes_gone for change in changes)


def _spaced(text: str) -> str:
    """Compare whole words, so that "7 years" is not found in "17 years", and ignore how lines are broken."""
    return f" {' '.join(text.split())} "
