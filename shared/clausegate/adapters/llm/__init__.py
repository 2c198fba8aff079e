"""The LLM clients. `openai` takes a second to import, so that waits for the first completion that needs it."""

import json
import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from clausegate.adapters.llm.chat import OpenAiChat
from clausegate.adapters.llm.completion import ChatOptions, ProviderChat
from clausegate.core.errors import ConfigError, LlmError
from clausegate.core.settings import NO_LOCAL_BEDROCK, LlmSettings

if TYPE_CHECKING:
    from clausegate.adapters.aws import Aws

__all__ = ["OpenAiChat", "open_chat"]


def open_chat(
    settings: LlmSettings,
    aws: "Aws",
    *,
    time_left: Callable[[], float] = lambda: math.inf,
    on_usage: Callable[[int, int], None] = lambda *_: None,
) -> ProviderChat | None:
    """Give the chat that the environment names, or None in the embedded tier. A secret is read at first use.

    `on_usage` is given the input and output tokens of each completion that reports them, even if its reply is unusable.
    """
    if not settings.llm_model:
        return None
    options = ChatOptions(seconds=settings.llm_seconds, time_left=time_left, on_usage=on_usage)
    if settings.llm_provider == "bedrock":
        from clausegate.adapters.llm.bedrock import BedrockChat

        if aws.endpoint:  # The local engine would answer with canned text.
            raise ConfigError(NO_LOCAL_BEDROCK)
        return BedrockChat(aws, model=settings.llm_model, effort=settings.llm_effort, **options)
    key = partial(_read_secret, aws, settings.llm_secret_arn) if settings.llm_secret_arn else settings.llm_key
    return OpenAiChat(
        model=settings.llm_model, base_url=settings.llm_base_url, key=key, effort=settings.llm_effort, **options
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
