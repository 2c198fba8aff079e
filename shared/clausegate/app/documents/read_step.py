"""The workflow's Read state: from an upload to a stored reading."""

import hashlib

from clausegate.app.documents.uploading import too_large
from clausegate.app.purging.claims import refuse_if_claimed
from clausegate.app.storage.derived import put_derived
from clausegate.app.storage.finding import find_upload
from clausegate.app.storage.keys import file_key, reading_key, upload_key
from clausegate.app.storage.locking import retried
from clausegate.app.storage.readings import has_pages
from clausegate.app.storage.scans import StoredScans
from clausegate.app.storage.transactions import commit, drop
from clausegate.app.wiring import Services
from clausegate.core.documents import Document, Upload
from clausegate.core.errors import ClausegateError, LimitError, UnreadableError
from clausegate.core.jobs import Job
from clausegate.core.reading import READER_FINGERPRINT, Reading
from clausegate.reading import read

SCANS_A_ROUND = 50  # Rendering a page can take seconds, and an invocation has 900.


def read_upload(services: Services, job: Job) -> Job:
    """Store the file and its reading. Why a file is unreadable is noted for the gate, which rejects it.

    A file with scanned pages is read several times: the job names those that OCR is to read, and then comes back.
    """
    job = job.model_copy(update={"scans": None})
    if not (found := find_upload(services, job, "processing")):
        return drop(services, job)
    if found[1].unreadable:  # An earlier try found that, and died while it tidied up.
        StoredScans(services.derived, *found).delete()
        return job
    try:
        if (data := fetch_file(services, *found)) is None:
            return mark_superseded(services, job)
    except UnreadableError as error:
        return job if _note(services, job, None, unreadable=str(error)) else drop(services, job)
    # The hash is recorded before anything is stored under it, as a purge erases what is recorded.
    if not (found := _note(services, job, hashlib.sha256(data).hexdigest(), scans=found[1].scans)):
        return drop(services, job)
    refuse_if_claimed(services, job.collection, str(found[1].version))
    return _read(services, job, data, *found)


def _read(services: Services, job: Job, data: bytes, document: Document, upload: Upload) -> Job:
    version, scans = str(upload.version), StoredScans(services.derived, document, upload)
    key = reading_key(job.collection, version, name=document.name, reader=READER_FINGERPRINT)
    try:
        if services.derived.head(key) is None:
            if reading := _read_if_recognised(data, document.name, scans):
                put_derived(services.derived, document, file_key(job.collection, version), data)
                if has_pages(reading):
                    scans.keep()
                put_derived(services.derived, document, key, reading.to_json())
            elif _note(services, job, version, scans=scans.total()):
                for scan in (batch := scans.waiting[:SCANS_A_ROUND]):
                    scans.put_picture(scan)
                return job.model_copy(update={"scans": tuple(scan.number for scan in batch)})
    except UnreadableError as error:
        _note(services, job, version, unreadable=str(error))
    if upload.scans:
        scans.delete()
    return job


def _read_if_recognised(data: bytes, name: str, scans: StoredScans) -> Reading | None:
    """Give None while scans wait for OCR. Until then a file may seem to have no text, which is no error yet."""
    try:
        reading = read(data, name=name, ocr=scans.look_up)
    except UnreadableError as error:
        if isinstance(error, LimitError) or not scans.waiting:
            raise
        return None
    return None if scans.waiting else reading


def fetch_file(services: Services, document: Document, upload: Upload) -> bytes | None:
    if upload.version and (kept := services.derived.get(file_key(document.collection, upload.version))) is not None:
        return kept
    key = upload_key(document.collection, document.name, document.folder)
    head = services.uploads.head(key)
    if head and head.etag == upload.etag and (refusal := too_large(head.size)):
        raise UnreadableError(refusal)
    data = services.uploads.get(key, etag=upload.etag)
    if data is None and document.live and document.live.order == upload.order:
        raise ClausegateError("The stored file is gone from both buckets. Upload it again.")
    return data


@retried
def _note(
    services: Services, job: Job, version: str | None, *, scans: int = 0, unreadable: str | None = None
) -> tuple[Document, Upload] | None:
    if not (found := find_upload(services, job, "processing")):
        return None
    document, upload = found
    upload.version, upload.reason, upload.segment, upload.scans = version, unreadable, None, scans
    upload.unreadable = unreadable is not None
    upload.fingerprints = {"reader": READER_FINGERPRINT} if unreadable is None else {}
    if version and version not in document.versions:
        document.versions.append(version)
    commit(services, document)
    return found


@retried
def mark_superseded(services: Services, job: Job) -> Job:
    if found := find_upload(services, job, "processing"):
        document, upload = found
        upload.status, upload.reason = "superseded", "The file was replaced or deleted before it was read."
        upload.version = None
        commit(services, document)
    return drop(services, job)
