"""Plans, retrieves and verifies one clause."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from clausegate.app.controller_step import control
from clausegate.app.telemetry import observed
from clausegate.app.wiring import timed_services


@observed
def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    return control(timed_services(context), event)
