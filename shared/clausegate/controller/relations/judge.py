"""Decide how the closest provisions bear on one statement."""

from dataclasses import dataclass

from clausegate.controller.config import ControllerConfig
from clausegate.controller.relations.config import RelationsConfig
from clausegate.controller.relations.provisions import Provision, read_provisions
from clausegate.core.answers import Relation, Scores
from clausegate.core.ports import Models
from clausegate.evidence.fusion import Ranking
from clausegate.evidence.index import Index


@dataclass(frozen=True)
class Finding:
    provision: Provision
    relation: Relation
    confidence: float
    scores: Scores


def find_relations(
    statement: str, *, index: Index, models: Models, controller: ControllerConfig, config: RelationsConfig
) -> list[Finding]:
    vector = models.embed([statement])[0]
    hits = Ranking(statement, vector, index=index, weights=controller.fusion).best(index.scope(), config.judged)
    findings = []
    for hit in hits:
        for provision in read_provisions(hit) if hit.cosine >= config.min_similarity else ():
            found = models.infer(provision.text, statement)
            scores = Scores(similarity=hit.cosine, entailment=found.entailment)
            if found.contradiction >= config.min_conflict:
                findings.append(Finding(provision, "conflicts", found.contradiction, scores))
            elif found.entailment >= config.min_entailment:
                findings.append(Finding(provision, "covers", found.entailment, scores))
    return findings[: config.judged]
