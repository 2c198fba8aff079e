"""What a user does with a table: run it, follow it, and delete it."""

import uuid

from clausegate.app.api.table_shapes import MAX_CELLS, MAX_DOCUMENTS, TableRequest, TableView
from clausegate.app.storage.finding import find_document, find_successor
from clausegate.app.storage.live_versions import LiveVersions
from clausegate.app.storage.locking import retried
from clausegate.app.storage.transactions import commit
from clausegate.app.wiring import Services
from clausegate.core.errors import ConflictError, InvalidInputError, NotFoundError
from clausegate.core.jobs import Job, OpenJob
from clausegate.core.names import stable_id
from clausegate.core.records import ResultPage, now
from clausegate.core.tables import WHOLE, Cell, Item, Table, cells_partition, named_id
from clausegate.language.items import is_requirement

MAX_TABLE_BYTES = 380_000  # A row of DynamoDB holds 400,000.
ROWS_PER_DELETE = 100


@retried
def start_table(services: Services, collection: str, request: TableRequest, *, key: str | None) -> Table:
    """Start a run. The same request while it runs, or the same idempotency key, gives the run that there is."""
    table = Table(
        collection=collection,
        id=named_id(request.name, request.whole, request.role),
        name=request.name,
        items=[Item(text=text, kind="requirement" if is_requirement(text) else "question") for text in request.items],
        documents=_documents(services, services.listings.current(collection), request),
        whole=request.whole,
        role=request.role,
        every_document=not request.documents,
        again=request.again,
        run=stable_id("run", collection, key) if key else str(uuid.uuid4()),
        started_at=now(),
    )
    _refuse_if_too_large(table)
    earlier = services.records.get(Table, table.partition, table.id)
    job = earlier and services.records.get(OpenJob, collection, earlier.run)
    if earlier and (earlier.run == table.run or (job and job.status == "running")):
        if (earlier.items, earlier.documents) != (table.items, table.documents):
            raise ConflictError(
                f"The table {table.name!r} is still running. Wait for it, or give this one another name."
            )
        if job and job.execution:
            services.workflow.start(job.job, name=job.execution)
        return earlier
    table.revision = earlier.revision if earlier else 0
    started = Job(kind="table", collection=collection, id=table.run, document_id=table.id)
    commit(services, table, OpenJob.of(started), ends=job.job if job else None)
    return table


def find_table(services: Services, collection: str, identifier: str) -> Table:
    if (table := services.records.get(Table, f"{collection}#tables", identifier)) is None:
        raise NotFoundError(f"The collection {collection!r} has no table {identifier}.")
    return table


def view(services: Services, table: Table) -> TableView:
    shown = TableView(**dict(table), status="done", error=None, done=table.asking or 0)
    shown.documents = [] if table.whole else table.documents
    if table.finished_at is None:  # Without its job it has just ended, which the next look will show.
        job = services.records.get(OpenJob, table.collection, table.run)
        shown.status, shown.error = (job.status, job.error) if job else ("running", None)
        shown.done = min(shown.done, services.records.last_number(table.collection, table.run))
    return shown


def list_tables(
    services: Services, collection: str, *, id_prefix: str | None, limit: int, cursor: str | None
) -> ResultPage[TableView]:
    page = services.records.page(Table, f"{collection}#tables", limit=limit, cursor=cursor, prefix=id_prefix)
    return ResultPage(items=[view(services, table) for table in page.items], next=page.next)


def delete_table(services: Services, collection: str, identifier: str) -> TableView:
    """A run stops at its next batch. The stored answers stay, as those of any question do."""
    shown = view(services, table := find_table(services, collection, identifier))
    cells = services.records.last(Cell, cells_partition(collection), prefix=f"{table.id}/")
    for first in range(0, len(cells), ROWS_PER_DELETE):
        services.records.save(delete=cells[first : first + ROWS_PER_DELETE])
    failed = services.records.get(OpenJob, collection, table.run) if shown.status == "failed" else None
    services.records.save(delete=[table, *filter(None, [failed])])
    return shown


def _documents(services: Services, searchable: LiveVersions, request: TableRequest) -> list[str]:
    """An upload that is held or was rejected is a row too, so that the table never passes it over in silence."""
    searchable.require(role=request.role)
    if request.whole:
        return [WHOLE]
    named = list(dict.fromkeys(_current_name(services, searchable, name) for name in request.documents))
    for name in (name for name in named if name in searchable.live or name not in searchable.unsearched):
        searchable.require(document=name, role=request.role)
    if named:
        return named
    waiting = searchable.unsearched.keys() - searchable.live.keys()
    if request.role:
        waiting = {
            name for name in waiting if find_document(services, searchable.collection, name).role == request.role
        }
    return sorted({name for name, upload in searchable.live.items() if request.role in (None, upload.role)} | waiting)


def _current_name(services: Services, searchable: LiveVersions, name: str) -> str:
    if (name := searchable.spelled(name)) in searchable.live or name in searchable.unsearched:
        return name
    successor = find_successor(services, searchable.collection, name)
    return successor.name if successor else name


def _refuse_if_too_large(table: Table) -> None:
    documents, items = len(table.documents), len(table.items)
    advice = "Choose documents by name or by role."
    if documents > MAX_DOCUMENTS:
        raise InvalidInputError(
            f"There are {documents:,} documents, and the limit for a table is {MAX_DOCUMENTS}. {advice}"
        )
    if documents * items > MAX_CELLS:
        raise InvalidInputError(
            f"{documents} documents by {items} items are {documents * items:,} cells, and the limit for a table is "
            f"{MAX_CELLS:,}. {advice}"
        )
    if len(table.model_dump_json().encode()) > MAX_TABLE_BYTES:
        raise InvalidInputError(f"The items and names are over a table's limit of {MAX_TABLE_BYTES:,} bytes. {advice}")
