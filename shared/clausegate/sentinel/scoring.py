"""Assess one proposal, given how it compares with earlier ones."""

from collections.abc import Callable, Mapping

from clausegate.core.assessments import Comparison, Frame, IdeaAssessment
from clausegate.core.errors import LlmUnavailableError
from clausegate.core.ports import Chat, Reply
from clausegate.core.prompts import Prompt
from clausegate.core.proposals import Proposal
from clausegate.sentinel import trust
from clausegate.sentinel.adjustments import adjustments
from clausegate.sentinel.config import SentinelMechanismConfig, Terms
from clausegate.sentinel.judgement import judge


def score_proposal(
    proposal: Proposal,
    *,
    parent: Proposal | None,
    comparison: Comparison,
    terms: Terms,
    chat: Chat | None,
    prompt: Prompt,
    config: SentinelMechanismConfig,
    fingerprints: Mapping[str, str],
) -> IdeaAssessment:
    """Make the assessment, and note it on the proposal."""
    judgement = judge(
        proposal.text, objective=proposal.objective, focus=terms.focus, chat=chat, prompt=prompt, config=config
    )
    distance = parent.trusted_distance + 1 if parent and parent.trusted_distance is not None else None
    assessment = trust.assess(
        proposal.id,
        judgement=judgement,
        comparison=comparison,
        adjustments=adjustments(proposal.text, step=proposal.step, trusted_distance=distance, config=config),
        terms=terms,
        frame=proposal.frame or Frame(id=proposal.id),
        fingerprints=fingerprints,
    )
    proposal.assessment, proposal.trusted_distance = assessment, 0 if assessment.trusted else distance
    return assessment


class BudgetedChat:
    """Saves the count of LLM calls before each call, so that a retry of the step cannot exceed the budget."""

    def __init__(self, chat: Chat, proposal: Proposal, *, save: Callable[[Proposal], None]) -> None:
        self._save, self._chat, self._proposal = save, chat, proposal

    def complete(self, *, system: str, user: str, reply: type[Reply], temperature: float = 0.0) -> Reply:
        frame = self._proposal.frame
        assert frame is not None
        if frame.spent >= frame.budget:
            raise LlmUnavailableError(f"The budget of {frame.budget} completions is spent.")
        self._proposal.frame = frame.model_copy(update={"spent": frame.spent + 1})
        self._save(self._proposal)
        try:
            return self._chat.complete(system=system, user=user, reply=reply, temperature=temperature)
        except LlmUnavailableError:  # No call was made.
            self._proposal.frame = frame
            raise
