"""Parameters that several routes share."""

from typing import Annotated

from aws_lambda_powertools.event_handler.openapi.params import Header, Path, Query

from clausegate.core.names import ID_PATTERN, ID_PREFIX_PATTERN

PREFIX = "/v1/collections/<collection>"
MAX_WAIT_SECONDS = 25  # API Gateway gives up at 29.

Identifier = Annotated[str, Path(pattern=ID_PATTERN)]
IdPrefix = Annotated[str | None, Query(pattern=ID_PREFIX_PATTERN, description="Only those whose id begins so.")]
Limit = Annotated[int, Query(ge=1, le=200)]
Cursor = Annotated[str | None, Query(description="The `next` of the page before.")]
Wait = Annotated[float, Query(ge=0, le=MAX_WAIT_SECONDS, description="Seconds to wait for the end.")]
IdempotencyKey = Annotated[
    str | None, Header(alias="Idempotency-Key", max_length=200, description="The same key gives the same job.")
]
