"""The workflow's two questionnaire states: find the questions, and write the answers beside them."""

import hashlib
from collections import Counter
from typing import Any

from pydantic import ValidationError

from clausegate.app.api.requests import AskRequest
from clausegate.app.documents.read_step import fetch_file, mark_superseded
from clausegate.app.storage.clause_rows import load_clauses
from clausegate.app.storage.finding import find_upload
from clausegate.app.storage.keys import filled_key
from clausegate.app.storage.locking import retried
from clausegate.app.storage.transactions import commit, drop
from clausegate.app.telemetry import count
from clausegate.app.wiring import Services
from clausegate.core.answers import Question, Source
from clausegate.core.documents import Filling
from clausegate.core.errors import ConflictError, InvalidInputError, NotFoundError, UnreadableError, explain
from clausegate.core.jobs import Job
from clausegate.core.names import stable_id
from clausegate.core.responses import Response
from clausegate.forms import DIFFERS, Filled, read_rows, write_answers

ROWS_PER_WRITE = 50
_NOT_SURE = "not sure"
_STATUS = {"answered": "draft", "partial": "draft, partly answered", "no_evidence": "no evidence"}


def fill(services: Services, event: dict[str, Any]) -> dict[str, Any]:
    """At step 0, give the job with the ids of its questions. At step 1, they have been answered."""
    job = Job.model_validate(event)
    if not (found := find_upload(services, job, "processing")):
        return drop(services, job).model_dump(exclude_none=True)
    file, upload = found
    column = upload.metadata.get("column")
    try:
        if (data := fetch_file(services, file, upload)) is None:
            return mark_superseded(services, job).model_dump(exclude_none=True)
        asked = read_rows(data, name=file.name, column=column)
        if job.step == 0:
            services.listings.current(job.collection).require()
    except (InvalidInputError, UnreadableError, NotFoundError, ConflictError) as error:
        return _refuse(services, job, str(error)).model_dump(exclude_none=True)
    questions = [row.question for row in asked]
    if job.step == 0:
        ids = _store_questions(services, job, questions)
        _note(services, job, Filling(questions=len(ids)), version=hashlib.sha256(data).hexdigest())
        return job.stepped(done=False).model_dump(exclude_none=True) | {"questions": ids}
    filled = {question: _filled(services, job, question) for question in dict.fromkeys(questions)}
    output = write_answers(data, filled, name=file.name, column=column)
    services.uploads.put(filled_key(job.collection, file.name), output)
    rows = Counter(_kind(row.status) for row in read_rows(output, name=file.name, column=column))
    filling = Filling(questions=len(filled), rows=rows)
    _note(services, job, filling, version=upload.version)
    count("QuestionnaireRows", len(questions))
    return job.stepped(done=True).model_dump(exclude_none=True)


def _store_questions(services: Services, job: Job, questions: list[str]) -> list[str]:
    """Store each distinct question. They are answered by the controller, whatever the rollout flag says."""
    responses = []
    for text in dict.fromkeys(questions):
        if _refusal(text) is None:
            question = Question(id=_answer_id(job, text), text=text.strip())
            responses.append(
                Response(collection=job.collection, id=question.id, question=question, questionnaire=job.id)
            )
    for first in range(0, len(responses), ROWS_PER_WRITE):
        if services.records.get(Response, job.collection, responses[first].id) is None:
            services.records.save(*responses[first : first + ROWS_PER_WRITE])
    return [response.id for response in responses]


def _filled(services: Services, job: Job, question: str) -> Filled:
    response = services.records.get(Response, job.collection, _answer_id(job, question))
    if response is None or response.progress.status not in _STATUS:
        why = (response.error if response else _refusal(question)) or "The answer did not finish."
        return Filled(answer="", quote="", source="", confidence=None, status=f"failed: {why}")
    clauses = [clause for clause in load_clauses(services.records, response) if clause.status == "supported"]
    sources = list(dict.fromkeys(source for clause in clauses for source in clause.sources))
    return Filled(
        answer=response.progress.response if clauses else "",
        quote="\n".join(source.quote for source in sources),
        source="\n".join(f"[{number}] {_place(source)}" for number, source in enumerate(sources, 1)),
        confidence=round(min(clause.confidence for clause in clauses), 2) if clauses else None,
        status=_NOT_SURE if response.progress.possible and not clauses else _STATUS[response.progress.status],
    )


def _place(source: Source) -> str:
    return f"{source.document}{f' ({source.role})' if source.role else ''}, {source.locator}"


def _kind(status: str) -> str:
    """Name a row for the summary. A person may have typed anything into its status."""
    if status.endswith(DIFFERS):
        return DIFFERS
    return kind if (kind := status.partition(":")[0]) in (*_STATUS.values(), _NOT_SURE, "failed") else "kept"


def _answer_id(job: Job, question: str) -> str:
    return stable_id("answer", job.id, question)


def _refusal(question: str) -> str | None:
    try:
        AskRequest(question=question)
    except ValidationError as error:
        return explain(error)
    return None


@retried
def _note(services: Services, job: Job, filling: Filling, *, version: str | None) -> None:
    if found := find_upload(services, job, "processing"):
        file, upload = found
        upload.filling, upload.version = filling, version
        if job.step:
            file.publish(upload)
        commit(services, file, ends=job if job.step else None)
    elif job.step:
        drop(services, job)


@retried
def _refuse(services: Services, job: Job, reason: str) -> Job:
    if not (found := find_upload(services, job, "processing")):
        return drop(services, job)
    file, upload = found
    upload.status, upload.reason = "rejected", reason
    commit(services, file, ends=job)
    return job.decided("reject")
