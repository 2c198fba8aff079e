"""Atomic obligations: who must, may or must not do what, by when. Found by rule, in English."""

import re
from collections.abc import Iterator
from dataclasses import replace

from pydantic import BaseModel, ConfigDict

from clausegate.core.reading import Block, Reading
from clausegate.gate.duties import Duty, Modality, find_duties, has_hint, trim
from clausegate.language.dates import DATE
from clausegate.language.placeholders import placeholders
from clausegate.language.quantities import FREQUENCY, LEADING_BOUND, NUMBER, PERIOD
from clausegate.language.sentences import split_sentences, without_label
from clausegate.language.ticks import BOX, is_unticked

_DEADLINE = re.compile(
    rf"\b(?:(?:(?:{LEADING_BOUND}|every|after|for) (?:a period of |of |at least |every )?)?{PERIOD}"
    rf"|(?:by|before|no later than) {DATE}|(?:at least )?(?:once )?{FREQUENCY}"
    r"|immediately|promptly|without undue delay)",
    re.I,
)
_THRESHOLD = re.compile(
    rf"\b(?!within|under)(?:{LEADING_BOUND})(?: of)? (?!{PERIOD})[$€£]?(?:{NUMBER})"
    r"(?:%| (?!and\b|or\b|of\b|in\b|to\b)[a-z]+\b|\b)|[$€£]\d[\d,.]{0,16}(?<![,.])|\b\d[\d.]{0,6} ?%",
    re.I,
)
_DEADLINE_HINTS = (
    "second minute hour day daily night week month quarter year annual immediat prompt delay 1 2 3 4 5 6 7 8 9".split()
)
_THRESHOLD_HINTS = "least,most,than,up to,imum,exce,over ,above,below,$,€,£,%".split(",")
_LONGEST_SENTENCE = 3_000  # Each requirement quotes its sentence, so output grows with the square of its length.


class Requirement(BaseModel):
    """One obligation. `quote` is `text[start:end]`: its sentence, or its item of a list."""

    model_config = ConfigDict(frozen=True)

    id: str
    subject: str
    modality: Modality
    action: str
    condition: str | None
    deadline: str | None
    threshold: str | None
    issues: tuple[str, ...]
    locator: str
    start: int
    end: int
    quote: str


def extract_requirements(reading: Reading) -> list[Requirement]:
    """Give one requirement for each modal verb, and one for each item of a list that completes such a verb."""
    lead_ins = {block.parent for block in reading.blocks if block.kind == "item"}
    open_duties: dict[int | None, Duty] = {}
    found: list[Requirement] = []
    for index, block in enumerate(reading.blocks):
        inherited = open_duties.get(block.parent) if block.kind == "item" else None
        has_box = not block.cells and BOX.search(
            reading.text, block.start, min(block.end, block.start + _LONGEST_SENTENCE)
        )
        for start, end in _sentences(reading.text, block, always=inherited is not None):
            if has_box and is_unticked(reading.text, (block.start, block.end), (start, end)):
                continue
            sentence = reading.text[start:end]
            words = without_label(sentence)
            duties = find_duties(words) if len(words) <= _LONGEST_SENTENCE else []
            if inherited and not duties and words:
                duties = [replace(inherited, action=f"{inherited.action[-300:]} {trim(words)}".strip())]
            inherited = None
            if duties and index in lead_ins and end == block.end and not sentence.endswith((".", ";")):
                open_duties[index] = duties.pop()
            for duty in duties:
                if duty.action or duty.subject:
                    found.append(_requirement(reading, duty, len(found) + 1, start, end))
    return found


def _sentences(text: str, block: Block, *, always: bool) -> Iterator[tuple[int, int]]:
    if block.kind in ("heading", "aside", "metadata") or not (always or has_hint(text[block.start : block.end])):
        return
    for start, end in [(cell.start, cell.end) for cell in block.cells] or [(block.start, block.end)]:
        if always or has_hint(text[start:end]):
            yield from ((start + first, start + last) for first, last in split_sentences(text[start:end]))


def _requirement(reading: Reading, duty: Duty, number: int, start: int, end: int) -> Requirement:
    scope, quote = f"{duty.action} | {duty.condition} | {duty.subject}", reading.text[start:end]
    lowered = scope.lower()
    deadline = _DEADLINE.search(scope) if any(map(lowered.__contains__, _DEADLINE_HINTS)) else None
    threshold = _THRESHOLD.search(scope) if any(map(lowered.__contains__, _THRESHOLD_HINTS)) else None
    return Requirement(
        id=f"R{number}",
        subject=duty.subject,
        modality=duty.modality,
        action=duty.action,
        condition=duty.condition or None,
        deadline=deadline[0] if deadline else None,
        threshold=threshold[0] if threshold else None,
        issues=("it holds a placeholder",) if placeholders(quote) else (),
        locator=reading.locate(start, end),
        start=start,
        end=end,
        quote=quote,
    )
