"""What a user does with documents: upload, follow, list, delete and reindex."""

import uuid
from collections.abc import Mapping

from clausegate.app.api.replies import DocumentView, JobView, UploadTicket, UploadView
from clausegate.app.api.requests import FileRequest, UploadRequest
from clausegate.app.documents.intake import object_stamp, sync
from clausegate.app.documents.views import document_view, upload_view
from clausegate.app.storage.keys import upload_key
from clausegate.app.storage.locking import retried
from clausegate.app.storage.transactions import commit, find_document, find_successor
from clausegate.app.wiring import Services
from clausegate.core.documents import Document, Folder, Upload, document_id, folder_partition
from clausegate.core.errors import ConflictError, InvalidInputError, NotFoundError
from clausegate.core.jobs import Job, OpenJob
from clausegate.core.names import check_document_name
from clausegate.core.records import ResultPage
from clausegate.reading.limits import MAX_FILE_BYTES

MAX_METADATA_BYTES = 2048


def too_large(size: int) -> str | None:
    if size <= MAX_FILE_BYTES:
        return None
    return f"The file has {size / 2**20:.1f} MB, and the limit is {MAX_FILE_BYTES / 2**20:.0f} MB."


def request_upload(services: Services, collection: str, request: UploadRequest) -> UploadTicket:
    """Give a URL to upload a document to, unless this very file is here already."""
    if (
        request.supersedes is not None
        and not find_document(services, collection, check_document_name(request.supersedes)).uploads
    ):
        raise NotFoundError(f"There is no document named {request.supersedes!r} to supersede.")
    document = find_document(services, collection, check_document_name(request.name))
    latest = document.latest
    if latest and _is_unchanged(services, document, latest, request):
        return UploadTicket(document_id=document.id, unchanged=upload_view(services, document, latest))
    metadata = {"role": request.role, "supersedes": request.supersedes}
    return issue_ticket(services, collection, request, folder="documents", metadata=metadata)


def issue_ticket(
    services: Services, collection: str, request: FileRequest, *, folder: Folder, metadata: Mapping[str, object]
) -> UploadTicket:
    name, ticket = check_document_name(request.name), str(uuid.uuid4())
    if refusal := too_large(request.size or 0):
        raise InvalidInputError(refusal)
    given = {key: str(value) for key, value in metadata.items() if value}
    url, headers = services.uploads.presign_put(
        upload_key(collection, name, folder), metadata=given | {"ticket": ticket}
    )
    if sum(len(key) + len(value) for key, value in headers.items()) > MAX_METADATA_BYTES:
        raise InvalidInputError(f"{' and '.join(given)} must fit in S3's {MAX_METADATA_BYTES:,} bytes of metadata.")
    return UploadTicket(document_id=document_id(name), ticket=ticket, url=url, headers=headers)


def _is_unchanged(services: Services, document: Document, latest: Upload, request: UploadRequest) -> bool:
    """Sending a folder again must not undo a person's decision to decline or to supersede one of its files."""
    if latest.version != request.sha256 or request.supersedes is not None:
        return False
    if latest.status == "superseded":
        stands = find_successor(services, document.collection, document.successor) is not None
    else:
        stands = latest.declined or (latest.status in ("accepted", "held") and request.role in (None, latest.role))
    # The record can be a moment behind the bucket.
    head = services.uploads.head(upload_key(document.collection, document.name)) if stands else None
    return head is not None and head.etag == latest.etag


def follow_upload(
    services: Services, collection: str, name: str, ticket: str, *, folder: Folder = "documents"
) -> UploadView:
    """Say how the upload that was made with a ticket stands.

    One that was replaced before it was read is `processing` for as long as its replacement is, or its sender would
    go on to ask questions of a document that is not there yet.
    """
    key = upload_key(collection, check_document_name(name), folder)
    document = find_document(services, collection, name, folder)
    upload = next((each for each in reversed(document.uploads) if each.ticket == ticket), None)
    if upload and (upload.status != "superseded" or upload.version):
        return upload_view(services, document, upload)
    head = services.uploads.head(key)
    if head and (object_stamp(head) != document.stamp or (document.latest and document.latest.status == "processing")):
        return UploadView(document=name, document_id=document.id, status="processing")
    if upload:
        return upload_view(services, document, upload)
    reason = "The file is not in the bucket: it was never sent, or was replaced or deleted before it was read."
    return UploadView(document=name, document_id=document.id, status="superseded" if head else "deleted", reason=reason)


def list_documents(
    services: Services,
    collection: str,
    *,
    folder: Folder = "documents",
    deleted: bool = False,
    limit: int,
    cursor: str | None,
) -> ResultPage[DocumentView]:
    """List what is in the bucket, or with `deleted`, what has left it and has not been purged."""
    page = services.records.page(Document, folder_partition(collection, folder), limit=limit, cursor=cursor)
    wanted = [each for each in page.items if (each.versions and not each.stamp if deleted else each.stamp)]
    return ResultPage(items=[document_view(services, each) for each in wanted], next=page.next)


def get_document(services: Services, collection: str, identifier: str) -> Document:
    document = services.records.get(Document, collection, identifier)
    if document is None:
        raise NotFoundError(f"The collection {collection!r} has no such document.")
    return document


def delete_document(services: Services, collection: str, identifier: str) -> DocumentView:
    """Delete a document. It has stopped answering by the time that this returns."""
    name = get_document(services, collection, identifier).name
    services.uploads.delete(upload_key(collection, name))
    sync(services, collection, name)
    return document_view(services, get_document(services, collection, identifier))


def start_purge(services: Services, collection: str, identifier: str) -> JobView:
    """Delete a document at once, and start the job that erases the rest. Its row goes when it has finished."""
    deleted = delete_document(services, collection, identifier)
    row = OpenJob.of(
        Job(kind="purge", collection=collection, id=str(uuid.uuid4()), document_id=identifier), deleted.document
    )
    commit(services, row)
    return JobView.of(row)


@retried
def reindex_document(services: Services, collection: str, identifier: str) -> UploadTicket:
    """Read and index the live file again with this release's reader and embedder. It keeps its place in order."""
    document = get_document(services, collection, identifier)
    if (live := document.live) is None:
        raise ConflictError(f"The document {document.name!r} has no accepted version to reindex.")
    again = str(uuid.uuid4())
    afresh = {"id": again, "ticket": again, "status": "processing", "supersedes": None, "scans": 0}
    upload = live.model_copy(update=afresh)
    document.add(upload)
    commit(services, document, OpenJob.of(document.job(upload), document.name))
    return UploadTicket(document_id=document.id, ticket=again)
