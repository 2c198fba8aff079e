"""The LLM client. `openai` is imported at the first completion, as that takes a second."""

import json
import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from clausegate.adapters.llm.chat import OpenAiChat
from clausegate.core.errors import LlmError
from clausegate.core.settings import LlmSettings

if TYPE_CHECKING:
    from clausegate.adapters.aws import Aws

__all__ = ["OpenAiChat", "open_chat"]


def open_chat(
    settings: LlmSettings, aws: "Aws", *, time_left: Callable[[], float] = lambda: math.inf
) -> OpenAiChat | None:
    """Give the chat that the environment names, or None in the embedded tier. A secret is read at first use."""
    if not settings.llm_model:
        return None
    key = partial(_read_secret, aws, settings.llm_secret_arn) if settings.llm_secret_arn else settings.llm_key
    return OpenAiChat(
        model=settings.llm_model,
        base_url=settings.llm_base_url,
        key=key,
        seconds=settings.llm_seconds,
        time_left=time_left,
    )


def _read_secret(aws: "Aws", arn: str) -> str:
    """Read a key that is the whole secret, or a value of the JSON object that the AWS console makes."""
    from botocore.exceptions import BotoCoreError, ClientError

    try:
        secret: str = aws.client("secretsmanager").get_secret_value(SecretId=arn).get("SecretString", "")
    except (BotoCoreError, ClientError) as error:
        raise LlmError(f"The secret with the LLM's key cannot be read ({type(error).__name__}).") from error
    try:
        pairs = json.loads(secret)
    except ValueError:
        pairs = None
    if isinstance(pairs, dict):
        secret = next(iter(pairs.values())) if len(pairs) == 1 else pairs.get("OPENAI_API_KEY", "")
    if not secret or not isinstance(secret, str):
        raise LlmError("The LLM's secret must be the key itself, or JSON with the key as OPENAI_API_KEY.")
    return secret
