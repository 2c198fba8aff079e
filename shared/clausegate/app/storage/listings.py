"""Keeping each collection's listing current, at a cost that does not grow with the collection.

A warm function reads only the changes since it last looked. A cold one starts from a snapshot in S3, which is only a
cache: without it, the listing is made again from the documents.
"""

from collections import OrderedDict
from dataclasses import dataclass

from clausegate.adapters.dynamodb import Records
from clausegate.adapters.s3 import Bucket
from clausegate.app.storage.change_log import changes_after
from clausegate.app.storage.keys import listing_key
from clausegate.app.storage.live_versions import LiveVersions
from clausegate.core.documents import Document
from clausegate.core.listings import Entry, Listing

KEPT_COLLECTIONS = 32
SNAPSHOT_EVERY = 32  # Changes.


@dataclass
class _Kept:
    listing: Listing
    saved: int | None  # The number of the newest snapshot that is known of.
    searchable: LiveVersions | None = None


class Listings:
    def __init__(self, records: Records, derived: Bucket, *, embedder: str) -> None:
        self._records, self._derived, self._embedder = records, derived, embedder
        self._kept: OrderedDict[str, _Kept] = OrderedDict()

    def current(self, collection: str) -> LiveVersions:
        """DynamoDB is asked, consistently, every time."""
        kept = self._catch_up(collection)
        if kept.searchable is None:
            kept.searchable = LiveVersions.of(collection, kept.listing, embedder=self._embedder)
        self._kept[collection] = kept
        while len(self._kept) > KEPT_COLLECTIONS:
            self._kept.popitem(last=False)
        return kept.searchable

    def keep_snapshot(self, collection: str) -> None:
        """Do the work of catching up, so that a cold function finds little left."""
        self._kept[collection] = self._catch_up(collection)

    def _catch_up(self, collection: str) -> _Kept:
        kept = self._kept.pop(collection, None)
        changes = changes_after(self._records, collection, kept.listing.number, limit=SNAPSHOT_EVERY) if kept else []
        if kept is None or len(changes) == SNAPSHOT_EVERY:  # There may be many more.
            kept = self._load(collection)
            changes = changes_after(self._records, collection, kept.listing.number)
        if kept.listing.apply(changes):
            kept.searchable = None
        if kept.listing.entries and (kept.saved is None or kept.listing.number >= kept.saved + SNAPSHOT_EVERY):
            self._derived.put(listing_key(collection), kept.listing.model_dump_json().encode())
            kept.saved = kept.listing.number
        return kept

    def _load(self, collection: str) -> _Kept:
        if snapshot := self._derived.get(listing_key(collection)):
            listing = Listing.model_validate_json(snapshot)
            return _Kept(listing, listing.number)
        entries = {each.name: Entry.of(each, each.revision) for each in self._records.each(Document, collection)}
        return _Kept(Listing(entries=entries), None)
