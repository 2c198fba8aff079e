"""Recognises the text of a scanned page."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from clausegate.app.documents.ocr_step import recognise_scans
from clausegate.app.telemetry import observed
from clausegate.app.wiring import services
from clausegate.core.jobs import Job


@observed
def handler(event: dict[str, Any], context: LambdaContext) -> None:
    recognise_scans(services(), Job.model_validate(event))
