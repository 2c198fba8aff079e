"""A document's traces in the derived bucket, and in the reviews of its uploads."""

from collections.abc import Iterator
from functools import partial

from clausegate.app.purging.target import Target, Trace
from clausegate.app.storage.keys import version_prefixes
from clausegate.app.storage.segment_packs import empty_pack, pack_key, was_emptied
from clausegate.app.wiring import Services
from clausegate.core.reviews import Review

PURGED = "The document was purged."


def find_files(services: Services, target: Target) -> Iterator[Trace]:
    for prefix in (prefix for version in target.files for prefix in version_prefixes(target.collection, version)):
        for key in services.derived.keys(prefix):
            yield Trace("a stored file", partial(services.derived.delete, key))


def find_packs(services: Services, target: Target) -> Iterator[Trace]:
    for pack in {pack_key(f"segments/{target.collection}/{version}/") for version in target.files}:
        if not was_emptied(services.derived, pack, purge_id=target.job.id):
            yield Trace("a pack", partial(empty_pack, services.derived, pack, purge_id=target.job.id))


def find_previews(services: Services, target: Target) -> Iterator[Trace]:
    """A reason can name a heading or a sheet, so it goes with the preview. An open review is of a later upload."""
    ids = {document.id for document in target.documents}
    for review in services.records.each(Review, target.collection):
        if review.job.kind == "document" and review.job.document_id in ids and review.status != "open":
            bare = review.model_copy(update={"preview": "", "anomalies": [], "reason": PURGED, "explanation": ""})
            if bare != review:
                yield Trace("a review", partial(services.records.save, bare))
