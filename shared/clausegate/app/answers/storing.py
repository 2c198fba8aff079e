"""Storing one step of an answer with its rows, on condition that the documents that it cites are still live."""

from collections.abc import Iterable

from clausegate.app.answers.shadow_mode import compare
from clausegate.app.storage.clause_rows import advance
from clausegate.app.storage.keys import upload_key
from clausegate.app.storage.live_versions import LiveVersions
from clausegate.app.storage.locking import retried
from clausegate.app.wiring import Services
from clausegate.core.answers import Progress, Source
from clausegate.core.errors import BusyError, ConflictError
from clausegate.core.jobs import Job, OpenJob
from clausegate.core.records import now
from clausegate.core.responses import Response, Unverified

MAX_RESTARTS = 5
MAX_UNSEARCHED = 200  # Names that fit a response row with room to spare.


def store_step(
    services: Services,
    job: Job,
    read: Response,
    searchable: LiveVersions,
    progress: Progress,
    unverified: Unverified | None,
) -> Response:
    try:
        return _store(services, job, read, searchable, progress, unverified)
    except BusyError:
        return _store_again(services, job, read, progress, unverified)


@retried
def _store_again(
    services: Services, job: Job, read: Response, progress: Progress, unverified: Unverified | None
) -> Response:
    stored = services.records.get(Response, job.collection, job.id)
    if stored is None or stored.revision != read.revision:
        if stored is None or stored.steps == read.steps:
            raise ConflictError("The answer was changed while it was being written.")
        return stored  # Another run of this step got there first.
    return _store(services, job, read, services.live_versions.current(job.collection), progress, unverified)


def _store(
    services: Services,
    job: Job,
    read: Response,
    searchable: LiveVersions,
    progress: Progress,
    unverified: Unverified | None,
) -> Response:
    """Write a step on condition that its documents are still live. If one is not, the answer starts again."""
    response = read.model_copy(deep=True)
    response.steps += 1
    sources = [*progress.sources, *(unverified.sources if unverified and not read.unverified else [])]
    response.cite(sources)
    if not all(map(searchable.holds, sources)) or deleted_in_s3(services, job.collection, sources):
        if response.restarts >= MAX_RESTARTS:
            raise ConflictError("The documents kept changing while this was being answered. Ask again.")
        response.restarts += 1
        response.progress, response.clause_count, response.draft_count = Progress(), 0, 0
        services.records.save(response)
        return response
    rows = advance(response, progress)
    response.unverified = unverified
    response.unsearched = dict(list(searchable.unsearched.items())[:MAX_UNSEARCHED])
    response.thresholds = services.controller_config.model_dump(mode="json")
    if response.kind == "proposal":
        response.thresholds["relations"] = services.relations_config.model_dump(mode="json")
    response.fingerprints = services.controller_fingerprints
    if progress.done:
        response.finished_at = now()
        if unverified and response.mode == "shadow":
            response.comparison = compare(unverified, progress)
    ended = [OpenJob.of(job)] if progress.done and job.kind == "question" else []
    services.records.save(response, *rows, delete=ended, generation=searchable.generation)
    return response


def deleted_in_s3(services: Services, collection: str, sources: Iterable[Source]) -> set[str]:
    return absent(services, collection, {source.document for source in sources})


def absent(services: Services, collection: str, names: Iterable[str]) -> set[str]:
    """Find documents whose object is gone. The event that tells DynamoDB can take seconds."""
    return {name for name in names if services.uploads.head(upload_key(collection, name)) is None}
