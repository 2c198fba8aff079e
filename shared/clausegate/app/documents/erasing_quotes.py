"""Taking a purged document's words out of a stored answer, and leaving the rest of it."""

from clausegate.app.storage.clause_rows import delete_rows
from clausegate.app.wiring import Services
from clausegate.core.answers import Progress, Source
from clausegate.core.errors import BusyError
from clausegate.core.responses import ClauseRow, Response, SourceRow, VerificationRow, part_partition

REMOVED = "[Removed, as its source was purged.]"


def erase_quotes(services: Services, response: Response, name: str) -> None:
    """The response row goes last, so that a retry finds whatever is left."""
    if response.progress.status == "running":
        raise BusyError("An answer that quotes the document is still being written.")
    if response.progress.status == "failed":  # A retry starts it afresh.
        delete_rows(services.records, response)
        response.progress, response.clause_count, response.draft_count = Progress(status="failed"), 0, 0
    elif _erase_in_rows(services, response, name):
        response.progress = response.progress.model_copy(update={"response": REMOVED, "verdict": None, "value": None})
    related, possible = (
        tuple(source for source in sources if source.document != name)
        for sources in (response.progress.related, response.progress.possible)
    )
    response.progress = response.progress.model_copy(update={"related": related, "possible": possible, "plan": None})
    if response.unverified and any(source.document == name for source in response.unverified.sources):
        response.unverified.response, response.unverified.sources = REMOVED, []
    del response.cited[name]
    response.purged.append(name)
    services.records.save(response)


def _erase_in_rows(services: Services, response: Response, name: str) -> bool:
    """Returns whether a released clause cited the document."""
    records, partition = services.records, part_partition(response.collection, response.id)
    sources = [row for row in records.query(SourceRow, partition) if row.source.document == name]
    citing = {row.clause_id for row in sources}
    for row in sources:
        records.save(row.model_copy(update={"source": _emptied(row.source)}))
    # A later look-up is often worded from what an earlier one found, so no sub-query stays.
    for stored in records.query(ClauseRow, partition):
        text = REMOVED if stored.clause.id in citing else stored.clause.text
        stored.clause = stored.clause.model_copy(update={"text": text, "sub_query": ""})
        records.save(stored)
    for check in records.query(VerificationRow, partition):
        if check.rejected:  # An LLM's draft can hold the words of a passage that it does not cite.
            check.rejected = check.rejected.model_copy(update={"text": REMOVED, "sub_query": "", "sources": ()})
            records.save(check)
    return bool(citing)


def _emptied(source: Source) -> Source:
    return source.model_copy(update={"quote": "", "locator": "purged", "end": source.start})
