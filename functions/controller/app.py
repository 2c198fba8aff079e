"""Plans, retrieves and verifies one clause."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from clausegate.app.answers.controller_step import run_controller
from clausegate.app.telemetry import observed
from clausegate.app.wiring import timed_services


@observed
def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    return run_controller(timed_services(context), event)
