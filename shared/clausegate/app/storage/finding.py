"""Finding a document's record: by name, by succession, or from its job."""

from clausegate.app.wiring import Services
from clausegate.core.documents import FILE_JOBS, Document, Folder, Upload, folder_partition
from clausegate.core.jobs import Job
from clausegate.core.names import spellings


def find_document(services: Services, collection: str, name: str, folder: Folder = "documents") -> Document:
    """Give the record of a name, or a new one."""
    blank = Document.named(collection, name, folder)
    return services.records.get(Document, blank.partition, blank.id) or blank


def find_twins(services: Services, document: Document) -> list[Document]:
    """Give the records of the same name in other spellings. S3 keeps them apart, but they are one document."""
    found = (
        find_document(services, document.collection, name, document.folder) for name in spellings(document.name)[1:]
    )
    return [each for each in found if each.uploads]


def find_named(services: Services, collection: str, name: str) -> Document:
    """Give the record of a name that a person typed, in whichever spelling was uploaded last."""
    document = find_document(services, collection, name)
    return max([document, *find_twins(services, document)], key=lambda each: each.latest.order if each.latest else 0)


def find_predecessors(services: Services, document: Document, upload: Upload) -> list[Document]:
    """Give the other records that an upload replaces: its name's other spellings, and what it says it supersedes."""
    found = find_twins(services, document)
    if upload.supersedes:
        named = find_document(services, document.collection, upload.supersedes)
        found += [named, *find_twins(services, named)]
    return list({each.id: each for each in found if each.uploads and each.id != document.id}.values())


def find_successor(services: Services, collection: str, name: str | None) -> Document | None:
    """Follow `--supersedes` from name to name, to the document that is live."""
    seen = set()
    while name is not None and name not in seen:
        seen.add(name)
        document = find_document(services, collection, name)
        spelt = [document, *find_twins(services, document)]
        if live := [(each.live.order, each) for each in spelt if each.live]:
            return max(live, key=lambda pair: pair[0])[1]
        name = next((each.successor for each in spelt if each.successor and each.successor not in seen), None)
    return None


def job_document(services: Services, job: Job) -> Document | None:
    folder: Folder = next((each for each, kind in FILE_JOBS.items() if kind == job.kind), "documents")
    return services.records.get(Document, folder_partition(job.collection, folder), str(job.document_id))


def find_upload(services: Services, job: Job, *statuses: str) -> tuple[Document, Upload] | None:
    """Find a job's upload, if it is still in one of these states."""
    document = job_document(services, job)
    upload = document.upload(job.id) if document else None
    return (document, upload) if document and upload and upload.status in statuses else None
