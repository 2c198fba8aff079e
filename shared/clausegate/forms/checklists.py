"""Read a checklist: a text file with an item on each line, or a column of a csv or xlsx file."""

from collections.abc import Mapping
from pathlib import PurePath

from clausegate.core.errors import InvalidInputError
from clausegate.core.sheets import Sheet
from clausegate.forms import as_invalid_input, open_file, wording
from clausegate.forms.grid import Grid
from clausegate.forms.sheets import choose_columns
from clausegate.reading.cleaning import clean
from clausegate.reading.formats import recognise

_TEXT, _SHEETS = ("", ".txt", ".md"), (".csv", ".tsv", ".xlsx")
_HEADERS = {"item", "items", "checklist", "field", "fields", "check", "checks", "topic", "topics", "clause", "clauses"}


def read_checklist(data: bytes, *, name: str, columns: Mapping[str, str]) -> tuple[list[str], list[Sheet]]:
    """Give the items in order, and the sheets that were skipped. `columns` is as for a questionnaire."""
    suffix = PurePath(name).suffix.lower()
    with as_invalid_input():
        kind, content = recognise(data, name)
        if suffix in _TEXT and isinstance(content, str):
            return [line for each in content.splitlines() if (line := clean(each)) and not line.startswith("#")], []
        if suffix not in _SHEETS:
            raise InvalidInputError(f"A checklist must be a txt, csv or xlsx file, and this one is {kind}.")
        grids = open_file(data, name).grids
    if not columns and (plain := _plain_lists(grids)) is not None:
        return plain, []
    by_sheet = dict(columns)
    found, sheets = choose_columns(grids, by_sheet.pop("", None), by_sheet)
    return [item for each in found for item in each.questions.values()], [each for each in sheets if each.skipped]


def _plain_lists(grids: list[Grid]) -> list[str] | None:
    """In a file of one column every cell is an item, also one as short as "Term", which a form takes for a heading."""
    filled = [grid for grid in grids if grid.rows and not grid.hidden]
    if len(filled) > 1 or any(len(row.filled) > 1 for grid in filled for row in grid.rows):
        return None
    cells = [cell for grid in filled for row in grid.rows for cell in row.filled]
    headed = cells and (wording.label(cells[0]) in ("question", "statement") or cells[0].casefold() in _HEADERS)
    return cells[1:] if headed and not wording.has_question_mark(cells[0]) else cells
