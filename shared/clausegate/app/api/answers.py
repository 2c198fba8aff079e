"""Routes for questions and search."""

from typing import Annotated

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.event_handler.openapi.params import Query
from aws_lambda_powertools.event_handler.router import APIGatewayRouter

from clausegate.app.answers import asking
from clausegate.app.answers.receipts import issue_receipt
from clausegate.app.api.access import caller
from clausegate.app.api.parameters import PREFIX, Cursor, IdempotencyKey, Identifier, IdPrefix, Limit, Wait
from clausegate.app.api.replies import Answer, AnswerSummary, ReceiptPage, SearchResults, Trail, UnverifiedAnswer
from clausegate.app.api.requests import AnswerDecisionRequest, AskRequest, SearchRequest
from clausegate.app.library.deciding import decide
from clausegate.app.wiring import services
from clausegate.console.receipt_page import render_receipt
from clausegate.core.receipts import Receipt
from clausegate.core.records import ResultPage

router = APIGatewayRouter()


@router.post(f"{PREFIX}/answers", summary="Ask: 202 with a Location to poll, or 200 if it ends within `wait`")
def ask(
    collection: str, request: AskRequest, wait: Wait = 0, idempotency_key: IdempotencyKey = None
) -> Response[Answer | UnverifiedAnswer]:
    response = asking.ask(services(), collection, request, key=idempotency_key)
    if wait:
        response = asking.get_response(services(), collection, response.id, wait=wait)
    answer = asking.view(services(), response)
    # Relative to the request, so that it is right behind any stage or custom domain.
    headers = {"Location": f"answers/{answer.id}"}
    return Response(202 if answer.status == "running" else 200, "application/json", answer, headers=headers)


@router.get(f"{PREFIX}/answers", summary="List answers, newest first")
def list_answers(
    collection: str,
    stale: Annotated[bool, Query(description="Only those with a quote that is gone.")] = False,
    id_prefix: IdPrefix = None,
    limit: Limit = 100,
    cursor: Cursor = None,
) -> ResultPage[AnswerSummary]:
    return asking.list_answers(
        services(), collection, only_stale=stale, id_prefix=id_prefix, limit=limit, cursor=cursor
    )


@router.get(f"{PREFIX}/answers/<answer_id>", summary="Show an answer, with the clauses that have landed so far")
def show_answer(collection: str, answer_id: Identifier, wait: Wait = 0) -> Answer | UnverifiedAnswer:
    return asking.view(services(), asking.get_response(services(), collection, answer_id, wait=wait))


@router.post(f"{PREFIX}/answers/<answer_id>/decision", summary="Edit, approve or decline an answer, or mark a gap")
def decide_answer(
    collection: str, answer_id: Identifier, request: AnswerDecisionRequest, idempotency_key: IdempotencyKey = None
) -> Answer | UnverifiedAnswer:
    who = caller(router, request.reviewer)
    return asking.view(services(), decide(services(), collection, answer_id, request, who=who, key=idempotency_key))


@router.get(f"{PREFIX}/answers/<answer_id>/trail", summary="Show an answer's scores, rejected drafts and settings")
def show_trail(collection: str, answer_id: Identifier) -> Trail:
    return asking.trail(services(), asking.get_response(services(), collection, answer_id))


@router.get(f"{PREFIX}/answers/<answer_id>/receipt", summary="Export an answer, for an auditor to check offline")
def show_receipt(collection: str, answer_id: Identifier) -> Receipt:
    return issue_receipt(services(), asking.get_response(services(), collection, answer_id))


@router.get(f"{PREFIX}/answers/<answer_id>/receipt/page", summary="Give that receipt as one printable page")
def show_receipt_page(collection: str, answer_id: Identifier) -> ReceiptPage:
    return ReceiptPage(html=render_receipt(show_receipt(collection, answer_id)))


@router.post(f"{PREFIX}/search", summary="Find the closest passages, with no claim that they answer")
def search(collection: str, request: SearchRequest) -> SearchResults:
    return asking.search(services(), collection, request)
