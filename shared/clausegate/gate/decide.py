"""The decision: accept, human_review or reject."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from clausegate.core.errors import InvalidInputError, explain
from clausegate.core.reading import name_pages
from clausegate.gate.config import GateConfig, Thresholds
from clausegate.gate.state import GateState

Decision = Literal["accept", "human_review", "reject"]


class GateDecision(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    decision: Decision
    score: float
    thresholds_applied: dict[str, float]
    failing_checks: list[str]
    conditional_flags: list[str]
    rationale: str


def check_confidence(state: GateState | Mapping[str, Any], config: GateConfig) -> GateDecision:
    """Reject on any failing check, hold for review on any flag, and otherwise accept. Equality passes."""
    try:
        state = GateState.model_validate(dict(state) if isinstance(state, Mapping) else state)
    except ValidationError as error:
        raise InvalidInputError(f"The gate's state is not valid: {explain(error)}") from error
    if state.schema_map is None:
        return _decide(0.0, config.thresholds_for("default"), ["no schema_map"], [])

    score, limits = state.schema_map.avg_confidence, config.thresholds_for(state.schema_map.document_format)
    failing = _shortfall("avg_confidence", score, limits.human_review)
    flags = [] if failing else _shortfall("avg_confidence", score, limits.auto_accept)
    if report := state.eval_report:
        if total := report.total_requirements:
            # Not 1 - issues / total, which rounds 9 issues in 10 to just under 0.1.
            compliance = (total - report.schema_issues) / total
            failing += _shortfall("schema_compliance", compliance, limits.min_schema_compliance)
        if report.coverage_ratio is not None:
            failing += _shortfall("coverage_ratio", report.coverage_ratio, limits.min_coverage)
        if report.unread_pages:
            flags.append(f"unread {name_pages(report.unread_pages)}")
    return _decide(score, limits, failing, flags)


def reject_unreadable(reason: str, config: GateConfig) -> GateDecision:
    """Reject a file that could not be read at all, with the reader's error message as the reason."""
    return _decide(0.0, config.thresholds_for("default"), [reason], [])


def _shortfall(name: str, value: float, threshold: float) -> list[str]:
    if value >= threshold:
        return []
    # 0.8499 must not be shown as "0.850 < 0.85".
    shown = next((text for digits in range(3, 18) if float(text := f"{value:.{digits}f}") < threshold), repr(value))
    return [f"{name}={shown} < {threshold}"]


def _decide(score: float, limits: Thresholds, failing: Sequence[str], flags: Sequence[str]) -> GateDecision:
    decision: Decision
    if failing:
        decision, rationale = "reject", f"Rejected: {'; '.join([*failing, *flags])}"
    elif flags:
        decision, rationale = "human_review", f"Needs review: {'; '.join(flags)}"
    else:
        decision, rationale = "accept", f"Accepted: avg_confidence={score:.3f} >= {limits.auto_accept}"
    return GateDecision(
        decision=decision,
        score=score,
        thresholds_applied=limits.model_dump(),
        failing_checks=list(failing),
        conditional_flags=list(flags),
        rationale=rationale,
    )
