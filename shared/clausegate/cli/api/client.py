"""The REST API, as the commands and the console call it."""

import json
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar
from urllib.parse import quote, urlencode

import urllib3
from pydantic import BaseModel, ValidationError
from tenacity import Retrying, retry_if_result, stop_after_attempt, wait_exponential

from clausegate.app.api.replies import UploadTicket
from clausegate.core import errors

Json = dict[str, Any]
Signer = Callable[[str, str, bytes | None, dict[str, str]], dict[str, str]]  # Method, URL, body, headers.

Reply = TypeVar("Reply", bound=BaseModel)

ATTEMPTS = 6
_TIMEOUT = urllib3.Timeout(connect=10, read=300)
_ERRORS: dict[str, type[errors.ClausegateError]] = {
    "invalid_input": errors.InvalidInputError,
    "not_found": errors.NotFoundError,
    "conflict": errors.ConflictError,
    "busy": errors.BusyError,
    "models_missing": errors.ModelsMissingError,
}


@dataclass(frozen=True)
class Client:
    """A path that begins with "/" is taken from the API's root, and any other from the collection's."""

    url: str
    collection: str
    sign: Signer
    pool: urllib3.PoolManager = field(default_factory=lambda: urllib3.PoolManager(maxsize=16))

    def get(self, shape: type[Reply], path: str, **query: object) -> Reply:
        return _parsed(shape, self.call("GET", path, query=query))

    def post(
        self, shape: type[Reply], path: str, body: Json | None = None, *, key: str | None = None, **query: object
    ) -> Reply:
        given = {name: value for name, value in (body or {}).items() if value is not None}
        return _parsed(shape, self.call("POST", path, body=given, query=query, key=key))

    def delete(self, shape: type[Reply], path: str) -> Reply:
        return _parsed(shape, self.call("DELETE", path))

    def pages(self, shape: type[Reply], path: str, **query: object) -> Iterator[Reply]:
        """Give every item of a list."""
        page: Json = {}
        while not page or page["next"]:
            page = self.call("GET", path, query=query | {"cursor": page.get("next")})
            yield from (_parsed(shape, item) for item in page["items"])

    def poll(self, shape: type[Reply], path: str, **query: object) -> Iterator[Reply]:
        """Get a path again and again."""
        return (self.get(shape, path, **query) for _ in ticks())

    def call(
        self,
        method: str,
        path: str,
        *,
        body: Mapping[str, Any] | None = None,
        query: Mapping[str, object] | None = None,
        key: str | None = None,
    ) -> Json:
        """Make a request, again if it was throttled, or if it failed on the way and is safe to repeat."""
        given = {name: value for name, value in (query or {}).items() if value is not None}
        target = quote(path if path.startswith("/") else f"/v1/collections/{self.collection}/{path}")
        target += f"?{urlencode(given, quote_via=quote)}" if given else ""
        data = None if body is None else json.dumps(body).encode()
        again = (429, 502, 504) if method == "GET" or key else (429,)
        retrying = Retrying(
            retry=retry_if_result(lambda reply: reply.status in again),
            stop=stop_after_attempt(ATTEMPTS),
            wait=wait_exponential(0.25),
            retry_error_callback=lambda state: state.outcome and state.outcome.result(),
        )
        return _result(retrying(self.send, method, target, data, {"Idempotency-Key": key} if key else {}))

    def send(self, method: str, target: str, data: bytes | None, headers: dict[str, str]) -> urllib3.BaseHTTPResponse:
        """Sign and send one request, and give the reply whatever its status."""
        url = self.url + target
        return self.fetch(
            method, url, data, self.sign(method, url, data, headers | {"Content-Type": "application/json"})
        )

    def put_file(self, ticket: UploadTicket, data: bytes) -> None:
        """Send a file to the presigned URL of a ticket."""
        if (status := self.fetch("PUT", str(ticket.url), data, ticket.headers).status) != 200:
            raise errors.ClausegateError(f"S3 refused the upload with status {status}.")

    def get_file(self, url: str) -> bytes:
        """Fetch a file from a presigned URL."""
        if (reply := self.fetch("GET", url)).status != 200:
            raise errors.ClausegateError(f"S3 refused the download with status {reply.status}.")
        return reply.data

    def fetch(
        self, method: str, url: str, data: bytes | None = None, headers: Mapping[str, str] | None = None
    ) -> urllib3.BaseHTTPResponse:
        retries = urllib3.Retry(2, backoff_factor=0.2, status_forcelist=(500, 503) if method == "PUT" else ())
        retries.respect_retry_after_header = retries.raise_on_status = False
        try:
            return self.pool.request(method, url, body=data, headers=headers, timeout=_TIMEOUT, retries=retries)
        except urllib3.exceptions.HTTPError as error:
            raise errors.ClausegateError(
                f"The stack at {urllib3.util.parse_url(url).netloc} does not answer. Nothing that it stored is lost."
            ) from error


def ticks() -> Iterator[None]:
    """Tick at once, and then less often the longer that it goes on."""
    began = time.monotonic()
    while True:
        yield
        time.sleep(min(1, 0.04 + (time.monotonic() - began) / 10))


def _parsed(shape: type[Reply], body: Json) -> Reply:
    try:
        return shape.model_validate(body)
    except ValidationError as error:
        raise errors.ClausegateError(
            f"The stack's reply is not as expected ({errors.explain(error)[:200]}). Upgrade the older one."
        ) from error


def _result(reply: urllib3.BaseHTTPResponse) -> Json:
    try:
        body: Json = dict(reply.json())
    except (ValueError, TypeError):
        body = {}
    if reply.status < 300:
        return body
    if "error" in body:
        raise _ERRORS.get(body["error"], errors.ClausegateError)(body.get("message"))
    message = body.get("message") or body.get("Message") or "no reason was given"  # From API Gateway itself.
    raise errors.ClausegateError(f"The API answered {reply.status}: {' '.join(str(message).split())[:400]}")
