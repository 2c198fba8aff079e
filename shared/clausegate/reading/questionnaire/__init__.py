"""Find the questions in an xlsx or csv file, and write answers beside them."""

import csv
import io
from collections.abc import Mapping
from dataclasses import astuple, dataclass

from clausegate.core.errors import InvalidInputError
from clausegate.reading.decoding import decode

MAX_QUESTIONS = 1000
_HEADERS = ["Draft answer", "Draft quote", "Draft source", "Draft confidence", "Draft status"]


@dataclass(frozen=True, slots=True)
class Filled:
    answer: str
    quote: str
    source: str
    confidence: float | None
    status: str


def find_questions(data: bytes, *, name: str, column: str | None = None) -> list[str]:
    rows = _rows(data)
    at = _column(rows, column)
    questions = [row[at] for row in rows[1:] if row[at]]
    if not 0 < len(questions) <= MAX_QUESTIONS:
        raise InvalidInputError(f"{name} has {len(questions):,} questions, and the limit is {MAX_QUESTIONS:,}.")
    return questions


def write_answers(data: bytes, filled: Mapping[str, Filled], *, name: str, column: str | None = None) -> bytes:
    rows = _rows(data)
    at = _column(rows, column)
    added = [_HEADERS, *(astuple(filled[row[at]]) if row[at] in filled else () for row in rows[1:])]
    if not data.startswith(b"PK"):
        text = io.StringIO()
        csv.writer(text).writerows([*row, *more] for row, more in zip(rows, added, strict=True))
        return text.getvalue().encode()
    from openpyxl import load_workbook

    book, out = load_workbook(io.BytesIO(data)), io.BytesIO()
    for number, more in enumerate(added, 1):
        for place, value in enumerate(more, len(rows[0]) + 1):
            book.worksheets[0].cell(number, place, value)
    book.save(out)
    return out.getvalue()


def _rows(data: bytes) -> list[list[str]]:
    if not data.startswith(b"PK"):
        return [row for row in csv.reader(io.StringIO(decode(data))) if row]
    from openpyxl import load_workbook

    return [[str(cell or "") for cell in row] for row in load_workbook(io.BytesIO(data)).worksheets[0].values]


def _column(rows: list[list[str]], column: str | None) -> int:
    for at, header in enumerate(rows[0] if rows else ()):
        if (column or "question").lower() in header.lower():
            return at
    raise InvalidInputError("The question column is not clear. Name it with --column.")
