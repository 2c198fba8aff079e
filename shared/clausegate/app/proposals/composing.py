"""A request becomes a proposal, with the objective and step that it inherits."""

from clausegate.app.api.requests import ProposalTerms
from clausegate.core.errors import InvalidInputError
from clausegate.core.proposals import Proposal
from clausegate.sentinel.config import SentinelMechanismConfig


def new_proposal(
    collection: str,
    identifier: str,
    text: str,
    terms: ProposalTerms,
    *,
    parent: Proposal | None,
    config: SentinelMechanismConfig,
) -> Proposal:
    objective = config.objective(terms.objective or (parent.objective if parent else None))
    if objective is None:
        raise InvalidInputError("The proposal has no objective. Give one, or set default_objective in sentinel.yaml.")
    step = terms.step or (parent.step + 1 if parent else 1)
    return Proposal(
        collection=collection,
        id=identifier,
        text=text,
        objective=objective,
        parent=terms.parent,
        stage=terms.stage,
        step=step,
    )
