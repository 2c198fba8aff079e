"""What the questionnaire function does: the workflow's steps, and the API's work on files."""

from typing import Any

from clausegate.app.api.requests import ExportRequest, ImportRequest, LibraryExportRequest
from clausegate.app.library.files import export_library, import_answers
from clausegate.app.questionnaires.exporting import export_form
from clausegate.app.questionnaires.fill_step import fill
from clausegate.app.wiring import Services
from clausegate.core.jobs import Job


def run_questionnaires(services: Services, event: dict[str, Any]) -> dict[str, Any]:
    match event:
        case {"export_form": request, "collection": collection, "id": identifier}:
            return export_form(services, collection, identifier, ExportRequest(**request)).model_dump(mode="json")
        case {"export_library": request, "collection": collection}:
            return export_library(services, collection, LibraryExportRequest(**request)).model_dump(mode="json")
        case {"import_answers": request, "collection": collection, "who": who}:
            return import_answers(services, collection, ImportRequest(**request), who=who).model_dump(mode="json")
    return fill(services, Job.model_validate(event))
