"""Combine alignment, feasibility and novelty into a trust score, and decide from it."""

from collections.abc import Mapping

from clausegate.core.assessments import AssessmentMetadata, Axis, AxisScore, Frame, IdeaAssessment, Nearest, Verdict
from clausegate.sentinel.config import Terms
from clausegate.sentinel.judgement import Judgement


def score_novelty(nearest: Nearest | None) -> AxisScore:
    if nearest is None:
        return AxisScore(score=10, explanation="There is no earlier proposal to compare with.")
    which = "its parent" if nearest.is_parent else "proposal"
    return AxisScore(
        score=_clamp((1 - nearest.similarity) * 9 + 1),
        explanation=f"The nearest is {which} {nearest.idea_id}, at a similarity of {nearest.similarity:.2f}.",
    )


def assess(
    idea_id: str,
    *,
    judgement: Judgement,
    nearest: Nearest | None,
    adjustments: Mapping[str, float],
    terms: Terms,
    frame: Frame,
    fingerprints: Mapping[str, str],
) -> IdeaAssessment:
    axes: dict[Axis, AxisScore] = {
        "alignment": judgement.alignment,
        "feasibility": judgement.feasibility,
        "novelty": score_novelty(nearest),
    }
    weighted = sum(getattr(terms.weights, name) * axis.score for name, axis in axes.items())
    trust = _clamp(weighted + sum(adjustments.values()))
    shortfalls = [f"trust={trust:g} < {terms.trust_threshold:g}"] if trust < terms.trust_threshold else []
    shortfalls += [
        _shortfall(name, axis, terms.min_axis_score) for name, axis in axes.items() if axis.score < terms.min_axis_score
    ]
    return IdeaAssessment(
        idea_id=idea_id,
        trust_score=trust,
        is_stable=not shortfalls,
        rejection_reason="; ".join(shortfalls) or None,
        axis_scores=axes,
        metadata=AssessmentMetadata(
            stage=terms.stage,
            weights=terms.weights,
            trust_threshold=terms.trust_threshold,
            min_axis_score=terms.min_axis_score,
            weighted_sum=round(weighted, 4),
            adjustments=dict(adjustments),
            nearest=nearest,
            frame=frame,
            parse_status=judgement.status,
            used_defaults=not all(axis.measured for axis in axes.values()),
            fingerprints=dict(fingerprints),
        ),
    )


def decide(assessment: IdeaAssessment, *, conflicts: int = 0) -> tuple[Verdict, list[str]]:
    """Give the decision and its reasons. Only measured scores can reject, and only measured scores can accept."""
    axes, held = assessment.axis_scores, assessment.metadata
    short = {name: axis for name, axis in axes.items() if axis.measured and axis.score < held.min_axis_score}
    against = [_shortfall(name, axis, held.min_axis_score) for name, axis in short.items()]
    doubts = []
    trust, nearest = assessment.trust_score, held.nearest
    if nearest and short.keys() == {"novelty"} and (nearest.is_parent or nearest.differs_in):
        why = "is its parent" if nearest.is_parent else f"differs in a {nearest.differs_in}"
        doubts.append(f"{against.pop()}, but the nearest proposal {why}")
        # Recheck trust as if novelty met its minimum, so that low novelty alone does not reject.
        trust += held.weights.novelty * (held.min_axis_score - axes["novelty"].score)
    if not held.used_defaults and round(trust, 4) < held.trust_threshold:
        against.append(f"trust={assessment.trust_score:g} < {held.trust_threshold:g}")
    if against:
        return "reject", against
    if conflicts:
        doubts.append(f"it conflicts with {conflicts} clause{'s' * (conflicts > 1)} of the documents")
    if unmeasured := [name for name, axis in axes.items() if not axis.measured]:
        doubts.append(f"{' and '.join(unmeasured)} were not assessed")
    return ("human_review", doubts) if doubts else ("accept", [])


def _shortfall(name: str, axis: AxisScore, minimum: float) -> str:
    return f"{name}={axis.score:g}{'' if axis.measured else ' (a default)'} < {minimum:g}"


def _clamp(score: float) -> float:
    return round(min(10.0, max(1.0, score)), 4)
