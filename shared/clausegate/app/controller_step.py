"""The workflow's Controller state: one step of an answer, stored with its rows or not at all."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from clausegate.app.catalog import Catalog
from clausegate.app.clause_rows import advance, delete_rows, load_progress
from clausegate.app.clause_telemetry import report_step
from clausegate.app.keys import upload_key
from clausegate.app.ledger import drop
from clausegate.app.retrying import retried
from clausegate.app.rollout import compare
from clausegate.app.wiring import Services
from clausegate.controller.loop import AgenticQueryController
from clausegate.controller.relations import relate
from clausegate.controller.search import search
from clausegate.controller.unverified import answer_once
from clausegate.core.answers import Progress, Source
from clausegate.core.errors import BusyError, ConflictError
from clausegate.core.jobs import Job, OpenJob
from clausegate.core.records import now
from clausegate.core.requests import SearchRequest
from clausegate.core.responses import Response, Unverified
from clausegate.core.views import SearchResults

MAX_RESTARTS = 5
MAX_UNSEARCHED = 200  # Names that fit a response row with room to spare.


def control(services: Services, event: dict[str, Any]) -> dict[str, Any]:
    """Take a step of a job, or serve a search for the API."""
    if "search" in event:
        return search_collection(services, event["collection"], SearchRequest(**event["search"])).model_dump()
    return answer_step(services, Job.model_validate(event)).model_dump(exclude_none=True)


@retried
def search_collection(services: Services, collection: str, request: SearchRequest) -> SearchResults:
    catalog = services.catalogs.current(collection)
    catalog.require(document=request.document, role=request.role)
    results = search(
        request.query,
        index=services.library.index(catalog),
        models=services.models,
        config=services.controller_config,
        top=request.top,
        document=request.document,
        role=request.role,
    )
    gone = _deleted_in_s3(services, collection, results)
    return SearchResults(
        results=[each for each in results if each.document not in gone], unsearched=list(catalog.unsearched)
    )


def answer_step(services: Services, job: Job) -> Job:
    response = services.records.get(Response, job.collection, job.id)
    if response is None:
        return drop(services, job)
    if response.steps <= job.step and not response.progress.done:
        response = _take_step(services, job, response)
    return job.model_copy(update={"step": response.steps, "done": response.progress.done})


def _take_step(services: Services, job: Job, response: Response) -> Response:
    if response.restarts and not response.clause_count and not response.draft_count:
        delete_rows(services.records, response)
    catalog = services.catalogs.current(job.collection)
    if response.restarts:  # S3 may know of a delete that the catalog has yet to hear of.
        catalog = catalog.without(_absent(services, job.collection, response.cited.keys() & catalog.live.keys()))
    if response.kind == "question":  # For a proposal, having nothing to be checked against is no error.
        catalog.require(document=response.question.document, role=response.question.role)
    index, models, config = services.library.index(catalog), services.models, services.controller_config
    before = load_progress(services.records, response)
    unverified, progress = response.unverified, before
    if response.kind == "proposal":
        progress = relate(
            response.question,
            before if before.iteration else None,
            index=index,
            models=models,
            controller=config,
            config=services.relations_config,
        )
    elif response.mode != "true" and unverified is None:
        text, sources = answer_once(response.question, index=index, models=models, config=config)
        unverified = Unverified(response=text, sources=sources)
        progress = Progress(status="answered" if response.mode == "false" else "running")
    else:
        controller = AgenticQueryController(index=index, models=models, config=config, llm_planner=services.llm_planner)
        progress = controller.step(response.question, before if before.iteration else None)
    try:
        stored = _store(services, job, response, catalog, progress, unverified)
    except BusyError:
        stored = _store_again(services, job, response, progress, unverified)
    if stored.restarts == response.restarts and (response.mode == "true" or response.unverified):
        report_step(before, progress, with_text=services.settings.log_text)
    if stored.progress.done and stored.questionnaire:
        with suppress(BusyError):  # It only moves a progress bar.
            services.records.take_number(job.collection, stored.questionnaire)
    return stored


@retried
def _store_again(
    services: Services, job: Job, read: Response, progress: Progress, unverified: Unverified | None
) -> Response:
    stored = services.records.get(Response, job.collection, job.id)
    if stored is None or stored.revision != read.revision:
        if stored is None or stored.steps == read.steps:
            raise ConflictError("The answer was changed while it was being written.")
        return stored  # Another run of this step got there first.
    return _store(services, job, read, services.catalogs.current(job.collection), progress, unverified)


def _store(
    services: Services, job: Job, read: Response, catalog: Catalog, progress: Progress, unverified: Unverified | None
) -> Response:
    """Write a step on condition that its documents are still live. If one is not, the answer starts again."""
    response = read.model_copy(deep=True)
    response.steps += 1
    sources = [*progress.sources, *(unverified.sources if unverified and not read.unverified else [])]
    response.cited |= {source.document: source.version for source in sources}
    if not all(map(catalog.holds, sources)) or _deleted_in_s3(services, job.collection, sources):
        if response.restarts >= MAX_RESTARTS:
            raise ConflictError("The documents kept changing while this was being answered. Ask again.")
        response.restarts += 1
        response.progress, response.clause_count, response.draft_count = Progress(), 0, 0
        services.records.save(response)
        return response
    rows = advance(response, progress)
    response.unverified = unverified
    response.unsearched = dict(list(catalog.unsearched.items())[:MAX_UNSEARCHED])
    response.thresholds = services.controller_config.model_dump(mode="json")
    if response.kind == "proposal":
        response.thresholds["relations"] = services.relations_config.model_dump(mode="json")
    response.fingerprints = services.controller_fingerprints
    if progress.done:
        response.finished_at = now()
        if unverified and response.mode == "shadow":
            response.comparison = compare(unverified, progress)
    ended = [OpenJob.of(job)] if progress.done and job.kind == "question" else []
    services.records.save(response, *rows, delete=ended, generation=catalog.generation)
    return response


def _deleted_in_s3(services: Services, collection: str, sources: Iterable[Source]) -> set[str]:
    return _absent(services, collection, {source.document for source in sources})


def _absent(services: Services, collection: str, names: Iterable[str]) -> set[str]:
    """Find documents whose object is gone. The event that tells the catalog can take seconds."""
    return {name for name in names if services.uploads.head(upload_key(collection, name)) is None}
