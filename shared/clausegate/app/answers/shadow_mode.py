"""Shadow mode: how the unverified pass and the controller differ on the same question."""

from clausegate.app.telemetry import count, logger
from clausegate.core.answers import Progress
from clausegate.core.responses import Comparison, Unverified


def compare(unverified: Unverified, progress: Progress) -> Comparison:
    cited = {source for clause in progress.clauses for source in clause.sources}
    comparison = Comparison(
        controller_status=progress.status,
        unverified_sources=len(unverified.sources),
        controller_sources=len(cited),
        shared_sources=sum(any(source.overlaps(other) for other in unverified.sources) for source in cited),
        unverified_without_evidence=bool(unverified.sources) and not cited,
    )
    logger.info("Shadow comparison", comparison=comparison.model_dump())
    count("ShadowDisagreements", int(not comparison.shared_sources and bool(cited or unverified.sources)))
    return comparison
