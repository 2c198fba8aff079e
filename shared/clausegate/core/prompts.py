"""A prompt: fixed instructions, and a message whose variables are filled with quoted data."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from string import Template

from pydantic import JsonValue

from clausegate.core.errors import ConfigError
from clausegate.core.fingerprints import fingerprint

_DIVIDER = re.compile(r"^---[ \t]*$", re.MULTILINE)
# What a server could read as a marker of its chat template (<|im_end|>, </s>, [INST]), and what UTF-8 cannot hold.
_UNSAFE = re.compile(r"<(?=[|｜/<A-Za-z])|\[(?=/?(?:INST|SYSTEM_PROMPT|THINK)\])|[\u2028\u2029\x85\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Prompt:
    system: str
    template: str

    @classmethod
    def parse(cls, text: str, *, name: str, variables: Collection[str]) -> "Prompt":
        """Read instructions, a line of `---`, and a message that uses each of `variables` as `$name`, and no other."""
        parts = [part.strip() for part in _DIVIDER.split(text, maxsplit=1)]
        if len(parts) != 2 or not all(parts):
            raise ConfigError(f"{name}: expected the instructions, a line of `---`, and then the message.")
        system, message = parts[0], Template(parts[1])
        if not message.is_valid():
            raise ConfigError(f"{name}: a `$` in the message names no variable. Write `$$` for a dollar sign.")
        used = set(message.get_identifiers())
        if misplaced := set(Template(system).get_identifiers()) & set(variables):
            raise ConfigError(f"{name}: ${min(misplaced)} is data, so it must stand below the line of `---`.")
        if unknown := used - set(variables):
            raise ConfigError(f"{name}: ${min(unknown)} is unknown. The variables are {', '.join(sorted(variables))}.")
        if missing := set(variables) - used:
            raise ConfigError(f"{name}: ${min(missing)} is missing from the message.")
        return cls(system, message.template)

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.system, self.template)

    def user(self, **values: JsonValue) -> str:
        """Fill the message. Each value is one line of JSON, so no text can end its own quotation."""
        return Template(self.template).substitute({name: _quote(value) for name, value in values.items()})


def _quote(value: JsonValue) -> str:
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False))
