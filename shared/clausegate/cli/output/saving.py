"""Writing a file that a user asked for, whole or not at all."""

import os
from pathlib import Path
from typing import Annotated, Literal

import typer

from clausegate.core.errors import ClausegateError, InvalidInputError

SpreadsheetOption = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="An xlsx or csv file to write.")
]


def check_writable(path: Path) -> None:
    """Refuse before the work what would be refused after it."""
    if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir can raise.
        raise InvalidInputError(f"{path} is a folder. Name the file to write.")
    if not os.access(path.parent, os.W_OK):
        raise InvalidInputError(f"{path} cannot be written: its folder does not exist, or is read-only.")


def check_suffix(path: Path, *, like: str) -> None:
    if (suffix := path.suffix.lower()) in (".csv", ".xlsx", ".docx") and not like.lower().endswith(suffix):
        raise InvalidInputError(f"The output has the input's format, so its name cannot end in {path.suffix}.")


def save(path: Path, data: bytes) -> None:
    partial = path.with_name(f".{os.getpid()}.partial")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    except OSError as error:
        raise ClausegateError(f"{path} cannot be written: {error.strerror}.") from error
    finally:
        partial.unlink(missing_ok=True)


def spreadsheet_kind(path: Path) -> Literal["xlsx", "csv"]:
    """Check an output before the work, and give its format."""
    check_writable(path)
    if (suffix := path.suffix.lower()) not in (".xlsx", ".csv"):
        raise InvalidInputError("The output's name must end in .xlsx or .csv.")
    return "csv" if suffix == ".csv" else "xlsx"
