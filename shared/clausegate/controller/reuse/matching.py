"""Find the library entries whose question is like a new one, and say of each whether it is the same question.

Shared words make a shortlist, and the embedder orders it. The same question is one that entails the new one and is
entailed by it, and that no guard tells apart from it.
"""

import heapq
import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from clausegate.controller.reuse.config import MatchingConfig
from clausegate.controller.reuse.wording import differences, have_other_labels, kind_of_change, standard_form
from clausegate.core.answers import Match, Question
from clausegate.core.library import entry_id
from clausegate.core.ports import Models
from clausegate.evidence.thesaurus import find_synonyms
from clausegate.evidence.weights import FusionWeights
from clausegate.language.terms import terms

_KEPT = 20_000  # Questions whose form and vector a warm function remembers.


class Matcher:
    def __init__(self, models: Models, config: MatchingConfig, fusion: FusionWeights) -> None:
        self._models, self._config, self._fusion = models, config, fusion
        self._standard = lru_cache(_KEPT)(lambda text: standard_form(text, config.acronyms))
        self._terms = lru_cache(_KEPT)(lambda text: frozenset(terms(self._standard(text))))
        self._vector = lru_cache(_KEPT)(lambda text: models.embed([self._standard(text)])[0])

    def match(self, question: Question, entries: Sequence[Question]) -> list[Match]:
        """`entries` are their questions, each under its entry's id. The closest comes first."""
        own = entry_id(question)
        alike = [each for each in entries if (each.document, each.role) == (question.document, question.role)]
        if any(each.id == own for each in alike):
            return [Match(entry_id=own, sure=True)]
        cosines = [
            (float(self._vector(question.text) @ self._vector(each.text)), each)
            for each in self._shortlist(question.text, alike)
        ]
        closest = heapq.nlargest(self._config.compared, cosines, key=lambda pair: pair[0])
        judged = (
            self._judge(question.text, entry, cosine)
            for cosine, entry in closest
            if cosine >= self._config.min_similarity
        )
        return [match for match in judged if match]

    def _shortlist(self, text: str, entries: Sequence[Question]) -> Sequence[Question]:
        if len(entries) <= self._config.shortlist:
            return entries
        synonyms = find_synonyms(self._standard(text), self._fusion.thesaurus + self._fusion.synonyms)
        weights = {stem: self._fusion.synonym for others in synonyms.values() for stem in others}
        weights |= dict.fromkeys(self._terms(text), 1.0)
        holders = Counter(stem for each in entries for stem in self._terms(each.text) & weights.keys())

        def shared(entry: Question) -> float:
            stems = self._terms(entry.text)
            rarities = (weights[stem] * math.log(1 + len(entries) / holders[stem]) for stem in stems & weights.keys())
            return sum(rarities) / math.sqrt(1 + len(stems))

        return heapq.nlargest(self._config.shortlist, entries, key=shared)

    def _judge(self, text: str, entry: Question, cosine: float) -> Match | None:
        config, new, old = self._config, self._standard(text), self._standard(entry.text)
        sure = not have_other_labels(text, entry.text)
        if new.casefold().rstrip("?.") == old.casefold().rstrip("?."):
            return Match(entry_id=entry.id, sure=sure)
        needed, entailed = config.min_reuse[kind_of_change(new, old)], self._models.infer(new, old).entailment
        may_be_same = cosine >= config.min_reuse_similarity and entailed >= needed and not differences(new, old)
        if may_be_same and self._models.infer(old, new).entailment >= needed:
            return Match(entry_id=entry.id, sure=sure)
        suggested = entailed >= config.min_suggestion or cosine >= config.suggest_similarity
        return Match(entry_id=entry.id, sure=False) if suggested else None
