"""Routes for the answer library."""

from typing import Annotated

from aws_lambda_powertools.event_handler.openapi.params import Query
from aws_lambda_powertools.event_handler.router import APIGatewayRouter

from clausegate.adapters.messaging import invoke
from clausegate.app.api.access import caller
from clausegate.app.api.parameters import PREFIX, Cursor, Identifier, IdPrefix, Limit
from clausegate.app.api.requests import ImportRequest, LibraryExportRequest, check_import_size
from clausegate.app.api.review_replies import EntryView, Export, Imported, Quality
from clausegate.app.library import entries
from clausegate.app.library.quality import measure_quality
from clausegate.app.wiring import services
from clausegate.core.library import EntryStatus
from clausegate.core.records import ResultPage

router = APIGatewayRouter()


@router.get(f"{PREFIX}/library", summary="List approved answers")
def list_entries(
    collection: str,
    status: Annotated[EntryStatus | None, Query()] = None,
    id_prefix: IdPrefix = None,
    limit: Limit = 100,
    cursor: Cursor = None,
) -> ResultPage[EntryView]:
    return entries.list_entries(services(), collection, status=status, id_prefix=id_prefix, limit=limit, cursor=cursor)


@router.get(f"{PREFIX}/library/<entry_id>", summary="Show an approved answer")
def show_entry(collection: str, entry_id: Identifier) -> EntryView:
    return entries.show_entry(services(), collection, entry_id)


@router.delete(f"{PREFIX}/library/<entry_id>", summary="Take an answer out of the library")
def remove_entry(collection: str, entry_id: Identifier) -> EntryView:
    return entries.remove_entry(services(), collection, entry_id)


@router.post(f"{PREFIX}/library/import", summary="Add the answers of a completed questionnaire")
def import_answers(collection: str, request: ImportRequest) -> Imported:
    check_import_size(len(request.content.rstrip("=")) * 3 // 4)
    who = caller(router, request.reviewer)
    payload = {"import_answers": request.model_dump(mode="json"), "collection": collection, "who": who}
    return Imported.model_validate(invoke(services().aws, services().settings.questionnaire_function, payload))


@router.post(f"{PREFIX}/library/export", summary="Write the library as a spreadsheet")
def export_library(collection: str, request: LibraryExportRequest) -> Export:
    payload = {"export_library": request.model_dump(), "collection": collection}
    return Export.model_validate(invoke(services().aws, services().settings.questionnaire_function, payload))


@router.get(f"{PREFIX}/quality", summary="Show how many drafts were approved as they stood")
def show_quality(collection: str) -> Quality:
    return measure_quality(services(), collection)
