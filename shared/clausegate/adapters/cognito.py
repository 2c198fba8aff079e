"""The Cognito user pool of the team's console. It knows who a person is, and nothing of what they may do."""

from botocore.exceptions import ClientError

from clausegate.adapters.aws import Aws, error_code
from clausegate.core.errors import BusyError, ConflictError


class UserPool:
    def __init__(self, aws: Aws, pool_id: str) -> None:
        self._aws, self._id = aws, pool_id

    def invite(self, email: str) -> bool:
        """Mail a temporary password, or a new one if they have never signed in. Returns whether any was sent."""
        attributes = [{"Name": "email", "Value": email}, {"Name": "email_verified", "Value": "true"}]
        mail = {"Username": email, "DesiredDeliveryMediums": ["EMAIL"]}
        return self._call(
            "admin_create_user", "UsernameExistsException", **mail, UserAttributes=attributes
        ) or self._call("admin_create_user", "UnsupportedUserStateException", **mail, MessageAction="RESEND")

    def remove(self, email: str) -> None:
        self._call("admin_delete_user", "UserNotFoundException", Username=email)

    def _call(self, operation: str, needless: str, **request: object) -> bool:
        try:
            getattr(self._aws.client("cognito-idp"), operation)(UserPoolId=self._id, **request)
        except ClientError as error:
            if error_code(error) == needless:
                return False
            if error_code(error) == "TooManyRequestsException":
                raise BusyError("Cognito is busy. Try again.") from error
            if error_code(error) == "LimitExceededException":
                raise ConflictError(
                    "The access is stored, but Cognito will send no more mail today. Invite them tomorrow."
                ) from error
            raise
        return True
