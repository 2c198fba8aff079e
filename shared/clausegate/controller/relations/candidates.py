"""Retrieve and rerank the provisions that are relevant enough to an action for the entailment model to judge."""

from dataclasses import dataclass

from clausegate.controller.config import ControllerConfig
from clausegate.controller.relations.config import RelationsConfig
from clausegate.controller.relations.provisions import Provision, read_provisions
from clausegate.core.ports import Models
from clausegate.evidence.fusion import Ranking
from clausegate.evidence.index import Index
from clausegate.language.terms import words

_MIN_WORDS = 3  # Shorter text is a title or a label, not a rule.


@dataclass(frozen=True)
class CandidateRule:
    provision: Provision
    similarity: float
    cross_encoder: float
    relevance: float


def find_candidates(
    action: str, *, index: Index, models: Models, controller: ControllerConfig, config: RelationsConfig
) -> list[CandidateRule]:
    """Give candidates, the most relevant first. A sentence that a document repeats is kept once."""
    vector = models.embed([action])[0]
    hits = Ranking(action, vector, index=index, weights=controller.fusion).best(index.scope(), config.retrieved)
    distinct: dict[tuple[str, str], Provision] = {}
    for provision in (each for hit in hits for each in read_provisions(hit)):
        if len(words(provision.text)) >= _MIN_WORDS:
            distinct.setdefault((provision.document.name, provision.text), provision)
    if not distinct:
        return []
    texts, weights = [text for _, text in distinct], config.relevance
    cosines, logits = (models.embed(texts) @ vector).tolist(), models.rerank(action, texts)
    # Divide by the top search score, so that the scale does not depend on the fusion weights.
    retrieval = weights.retrieval / max(hits[0].score, 1e-6)
    candidates = [
        CandidateRule(each, cosine, logit, cosine + weights.cross_encoder * logit + retrieval * max(each.retrieval, 0))
        for each, cosine, logit in zip(distinct.values(), cosines, logits, strict=True)
    ]
    candidates.sort(key=lambda candidate: -candidate.relevance)
    best = {each.provision.document.name: each.relevance for each in reversed(candidates)}

    def is_close(each: CandidateRule) -> bool:
        # Compare a clearly relevant rule only within its document, so that one document never hides another.
        top = best[each.provision.document.name] if each.relevance >= weights.clear else candidates[0].relevance
        return each.relevance >= max(weights.minimum, top - weights.margin)

    return list(filter(is_close, candidates))[: config.judged]
