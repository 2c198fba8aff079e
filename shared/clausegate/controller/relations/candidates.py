"""The few provisions that are close enough to an action to be judged."""

from dataclasses import dataclass

from clausegate.controller.config import ControllerConfig
from clausegate.controller.relations.config import RelationsConfig
from clausegate.controller.relations.provisions import Provision, read_provisions
from clausegate.core.ports import Models
from clausegate.evidence.fusion import Ranking
from clausegate.evidence.index import Index
from clausegate.language.terms import words

_FEWEST_WORDS = 3  # Less is a title or a label, and no rule.


@dataclass(frozen=True)
class CandidateRule:
    provision: Provision
    similarity: float
    cross_encoder: float
    relevance: float


def find_candidates(
    action: str, *, index: Index, models: Models, controller: ControllerConfig, config: RelationsConfig
) -> list[CandidateRule]:
    """Give them best first. Of a sentence that a document repeats, only one copy is kept."""
    vector = models.embed([action])[0]
    hits = Ranking(action, vector, index=index, weights=controller.fusion).best(index.scope(), config.retrieved)
    distinct: dict[tuple[str, str], Provision] = {}
    for provision in (each for hit in hits for each in read_provisions(hit)):
        if len(words(provision.text)) >= _FEWEST_WORDS:
            distinct.setdefault((provision.document.name, provision.text), provision)
    if not distinct:
        return []
    texts, weights = [text for _, text in distinct], config.relevance
    cosines, logits = (models.embed(texts) @ vector).tolist(), models.rerank(action, texts)
    # As a share of the best, the search score keeps its scale when the weights of the fusion change.
    retrieval = weights.retrieval / max(hits[0].score, 1e-6)
    candidates = [
        CandidateRule(each, cosine, logit, cosine + weights.cross_encoder * logit + retrieval * max(each.retrieval, 0))
        for each, cosine, logit in zip(distinct.values(), cosines, logits, strict=True)
    ]
    candidates.sort(key=lambda candidate: -candidate.relevance)
    best = {each.provision.document.name: each.relevance for each in reversed(candidates)}

    def is_close(each: CandidateRule) -> bool:
        # A clearly relevant rule competes only within its document, so that one document never hides another.
        rival = best[each.provision.document.name] if each.relevance >= weights.clear else candidates[0].relevance
        return each.relevance >= max(weights.minimum, rival - weights.margin)

    return list(filter(is_close, candidates))[: config.judged]
