"""Decide whether one provision conflicts with, covers or supports one action of a proposal."""

import re
from dataclasses import dataclass
from functools import cached_property

from clausegate.controller.relations.candidates import CandidateRule
from clausegate.controller.relations.config import RelationsConfig
from clausegate.controller.relations.limits import Measured, Outcome, compare, measure
from clausegate.controller.relations.statements import as_fact
from clausegate.controller.verification.modality import forces, is_limit
from clausegate.controller.verification.wording import Wording
from clausegate.core.answers import Relation, Scores
from clausegate.core.ports import Inference, Models
from clausegate.language.terms import terms

_WAIVES = re.compile(r"\b(?:waiv(?:e|es|ing)|exempt(?:s|ing)?|skip(?:s|ping)?|bypass(?:es|ing)?)\b")
_ABSTAINS = re.compile(r"(?:stop|cease|ban|forbid|prohibit|never|no longer|do not|don't) (\w+)", re.IGNORECASE)


@dataclass(frozen=True)
class RelatedRule:
    candidate: CandidateRule
    relation: Relation
    confidence: float
    entailment: float

    @property
    def scores(self) -> Scores:
        found = self.candidate
        return Scores(similarity=found.similarity, cross_encoder=found.cross_encoder, entailment=self.entailment)


@dataclass(frozen=True)
class Pair:
    """An action and a rule. The entailment model runs lazily, only when a decision needs its result."""

    action: str
    candidate: CandidateRule
    models: Models
    config: RelationsConfig

    @cached_property
    def outcome(self) -> Outcome | None:
        """How the action's amounts compare with the rule's limits, or None if they measure different things."""
        return compare(*self._measured)

    def conflict(self) -> RelatedRule | None:
        limits, relevance = self.config.contradiction, self.candidate.relevance
        is_clear, is_remote = relevance >= self.config.relevance.clear, relevance < self.config.relevance.likely
        if self.outcome != "breaks" and self._only_permits and (self._abstains or not is_limit(self._rule)):
            return None  # Leaving a permission unused, or doing what is not required, breaks nothing.
        if self._meets_limit and not is_clear:
            return None  # Masking the amounts makes different subjects look alike.
        if (is_remote and not self._is_binding) or not (is_clear or any(map(self._rule.mentions, self._action.terms))):
            return None
        forward = self._forward.contradiction
        if is_remote:
            score, holds = forward, forward >= limits.certain and self._reverse.contradiction >= limits.certain
        elif self.outcome == "breaks":
            score = forward if forward >= limits.broken_limit else self._reverse.contradiction
            holds = score >= limits.broken_limit
        elif forward < limits.doubtful:
            return None
        elif self.outcome == "differs":
            score = (forward + self._reverse.contradiction) / 2
            holds = score >= limits.other_amount
        elif self._only_permits:  # The model wrongly finds that a permission contradicts other uses of its object.
            score = min(forward, self._reverse.contradiction)
            holds = score >= limits.both_ways
        elif forward >= limits.sure or self._waives_duty:
            score, holds = forward, True
        else:
            score = (forward + self._reverse.contradiction) / 2
            holds = is_clear and score >= limits.both_ways
        return self._finding("conflicts", score) if holds else None

    def agreement(self) -> RelatedRule | None:
        """A rule covers an action that it already states, and supports one that implements it or is stricter."""
        config, relevance, doubtful = self.config, self.candidate.relevance, self.config.contradiction.doubtful
        if self.outcome in ("breaks", "differs") or relevance < config.relevance.clear:
            return None
        if self._forward.contradiction >= doubtful:
            return None
        entailed = self._forward.entailment
        if entailed < config.min_covers and self.outcome != "stricter":
            # Retry with the original wording: a rule entails "do this" more readily than "we will do this".
            entailed = self.models.infer(*self._texts).entailment
        if entailed >= config.min_covers:
            return self._finding("supports" if self.outcome == "stricter" else "covers", entailed)
        if self._reverse.entailment >= config.min_supports:
            return self._finding("supports", self._reverse.entailment)
        if self._is_binding and relevance >= config.relevance.same_subject and self._reverse.contradiction < doubtful:
            return self._finding("supports", self.candidate.similarity * (1 - self._reverse.contradiction))
        return None

    def _finding(self, relation: Relation, confidence: float) -> RelatedRule:
        return RelatedRule(self.candidate, relation, min(1.0, max(0.0, confidence)), self._forward.entailment)

    @cached_property
    def _measured(self) -> tuple[Measured, Measured]:
        return measure(self.action), measure(self.candidate.provision.text)

    @property
    def _meets_limit(self) -> bool:
        return self.outcome in ("equal", "stricter")

    @property
    def _texts(self) -> tuple[str, str]:
        """The rule and the action. Amounts that meet the limit are masked, so that the model judges the rest."""
        if self._meets_limit:
            return self._measured[1].masked, self._measured[0].masked
        return self.candidate.provision.text, self.action

    @cached_property
    def _forward(self) -> Inference:
        rule, action = self._texts
        return self.models.infer(rule, as_fact(action))

    @cached_property
    def _reverse(self) -> Inference:
        rule, action = self._texts
        return self.models.infer(as_fact(action), rule)

    @cached_property
    def _rule(self) -> Wording:
        return Wording(self.candidate.provision.text)

    @cached_property
    def _action(self) -> Wording:
        return Wording(self.action)

    @property
    def _is_binding(self) -> bool:
        return bool(self.outcome or forces(self._rule) & {"must", "must_not", "should"})

    @property
    def _only_permits(self) -> bool:
        stated = forces(self._rule)
        return bool(stated) and stated <= {"may", "need_not"}

    @property
    def _abstains(self) -> bool:
        """Whether the action is to stop doing what the rule permits."""
        given_up = _ABSTAINS.match(self.action)
        return given_up is not None and terms(given_up[1]) in ([modal.verb] for modal in self._rule.modals)

    @property
    def _waives_duty(self) -> bool:
        wording = self._action
        waives = "need_not" in forces(wording) or (wording.has(_WAIVES) and not wording.negative)
        return waives and "must" in forces(self._rule)
