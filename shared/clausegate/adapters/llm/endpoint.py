"""One request to a chat-completions endpoint, with the client's retries, ended by a deadline.

Importing this imports `openai`.
"""

import threading
import time
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

import httpx2
import openai
from pydantic import BaseModel

from clausegate.core.errors import LlmError

MAX_BODY_BYTES = 2_000_000
CONNECT_SECONDS = 5.0
MAX_RETRIES = 2
_FAULT_FIELDS = ("error", "detail", "param", "loc", "type", "code", "message", "msg")


@dataclass(frozen=True, slots=True)
class Outcome:
    """What came back. The status is 0 when the connection failed."""

    status: int
    body: bytes = b""
    complaint: str = ""  # The server's own words. They can repeat the prompt or the key, so they are never shown.


class Endpoint:
    def __init__(self, *, base_url: str, key: str) -> None:
        self._sender = threading.local()
        # A redirect would send document text to a host that nobody configured.
        client = openai.DefaultHttpxClient(follow_redirects=False, event_hooks={"request": [self._stop_if_late]})
        self._client = openai.OpenAI(base_url=base_url, api_key=key, max_retries=MAX_RETRIES, http_client=client)

    def post(self, request: dict[str, Any], *, deadline: float) -> Outcome:
        """Send a request. It runs in a thread, as a socket's timeout starts again with each byte that trickles in."""
        future: Future[Outcome] = Future()

        def send() -> None:
            try:
                future.set_result(self._send(request, deadline))
            except Exception as error:
                future.set_exception(error)

        threading.Thread(target=send, name="llm", daemon=True).start()
        try:
            return future.result(max(0.0, deadline - time.monotonic()))
        except TimeoutError:
            raise LlmError("The LLM did not answer in time.") from None

    def _stop_if_late(self, _: httpx2.Request) -> None:
        """Keep a thread that nobody waits for any more from sending a retry."""
        if time.monotonic() >= self._sender.deadline:
            raise httpx2.ConnectTimeout("The deadline has passed.")

    def _send(self, request: dict[str, Any], deadline: float) -> Outcome:
        self._sender.deadline = deadline
        seconds = max(0.001, deadline - time.monotonic())
        timeout = openai.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS))
        body = bytearray()
        try:
            with self._client.chat.completions.with_streaming_response.create(**request, timeout=timeout) as response:
                for chunk in response.iter_bytes():
                    body += chunk
                    if time.monotonic() > deadline:
                        raise TimeoutError
                    if len(body) > MAX_BODY_BYTES:
                        raise LlmError("The LLM's reply is too large.")
        except openai.APIStatusError as error:
            return Outcome(error.status_code, b"", _complaint(error.body))
        except (openai.APIConnectionError, httpx2.HTTPError):
            if time.monotonic() >= deadline:
                raise TimeoutError from None
            return Outcome(0)
        return Outcome(200, bytes(body))


def strict_schema(shape: type[BaseModel]) -> object:
    """Give a shape's JSON Schema as Structured Outputs wants it: every field required, and no others allowed."""
    return openai.pydantic_function_tool(shape)["function"]["parameters"]


def _complaint(body: object) -> str:
    """Keep the fields that name the fault. Others may echo the request, and with it every parameter's name."""
    if isinstance(body, list):
        return " ".join(map(_complaint, body))
    if isinstance(body, dict):
        return _complaint([body.get(key) for key in _FAULT_FIELDS])
    return body if isinstance(body, str) else ""
