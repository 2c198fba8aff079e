"""The workflow's Purge state: erase a deleted document's files, text, vectors and quotes.

Its name, the hashes of its versions and the decisions on them stay, as the record that it was there.
"""

from collections.abc import Set
from typing import get_args

from clausegate.app.documents.erasing_quotes import erase_quotes
from clausegate.app.storage.keys import filled_key, upload_key, version_prefixes
from clausegate.app.storage.locking import retried
from clausegate.app.storage.segment_packs import pack_key
from clausegate.app.storage.transactions import commit, job_document
from clausegate.app.telemetry import logger
from clausegate.app.wiring import Services
from clausegate.core.documents import Document, Folder, folder_partition
from clausegate.core.errors import BusyError, NotFoundError
from clausegate.core.jobs import Job, OpenJob
from clausegate.core.responses import Response
from clausegate.core.reviews import Review


def purge(services: Services, job: Job) -> Job:
    running = [row.job for row in services.records.query(OpenJob, job.collection) if row.status == "running"]
    if (document := job_document(services, job)) is None:
        raise NotFoundError(f"The collection {job.collection!r} has no such document.")
    newer = [upload for upload in document.uploads if upload.order >= document.floor]  # They came after the delete.
    writers = {each.id for each in running if each.kind == "document" and each.document_id == document.id}
    if writers - {upload.id for upload in newer}:
        raise BusyError("The document is still being read or indexed.")
    versions = set(document.versions) - {upload.version for upload in newer}
    files = [
        each
        for folder in get_args(Folder)
        for each in services.records.query(Document, folder_partition(job.collection, folder))
    ]
    # The same bytes under another name are that document's too.
    others = [each for each in files if each.partition != document.partition or each.id != document.id]
    sharers = [each for each in others if versions.intersection(each.versions)]
    for version in versions.difference(*(each.versions for each in sharers)):
        _erase_version(services, job.collection, version)
    for review in services.records.query(Review, job.collection):
        if review.job.kind == "document" and review.job.document_id == document.id and review.status != "open":
            review.preview, review.anomalies = "", []
            services.records.save(review)
    for response in services.records.each(Response, job.collection):
        if response.cited.get(document.name) in versions:
            erase_quotes(services, response, document.name)
    if any(each.kind == "questionnaire" for each in running):
        raise BusyError("A questionnaire that may quote the document is still being filled.")
    for questionnaire in files:
        _withdraw_filled(services, questionnaire, document.name)
    _forget(services, job, versions, kept_as=sorted(each.name for each in sharers))
    logger.info("Purged a document", versions=len(versions), other_names=len(sharers))
    return job.stepped(done=True)


def _erase_version(services: Services, collection: str, version: str) -> None:
    for prefix in version_prefixes(collection, version):
        for key in services.derived.keys(prefix):
            services.derived.delete(key)
    services.derived.delete(pack_key(f"segments/{collection}/{version}/"))


def _withdraw_filled(services: Services, questionnaire: Document, name: str) -> None:
    """A filled file outlives the upload that it came from, and may itself have been uploaded to be filled again."""
    collection, latest = questionnaire.collection, questionnaire.latest
    if latest and latest.filling and name in latest.filling.carried:
        services.uploads.delete(upload_key(collection, questionnaire.name, "questionnaires"))
    upload = questionnaire.live or next(
        (each for each in reversed(questionnaire.uploads) if each.filling and each.filling.rows), None
    )
    if upload and upload.filling and name in upload.filling.cited:
        services.uploads.delete(filled_key(collection, questionnaire.name))
        upload.status, upload.reason = "deleted", f"The filled file quoted {name}, which was purged. Fill it again."
        commit(services, questionnaire)


@retried
def _forget(services: Services, job: Job, versions: Set[str], *, kept_as: list[str]) -> None:
    named = ", ".join(kept_as[:5]) + (f" and {len(kept_as) - 5} more" if len(kept_as) > 5 else "")
    kept = f" The same file is still stored as {named}. Purge that too, to erase it." if kept_as else ""
    if document := job_document(services, job):
        wanted = {upload.version for upload in document.uploads if upload.order >= document.floor}
        document.versions = [version for version in document.versions if version not in versions - wanted]
        for upload in document.uploads:
            if upload.order < document.floor:
                upload.reason, upload.still_stored_as = f"The document was purged.{kept}", kept_as[:100]
        commit(services, document, ends=job)
