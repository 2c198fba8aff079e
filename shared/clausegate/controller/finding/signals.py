"""What the fitted models weigh. No signal knows any particular question: each compares a question with a passage."""

import math
import re
from collections.abc import Sequence

from clausegate.controller.finding.candidates import Candidate
from clausegate.controller.finding.need import Need
from clausegate.controller.finding.responsiveness import gives_value
from clausegate.core.ports import Models
from clausegate.evidence.fusion import Term
from clausegate.evidence.terms import pairs, terms

_RULE = re.compile(r"\b(?:shall|must|may|will|should|agrees?|hereby|required?|responsible)\b", re.IGNORECASE)
_WIDEST_MARGIN = 12.0  # The span model's margin says no more beyond this.
_FARTHEST = 4.0  # Nor does a gap in log-odds.


def relevance_signals(
    need: Need, query: Sequence[Term], candidate: Candidate, read: Sequence[Candidate]
) -> dict[str, float]:
    """Measure one candidate, alone and against the others that the cross-encoder read."""
    hit, text = candidate.hit, candidate.text
    stems = terms(f"{hit.passage.context} {text}")
    present = {*stems, *pairs(stems), *hit.document.name_terms}
    matched = {term.stem for term in query if term.stem in present or not present.isdisjoint(term.synonyms)}
    total = max(sum(term.weight for term in query), 1e-6)
    return {
        "bias": 1.0,
        "cosine": hit.cosine,
        "meaning": hit.meaning,
        "words": min(hit.words, 1.5),
        "excerpt_words": min(hit.excerpt_words, 1.5),
        # The share of the question's words, by rarity, that the quote has; and that its whole document lacks.
        "coverage": sum(term.weight for term in query if term.stem in matched) / total,
        "absent": sum(term.weight for term in query if not term.documents[hit.position]) / total,
        # Whether it has the words for the thing asked for, from -1 to 1.
        "focus": sum(1 if stem in matched else -1 for stem in need.focus) / max(1, len(need.focus)),
        "cross_encoder": candidate.cross_encoder / 10,
        "behind_cross_encoder": (max(other.cross_encoder for other in read) - candidate.cross_encoder) / 10,
        "behind_fusion": max(other.hit.score for other in read) - hit.score,
        "length": math.log(min(len(text), 800) / 250),
        "rule": float(_RULE.search(text) is not None),
        "question_length": math.log(max(1, len(query)) / 6),
    }


def confidence_signals(
    need: Need, query: str, cited: Sequence[Candidate], read: Sequence[Candidate], *, models: Models, span_passages: int
) -> dict[str, float]:
    """Measure an answer. The span model only reads for open questions, as it cannot point at a yes or a no."""
    best = cited[0]
    margin, fits = 0.0, 0.0
    if not need.closed:
        texts = [candidate.with_context(" ".join(candidate.text.split())) for candidate in cited[:span_passages]]
        span, text = max(((models.find_span(query, text), text) for text in texts), key=lambda pair: pair[0].margin)
        margin = max(-1.0, min(1.0, span.margin / _WIDEST_MARGIN))
        if need.kind:
            fits = 1.0 if gives_value(need, f"is {text[span.start : span.end]}") else -1.0
    return {
        "bias": 1.0,
        "relevance": best.relevance,
        # How near the next cited passage comes, and how far one that failed a check is ahead.
        "second": max(-_FARTHEST / 2, cited[1].relevance - best.relevance) if len(cited) > 1 else -_FARTHEST / 2,
        "outdone": min(_FARTHEST, max(other.relevance for other in read) - best.relevance),
        "absent": best.signals["absent"],
        "span": margin,
        "span_fits": fits,
        # A quote that has the rare kind of value that was asked for is likelier to be the answer.
        "typed": float(need.kind not in (None, "party", "name", "moment")),
        "question_length": best.signals["question_length"],
    }
