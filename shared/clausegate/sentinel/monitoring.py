"""Statistics on the sentinel's assessments, with advice when too many could not use the LLM's scores."""

from collections import Counter
from collections.abc import Sequence

from clausegate.core.answers import Value
from clausegate.core.proposals import Proposal

MIN_PARSE_SUCCESS = 0.8
MAX_DEFAULT_USE = 0.2


class Analysis(Value):
    """A rate is null while there is nothing to take it over."""

    proposals: int
    assessed: int
    statuses: dict[str, int]
    stability_rate: float | None  # Of the assessments with no defaulted axis.
    parse_success_rate: float | None  # Of the assessments to which the LLM replied.
    default_use_rate: float | None
    advice: list[str]


def analyze(proposals: Sequence[Proposal]) -> Analysis:
    assessments = [proposal.assessment for proposal in proposals if proposal.assessment]
    outcomes = Counter(assessment.metadata.parse_status for assessment in assessments)
    parsed = _rate([True] * outcomes["parsed"] + [False] * outcomes["parse_failed"])
    defaulted = _rate([assessment.metadata.used_defaults for assessment in assessments])
    advice = []
    if parsed is not None and parsed < MIN_PARSE_SUCCESS:
        advice.append(
            f"The LLM's reply could be parsed in {parsed:.0%} of assessments. Use a model that follows a JSON schema."
        )
    if defaulted is not None and defaulted > MAX_DEFAULT_USE:
        remedy = "Check the LLM's endpoint and key, and `clausegate sentinel breaker`."
        if outcomes["no_llm"] * 2 > len(assessments) - outcomes["parsed"]:
            remedy = "Set CLAUSEGATE_LLM_MODEL to have alignment and feasibility assessed."
        advice.append(
            f"{defaulted:.0%} of assessments used default scores, and so cannot be accepted without a person. {remedy}"
        )
    return Analysis(
        proposals=len(proposals),
        assessed=len(assessments),
        statuses=Counter(proposal.status for proposal in proposals),
        stability_rate=_rate([each.is_stable for each in assessments if not each.metadata.used_defaults]),
        parse_success_rate=parsed,
        default_use_rate=defaulted,
        advice=advice,
    )


def _rate(outcomes: Sequence[bool]) -> float | None:
    return round(sum(outcomes) / len(outcomes), 4) if outcomes else None
