"""A proposal's row among its siblings."""

from clausegate.app.wiring import Services
from clausegate.core.proposals import Proposal, Sibling, family_partition, place


def sibling_row(services: Services, proposal: Proposal) -> Sibling | None:
    partition = family_partition(proposal.collection, proposal.family)
    return services.records.get(Sibling, partition, place(proposal.order)) if proposal.order else None


def reject(services: Services, proposal: Proposal) -> list[Sibling]:
    """Mark a proposal as rejected, and give the row to save with it, so that later ones are not compared with it."""
    proposal.status = "rejected"
    row = sibling_row(services, proposal)
    return [row.model_copy(update={"rejected": True})] if row else []
