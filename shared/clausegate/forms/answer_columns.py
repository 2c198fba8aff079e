"""A form's own columns: the one that takes Yes or No, and the one that takes words."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from clausegate.core.answers import Answered
from clausegate.core.errors import InvalidInputError
from clausegate.forms import wording
from clausegate.forms.grid import Grid, letters
from clausegate.forms.rows import QuestionColumn
from clausegate.language.placeholders import is_placeholder
from clausegate.language.verdicts import verdict_of, words_for
from clausegate.reading.tables import Row
from clausegate.reading.tables.rows import column_of

_COMMENT = re.compile(
    r"\b(?:comments?|notes?|remarks?|explanations?|details?|justification|rationale|kommentar|commentaires?"
    r"|(?:additional|further|supporting) information|implementation description)\b",
    re.I,
)
_SOMEONE_ELSES = re.compile(
    r"\b(?:reviewer|assessor|auditor|evaluator|analyst|internal|guidance|expected|example|sample|model|previous|prior"
    r"|last year|office use)",
    re.I,
)
_YES_NO = re.compile(r"\b(?:yes\W+(?:or )?no|y\W+n|compliant)\b", re.I)
_PROMPT = re.compile(r"\W*(?:please )?(?:select|choose|pick)(?: one| an? \w+| answer)?\W*|[-–—_. ]+", re.I)
_INVITES = re.compile(
    r"\b(?:enter|insert|fill|type|click|tap|select|choose|describe|specify|your|here|formula)\b|^#|__|\bx{3}|/yy"
    r"|^\W*(?:(?:\w+ )?(?:answer|response|comments?|text|name|date))?\W*$",
    re.I,
)
_MARK = re.compile(r"[☒☑■◼▪●◉✓✔✗✘✕√×]|\b[Xx]\b")
_BOXED = re.compile(r"[☐□]\s*([^☐□]*[^☐□\s/,;|])")


@dataclass(frozen=True)
class AnswerColumns:
    grid: Grid
    rows: dict[int, Row]
    answer: int | None = None
    comment: int | None = None
    ticks: dict[Answered, int] = field(default_factory=dict)  # A column for each verdict, which takes a cross.
    yes_or_no: bool = False  # The answer's header or dropdowns ask for no more than that.
    needs_verdict: bool = False  # Its header does, so of every row.
    missing: str | None = None  # Why there is no answer column.

    def given(self, number: int, column: int | None) -> str:
        """Give what the form came with in a cell. A prompt such as "Select one" is nothing."""
        text = "" if column is None else self.rows[number].at(column) or ""
        return "" if _is_prompt(text) or _typed_options(text) else text

    def is_prefilled(self, number: int) -> bool:
        return any(self.given(number, column) for column in (self.answer, *self.ticks.values()))

    def options(self, number: int) -> list[str]:
        if self.answer is None:
            return []
        listed = self.grid.options(number, self.answer) or _typed_options(self.rows[number].at(self.answer) or "")
        return [option for option in listed if not _PROMPT.fullmatch(option) and not is_placeholder(option)]


def _is_prompt(text: str) -> bool:
    """Brackets alone make no prompt: "[Confidential]" is an answer."""
    return bool(_PROMPT.fullmatch(text) or (is_placeholder(text) and _INVITES.search(text)))


def _typed_options(text: str) -> list[str]:
    """Give the options of "☐ Yes ☐ No" or "Yes / No", if none has been chosen."""
    if text.startswith(("☐", "□")) and not _MARK.search(text):
        return _BOXED.findall(text)
    parts = re.split(r"\s*(?<!\b[Nn])/\s*", text)
    return parts if len(parts) > 1 and all(map(verdict_of, parts)) else []


def find_answer_columns(found: QuestionColumn, *, answer: str | None, comment: str | None) -> AnswerColumns:
    """`answer` and `comment` are a header's text or a letter, if the user named them."""
    grid, rows = found.grid, {row.number: row for row in found.grid.rows}
    titles = _titles(found, rows)
    ours = {at: title for at, title in titles.items() if at != found.column and not _SOMEONE_ELSES.search(title)}
    # Left of the questions stands what describes them, unless nothing on their right is for answers.
    right = {at: title for at, title in ours.items() if at > found.column}
    ours = ours if _has_answers(ours) and not _has_answers(right) else right
    ticks = {verdict: at for at, title in ours.items() if (verdict := verdict_of(title)) and not answer}
    ticks = ticks if {"yes", "no"} <= ticks.keys() else {}
    ours = {at: title for at, title in ours.items() if at not in ticks.values()}
    choosing = _choosing(found, titles, ours)
    answers = [at for at, title in ours.items() if _is_answer(title) and at not in choosing]
    comments = [at for at, title in ours.items() if _COMMENT.search(title) and at not in choosing]
    firsts = [] if ticks else choosing or answers or _blank_neighbour(found, rows, titles)
    if answer:
        firsts = [_named(found, titles, answer)]
    elif len(firsts) > 1:  # Last year's answers may stand beside the empty column for this year's.
        firsts = [at for at in firsts if not any(rows[number].at(at) for number in found.questions)] or firsts
    seconds = [at for at in (*(answers if ticks or choosing else ()), *comments) if at not in firsts]
    second = _named(found, titles, comment) if comment else next(iter(seconds), None)
    if len(firsts) == 1 or ticks:
        first = None if ticks else firsts[0]
        needs_verdict = first is not None and bool(_YES_NO.search(titles.get(first, "")))
        second = None if second == first else second
        return AnswerColumns(grid, rows, first, second, ticks, first in choosing, needs_verdict)
    could = f"it could be {' or '.join(map(letters, firsts))}" if firsts else 'no header is like "Answer" or "Response"'
    return AnswerColumns(grid, rows, missing=f"{grid} has no clear answer column: {could}")


