"""Which optional parameters an endpoint takes. Servers and models differ, and say so only by refusing."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from clausegate.core.settings import Effort

MAX_TOKENS = 4096  # Replies are short, but some models reason without being asked.
REASONING_TOKENS = 16_384
_FORMAT = re.compile(r"response.?format|json.?(?:schema|object|mode)|structured output|grammar", re.IGNORECASE)
_EFFORT = re.compile(r"effort|reasoning.?config|thinking", re.IGNORECASE)
_NOT_A_PARAMETER = re.compile(
    r"context.(?:length|size|window)|content.(?:filter|policy)|too long|model identifier|on-demand throughput",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Dialect:
    format: Literal["json_schema", "json_object"] | None = "json_schema"
    json_mode: bool = True  # Whether the API has "json_object" at all.
    # The older name comes first: servers that do not know the newer one ignore it, and then have no limit.
    limit: Literal["max_tokens", "max_completion_tokens", "maxTokens"] | None = "max_tokens"
    temperature: bool = True
    effort: Effort | None = None

    @property
    def reasons(self) -> bool:
        return self.effort not in (None, "none")

    @property
    def max_tokens(self) -> int:
        return MAX_TOKENS + (REASONING_TOKENS if self.reasons else 0)

    def after_refusal(self, status: int, complaint: str) -> "Dialect | None":
        """Give up the parameter that a server complained of, or give None if there is nothing to give up.

        A 400 that names nothing is most often about the format, and else about the effort. A 500 counts only if it
        names its parameter.
        """
        if status not in (400, 422, 500, 501):
            return None
        if self.limit and self.limit in complaint:
            return replace(self, limit="max_completion_tokens" if self.limit == "max_tokens" else None)
        if self.temperature and "temperature" in complaint.lower():
            return replace(self, temperature=False)
        unexplained = status < 500 and not _NOT_A_PARAMETER.search(complaint)
        if self.effort and (_EFFORT.search(complaint) or (unexplained and not self.format)):
            return replace(self, effort=None)
        if self.format and (unexplained or _FORMAT.search(complaint)):
            return replace(self, format="json_object" if self.format == "json_schema" and self.json_mode else None)
        return None

    def after_prose(self) -> "Dialect":
        """Try the other way of asking for JSON next time, as this one was accepted and then ignored."""
        if self.format is None or not self.json_mode:
            return self
        return replace(self, format="json_object" if self.format == "json_schema" else "json_schema")
