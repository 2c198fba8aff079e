"""Checks that a quote is about what was asked. Each reason is free of document text, so that it can be logged."""

import re

from clausegate.controller.finding.need import IDENTIFIER, Need
from clausegate.controller.finding.premise import contradicts
from clausegate.controller.finding.values import Kind, find_values
from clausegate.evidence.fusion import Hit, Term
from clausegate.language.placeholders import is_placeholder
from clausegate.language.sentences import split_sentences
from clausegate.language.terms import terms, words

BLANK = "The cell that was asked for is blank or a placeholder."

_RECORD = re.compile(
    r"\b(?:was|were|had|did|(?:has|have) (?:been|\w+ed))\b|\b(?:1\d|20)\d\d\b|(?<!\bbe )(?<!\bis )(?<!\bare"
    r" )\b(?:passed|failed|\w{3,}ed (?:on|in))\b"
)
_RULE = re.compile(r"\b(?:must|shall|should|will|may)\b")
# The column labels under which a kind of value stands.
_LABELS: dict[Kind | None, frozenset[str]] = {
    kind: frozenset(terms(labels))
    for kinds, labels in dict[tuple[Kind, ...], str]({
        ("money",): "price cost fee rate amount charge",
        ("party", "name"): "owner responsible assignee approver name contact",
        ("date", "deadline", "moment"): "date deadline due",
        ("duration", "period"): "period duration retention term",
        ("frequency",): "frequency cycle",
    }).items()
    for kind in kinds
}  # fmt: skip


def gives_value(need: Need, text: str) -> bool:
    """Whether a text has the kind of value that was asked for, if one was."""
    return need.kind is None or bool(find_values(need.kind, text, besides=frozenset(words(need.text))))


def objection(need: Need, hit: Hit, text: str, *, foreign: bool) -> str | None:
    """Say why a quote cannot be the answer, however relevant it is."""
    if foreign:
        return "The document never mentions what the question names."
    about = f"{hit.document.name} {hit.document.segment.title} {hit.passage.context} {text}"
    if need.identifiers and need.identifiers.isdisjoint(IDENTIFIER.findall(about.upper())):
        return "The source is about another item than the one named."
    if _asks_for_a_blank(need, hit):
        return BLANK
    if not gives_value(need, text):
        return f"The source gives no {need.kind}."
    if need.doubted and not contradicts(text, need.text):
        return "The source does not contradict what the question assumes."
    if need.wants_event and not _is_record(text):
        return "The source says what should happen, not what did."
    return None


def is_foreign(need: Need, query: list[Term], document: int) -> bool:
    """Whether the question has names, and the document at a position has none of them."""
    stems = {stem for name in need.names for stem in terms(name)}
    return bool(stems) and not any(term.documents[document] for term in query if term.stem in stems)


def _is_record(text: str) -> bool:
    sentences = (text[start:end] for start, end in split_sentences(text))
    return any(_RECORD.search(sentence) and not _RULE.search(sentence) for sentence in sentences)


def _asks_for_a_blank(need: Need, hit: Hit) -> bool:
    """Whether the cell whose label best fits the question is empty."""
    reading = hit.document.reading
    row = reading.blocks[reading.block_at(hit.passage.start)]
    asked, usual = set(terms(need.text)), _LABELS.get(need.kind, frozenset())
    best = {True: 0.0, False: 0.0}
    for cell in row.cells:
        label, value = set(terms(cell.label)), reading.text[cell.start : cell.end]
        blank = is_placeholder(value) or not words(value)
        if not blank and not asked.isdisjoint(terms(value)) and len(value) < 60:
            continue  # This cell names the row. It is how the question finds it, not what it asks.
        fit = len(label & asked) / max(1, len(label)) + bool(label & usual) + bool(label & set(need.focus[-1:]))
        best[blank] = max(best[blank], fit + (blank and len(row.cells) == 1))
    return best[True] >= 1 and best[True] > best[False]
