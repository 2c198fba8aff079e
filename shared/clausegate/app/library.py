"""The indexes that a warm function keeps in memory. Segments never change, so only the catalog can go stale."""

from collections import OrderedDict
from dataclasses import dataclass

from clausegate.adapters.s3 import Bucket
from clausegate.app.catalog import Catalog
from clausegate.app.packs import fetch_segments
from clausegate.core.errors import BusyError, ConflictError
from clausegate.evidence.index import Index, IndexedDocument
from clausegate.evidence.segment import Segment, SegmentError

KEPT_PASSAGES = 150_000  # Across collections. The one in use is kept whatever its size.


@dataclass(frozen=True)
class _Shelf:
    uploads: tuple[str, ...]
    segments: dict[str, Segment]
    index: Index


class Library:
    def __init__(self, derived: Bucket) -> None:
        self._derived = derived
        self._shelves: OrderedDict[str, _Shelf] = OrderedDict()

    def index(self, catalog: Catalog) -> Index:
        uploads = tuple(upload.id for upload in catalog.live.values())
        shelf = self._shelves.pop(catalog.collection, None)
        if shelf is None or shelf.uploads != uploads:
            known = shelf.segments if shelf else {}
            del shelf  # Its merged arrays are freed before the new ones are made.
            shelf = self._load(catalog, uploads, known)
        self._shelves[catalog.collection] = shelf
        while len(self._shelves) > 1 and sum(len(each.index) for each in self._shelves.values()) > KEPT_PASSAGES:
            self._shelves.popitem(last=False)
        return shelf.index

    def _load(self, catalog: Catalog, uploads: tuple[str, ...], known: dict[str, Segment]) -> _Shelf:
        wanted = {str(upload.segment) for upload in catalog.live.values()}
        segments = {key: known[key] for key in wanted & known.keys()}
        for key, data in fetch_segments(self._derived, wanted - known.keys()):
            try:
                segments[key] = Segment.from_bytes(data)
            except SegmentError as error:  # Only the errors of `core` reach a user by name.
                raise ConflictError(str(error)) from error
        documents = []
        for name, upload in catalog.live.items():
            if upload.segment not in segments:  # A purge has just taken it, or someone emptied the bucket.
                raise BusyError(f"The index of {name!r} is missing. If this lasts, run `clausegate reindex`.")
            reader = upload.fingerprints["reader"]
            documents.append(IndexedDocument(name, str(upload.version), upload.role, reader, segments[upload.segment]))
        return _Shelf(uploads, segments, Index(documents))
