"""`--batch FILE`: one JSON object a line, whose `ref` comes back on its output line."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from clausegate.cli.output.terminal import emit, warn
from clausegate.core.errors import ClausegateError, InvalidInputError, UnreadableError

Line = dict[str, Any]
BatchOption = Annotated[
    Path | None,
    typer.Option("--batch", metavar="FILE", help="JSON Lines; each line's `ref` comes back with its result."),
]
_FORM = "Put one whole object on each line, with no list, comment or code fence around them."


def read_batch(path: Path, *, required: Sequence[str]) -> list[Line]:
    """Read every line first, so that a malformed file is refused before any work starts."""
    from clausegate.reading.decoding import decode

    try:
        text, _ = decode(path.read_bytes())
    except OSError as error:
        raise InvalidInputError(f"Cannot read {path}: {error.strerror}.") from error
    except UnreadableError as error:
        raise InvalidInputError(f"{path}: {error}") from error
    lines = []
    for number, raw in enumerate(text.split("\n"), 1):
        if not raw.strip():
            continue
        try:
            line = json.loads(raw)
        except json.JSONDecodeError as error:
            raise InvalidInputError(f"{path}, line {number}: not JSON ({error.msg}). {_FORM}") from error
        if not isinstance(line, dict):
            raise InvalidInputError(f"{path}, line {number}: expected a JSON object. {_FORM}")
        if missing := [key for key in required if not isinstance(line.get(key), str)]:
            raise InvalidInputError(f"{path}, line {number}: `{missing[0]}` is missing, or is not text.")
        lines.append(line)
    if not lines:
        raise InvalidInputError(f"{path} has no lines.")
    return lines


def run_batch(
    lines: Sequence[Line],
    work: Callable[[Line], Mapping[str, Any]],
    *,
    show: Callable[[Mapping[str, Any]], None] | None = None,
) -> bool:
    """Work through the lines in order, as JSON unless `show` is given. One failure marks one line.

    Returns whether every line succeeded.
    """
    succeeded = True
    for line in lines:
        try:
            result = work(line)
        except ClausegateError as error:
            succeeded = False
            warn(f"Error in {line.get('ref', 'a line')}: {error}")
            if show is None:
                emit({"ref": line.get("ref"), "status": "failed", "error": str(error)})
            continue
        succeeded = succeeded and result.get("status") != "failed"
        if show is None:
            emit({"ref": line.get("ref"), **result})
        else:
            show(result)
    return succeeded
