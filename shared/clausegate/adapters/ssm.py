"""One SSM parameter."""

from aws_lambda_powertools.utilities.parameters import SSMProvider
from aws_lambda_powertools.utilities.parameters.exceptions import GetParameterError, SetParameterError

from clausegate.adapters.aws import Aws
from clausegate.core.errors import BusyError


class Parameter:
    def __init__(self, aws: Aws, name: str) -> None:
        self._provider = SSMProvider(boto3_client=aws.client("ssm"))
        self._name = name

    def read(self) -> str:
        try:
            return str(self._provider.get(self._name, force_fetch=True))
        except GetParameterError as error:
            raise BusyError(f"The parameter {self._name} cannot be read just now. Try again.") from error

    def write(self, value: str) -> None:
        try:
            self._provider.set(self._name, value, overwrite=True)
        except SetParameterError as error:
            raise BusyError(f"The parameter {self._name} cannot be written just now. Try again.") from error
