"""Which versions a collection answers from. DynamoDB is asked, consistently, for every answer."""

from collections import OrderedDict
from collections.abc import Collection
from dataclasses import dataclass, replace

from clausegate.adapters.dynamodb import Records
from clausegate.core.answers import Role, Source
from clausegate.core.documents import Document, Upload
from clausegate.core.errors import ConflictError, NotFoundError

KEPT_COLLECTIONS = 32


@dataclass(frozen=True)
class LiveVersions:
    collection: str
    generation: int
    live: dict[str, Upload]
    unsearched: dict[str, str]  # A name, and why its newest upload does not answer.

    def holds(self, source: Source) -> bool:
        upload = self.live.get(source.document)
        return upload is not None and upload.version == source.version

    def without(self, names: Collection[str]) -> "LiveVersions":
        return replace(self, live={name: upload for name, upload in self.live.items() if name not in names})

    def require(self, *, document: str | None = None, role: Role | None = None) -> None:
        """Refuse a search that has nothing to look in: "no evidence" would be a false finding."""
        if not self.generation:
            raise NotFoundError(f"The collection {self.collection!r} is empty or does not exist. Ingest a document.")
        if document is not None and document not in self.live:
            if document in self.unsearched:
                raise ConflictError(f"The document {document!r} cannot be searched: it {self.unsearched[document]}.")
            raise NotFoundError(f"The collection {self.collection!r} has no document named {document!r}.")
        if not self.live:
            why = "".join(f" {name} {reason}." for name, reason in list(self.unsearched.items())[:5])
            raise ConflictError(f"The collection {self.collection!r} is empty: no document is searchable.{why}")
        chosen = self.live.values() if document is None else [self.live[document]]
        if role is not None and all(upload.role != role for upload in chosen):
            which = f"The document {document!r} does not have" if document else "No searchable document has"
            raise NotFoundError(f"{which} the role {role!r}.")


class LiveVersionsCache:
    """Keeps each collection's live versions for as long as its generation stands."""

    def __init__(self, records: Records, *, embedder: str) -> None:
        self._records = records
        self._embedder = embedder
        self._kept: OrderedDict[str, LiveVersions] = OrderedDict()

    def current(self, collection: str) -> LiveVersions:
        generation = self._records.generation(collection)
        searchable = self._kept.pop(collection, None)
        if searchable is None or searchable.generation != generation:
            searchable = self._load(collection, generation)
        self._kept[collection] = searchable
        while len(self._kept) > KEPT_COLLECTIONS:
            self._kept.popitem(last=False)
        return searchable

    def _load(self, collection: str, generation: int) -> LiveVersions:
        live, unsearched = {}, {}
        for document in sorted(self._records.query(Document, collection), key=lambda each: each.name):
            if reason := document.unsearched:
                unsearched[document.name] = reason
            if upload := document.live:
                if upload.fingerprints["embedder"] == self._embedder:
                    live[document.name] = upload
                else:
                    unsearched[document.name] = "was indexed by another embedder; run `clausegate reindex`"
        return LiveVersions(collection, generation, live, unsearched)
