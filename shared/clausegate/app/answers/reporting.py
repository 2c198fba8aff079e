"""One log line per clause, and the controller's metrics."""

from clausegate.app.telemetry import count, logger
from clausegate.core.answers import Progress


def report_step(before: Progress, after: Progress, *, with_text: bool) -> None:
    drafts = after.drafts[len(before.drafts) :]
    for clause in after.clauses[len(before.clauses) :]:
        rejected = [draft for draft in after.drafts if draft.sub_query == clause.sub_query] or drafts
        logger.info(
            "Clause",
            clause=clause.id,
            status=clause.status,
            iterations=after.iteration,
            attempts=clause.attempts,
            confidence=clause.confidence,
            rejections=[f"{draft.stage}: {draft.reason}" for draft in rejected],
            text=clause.text if with_text else None,
        )
    count("VerificationFailures", len(drafts))
    count("EntailmentMismatches", sum(draft.stage == "entailment" for draft in drafts))
    if after.done:
        count("FastPath" if after.path == "fast" else "ReasonPath")
        count("Escalations", int(after.escalated))
        count("RetrievalFallbacks", int(after.retrieval_fallback))
        count("LlmFallbacks", int(after.fallback_reason is not None))
        count("NotSure", int(bool(after.possible)))
        count("NoEvidence", int(after.status == "no_evidence"))
