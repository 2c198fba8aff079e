"""Short, stable names for the settings, prompts and models behind a decision."""

import hashlib
import json

from pydantic_core import to_jsonable_python


def fingerprint(*parts: object) -> str:
    """Hash JSON-like values or pydantic models to 16 hex digits, whatever the order of their keys."""
    canonical = json.dumps(to_jsonable_python(parts), sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()[:16]
