"""One completion, whoever serves it: its instructions, deadline, refused parameters, token usage and parsing."""

import json
import math
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypedDict

from pydantic import BaseModel

from clausegate.adapters.llm.dialect import Dialect
from clausegate.adapters.llm.replies import NoJsonError, parse_reply
from clausegate.adapters.llm.schemas import strict_schema
from clausegate.core.errors import LlmError, LlmUnavailableError
from clausegate.core.ports import Reply

_deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)  # Each sending thread has its own.


@dataclass(frozen=True, slots=True)
class Request:
    system: str
    user: str
    reply: type[BaseModel]
    temperature: float


@dataclass(frozen=True, slots=True)
class Outcome:
    """What came back. The status is 0 when the connection failed."""

    status: int
    body: Any = None
    complaint: str = ""  # The server's own words. They can repeat the prompt or the key, so they are never shown.
    usage: tuple[int, int] | None = None  # Input and output tokens.


class ChatOptions(TypedDict, total=False):
    seconds: float  # For one completion, with all its retries.
    time_left: Callable[[], float]  # The seconds that the caller can spare, when that may be less.
    on_usage: Callable[[int, int], None]  # Is given the input and output tokens of each completion that reports them.


class ProviderChat(ABC):
    """A `core.ports.Chat` that learns what its endpoint accepts, and remembers that for as long as it lives."""

    def __init__(
        self,
        dialect: Dialect,
        *,
        seconds: float = 60.0,
        time_left: Callable[[], float] = lambda: math.inf,
        on_usage: Callable[[int, int], None] = lambda *_: None,
    ) -> None:
        self._dialect = dialect
        self._seconds = seconds
        self._time_left = time_left
        self._on_usage = on_usage

    def complete(self, *, system: str, user: str, reply: type[Reply], temperature: float = 0.0) -> Reply:
        """Make one completion, or raise `LlmError`."""
        if (seconds := min(self._seconds, self._time_left())) <= 0:
            raise LlmUnavailableError("No time is left for the LLM.")
        # The schema is in the instructions too, for servers that ignore it or cannot take it.
        schema = json.dumps(strict_schema(reply))
        shape = f"Reply with one JSON object that fits this schema, and nothing else:\n{schema}"
        request = Request(f"{system}\n\n{shape}", user, reply, temperature)
        outcome = self._exchange(request, deadline=time.monotonic() + seconds)
        if outcome.usage:
            self._on_usage(*outcome.usage)
        try:
            return parse_reply(self._read(outcome.body), reply)
        except NoJsonError:
            self._dialect = self._dialect.after_prose()
            raise

    def _exchange(self, request: Request, *, deadline: float) -> Outcome:
        """Send until a request is accepted. A dialect is kept only then, so that one bad prompt teaches nothing."""
        dialect = self._dialect
        while (outcome := self._post(request, dialect, deadline=deadline)).status != 200:
            if (simpler := dialect.after_refusal(outcome.status, outcome.complaint)) is None:
                raise LlmError(self._explain(outcome))
            dialect = simpler
        self._dialect = dialect
        return outcome

    @abstractmethod
    def _post(self, request: Request, dialect: Dialect, *, deadline: float) -> Outcome:
        """Send a request, with the client's own retries."""

    @abstractmethod
    def _read(self, body: Any) -> str:
        """Give the text of a completion that ran to its end."""

    @abstractmethod
    def _explain(self, outcome: Outcome) -> str:
        """Say what failed and what to do next, in our own words."""


def send_by(deadline: float, send: Callable[[], Outcome]) -> Outcome:
    """Send in a thread, as a socket's timeout starts again with each byte that trickles in."""
    future: Future[Outcome] = Future()

    def run() -> None:
        _deadline.set(deadline)
        try:
            future.set_result(send())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, name="llm", daemon=True).start()
    try:
        return future.result(max(0.0, deadline - time.monotonic()))
    except TimeoutError:
        raise LlmError("The LLM did not answer in time.") from None


def is_late() -> bool:
    """Tell a thread of `send_by` that nobody waits for it any more, so that it sends no retry."""
    return time.monotonic() >= _deadline.get()
