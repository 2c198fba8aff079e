"""The columns of a sheet that may hold its questions.

Candidates rank by a header such as "Question", then by cells that are questions, then by cells that are
sentences under a header such as "Requirement".
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

from clausegate.forms import wording
from clausegate.forms.grid import Grid, letters
from clausegate.reading import limits
from clausegate.reading.tables import Row
from clausegate.reading.tables.rows import column_of

_SAMPLE = 300  # Rows by which a column is judged.
_MOST = 0.4  # The share of a column's cells that counts as most. Under half, as some cells are headings.
_TIE_BREAK = 3  # To break a tie, a column needs this many times the other's question marks.


class Signal(IntEnum):
    """Why a column may hold the questions, weakest first."""

    NONE = 0
    TEXT = 1  # Suggested in error messages, but never chosen automatically.
    FALLBACK = 2  # Sentences with no answer column. With no header either, they may be prose.
    STATEMENTS = 3
    ASKS = 4
    HEADER = 5


@dataclass(frozen=True, slots=True)
class Candidate:
    grid: Grid
    column: int
    header: Row | None
    signal: Signal
    marks: int = 0  # Cells with a question mark.

    @property
    def title(self) -> str:
        return ((self.header and self.header.at(self.column)) or "")[:40]

    def __str__(self) -> str:
        return letters(self.column) + (f' ("{self.title}")' if self.title else "")


def best(candidates: list[Candidate]) -> list[Candidate]:
    signal = max(candidate.signal for candidate in candidates)
    equals = [candidate for candidate in candidates if candidate.signal == signal]
    marks = max(candidate.marks for candidate in equals)
    return [one for one in equals if signal == Signal.HEADER or not marks or one.marks * _TIE_BREAK > marks]


def find_candidates(grid: Grid) -> list[Candidate]:
    top = grid.rows[:_SAMPLE]
    columns = {column for row in top for column, text in enumerate(row.cells) if text}
    columns -= grid.hidden_columns
    headers = _header_rows(grid)
    judged = (_judge(grid, column, _header(grid, column, headers)) for column in sorted(columns))
    return [candidate for candidate in judged if candidate.signal]


def _judge(grid: Grid, column: int, header: Row | None) -> Candidate:
    below = [row for row in grid.rows[:_SAMPLE] if row.at(column) and (not header or row.number > header.number)]
    # A heading that is merged across the table says nothing of the column in which it starts.
    single = [row for row in below if row.at(column + 1) is not None or wording.asks(row.at(column) or "")]
    texts = [row.at(column) or "" for row in single or below]

    def mostly(test: Callable[[str], bool]) -> bool:
        return bool(texts) and sum(map(test, texts)) >= _MOST * len(texts)

    label = wording.label(header.at(column)) if header else None
    answered = header is not None and "answer" in map(wording.label, header.cells)
    # "Security questions" alone in its row may be the title, above a column of topics.
    titled = header is not None and len(header.filled) == 1 and not wording.is_plain_question_label(header.filled[0])
    if label == "question" and mostly(wording.is_sentence if titled else _is_phrase):
        signal = Signal.HEADER
    elif not mostly(wording.is_sentence):
        signal = Signal.ASKS if not label and mostly(wording.has_question_mark) else Signal.NONE
    elif label in ("answer", "aside"):
        signal = Signal.TEXT
    elif mostly(wording.asks):
        signal = Signal.ASKS
    elif answered:
        signal = Signal.STATEMENTS
    else:
        signal = Signal.FALLBACK if label == "statement" or not header else Signal.TEXT
    return Candidate(grid, column, header, signal, sum(map(wording.has_question_mark, texts)))


def _is_phrase(text: str) -> bool:
    return wording.words(text) > 1 or wording.asks(text)


def _header_rows(grid: Grid) -> list[Row]:
    """Give the rows that could be the header, ranked by how many typical header words they hold."""
    merits = []
    for row in grid.rows[: limits.HEADER_SEARCH]:
        cells = row.filled
        known = [kind for text in cells if (kind := wording.label(text))]
        plain = any(map(wording.is_plain_question_label, cells))
        asking = any(wording.asks(text) and wording.is_sentence(text) for text in cells)
        if plain or len(known) > (1 if asking else 0):
            merits.append((len(known) + plain, len(cells), row))
    if any(known > 1 and width > 1 for known, width, _ in merits):
        merits = [merit for merit in merits if merit[1] > 1]  # A cell on its own is then a title or a heading.
    return [row for *_, row in sorted(merits, key=lambda merit: (-merit[0], merit[1] == 1))]


def _header(grid: Grid, column: int, likely: list[Row]) -> Row | None:
    """Give the header that stands above a column's questions."""
    texts = [(row, row.at(column) or "") for row in grid.rows[:_SAMPLE] if row.at(column)]
    asking = [row.number for row, text in texts if wording.has_question_mark(text)]
    for row in likely:
        text, above = row.at(column) or "", sum(number < row.number for number in asking)
        if wording.label(text) == "question" and (wording.is_plain_question_label(text) or not above):
            return row
        # A lone "Access control" is a heading, and "No" or "Owner" beside a sentence is its answer.
        kinds = [kind for kind in map(wording.label, row.cells) if kind]
        whole = len(kinds) > 1 or (not above and (row is grid.rows[0] or "answer" in kinds))
        if whole and above * 2 <= len(asking) and (wording.label(text) or not wording.is_sentence(text)):
            return row
    for row, _ in texts[: limits.HEADER_SEARCH]:
        if len(row.filled) > 1:
            short = all(wording.words(cell) and not wording.is_sentence(cell) for cell in row.filled)
            return row if short and not any(number <= row.number for number in asking) else None
    return None


def by_letter(grid: Grid, wanted: str) -> Candidate | None:
    if re.fullmatch("[A-Za-z]{1,3}", wanted):
        column = column_of(wanted)
        if any(_is_phrase(row.at(column) or "") for row in grid.rows[:_SAMPLE]):
            return Candidate(grid, column, _header(grid, column, _header_rows(grid)), Signal.HEADER)
    return None


def by_header(grid: Grid, wanted: str) -> list[Candidate]:
    for row in [*_header_rows(grid), *grid.rows[: limits.HEADER_SEARCH]]:
        if columns := [at for at, text in enumerate(row.cells) if text and text.casefold() == wanted.casefold()]:
            return [Candidate(grid, column, row, Signal.HEADER) for column in columns]
    return []
