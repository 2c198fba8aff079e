"""Find the questions in an xlsx or csv file, and write drafts beside them. Bytes in, bytes out."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from clausegate.core.errors import InvalidInputError, UnreadableError
from clausegate.forms.columns import choose_columns
from clausegate.forms.delimited import Delimited
from clausegate.forms.drafts import DIFFERS, Filled, Layout, lay_out, plan_changes, set_drafts_aside
from clausegate.reading import limits
from clausegate.reading.formats import recognise

if TYPE_CHECKING:
    from clausegate.forms.workbook import Workbook

__all__ = ["DIFFERS", "MAX_QUESTIONS", "Filled", "read_rows", "write_answers"]

MAX_QUESTIONS = 1000


class QuestionRow(NamedTuple):
    """A question, with the status that an earlier fill wrote beside it, if any."""

    question: str
    status: str


def read_rows(data: bytes, *, name: str, column: str | None = None) -> list[QuestionRow]:
    """Give the question rows of all sheets, in order. `column` is a header's text or a letter.

    A file that `write_answers` would refuse is refused here too, before time is spent on answering.
    """
    rows = []
    with _as_invalid_input():
        for layout in _layouts(_open(data, name), column):
            for number, question in layout.questions.items():
                rows.append(QuestionRow(question, layout.draft_cells(number)[-1] or ""))
    return rows


def write_answers(data: bytes, filled: Mapping[str, Filled], *, name: str, column: str | None = None) -> bytes:
    """Give the same file with five draft columns. A question that `filled` lacks is left as it is."""
    with _as_invalid_input():
        file = _open(data, name)
        return file.write([(layout, plan_changes(layout, filled)) for layout in _layouts(file, column)])


def _open(data: bytes, name: str) -> "Workbook | Delimited":
    limits.enforce_size(len(data))
    kind, content = recognise(data, name)
    if kind == "xlsx":
        from clausegate.forms.workbook import Workbook

        return Workbook(data)
    # A list with one question per line has no delimiter, so only its extension shows that it is a csv file.
    if isinstance(content, str) and (kind == "csv" or (kind != "html" and name.lower().endswith((".csv", ".tsv")))):
        return Delimited(data, name=name)
    raise InvalidInputError(f"A questionnaire must be an xlsx or csv file, and this one is {kind}.")


def _layouts(file: "Workbook | Delimited", column: str | None) -> list[Layout]:
    for grid in file.grids:
        set_drafts_aside(grid)
    layouts = [lay_out(found) for found in choose_columns(file.grids, column)]
    if (count := sum(len(layout.questions) for layout in layouts)) > MAX_QUESTIONS:
        raise InvalidInputError(
            f"The questionnaire has {count:,} questions, and the limit is {MAX_QUESTIONS:,}. Split it into parts."
        )
    return layouts


@contextmanager
def _as_invalid_input() -> Iterator[None]:
    try:
        yield
    except UnreadableError as error:
        raise InvalidInputError(str(error)) from error
