"""The workflow's Purge state: erase a deleted document's files, text, vectors and quotes, and then look again.

Its name, the hashes of its versions and the decisions on them stay, as the record that it was there.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any, get_args

from clausegate.app.purging.answers import find_quotes
from clausegate.app.purging.claims import claim, releasing_while_waiting
from clausegate.app.purging.files import PURGED, find_files, find_packs, find_previews
from clausegate.app.purging.library import find_exports, find_statements
from clausegate.app.purging.questionnaires import find_questionnaires
from clausegate.app.purging.tables import find_cells
from clausegate.app.purging.target import Target, Trace
from clausegate.app.storage.finding import find_twins, job_document
from clausegate.app.storage.locking import retried
from clausegate.app.storage.transactions import commit
from clausegate.app.telemetry import logger
from clausegate.app.wiring import Services
from clausegate.core.documents import Document, Folder, folder_partition
from clausegate.core.errors import BusyError, NotFoundError
from clausegate.core.jobs import Job, OpenJob

# Whatever can hold a document's words has a finder here. Questionnaires come before the answers that they quote,
# as those tell what to search for. Otherwise a copy comes after what it is copied from.
FINDERS: tuple[Callable[[Services, Target], Iterator[Trace]], ...] = (
    find_questionnaires,
    find_quotes,
    find_statements,
    find_cells,
    find_exports,
    find_previews,
    find_files,
    find_packs,
)


def purge(services: Services, job: Job) -> Job:
    if (row := services.records.get(OpenJob, job.collection, job.id)) is None:  # An earlier try has finished it.
        return job.stepped(done=True)
    with releasing_while_waiting(services, job):
        _wait_for_writers(services, row)
        target = _claim_target(services, job)
    for find in FINDERS:
        for trace in find(services, target):
            trace.erase()
    if left := next((trace for find in FINDERS for trace in find(services, target)), None):
        raise BusyError(f"The document's words are still in {left.what}.")
    _forget(services, target)
    logger.info("Purged a document", versions=len(target.versions), other_names=len(target.kept_as))
    return job.stepped(done=True)


def _documents(services: Services, job: Job) -> list[Document]:
    if (document := job_document(services, job)) is None:
        raise NotFoundError(f"The collection {job.collection!r} has no such document.")
    return [document, *find_twins(services, document)]


def _wait_for_writers(services: Services, purge_row: OpenJob) -> None:
    """A job that began before the delete may have the text in hand, and a fill copies it from stored answers."""
    documents = _documents(services, purge_row.job)
    ids = {document.id for document in documents}
    later = {upload.id for document in documents for upload in document.uploads if upload.order >= document.floor}
    for row in services.records.each(OpenJob, purge_row.collection):
        if row.status != "running" or row.job.kind in ("purge", "proposal_file"):
            continue
        if row.job.kind == "document":
            if row.job.document_id in ids and row.id not in later:
                raise BusyError("The document is still being read or indexed.")
        elif row.job.kind == "questionnaire" or row.created_at <= purge_row.created_at:
            raise BusyError(f"A {row.job.kind} that may quote the document is still running.")


def _claim_target(services: Services, job: Job) -> Target:
    """Look twice: who else has a version counts only once it has been claimed."""
    claimed = _target(services, job)
    claim(services, job, claimed.versions | claimed.files)
    if not (target := _target(services, job)).files <= claimed.versions | claimed.files:
        raise BusyError("The collection is changing.")
    return target


def _target(services: Services, job: Job) -> Target:
    # Listed before the records are read, so a version that none of them has is a leftover of the first release.
    stored = set(services.derived.folders(f"files/{job.collection}/"))
    documents = _documents(services, job)
    own = {(each.partition, each.id) for each in documents}
    partitions = (folder_partition(job.collection, folder) for folder in get_args(Folder))
    rows = (row for partition in partitions for row in services.records.each(Document, partition))
    others = [(row.name, set(row.versions)) for row in rows if (row.partition, row.id) not in own]
    later = {version for each in documents for version in _later_versions(each)}
    versions = frozenset(version for each in documents for version in each.versions) - later
    files = (versions | stored).difference(later, *(theirs for _, theirs in others))
    return Target(job, documents, versions, files, sorted(name for name, theirs in others if versions & theirs))


def _later_versions(document: Document) -> set[str]:
    """Give the versions that were uploaded after the delete, which are not the purge's to erase."""
    return {upload.version for upload in document.uploads if upload.version and upload.order >= document.floor}


@retried
def _forget(services: Services, target: Target) -> None:
    kept_as = target.kept_as
    named = ", ".join(kept_as[:5]) + (f" and {len(kept_as) - 5} more" if len(kept_as) > 5 else "")
    kept = f" The same file is still stored as {named}. Purge that too, to erase it." if kept_as else ""
    floors = {each.id: each.floor for each in target.documents}  # A delete since then is not this purge's.
    for document in (documents := _documents(services, target.job)):
        floor = floors.get(document.id, 0)
        gone = target.versions - {upload.version for upload in document.uploads if upload.order >= floor}
        document.versions = [version for version in document.versions if version not in gone]
        for upload in (each for each in document.uploads if each.order < floor):
            upload.reason, upload.still_stored_as = PURGED + kept, kept_as[:100]
            upload.gate_decision = upload.gate_decision and _without_words(upload.gate_decision)
    commit(services, *documents, ends=target.job)


def _without_words(decision: dict[str, Any]) -> dict[str, Any]:
    """Keep the name of each check, but not its place, which can be a heading."""
    lists = ("failing_checks", "conditional_flags")
    checks = {name: [re.split("[ =]", check)[0] for check in decision[name]] for name in lists}
    return decision | checks | {"rationale": PURGED, "explanation": ""}