def _has_answers(titles: Mapping[int, str]) -> bool:
    return any(_is_answer(title) or _YES_NO.search(title) or verdict_of(title) == "yes" for title in titles.values())


def _is_answer(title: str) -> bool:
    return any(wording.label(part) == "answer" for part in re.split(r"/|&| and | or ", title))


def _titles(found: QuestionColumn, rows: Mapping[int, Row]) -> dict[int, str]:
    """Give the headers. "Yes" and "No" may stand in a second row, under one header that is merged over them."""
    if found.header is None:
        return {}
    titles = {at: text for at, text in enumerate(found.header.cells) if text}
    if (below := rows.get(found.header.number + 1)) and below.number not in found.questions:
        titles |= {at: text for at, text in enumerate(below.cells) if text and verdict_of(text)}
    return {at: text for at, text in titles.items() if at not in found.grid.hidden_columns}


def _choosing(found: QuestionColumn, titles: Mapping[int, str], ours: Mapping[int, str]) -> list[int]:
    """Give the columns that take a choice, by their header or their dropdown. Those headed as answers go first."""
    grid, numbers = found.grid, list(found.questions)[:50]
    headed, others = [], []
    for at in sorted({*ours, *(grid.occupied - titles.keys() - grid.hidden_columns - set(range(found.column + 1)))}):
        title, options = ours.get(at, ""), max((grid.options(number, at) for number in numbers), key=len)
        if _is_answer(title) and (options or _YES_NO.search(title)):
            headed.append(at)
        elif "yes" in words_for(options) or _YES_NO.search(title):
            others.append(at)
    # "Evidence attached? (Y/N)" beside a column headed "Answer" is another question.
    others = [at for at in others if re.search(r"^$|complian|status|^\W*y", ours.get(at, ""), re.I)]
    return headed or others


def _blank_neighbour(found: QuestionColumn, rows: Mapping[int, Row], titles: Mapping[int, str]) -> list[int]:
    """A Word table often has no header, and only an empty cell after each question."""
    cells = rows[min(found.questions)].cells
    after = next((at for at in range(found.column + 1, len(cells)) if cells[at] is not None), None)
    return [after] if found.grid.kind == "table" and after is not None and after not in titles else []


def _named(found: QuestionColumn, titles: Mapping[int, str], wanted: str) -> int:
    headed = [at for at, title in titles.items() if title.casefold() == wanted.strip().casefold()]
    column = headed[0] if headed else column_of(wanted) if re.fullmatch("[A-Za-z]{1,2}", wanted) else None
    if column is None or column == found.column:
        raise InvalidInputError(
            f'"{wanted[:80]}" is not a column for answers in {found.grid}. Give a header or a letter.'
        )
    return column
