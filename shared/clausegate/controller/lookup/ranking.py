"""A passage as the trained models read it, and the ranker's order of the retrieved ones."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from clausegate.controller.lookup.quoting import value_elsewhere
from clausegate.controller.lookup.retrieving import Retrieved
from clausegate.core.ports import Models
from clausegate.evidence.fusion import Hit
from clausegate.evidence.passages import Extent
from clausegate.evidence.quoting import LEANS_BACK
from clausegate.language.terms import terms

# In characters. The models were trained on text cut like this, so a change here calls for training again.
_NAME, _HEADINGS, _BEFORE, _AFTER, _TEXT = 50, 110, 160, 240, 650
FUSION_WEIGHT = 2.0  # Of a passage's retrieval score, beside 1 for the ranker's log-odds.


@dataclass(frozen=True)
class Ranked:
    hit: Hit
    text: str
    log_odds: float

    @property
    def merit(self) -> float:
        return self.log_odds + FUSION_WEIGHT * self.hit.score


def rank(retrieved: Retrieved, hits: Sequence[Hit], models: Models) -> list[Ranked]:
    """A passage that gives its figure through a defined term is read with the definition."""
    texts = []
    for hit in hits:
        defining = [hit.document.reading.text[start:end] for start, end in value_elsewhere(retrieved.question, hit)]
        texts.append(" ".join([model_text(hit), *defining]))
    return sorted(map(Ranked, hits, texts, models.rank(retrieved.query, texts)), key=lambda each: -each.merit)


def model_text(hit: Hit) -> str:
    """Write "file name > title > headings: passage", without a name or title that only repeats the rest."""
    document, passage = hit.document, hit.passage
    text, (start, end) = document.reading.text, model_extent(hit)
    body = " ".join(f"{text[start : passage.start]} {passage.text} {text[passage.end : end]}".split())
    labels = [passage.context[-_HEADINGS:]]
    file_name = re.sub(r"[-_]+", " ", re.sub(r"^.*/|\.[^./]*$", "", document.name))
    for label in (document.segment.title[:_NAME], file_name[:_NAME]):
        if not set(terms(label)) <= set(terms(" ".join(labels))):
            labels.insert(0, label)
    return f"{' > '.join(filter(None, labels))}: {body[:_TEXT]}"


def model_extent(hit: Hit) -> Extent:
    """A sentence that leans on the one before is read with its end, and a lead-in or a question with what follows."""
    text, start, end = hit.document.reading.text, hit.passage.start, hit.passage.end
    if LEANS_BACK.match(text, start):
        earliest = text.find(" ", start - _BEFORE, start) + 1 if start > _BEFORE else 0
        start = max(hit.document.segment.excerpt(hit.passage)[0], earliest)
    if text[end - 1] in ":?":
        end = max(end, text.rfind(" ", end, end + _AFTER) if end + _AFTER < len(text) else len(text))
    return start, end
