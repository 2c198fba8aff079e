"""What confidence weighs: the span model reads an answer, and the entailment model one that is still in doubt."""

import math
from collections.abc import Sequence

import numpy as np

from clausegate.controller.finding.candidates import Candidate
from clausegate.controller.finding.need import Need
from clausegate.controller.finding.responsiveness import gives_value
from clausegate.controller.finding.statement import as_statement
from clausegate.core.ports import AnswerSpan, Models

_MARGINS = (-20.0, 10.0)  # The span model's margin says no more beyond these.
_FARTHEST = 4.0  # Nor does a gap in log-odds.
_PREMISE_CHARACTERS = 480
_CERTAIN = 1e-3  # Keeps log-odds finite.


def confidence_signals(
    need: Need, cited: Sequence[Candidate], read: Sequence[Candidate], span: AnswerSpan | None
) -> dict[str, float]:
    """Measure an answer. Only an open question has a span, as that model cannot point at a yes or a no."""
    best, fits = cited[0], 0.0
    if span and need.kind:
        fits = 1.0 if gives_value(need, f"is {best.as_read[span.start : span.end]}") else -1.0
    return best.signals | {
        "relevance": float(np.logaddexp.reduce([each.relevance for each in cited])),
        # How far a passage that failed a check is ahead.
        "outdone": min(_FARTHEST, max(other.relevance for other in read) - best.relevance),
        "span": float(np.clip(span.margin, *_MARGINS)) / 10 if span else 0.0,
        "span_fits": fits,
        "named": float(need.kind in ("party", "name")),
    }


def settling_signals(
    need: Need, query: str, best: Candidate, span: AnswerSpan | None, *, models: Models
) -> dict[str, float]:
    """Ask whether a quote decides a yes/no question either way, or entails an open one together with its span."""
    text, decided, entailed = best.as_read, 0.0, 0.0
    if span:
        premise = text[max(0, span.end - _PREMISE_CHARACTERS) :][:_PREMISE_CHARACTERS]
        entailed = _log_odds(models.infer(premise, f"{query} {text[span.start : span.end]}.").entailment)
    else:
        verdict = models.infer(text[:_PREMISE_CHARACTERS], as_statement(need.text))
        # The model calls many an unrelated statement a contradiction, so that counts as far as the words are shared.
        decided = _log_odds(verdict.entailment + verdict.contradiction * best.signals["coverage"])
    return {"decided": decided, "entailed": entailed, "open": float(span is not None)}


def _log_odds(share: float) -> float:
    return math.log((share + _CERTAIN) / (1 - share + _CERTAIN))
