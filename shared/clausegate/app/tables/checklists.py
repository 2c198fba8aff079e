"""The checklists that a collection has saved, and those that come with Clausegate."""

from clausegate.adapters.bundle import bundle_root
from clausegate.app.api.table_shapes import ChecklistRequest, ChecklistView
from clausegate.app.storage.locking import retried
from clausegate.app.wiring import Services
from clausegate.core.errors import NotFoundError
from clausegate.core.records import ResultPage
from clausegate.core.tables import Checklist, named_id


def list_checklists(
    services: Services, collection: str, *, limit: int, cursor: str | None
) -> ResultPage[ChecklistView]:
    """The shipped ones follow the last page."""
    partition = _blank(collection, "").partition
    page = services.records.page(Checklist, partition, limit=limit, cursor=cursor)
    shipped = (
        [] if page.next else [each for each in _shipped() if not services.records.get(Checklist, partition, each.id)]
    )
    return ResultPage(items=[*(ChecklistView(**dict(each)) for each in page.items), *shipped], next=page.next)


@retried
def save_checklist(services: Services, collection: str, request: ChecklistRequest) -> ChecklistView:
    blank = _blank(collection, request.name)
    checklist = services.records.get(Checklist, blank.partition, blank.id) or blank
    checklist.name, checklist.items = request.name, request.items
    services.records.save(checklist)
    return ChecklistView(**dict(checklist))


def remove_checklist(services: Services, collection: str, identifier: str) -> ChecklistView:
    if (checklist := services.records.get(Checklist, _blank(collection, "").partition, identifier)) is None:
        raise NotFoundError(f"The collection {collection!r} has saved no such checklist.")
    services.records.delete(Checklist, checklist.partition, identifier)
    return ChecklistView(**dict(checklist))


def _blank(collection: str, name: str) -> Checklist:
    return Checklist(collection=collection, id=named_id(name), name=name, items=[])


def _shipped() -> list[ChecklistView]:
    return [
        ChecklistView(id=named_id(path.stem), name=path.stem, items=path.read_text("utf-8").splitlines(), shipped=True)
        for path in sorted((bundle_root() / "config/checklists").glob("*.txt"))
    ]
