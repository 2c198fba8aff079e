"""Routes for those who run the stack."""

from typing import Annotated, Literal

from aws_lambda_powertools.event_handler.openapi.params import Query
from aws_lambda_powertools.event_handler.router import APIGatewayRouter

from clausegate.app.api.parameters import PREFIX, Cursor, Identifier, Limit
from clausegate.app.api.replies import JobView
from clausegate.app.jobs import recovery
from clausegate.app.wiring import services
from clausegate.core.records import ResultPage

router = APIGatewayRouter()


@router.get(f"{PREFIX}/jobs", summary="List jobs that are running or have failed")
def list_jobs(
    collection: str,
    status: Annotated[Literal["running", "failed"] | None, Query()] = None,
    limit: Limit = 100,
    cursor: Cursor = None,
) -> ResultPage[JobView]:
    return recovery.list_jobs(services(), collection, status=status, limit=limit, cursor=cursor)


@router.post(f"{PREFIX}/jobs/<job_id>/retry", summary="Run a failed job again")
def retry_job(collection: str, job_id: Identifier) -> JobView:
    return recovery.retry_job(services(), collection, job_id)
