"""`core.ports.Chat` over any endpoint that speaks OpenAI's chat completions."""

import json
import math
import re
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from clausegate.adapters.llm.dialect import Dialect
from clausegate.adapters.llm.replies import NoJsonError, parse_reply, read_content
from clausegate.core.errors import ConfigError, LlmError, LlmUnavailableError
from clausegate.core.ports import Reply

if TYPE_CHECKING:
    from clausegate.adapters.llm.endpoint import Endpoint, Outcome

OPENAI_URL = "https://api.openai.com/v1"
_ADVICE = {
    401: "Check the key.",
    403: "Check that the key may use this model.",
    404: "Check CLAUSEGATE_LLM_MODEL, and that OPENAI_BASE_URL ends in the API's version, such as /v1.",
}
# These come with 429, as a rate limit does.
_UNPAID = re.compile(r"insufficient_quota|credit_balance_exhausted|(?:spend|usage)_limit_exceeded")


class OpenAiChat:
    """Learns what its endpoint accepts, and remembers that for as long as it lives.

    `seconds` bounds one completion, with all its retries. `time_left` gives the seconds that the caller can spare,
    when that may be less. `key` may be a function, which is called at first use and again after a 401.
    """

    def __init__(
        self,
        *,
        model: str,
        base_url: str | None = None,
        key: str | Callable[[], str] | None = None,
        seconds: float = 60.0,
        time_left: Callable[[], float] = lambda: math.inf,
        max_tokens: int = 4096,  # Replies are short, but reasoning counts too.
    ) -> None:
        if base_url and not _is_http(base_url.strip()):
            raise ConfigError("OPENAI_BASE_URL must be a URL such as http://localhost:8080/v1.")
        if not base_url and not key:
            raise ConfigError("CLAUSEGATE_LLM_MODEL is set, so OPENAI_API_KEY or OPENAI_BASE_URL must be set too.")
        self.model = model
        self._base_url = (base_url or OPENAI_URL).strip()
        self._key = key
        self._seconds = seconds
        self._time_left = time_left
        self._max_tokens = max_tokens
        self._dialect = Dialect()
        self._endpoint: Endpoint | None = None

    def complete(self, *, system: str, user: str, reply: type[Reply], temperature: float = 0.0) -> Reply:
        """Make one completion, or raise `LlmError`."""
        from clausegate.adapters.llm.endpoint import strict_schema

        if (seconds := min(self._seconds, self._time_left())) <= 0:
            raise LlmUnavailableError("No time is left for the LLM.")
        schema = strict_schema(reply)
        # The schema is in the instructions too, for servers that ignore it or cannot take it.
        shape = f"Reply with one JSON object that fits this schema, and nothing else:\n{json.dumps(schema)}"
        messages = [{"role": "system", "content": f"{system}\n\n{shape}"}, {"role": "user", "content": user}]

        def request(dialect: Dialect) -> dict[str, Any]:
            optional = dialect.parameters(
                name=reply.__name__, schema=schema, max_tokens=self._max_tokens, temperature=temperature
            )
            if _is_openai(self._base_url):  # A project there may log every call. Other servers refuse the parameter.
                optional["store"] = False
            return {"model": self.model, "messages": messages, **optional}

        body = self._exchange(request, deadline=time.monotonic() + seconds)
        try:
            return parse_reply(read_content(body), reply)
        except NoJsonError:
            self._dialect = self._dialect.after_prose()
            raise

    def _exchange(self, request: Callable[[Dialect], dict[str, Any]], *, deadline: float) -> bytes:
        """Send until a request is accepted. A dialect is kept only then, so that one bad prompt teaches nothing."""
        dialect = self._dialect
        while (outcome := self._connect().post(request(dialect), deadline=deadline)).status != 200:
            if (simpler := dialect.after_refusal(outcome.status, outcome.complaint)) is None:
                if outcome.status == 401:
                    self._endpoint = None  # The secret may have been rotated.
                raise LlmError(_explain(outcome))
            dialect = simpler
        self._dialect = dialect
        return outcome.body

    def _connect(self) -> "Endpoint":
        from clausegate.adapters.llm.endpoint import Endpoint

        if self._endpoint is None:
            key = ((self._key() if callable(self._key) else self._key) or "none").strip()  # Local servers need none.
            if not (key and key.isascii() and key.isprintable()):
                raise LlmError("The LLM's key is blank, or holds characters that no key has.")
            self._endpoint = Endpoint(base_url=self._base_url, key=key)
        return self._endpoint


def _is_http(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and url.isprintable()
    except ValueError:
        return False


def _is_openai(url: str) -> bool:
    return f".{urlsplit(url).hostname}".endswith(f".{urlsplit(OPENAI_URL).hostname}")


def _explain(outcome: "Outcome") -> str:
    if outcome.status == 0:
        return "The LLM's endpoint cannot be reached. Check OPENAI_BASE_URL."
    unpaid = outcome.status == 402 or _UNPAID.search(outcome.complaint)
    advice = "Check the account's credit and spend limits." if unpaid else _ADVICE.get(outcome.status, "")
    return f"The LLM's endpoint answered HTTP {outcome.status}. {advice}".strip()
