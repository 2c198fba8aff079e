"""Naming a questionnaire's columns on the command line."""

from typing import Annotated

import typer

_HELP = "header or letter, if it is not found. SHEET!COLUMN is for one sheet, and may be repeated."
ColumnOption = Annotated[list[str] | None, typer.Option("--column", metavar="COLUMN", help=f"The questions' {_HELP}")]
AnswerColumnOption = Annotated[
    list[str] | None, typer.Option("--answer-column", metavar="COLUMN", help=f"The answers' {_HELP}")
]
CommentColumnOption = Annotated[
    list[str] | None, typer.Option("--comment-column", metavar="COLUMN", help=f"The comments' {_HELP}")
]


def by_sheet(given: list[str] | None) -> dict[str, str]:
    """Read "Security!C" as a spreadsheet does. "Security!-" leaves the sheet out, and "Answer this!" is a header."""
    columns: dict[str, str] = {}
    for each in given or ():
        sheet, _, column = each.rpartition("!")
        columns |= {sheet: "" if column == "-" else column} if sheet and column[:1].strip() else {"": each}
    return columns
