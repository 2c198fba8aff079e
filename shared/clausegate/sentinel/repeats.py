"""Whether two proposals say the same. Opposites have a high cosine, so the entailment model reads both ways."""

from typing import Literal

from clausegate.core.ports import Models
from clausegate.language.sentences import split_sentences
from clausegate.sentinel.config import RepeatsConfig
from clausegate.sentinel.differences import differ_in_a_number, differ_in_force

Likeness = Literal["same", "likely", "different"]


def likeness(one: str, other: str, *, similarity: float, models: Models, config: RepeatsConfig) -> Likeness:
    """They are the same if each entails the other. They likely are if one does or they are close, and neither objects.

    Only the sentences that they do not share are read: much common text hides a change from the model.
    """
    if _folded(one) == _folded(other):
        return "same"
    if similarity < config.min_similarity:
        return "different"
    ours, theirs = _not_in(one, other), _not_in(other, one)
    if not ours or not theirs:
        return "likely"
    if differ_in_a_number(ours, theirs):
        return "different"
    inferences = []
    for premise, hypothesis in ((ours, theirs), (theirs, ours)):
        inferences.append(models.infer(premise, hypothesis))
        if inferences[-1].contradiction > config.max_contradiction:
            return "different"
    weaker, stronger = sorted(each.entailment for each in inferences)
    if weaker >= config.same_entailment and not differ_in_force(ours, theirs):
        return "same"
    return "likely" if stronger >= config.likely_entailment or similarity >= config.likely_similarity else "different"


def _not_in(text: str, other: str) -> str:
    shared = set(map(_folded, _sentences(other)))
    return " ".join(sentence for sentence in _sentences(text) if _folded(sentence) not in shared)


def _sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in split_sentences(text)]


def _folded(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".! ")
