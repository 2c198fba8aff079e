"""Routes for questionnaires."""

from typing import Annotated

from aws_lambda_powertools.event_handler.openapi.params import Query
from aws_lambda_powertools.event_handler.router import APIGatewayRouter

from clausegate.app.api.parameters import PREFIX, Cursor, Identifier, Limit
from clausegate.app.api.replies import QuestionnaireView, UploadTicket
from clausegate.app.api.requests import QuestionnaireRequest
from clausegate.app.documents.uploading import issue_ticket
from clausegate.app.questionnaires import following
from clausegate.app.wiring import services
from clausegate.core.records import ResultPage

router = APIGatewayRouter()


@router.post(f"{PREFIX}/questionnaires", summary="Get a URL to upload a questionnaire to")
def request_questionnaire_upload(collection: str, request: QuestionnaireRequest) -> UploadTicket:
    services().listings.current(collection).require()
    return issue_ticket(services(), collection, request, folder="questionnaires", metadata={"column": request.column})


@router.get(f"{PREFIX}/questionnaires", summary="List questionnaires")
def list_questionnaires(collection: str, limit: Limit = 100, cursor: Cursor = None) -> ResultPage[QuestionnaireView]:
    return following.list_questionnaires(services(), collection, limit=limit, cursor=cursor)


@router.get(f"{PREFIX}/questionnaires/<ticket>", summary="Follow a questionnaire, and get the filled file's URL")
def follow_questionnaire(collection: str, ticket: Identifier, name: Annotated[str, Query()]) -> QuestionnaireView:
    return following.follow_questionnaire(services(), collection, name, ticket)
