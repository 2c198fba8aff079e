"""The workflow's Read state: from an upload to a stored reading."""

import hashlib

from clausegate.app.documents.managing import too_large
from clausegate.app.storage.keys import file_key, reading_key, upload_key
from clausegate.app.storage.locking import retried
from clausegate.app.storage.transactions import commit, drop, find_upload, job_document
from clausegate.app.wiring import Services
from clausegate.core.documents import Document, Upload
from clausegate.core.errors import ClausegateError, UnreadableError
from clausegate.core.jobs import Job
from clausegate.core.reading import READER_FINGERPRINT
from clausegate.reading import read


def read_upload(services: Services, job: Job) -> Job:
    """Store the file and its reading. Why a file is unreadable is noted for the gate, which rejects it."""
    if not (found := find_upload(services, job, "processing")):
        return drop(services, job)
    document, upload = found
    version = None
    try:
        if (data := fetch_file(services, document, upload)) is None:
            return mark_superseded(services, job)
        version = hashlib.sha256(data).hexdigest()
        key = reading_key(job.collection, version, name=document.name, reader=READER_FINGERPRINT)
        if services.derived.head(key) is None:
            reading = read(data, name=document.name)
            services.derived.put(file_key(job.collection, version), data)
            services.derived.put(key, reading.to_json())
    except UnreadableError as error:
        return _note(services, job, version, unreadable=str(error))
    return _note(services, job, version)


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
def _note(services: Services, job: Job, version: str | None, *, unreadable: str | None = None) -> Job:
    if not (found := find_upload(services, job, "processing")):
        if version and (ended := job_document(services, job)) and version not in ended.versions:
            ended.versions.append(version)  # It was deleted while it was read, and a purge must find what was stored.
            commit(services, ended)
        return drop(services, job)
    document, upload = found
    upload.version, upload.reason, upload.segment = version, unreadable, None
    upload.unreadable = unreadable is not None
    upload.fingerprints = {"reader": READER_FINGERPRINT} if unreadable is None else {}
    if version and version not in document.versions:
        document.versions.append(version)
    commit(services, document)
    return job


@retried
def mark_superseded(services: Services, job: Job) -> Job:
    if found := find_upload(services, job, "processing"):
        document, upload = found
        upload.status, upload.reason = "superseded", "The file was replaced or deleted before it was read."
        commit(services, document)
    return drop(services, job)
