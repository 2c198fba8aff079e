"""Does the proposal serve its objective, can it be done, and is it new?"""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from clausegate.app.proposals.sentinel_step import run_sentinel
from clausegate.app.telemetry import observed
from clausegate.app.wiring import timed_services


@observed
def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    return run_sentinel(timed_services(context), event)
