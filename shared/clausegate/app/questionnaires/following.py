"""Following a questionnaire from its upload to the filled file."""

from clausegate.app.api.replies import QuestionnaireView, UploadView
from clausegate.app.documents.uploading import follow_upload
from clausegate.app.storage.finding import find_document
from clausegate.app.storage.keys import filled_key
from clausegate.app.wiring import Services
from clausegate.core.documents import Document, Upload, folder_partition
from clausegate.core.records import ResultPage


def follow_questionnaire(services: Services, collection: str, name: str, ticket: str) -> QuestionnaireView:
    sent = follow_upload(services, collection, name, ticket, folder="questionnaires")
    file = find_document(services, collection, sent.document, "questionnaires")
    upload = file.upload(sent.upload_id or "")
    return _view(services, file, upload) if upload else QuestionnaireView(**dict(sent))


def list_questionnaires(
    services: Services, collection: str, *, limit: int, cursor: str | None
) -> ResultPage[QuestionnaireView]:
    page = services.records.page(Document, folder_partition(collection, "questionnaires"), limit=limit, cursor=cursor)
    return ResultPage(
        items=[_view(services, file, file.latest) for file in page.items if file.latest and file.stamp], next=page.next
    )


def _view(services: Services, file: Document, upload: Upload) -> QuestionnaireView:
    view = QuestionnaireView(**dict(UploadView.of(file, upload)))
    if filling := upload.filling:
        view.questions, view.done, view.rows = filling.questions, filling.questions, filling.rows
        if upload.status == "accepted":
            view.url = services.uploads.presign_get(filled_key(file.collection, file.name))
        elif not filling.rows:
            view.done = min(filling.questions, services.records.last_number(file.collection, upload.id))
    return view
