"""A person's decision on an answer: edit it, approve it into the library, decline it, or mark a gap."""

import re
from datetime import date, timedelta

from clausegate.app.answers.asking import draft_of, get_response
from clausegate.app.answers.staleness import History
from clausegate.app.api.requests import MAX_ANSWER_CHARACTERS, AnswerDecisionRequest
from clausegate.app.library.entries import Library
from clausegate.app.storage.clause_rows import load_clauses
from clausegate.app.storage.finding import find_document
from clausegate.app.storage.library import logged
from clausegate.app.storage.locking import retried
from clausegate.app.wiring import Services
from clausegate.core.answers import Clause, Place, Source
from clausegate.core.documents import Document
from clausegate.core.errors import BusyError, ConflictError, InvalidInputError
from clausegate.core.library import (
    AnswerDecision,
    LibraryEntry,
    Offered,
    Signature,
    Statement,
    entry_id,
    wording_fingerprint,
)
from clausegate.core.records import Record, now
from clausegate.core.responses import Response

KEPT_SIGNATURES = 20
MAX_QUOTED_CHARACTERS = 40_000
COPIED_WORDS = 8  # A text that repeats this many words of a quote in a row rests on that quote.


@retried
def decide(
    services: Services, collection: str, answer_id: str, request: AnswerDecisionRequest, *, who: str, key: str | None
) -> Response:
    response, library = get_response(services, collection, answer_id), Library(services, collection)
    clauses = load_clauses(services.records, response)
    blank = AnswerDecision.on(response)
    saved = services.records.get(AnswerDecision, blank.partition, blank.id)
    if saved and key and saved.key == key:
        return response
    _refuse_if_changed(saved, request.revision)
    reused = library.offer(response.question, response.matches).reused
    is_own = saved and (saved.edited or saved.status == "approved")
    before = saved if saved and is_own else _first(saved or blank, response, clauses, reused)
    decision = _edited(before, request, library.history)
    _refuse_if_undecidable(response, clauses, approving=request.status == "approved")
    decision.signatures = [*before.signatures, Signature(status=decision.status, by=who, at=now())][-KEPT_SIGNATURES:]
    decision.key, decision.stood = key, decision.is_as_offered()
    added: list[LibraryEntry] = []
    removed: list[LibraryEntry] = []
    if request.status == "approved":
        added = _approve(services, decision, response, library.history, reused, expires=request.expires)
    elif decision.status != "approved":
        added, removed = _withdraw(decision, response, library, reused)
    rows: list[Record] = [decision, *added]
    if added or removed:
        rows.append(logged(services.records, collection, [*added, *removed]))
    # A purge changes these rows before it looks for quotes, so it either stops this write or finds it.
    fresh = (
        decision.sources if added or not is_own else [each for each in decision.sources if each not in before.sources]
    )
    unchanged: list[Record] = [*_live_documents(services, collection, fresh, library.history)]
    (unchanged if response.decided else rows).append(response)
    response.decided = True
    services.records.save(*rows, delete=removed, unchanged=unchanged)
    return response


def default_expiry(services: Services, given: date | None) -> date:
    if given and given < now().date():
        raise InvalidInputError(f"The expiry {given} is in the past.")
    return given or now().date() + timedelta(days=services.library_config.expiry_days)


def _refuse_if_changed(saved: AnswerDecision | None, seen: int | None) -> None:
    if seen is not None and seen != (saved.revision if saved else 0):
        who = saved.signatures[-1].by if saved else "Someone"
        raise ConflictError(f"{who} has changed this answer since you opened it, so your change was not saved.")


def _refuse_if_undecidable(response: Response, clauses: list[Clause], *, approving: bool) -> None:
    if response.mode != "true" or response.kind != "question":
        raise ConflictError("Only a verified answer to a question can be decided on, and this is not one.")
    if response.progress.status == "running":
        raise ConflictError("The answer is still being written.")
    again = "Fill the form again, which reuses its approved answers." if response.questionnaire else "Ask again."
    if approving and response.progress.status == "failed":
        raise ConflictError(f"The answer failed, so it cannot be approved. {response.error} {again}")
    for source in (source for clause in clauses for source in clause.sources if approving and not source.quote):
        raise ConflictError(f"The answer quoted {source.document}, which was purged, so it cannot be approved. {again}")


def _first(
    decision: AnswerDecision, response: Response, clauses: list[Clause], reused: LibraryEntry | None
) -> AnswerDecision:
    """Begin from what the person is shown first. A note or a refusal alone makes no words their own."""
    start: Statement = reused or draft_of(response, clauses)
    if (reused or start.text) and decision.status == "open":
        decision.offered = Offered(
            tier="library" if reused else response.progress.tier,
            confidence=None if reused else min(each.confidence for each in clauses if each.status == "supported"),
            verdict=start.verdict,
            wording=wording_fingerprint(start.text),
        )
    decision.text, decision.verdict, decision.sources, decision.purged = (
        start.text,
        start.verdict,
        start.sources,
        start.purged,
    )
    return decision


