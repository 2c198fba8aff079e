"""Writing to the terminal. Text from documents and users is data, so it is never markup or an escape code."""

import json
import re
import sys
from typing import Annotated

import typer
from pydantic_core import to_jsonable_python
from rich.console import Console

out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)

JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON only, one object a line.")]

# Control characters, the marks that reorder text, and bytes of a file name that are not text.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def safe(text: str) -> str:
    """Replace the characters that a terminal would act on."""
    return _UNSAFE.sub("\ufffd", text)


def emit(value: object) -> None:
    """Print a dict or a pydantic model as one line of JSON."""
    sys.stdout.write(json.dumps(value, default=to_jsonable_python) + "\n")
    sys.stdout.flush()


def warn(message: str) -> None:
    """Print one line on standard error."""
    err.print(safe(message), soft_wrap=True)
