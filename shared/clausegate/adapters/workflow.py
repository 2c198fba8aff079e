"""The Step Functions state machine."""

from botocore.exceptions import ClientError

from clausegate.adapters.aws import Aws, error_code
from clausegate.core.jobs import Job

_DEAD_TOKEN = {"TaskTimedOut", "TaskDoesNotExist", "InvalidToken"}


class Workflow:
    def __init__(self, aws: Aws, arn: str) -> None:
        self._aws = aws
        self._arn = arn

    def start(self, job: Job, *, name: str) -> None:
        """Start an execution, unless one of that name has been started already."""
        try:
            self._aws.client("stepfunctions").start_execution(
                stateMachineArn=self._arn, name=name, input=job.model_dump_json(exclude_none=True)
            )
        except ClientError as error:
            if error_code(error) != "ExecutionAlreadyExists":
                raise

    def resume(self, token: str, job: Job) -> bool:
        """Wake the execution that waits on a token. Returns whether it was still waiting."""
        try:
            self._aws.client("stepfunctions").send_task_success(
                taskToken=token, output=job.model_dump_json(exclude_none=True)
            )
        except ClientError as error:
            if error_code(error) in _DEAD_TOKEN:
                return False
            raise
        return True

    def is_running(self, name: str) -> bool:
        arn = f"{self._arn.replace(':stateMachine:', ':execution:')}:{name}"
        try:
            return bool(self._aws.client("stepfunctions").describe_execution(executionArn=arn)["status"] == "RUNNING")
        except ClientError as error:
            if error_code(error) == "ExecutionDoesNotExist":
                return False
            raise
