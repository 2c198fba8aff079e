"""The parts of a questionnaire's file."""

from pydantic import BaseModel


class Sheet(BaseModel):
    """A sheet of a workbook or a table of a Word file, and what was made of it. A csv file is one, with no name."""

    name: str
    kind: str = "sheet"
    column: str | None = None  # The letter of its question column.
    questions: int = 0
    skipped: str | None = None  # Why it has none.
    choices: dict[str, str] = {}  # The columns that could hold them: each one's header, by its letter.
