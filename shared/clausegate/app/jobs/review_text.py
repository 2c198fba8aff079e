"""All that was read from a held file. A review itself stores only the start of it."""

from clausegate.app.api.replies import ReviewText
from clausegate.app.storage.finding import job_document
from clausegate.app.storage.readings import upload_reading
from clausegate.app.wiring import Services
from clausegate.core.errors import NotFoundError
from clausegate.core.reviews import Review

PART_CHARACTERS = 200_000  # Escaped as JSON twice over, a part still fits in the 6 MB that Lambda returns.


def review_text(services: Services, review: Review, *, start: int) -> ReviewText:
    document = job_document(services, review.job) if review.job.document_id else None
    upload = document.upload(review.job.id) if document else None
    if document is None or upload is None or upload.version not in document.versions:
        raise NotFoundError("The text of this upload is no longer stored.")
    text, end = upload_reading(services, document, upload).text, start + PART_CHARACTERS
    return ReviewText(
        text=text[start:end],
        next=end if end < len(text) else None,
        version=str(upload.version),
        reader=upload.fingerprints["reader"],
        by=upload.by,
    )
