"""Finds the questions of a questionnaire, and writes the answers beside them."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from clausegate.app.questionnaires.fill_step import fill
from clausegate.app.telemetry import observed
from clausegate.app.wiring import services


@observed
def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    return fill(services(), event)
