"""Writing records so that what follows from a change is written with it."""

from collections.abc import Sequence

from clausegate.app.wiring import Services
from clausegate.core.documents import FILE_JOBS, Document, Folder, Upload, folder_partition
from clausegate.core.jobs import Job, OpenJob
from clausegate.core.records import Record, now
from clausegate.core.reviews import Review


def commit(services: Services, *records: Record, ends: Job | None = None, start: bool = True) -> None:
    """Save records atomically, ending a job with them and starting any that is among them.

    A document brings along the reviews of its uploads that no longer wait, and the collection's generation.
    """
    closed: list[Review] = []
    bump = False
    for document in (record for record in records if isinstance(record, Document)):
        closed += _close_reviews(services, document)
        document.forget_old_uploads()
        bump = bump or (document.folder == "documents" and document.published != document.listing)
        document.published = document.listing
    ended: Sequence[Record] = [OpenJob.of(ends)] if ends else []
    services.records.save(*records, *closed, delete=ended, bump=bump)
    for row in records if start else ():
        if isinstance(row, OpenJob) and row.status == "running" and row.execution:
            services.workflow.start(row.job, name=row.execution)
    for review in closed:
        if review.token:
            services.workflow.resume(review.token, review.job.decided("dropped"))


def drop(services: Services, job: Job) -> Job:
    """End a job whose subject was replaced or deleted, or is settled already."""
    services.records.delete(OpenJob, job.collection, job.id)
    return job.model_copy(update={"decision": "dropped", "done": True})


def find_document(services: Services, collection: str, name: str, folder: Folder = "documents") -> Document:
    """Give the record of a name, or a new one."""
    blank = Document.named(collection, name, folder)
    return services.records.get(Document, blank.partition, blank.id) or blank


def find_successor(services: Services, collection: str, name: str | None) -> Document | None:
    """Follow `--supersedes` from name to name, to the document that is live."""
    seen = set()
    while name is not None and name not in seen:
        seen.add(name)
        if (document := find_document(services, collection, name)).live:
            return document
        name = document.successor
    return None


def job_document(services: Services, job: Job) -> Document | None:
    folder: Folder = next((each for each, kind in FILE_JOBS.items() if kind == job.kind), "documents")
    return services.records.get(Document, folder_partition(job.collection, folder), str(job.document_id))


def find_upload(services: Services, job: Job, *statuses: str) -> tuple[Document, Upload] | None:
    """Find a job's upload, if it is still in one of these states."""
    document = job_document(services, job)
    upload = document.upload(job.id) if document else None
    return (document, upload) if document and upload and upload.status in statuses else None


def _close_reviews(services: Services, document: Document) -> list[Review]:
    closed = []
    for upload in document.uploads:
        if upload.review_id and upload.status != "held":
            review = services.records.get(Review, document.collection, upload.review_id)
            if review and review.status == "open":
                review.status, review.decided_at, review.note = "closed", now(), f"The upload was {upload.status}."
                closed.append(review)
            upload.review_id = None
    return closed
