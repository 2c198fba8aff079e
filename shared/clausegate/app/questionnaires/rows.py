"""How each row of a filled questionnaire stands: its draft, then the library, then a person's decision."""

from dataclasses import dataclass

from clausegate.app.api.review_replies import FormRows, RowStatus, RowView
from clausegate.app.library.entries import Library
from clausegate.app.questionnaires.following import find_filled
from clausegate.app.wiring import Services
from clausegate.core.answers import Question
from clausegate.core.documents import Upload
from clausegate.core.library import AnswerDecision, LibraryEntry
from clausegate.core.questionnaires import FormPage, FormRow


@dataclass(frozen=True)
class Standing:
    row: FormRow
    status: RowStatus
    decision: AnswerDecision | None = None
    reused: LibraryEntry | None = None

    @property
    def entry_id(self) -> str | None:
        return self.reused.id if self.reused else self.decision.entry_id if self.decision else None


def list_rows(services: Services, collection: str, identifier: str) -> FormRows:
    file, upload, filling = find_filled(services, collection, identifier)
    rows = map(_view, standings(services, Library(services, collection, whole=True), collection, upload))
    name = file.name.rpartition("/")[2]
    return FormRows(id=file.id, name=name, sheets=filling.sheets, unsearched=filling.unsearched, rows=list(rows))


def standings(services: Services, library: Library, collection: str, upload: Upload) -> list[Standing]:
    """Three queries serve a form of any size: its rows, its decisions, and the library."""
    pages = services.records.last(FormPage, f"{collection}#rows", prefix=f"{upload.id}/")
    saved = services.records.last(AnswerDecision, f"{collection}#decisions", prefix=f"{upload.id}/")
    decisions = {decision.answer_id: decision for decision in saved}
    return [
        _standing(library, row, decisions.get(row.answer_id or "")) for page in reversed(pages) for row in page.rows
    ]


def _standing(library: Library, row: FormRow, decision: AnswerDecision | None) -> Standing:
    if decision and decision.status in ("declined", "gap"):
        return Standing(row, "gap" if decision.status == "gap" else "declined", decision)
    if decision and (decision.status == "approved" or decision.edited):
        if (standing := library.standing(decision, decision.expires)) != "current":
            return Standing(row, standing, decision)
        return Standing(row, "approved" if decision.status == "approved" else "edited", decision)
    if row.status != "failed" and (reused := library.offer(Question(id="", text=row.question), row.matches).reused):
        return Standing(row, "reused", decision, reused)
    return Standing(row, row.status if all(map(library.history.stands, row.cited)) else "stale", decision)


def _view(standing: Standing) -> RowView:
    decision, reused = standing.decision, standing.reused
    signed = reused or (decision.signatures[-1] if decision else None)
    settled = reused or (decision if standing.status == "approved" else None)
    return RowView(
        **dict(standing.row) | {"status": standing.status},
        verdict=settled.verdict if settled else None,
        by=signed.by if signed else None,
        at=signed.at if signed else None,
        noted=bool(decision and decision.note),
        revision=decision.revision if decision else 0,
    )
