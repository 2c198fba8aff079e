"""Which optional parameters an endpoint takes. Compatible servers differ, and say so only by refusing."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal

_FORMAT = re.compile(r"response.?format|json.?(?:schema|object|mode)|structured output|grammar", re.IGNORECASE)
_ABOUT_THE_TEXT = re.compile(r"context.(?:length|size|window)|content.(?:filter|policy)|too long", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Dialect:
    format: Literal["json_schema", "json_object"] | None = "json_schema"
    # The older name comes first: servers that do not know the newer one ignore it, and then have no limit.
    limit: Literal["max_tokens", "max_completion_tokens"] | None = "max_tokens"
    temperature: bool = True

    def parameters(self, *, name: str, schema: object, max_tokens: int, temperature: float) -> dict[str, Any]:
        """Give the optional parameters. One that is not taken is left out, as a null is refused too."""
        parameters: dict[str, Any] = {self.limit: max_tokens} if self.limit else {}
        if self.temperature:
            parameters["temperature"] = temperature
        if self.format:
            parameters["response_format"] = {"type": self.format}
        if self.format == "json_schema":
            label = re.sub(r"[^A-Za-z0-9_-]", "_", name)[:64]
            parameters["response_format"]["json_schema"] = {"name": label, "schema": schema, "strict": True}
        return parameters

    def after_refusal(self, status: int, complaint: str) -> "Dialect | None":
        """Give up the parameter that a server complained of, or give None if there is nothing to give up.

        A 400 that names nothing is most often about the format. A 500 counts only if it names its parameter.
        """
        if status not in (400, 422, 500, 501):
            return None
        if self.limit and self.limit in complaint:
            return replace(self, limit="max_completion_tokens" if self.limit == "max_tokens" else None)
        if self.temperature and "temperature" in complaint.lower():
            return replace(self, temperature=False)
        unexplained = status < 500 and not _ABOUT_THE_TEXT.search(complaint)
        if self.format and (unexplained or _FORMAT.search(complaint)):
            return replace(self, format="json_object" if self.format == "json_schema" else None)
        return None

    def after_prose(self) -> "Dialect":
        """Try the other way of asking for JSON next time, as this one was accepted and then ignored."""
        if self.format is None:
            return self
        return replace(self, format="json_object" if self.format == "json_schema" else "json_schema")