def _edited(before: AnswerDecision, request: AnswerDecisionRequest, history: History) -> AnswerDecision:
    decision = before.model_copy()
    decision.text = before.text if request.text is None else request.text
    decision.note = before.note if request.note is None else request.note.strip()
    decision.choice = before.choice if request.choice is None else request.choice or None
    decision.verdict = None if request.verdict == "none" else request.verdict or before.verdict
    if request.sources is not None:
        held = {source.place: source for source in before.sources}
        chosen = list(dict.fromkeys(held.get(place) or _cited(history, place) for place in request.sources))
        copied = _runs(decision.text).difference(*(_runs(source.quote) for source in chosen))
        decision.sources = chosen + [source for source in before.sources if copied & _runs(source.quote)]
        decision.purged = [source.document for source in decision.sources if not source.quote]
    if sum(len(source.quote) for source in decision.sources) > MAX_QUOTED_CHARACTERS:
        raise InvalidInputError(f"The quotes are over the limit of {MAX_QUOTED_CHARACTERS:,} characters. Choose fewer.")
    unchanged = decision.says_the_same(before) and decision.choice == before.choice
    decision.status = request.status or (before.status if unchanged else "open")
    decision.edited = before.edited or not unchanged
    return decision


def _runs(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text[:MAX_ANSWER_CHARACTERS].casefold())
    return {tuple(words[at : at + COPIED_WORDS]) for at in range(len(words) - COPIED_WORDS + 1)}


def _cited(history: History, place: Place) -> Source:
    if (source := history.cite(place)) is None:
        raise ConflictError(f"That passage does not stand in {place.document} now. Search for it again.")
    return source


def _approve(
    services: Services,
    decision: AnswerDecision,
    response: Response,
    history: History,
    reused: LibraryEntry | None,
    *,
    expires: date | None,
) -> list[LibraryEntry]:
    """Confirming a reused answer adds no entry, and does not put off its expiry."""
    if not (decision.text or decision.verdict or decision.choice):
        raise InvalidInputError("There is no draft to approve. Give a text or a verdict, or pick a passage.")
    confirms = reused if reused and decision.says_the_same(reused) and not expires else None
    standing = [history.follow(source) for source in decision.sources]
    for source in (source for source, now_stands in zip(decision.sources, standing, strict=True) if not now_stands):
        raise ConflictError(
            f"A quote behind this answer no longer stands in {source.document}, so it cannot be approved. "
            "Pick the new wording, or ask again."
        )
    decision.sources = list(dict.fromkeys(filter(None, standing)))
    if confirms:
        decision.entry_id, decision.expires = confirms.id, confirms.expires
        return []
    question, signature = response.question, decision.signatures[-1]
    decision.entry_id, decision.expires = entry_id(question), default_expiry(services, expires)
    replaced = services.records.get(LibraryEntry, response.collection, decision.entry_id)
    entry = LibraryEntry(
        collection=response.collection,
        id=decision.entry_id,
        revision=replaced.revision if replaced else 0,
        question=question.text,
        document=question.document,
        role=question.role,
        text=decision.text or ("" if decision.verdict else str(decision.choice)),
        verdict=decision.verdict,
        sources=decision.sources,
        by=signature.by,
        at=signature.at,
        expires=decision.expires,
        answer_id=response.id,
        not_for=[key for key in replaced.not_for if key != replaced.id] if replaced else [],
    )
    return [entry]


def _withdraw(
    decision: AnswerDecision, response: Response, library: Library, reused: LibraryEntry | None
) -> tuple[list[LibraryEntry], list[LibraryEntry]]:
    """Give the entries to save and to remove. The answer's own goes, and a declined one is barred for its question."""
    own = library.get(decision.entry_id) if decision.entry_id else None
    decision.entry_id = decision.expires = None
    if own and own.answer_id == response.id:
        return [], [own]
    if reused and decision.status in ("declined", "gap"):
        reused.not_for = [*reused.not_for, entry_id(response.question)][-200:]
        return [reused], []
    return [], []


def _live_documents(services: Services, collection: str, sources: list[Source], history: History) -> list[Document]:
    """A quote that is stale already was copied from the answer, whose own row stands guard for it."""
    documents = []
    for name, version in {(each.document, each.version) for each in sources if history.is_live(each.place)}:
        document = find_document(services, collection, name)
        if not document.live or document.live.version != version:
            raise BusyError(f"{name} is changing. Try again.")
        documents.append(document)
    return documents
