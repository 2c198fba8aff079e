"""What a cell says: from its answer, and then from a person's decision on that."""

from collections.abc import Sequence
from textwrap import shorten

from clausegate.app.storage.live_versions import LiveVersions
from clausegate.app.wiring import Services
from clausegate.core.answers import Answered, Progress, Role, Source
from clausegate.core.fingerprints import fingerprint
from clausegate.core.library import AnswerDecision, wording_fingerprint
from clausegate.core.responses import Response
from clausegate.core.tables import Cell, Decided, Outcome, cells_partition

EXCERPT_CHARACTERS = 140
_BY_VERDICT: dict[Answered | None, Decided] = {"yes": "met", "no": "not_met", "na": "not_addressed", None: "unsure"}


def basis(searchable: LiveVersions, document: str | None, role: Role | None) -> str:
    """Fingerprint what a row reads. The same file, uploaded again, is no change."""
    uploads = [searchable.live.get(document)] if document else searchable.live.values()
    read = (each for each in uploads if each and (document or role in (None, each.role)))
    return fingerprint(sorted((each.version, each.reader) for each in read))


def answered_cell(services: Services, response: Response, progress: Progress, searched: LiveVersions) -> list[Cell]:
    """Give the cell to save with an answer's last step, unless its table has gone or has asked again."""
    cell = response.cell and services.records.get(Cell, cells_partition(response.collection), response.cell)
    if not cell or cell.answer_id != response.id:
        return []
    question = response.question
    cell.outcome, cell.error = _outcome(progress, requirement=question.requirement), None
    cell.basis, cell.fell_back = basis(searched, question.document, question.role), bool(progress.fallback_reason)
    return [cell]


def load_cells(services: Services, collection: str, prefix: str) -> dict[str, Cell]:
    return {cell.id: cell for cell in services.records.last(Cell, cells_partition(collection), prefix=prefix)}


def load_decisions(services: Services, collection: str, prefix: str) -> dict[str, AnswerDecision]:
    """Give the decisions that overrule a cell, by the id of its answer."""
    saved = services.records.last(AnswerDecision, f"{collection}#decisions", prefix=prefix)
    return {each.answer_id: each for each in saved if (each.status != "open" or _is_reopened(each)) and not each.purged}


def _is_reopened(decision: AnswerDecision) -> bool:
    """A correction that was confirmed and then edited must not give way to the outcome that it corrected."""
    return decision.edited and any(each.status == "approved" for each in decision.signatures)


def as_decided(outcome: Outcome, decision: AnswerDecision | None, *, requirement: bool) -> Outcome:
    if decision is None:
        return outcome
    if decision.status == "open":
        return _quoting(decision.sources, status="unsure")
    if decision.status != "approved":
        return Outcome(status="unsure" if decision.status == "declined" else "not_addressed")
    if requirement or decision.verdict == "na":
        return _quoting(decision.sources, status=_BY_VERDICT[decision.verdict])
    is_quotes = decision.text == "\n".join(source.quote for source in decision.sources)
    value = None if is_quotes else decision.text or None
    return _quoting(decision.sources, status="answered", verdict=decision.verdict, value=value)


def _outcome(progress: Progress, *, requirement: bool) -> Outcome:
    cited = list(dict.fromkeys(source for clause in progress.clauses for source in clause.sources))
    if not cited:
        return _quoting(progress.possible, status="unsure" if progress.possible else "not_addressed")
    if requirement:
        return _quoting(cited, status=_BY_VERDICT[progress.verdict])
    if progress.status == "partial" or any(clause.disagrees_with for clause in progress.clauses):
        return _quoting(cited, status="unsure")
    return _quoting(cited, status="answered", verdict=progress.verdict, value=progress.value)


def _quoting(sources: Sequence[Source], **fields: object) -> Outcome:
    quoted = " ".join(source.quote for source in sources)
    fields |= {"excerpt": shorten(quoted, EXCERPT_CHARACTERS, placeholder="…"), "wording": wording_fingerprint(quoted)}
    return Outcome.model_validate({"cited": [source.place for source in sources], **fields})
