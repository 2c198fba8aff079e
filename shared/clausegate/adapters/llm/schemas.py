"""A reply's JSON Schema, as structured outputs want it."""

import re
from collections.abc import Collection
from typing import Any

from pydantic import BaseModel


def strict_schema(shape: type[BaseModel], *, without: Collection[str] = ()) -> dict[str, Any]:
    """Require every field and allow no others. `without` names the keywords to leave out."""

    def strict(schema: dict[str, Any]) -> dict[str, Any]:
        schema = {
            key: value for key, value in schema.items() if key not in without and (key, value) != ("default", None)
        }
        if "$ref" in schema and len(schema) > 1:  # OpenAI refuses any keyword beside a reference.
            schema["anyOf"] = [{"$ref": schema.pop("$ref")}]
        for key in schema.keys() & {"properties", "$defs"}:
            schema[key] = {name: strict(each) for name, each in schema[key].items()}
        if "anyOf" in schema:
            schema["anyOf"] = [strict(each) for each in schema["anyOf"]]
        if "items" in schema:
            schema["items"] = strict(schema["items"])
        if "properties" in schema:
            schema |= {"additionalProperties": False, "required": list(schema["properties"])}
        return schema

    return strict(shape.model_json_schema())


def schema_name(shape: type[BaseModel]) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", shape.__name__)[:64]
