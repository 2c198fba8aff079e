"""The stages of verification. Each has its own threshold, so a high score in one never offsets another."""

from collections.abc import Sequence

from clausegate.controller.verification.config import VerificationConfig
from clausegate.controller.verification.verdict import Verdict
from clausegate.core.ports import Models
from clausegate.evidence.sentences import split_sentences


def verify_claim(
    claim: str, evidence: str, *, models: Models, config: VerificationConfig, query: str | None = None
) -> Verdict:
    """Run the stages in order, and stop at the first that fails. Stages 1 and 2 score against `query` if given."""
    quoted = claim.strip() in (evidence.strip(), *(evidence[start:end] for start, end in split_sentences(evidence)))
    if quoted and query is None:
        return Verdict(quoted=True, entailment=1.0, confidence=1.0)
    asked, found = models.embed([query or claim, evidence])
    scores: dict[str, object] = {"quoted": quoted, "similarity": float(asked @ found)}
    if float(asked @ found) < config.min_similarity:
        return Verdict.model_validate(scores | {"failed_stage": "similarity", "reason": "Similarity is too low."})
    scores["cross_encoder"] = logit = models.rerank(query or claim, [evidence])[0]
    if logit < config.min_cross_encoder:
        return Verdict.model_validate(scores | {"failed_stage": "cross_encoder", "reason": "Relevance is too low."})
    scores["entailment"] = scores["confidence"] = share = 1.0 if quoted else models.infer(evidence, claim).entailment
    if share < config.min_entailment:
        return Verdict.model_validate(scores | {"failed_stage": "entailment", "reason": "Entailment is too low."})
    return Verdict.model_validate(scores)


def verify_cited(
    claim: str, quotes: Sequence[str], *, models: Models, config: VerificationConfig, query: str | None = None
) -> tuple[Verdict, tuple[int, ...]]:
    """Verify a claim against the quotes that it cites, and give the positions of those that it needs."""
    needed = list(range(len(quotes)))
    verdict = verify_claim(claim, "\n".join(quotes), models=models, config=config, query=query)
    for spare in reversed(range(len(quotes))):
        if verdict.supported and (rest := [position for position in needed if position != spare]):
            without = verify_claim(claim, "\n".join(quotes[n] for n in rest), models=models, config=config, query=query)
            if without.supported:
                verdict, needed = without, rest
    return verdict, tuple(needed)
