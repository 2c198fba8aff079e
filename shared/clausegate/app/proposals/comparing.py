"""Give a proposal its objective and its place among its siblings, and compare it with those that came before it."""

from clausegate.app.proposals.objectives import all_objectives
from clausegate.app.proposals.siblings import sibling_row
from clausegate.app.proposals.submitting import get_proposal
from clausegate.app.storage.locking import retried
from clausegate.app.wiring import Services
from clausegate.core.assessments import Comparison
from clausegate.core.proposals import Objective, Proposal, Sibling, family_partition, place
from clausegate.sentinel.novelty import compare, pack
from clausegate.sentinel.objectives import join_objective


def compare_with_earlier(services: Services, proposal: Proposal, parent: Proposal | None) -> Comparison:
    rows = [
        row
        for family in sorted(_other_families(services, proposal))
        for row in services.records.query(Sibling, family_partition(proposal.collection, family))
    ]
    vector = _embed(services, proposal) if proposal.order is None else None
    *earlier, own = _take_place(services, proposal, vector)
    rows = [row for row in (*rows, *earlier) if not row.rejected]
    if parent and (row := sibling_row(services, parent)):
        rows.insert(0, row)
    return compare(
        proposal,
        _current_vector(services, own),
        {row.proposal_id: _current_vector(services, row) for row in rows},
        load=lambda identifier: get_proposal(services, proposal.collection, identifier),
        has_llm=services.chat is not None,
        models=services.models,
        config=services.sentinel_config.repeats,
    )


@retried
def _other_families(services: Services, proposal: Proposal) -> set[str]:
    """Join an earlier objective, or store a new one. Give the families of its other spellings."""
    known = [row.text for row in all_objectives(services, proposal.collection)]
    families, is_new = join_objective(proposal, known, services.models)
    if is_new:
        services.records.save(
            Objective(collection=proposal.collection, id=place(len(known) + 1), text=proposal.objective)
        )
    return families - {proposal.family}


@retried
def _take_place(services: Services, proposal: Proposal, vector: str | None) -> list[Sibling]:
    """Give the family's rows up to and including the proposal's own."""
    rows = services.records.query(Sibling, family_partition(proposal.collection, proposal.family))
    if proposal.order is not None or vector is None:
        return rows[: proposal.order]
    own = Sibling(
        collection=proposal.collection,
        id=place(len(rows) + 1),
        family=proposal.family,
        proposal_id=proposal.id,
        embedder=services.model_fingerprints["embedder"],
        vector=vector,
    )
    placed = proposal.model_copy(update={"order": len(rows) + 1})
    services.records.save(placed, own)
    proposal.order, proposal.revision = placed.order, placed.revision
    return [*rows, own]


def _current_vector(services: Services, row: Sibling) -> str:
    """After a change of embedder, a stored vector is made again the first time that it is needed."""
    embedder = services.model_fingerprints["embedder"]
    if row.embedder != embedder and (proposal := services.records.get(Proposal, row.collection, row.proposal_id)):
        row.embedder, row.vector = embedder, _embed(services, proposal)
        services.records.save(row)
    return row.vector


def _embed(services: Services, proposal: Proposal) -> str:

    return pack(services.models.embed([proposal.text])[0])
