"""Find the rules that conflict with, cover or support one statement of a proposal."""

from clausegate.controller.config import ControllerConfig
from clausegate.controller.relations.candidates import find_candidates
from clausegate.controller.relations.config import RelationsConfig
from clausegate.controller.relations.judge import Pair, RelatedRule
from clausegate.controller.relations.statements import split_actions
from clausegate.core.ports import Models
from clausegate.evidence.index import Index


def find_relations(
    statement: str, *, index: Index, models: Models, controller: ControllerConfig, config: RelationsConfig
) -> list[RelatedRule]:
    """Give conflicts first. A statement that breaks a rule is not also shown as supported."""
    findings: list[RelatedRule] = []
    for action in split_actions(statement):
        candidates = find_candidates(action, index=index, models=models, controller=controller, config=config)
        findings += _judge_in_order([Pair(action, candidate, models, config) for candidate in candidates])
    distinct = {}
    for finding in [each for each in findings if each.relation == "conflicts"] or findings:
        provision = finding.candidate.provision
        distinct[provision.document.name, provision.spans] = finding
    return list(distinct.values())


def _judge_in_order(pairs: list[Pair]) -> list[RelatedRule]:
    """Judge rules in order of relevance. A more relevant rule overrides later ones, but only in its own document.

    This avoids false conflicts with a table's next row, or with a general rule whose exception covers the proposal.
    """
    findings: list[RelatedRule] = []
    measured: set[str] = set()  # Documents in which a limit has been compared.
    broken: set[str] = set()
    allowed: set[str] = set()
    for pair in pairs:
        provision = pair.candidate.provision
        name = provision.document.name
        if name in allowed or (pair.outcome and name in measured and (provision.is_row or name not in broken)):
            continue
        finding = pair.conflict() or (None if broken else pair.agreement())
        if pair.outcome and (finding or provision.is_row):
            measured.add(name)
        if finding is None:
            continue
        findings.append(finding)
        if finding.relation == "conflicts":
            broken.add(name)
        elif finding.relation == "covers":
            allowed.add(name)
    return findings
