"""Taking clauses apart into the rows of their three tables, and putting them together again."""

from collections import defaultdict
from collections.abc import Sequence

from clausegate.adapters.dynamodb import Records
from clausegate.core.answers import Clause, Progress, Scores
from clausegate.core.records import Record
from clausegate.core.responses import ClauseRow, Response, SourceRow, VerificationRow, part_partition


def advance(response: Response, progress: Progress) -> list[Record]:
    """Move a response on to a progress, and give the rows of what is new, to be written with it."""
    key = {"collection": response.collection, "response_id": response.id}
    rows: list[Record] = []
    for position, clause in list(enumerate(progress.clauses))[response.clause_count :]:
        bare = clause.model_copy(update={"sources": (), "scores": Scores()})
        rows.append(ClauseRow.model_validate({**key, "id": f"{position:03}", "clause": bare}))
        scored = {"id": f"clause-{position:03}", "clause_id": clause.id, "scores": clause.scores}
        rows.append(VerificationRow.model_validate(key | scored))
        rows += [
            SourceRow.model_validate({**key, "id": f"{position:03}-{n:03}", "clause_id": clause.id, "source": source})
            for n, source in enumerate(clause.sources)
        ]
    for position, draft in list(enumerate(progress.drafts))[response.draft_count :]:
        rejected = {"id": f"draft-{position:03}", "scores": draft.scores, "rejected": draft}
        rows.append(VerificationRow.model_validate(key | rejected))
    response.clause_count, response.draft_count = len(progress.clauses), len(progress.drafts)
    kept = {"clauses": (), "drafts": (), "plan": None if progress.done else progress.plan}
    response.progress = progress.model_copy(update=kept)
    response.cite(progress.sources)
    return rows


def load_clauses(records: Records, response: Response) -> list[Clause]:
    """Give the clauses with their sources, but not their scores."""
    if not response.clause_count:
        return []
    partition = part_partition(response.collection, response.id)
    rows = records.query(ClauseRow, partition)[: response.clause_count]
    sources = defaultdict(list)
    for row in records.query(SourceRow, partition):
        sources[row.clause_id].append(row.source)
    return [row.clause.model_copy(update={"sources": tuple(sources[row.clause.id])}) for row in rows]


def load_progress(records: Records, response: Response) -> Progress:
    """Give the controller's progress whole: clauses, scores and rejected drafts."""
    checks: Sequence[VerificationRow] = []
    if response.clause_count or response.draft_count:
        checks = records.query(VerificationRow, part_partition(response.collection, response.id))
    scores = {row.clause_id: row.scores for row in checks}
    clauses = tuple(
        clause.model_copy(update={"scores": scores.get(clause.id, Scores())})
        for clause in load_clauses(records, response)
    )
    drafts = tuple(row.rejected for row in checks if row.rejected)[: response.draft_count]
    return response.progress.model_copy(update={"clauses": clauses, "drafts": drafts})


def delete_rows(records: Records, response: Response) -> None:
    partition = part_partition(response.collection, response.id)
    for kind in (ClauseRow, SourceRow, VerificationRow):
        for row in records.query(kind, partition):
            records.delete(kind, partition, row.id)
