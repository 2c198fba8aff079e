"""The few provisions that are close enough to an action to be judged."""

from dataclasses import dataclass

from clausegate.controller.config import ControllerConfig
from clausegate.controller.relations.config import RelationsConfig
from clausegate.controller.relations.provisions import Provision, read_provisions
from clausegate.core.ports import Models
from clausegate.evidence.fusion import Ranking
from clausegate.evidence.index import Index
from clausegate.evidence.terms import words

_FEWEST_WORDS = 3  # Less is a title or a label, and no rule.


@dataclass(frozen=True)
class Candidate:
    provision: Provision
    similarity: float
    cross_encoder: float
    relevance: float


def find_candidates(
    action: str, *, index: Index, models: Models, controller: ControllerConfig, config: RelationsConfig
) -> list[Candidate]:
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
    candidates = [
        Candidate(each, cosine, logit, cosine + weights.cross_encoder * logit + weights.retrieval * each.retrieval)
        for each, cosine, logit in zip(distinct.values(), cosines, logits, strict=True)
    ]
    candidates.sort(key=lambda candidate: -candidate.relevance)
    # The margin holds within a document, so that a close match in one never hides a stricter rule in another.
    best = {each.provision.document.name: each.relevance for each in reversed(candidates)}
    return [
        each
        for each in candidates[: config.judged]
        if each.relevance >= max(weights.minimum, best[each.provision.document.name] - weights.margin)
    ]
