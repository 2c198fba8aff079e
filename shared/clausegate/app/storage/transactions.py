"""Writing records so that what follows from a change is written with it."""

from collections.abc import Sequence

from clausegate.app.storage.change_log import number_changes, pending_change
from clausegate.app.wiring import Services
from clausegate.core.documents import Document
from clausegate.core.jobs import Job, OpenJob
from clausegate.core.listings import ListingChange
from clausegate.core.records import Record, now
from clausegate.core.reviews import Review


def commit(services: Services, *records: Record, ends: Job | None = None, start: bool = True) -> None:
    """Save records atomically, ending a job with them and starting any that is among them.

    A document brings along the reviews of its uploads that no longer wait, and a row for the change log.
    """
    closed: list[Review] = []
    changes: list[ListingChange] = []
    for document in (record for record in records if isinstance(record, Document)):
        closed += _close_reviews(services, document)
        document.forget_old_uploads()
        if document.folder == "documents" and document.published != document.listing:
            changes.append(pending_change(document))
        document.published = document.listing
    ended: Sequence[Record] = [OpenJob.of(ends)] if ends else []
    services.records.save(*records, *closed, *changes, delete=ended)
    for row in records if start else ():
        if isinstance(row, OpenJob) and row.status == "running" and row.execution:
            services.workflow.start(row.job, name=row.execution)
    for review in closed:
        if review.token:
            services.workflow.resume(review.token, review.job.decided("dropped"))
    if changes:
        number_changes(services.records, changes[0].collection)


def drop(services: Services, job: Job) -> Job:
    """End a job whose subject was replaced or deleted, or is settled already."""
    services.records.delete(OpenJob, job.collection, job.id)
    return job.model_copy(update={"decision": "dropped", "done": True})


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
