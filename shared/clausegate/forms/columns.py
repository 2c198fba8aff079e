"""Choose each sheet's question column, or say why that cannot be done.

Candidates rank by a header such as "Question", then by cells that are questions, then by cells that are
sentences under a header such as "Requirement". A tie is an error, never a guess.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

from clausegate.core.errors import InvalidInputError
from clausegate.forms import wording
from clausegate.forms.grid import Grid, letters
from clausegate.forms.rows import QuestionColumn, pick_questions
from clausegate.reading import limits
from clausegate.reading.cleaning import clean
from clausegate.reading.tables import Row
from clausegate.reading.tables.rows import column_of

_SAMPLE = 300  # Rows by which a column is judged.
_MOST = 0.4  # The share of a column's cells that counts as most. Under half, as some cells are headings.
_TIE_BREAK = 3  # To break a tie, a column needs this many times the other's question marks.
_MAX_LISTED = 6  # Candidates named in a message.


class _Signal(IntEnum):
    """Why a column may hold the questions, weakest first."""

    NONE = 0
    TEXT = 1  # Suggested in error messages, but never chosen automatically.
    FALLBACK = 2  # Sentences with no answer column, used only if no sheet has a better candidate.
    STATEMENTS = 3
    ASKS = 4
    HEADER = 5


@dataclass(frozen=True, slots=True)
class _Candidate:
    grid: Grid
    column: int
    header: Row | None
    signal: _Signal
    marks: int = 0  # Cells with a question mark.

    def __str__(self) -> str:
        title = self.header and self.header.at(self.column)
        return letters(self.column) + (f' ("{title[:40]}")' if title else "")


def choose_columns(grids: list[Grid], wanted: str | None) -> list[QuestionColumn]:
    """Give the sheets that have questions. A sheet that lacks the wanted column is judged as if none was named."""
    wanted = clean(wanted or "")
    sheets = {grid: _candidates(grid) for grid in grids}
    named = _named(sheets, wanted) if wanted else {}
    best = {grid: _best(candidates) for grid, candidates in sheets.items() if candidates}
    sure = [grid for grid, found in best.items() if found[0].signal >= _Signal.STATEMENTS]
    if named:
        chosen = [*named, *(grid for grid in sure if len(best[grid]) == 1 and not wording.is_notes_sheet(grid.name))]
    else:
        chosen = _without_notes(sure or [grid for grid, found in best.items() if found[0].signal == _Signal.FALLBACK])
        unclear = [best[grid] for grid in chosen if len(best[grid]) > 1]
        if unclear or (best and not chosen):
            raise _unclear(unclear[0] if unclear else sheets[_without_notes(list(best))[0]])
    picked = (named.get(grid) or best[grid][0] for grid in grids if grid in chosen)
    if found := [column for one in picked if (column := pick_questions(one.grid, one.column, one.header)).questions]:
        return found
    raise InvalidInputError("No questions were found in the file's visible rows. Name their column with --column.")


def _without_notes(grids: list[Grid]) -> list[Grid]:
    return [grid for grid in grids if not wording.is_notes_sheet(grid.name)] or grids


def _unclear(candidates: list[_Candidate]) -> InvalidInputError:
    sheet = f" of sheet {name}" if (name := candidates[0].grid.name) else ""
    listed = " or ".join(map(str, candidates[:_MAX_LISTED]))
    return InvalidInputError(f"The question column{sheet} is not clear: it could be {listed}. Name it with --column.")


def _best(candidates: list[_Candidate]) -> list[_Candidate]:
    signal = max(candidate.signal for candidate in candidates)
    equals = [candidate for candidate in candidates if candidate.signal == signal]
    marks = max(candidate.marks for candidate in equals)
    return [one for one in equals if signal == _Signal.HEADER or not marks or one.marks * _TIE_BREAK > marks]


def _candidates(grid: Grid) -> list[_Candidate]:
    top = grid.rows[:_SAMPLE]
    columns = {column for row in top for column, text in enumerate(row.cells) if text}
    columns -= grid.hidden_columns
    headers = _header_rows(grid)
    judged = (_judge(grid, column, _header(grid, column, headers)) for column in sorted(columns))
    return [candidate for candidate in judged if candidate.signal]


def _judge(grid: Grid, column: int, header: Row | None) -> _Candidate:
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
        signal = _Signal.HEADER
    elif not mostly(wording.is_sentence):
        signal = _Signal.ASKS if not label and mostly(wording.has_question_mark) else _Signal.NONE
    elif label in ("answer", "aside"):
        signal = _Signal.TEXT
    elif mostly(wording.asks):
        signal = _Signal.ASKS
    elif answered:
        signal = _Signal.STATEMENTS
    else:
        signal = _Signal.FALLBACK if label == "statement" or not header else _Signal.TEXT
    return _Candidate(grid, column, header, signal, sum(map(wording.has_question_mark, texts)))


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


def _named(sheets: dict[Grid, list[_Candidate]], wanted: str) -> dict[Grid, _Candidate]:
    """Find the column that the user named. "B" is tried as a column letter first, and "ID" as a header first."""
    by_header, by_letter = {}, {}
    for grid in sheets:
        if found := _by_header(grid, wanted):
            by_header[grid] = found
        if re.fullmatch("[A-Za-z]{1,3}", wanted):
            column = column_of(wanted)
            if any(_is_phrase(row.at(column) or "") for row in grid.rows[:_SAMPLE]):
                by_letter[grid] = _Candidate(grid, column, _header(grid, column, _header_rows(grid)), _Signal.HEADER)
    if named := (by_letter or by_header) if len(wanted) == 1 else (by_header or by_letter):
        return {grid: named[grid] for grid in _without_notes(list(named))}
    others = list(dict.fromkeys(str(candidate) for candidates in sheets.values() for candidate in candidates))
    advice = f"Try {' or '.join(others[:_MAX_LISTED])}" if others else "Give a header's text or a letter"
    raise InvalidInputError(f'The file has no column "{wanted[:80]}" with questions in it. {advice} as --column.')


def _by_header(grid: Grid, wanted: str) -> _Candidate | None:
    for row in [*_header_rows(grid), *grid.rows[: limits.HEADER_SEARCH]]:
        columns = [at for at, text in enumerate(row.cells) if text and text.casefold() == wanted.casefold()]
        found = [_Candidate(grid, column, row, _Signal.HEADER) for column in columns]
        if len(found) > 1:
            raise _unclear(found)
        if found:
            return found[0]
    return None
