"""A proposal's place among its siblings, and the nearest of those that came before it."""

from clausegate.app.storage.locking import retried
from clausegate.app.wiring import Services
from clausegate.core.assessments import Nearest
from clausegate.core.proposals import Proposal, Sibling, family_partition, place
from clausegate.sentinel.differences import differs_in


def nearest_reference(services: Services, proposal: Proposal, parent: Proposal | None) -> Nearest | None:
    """Give the proposal a place if it has none, and compare it with its parent and its earlier siblings."""
    from clausegate.sentinel.novelty import find_nearest

    vector = _embed(services, proposal) if proposal.order is None else None
    *earlier, own = _take_place(services, proposal, vector)
    rows = [*filter(None, [sibling_row(services, parent)] if parent else []), *(s for s in earlier if not s.rejected)]
    references = {row.proposal_id: _current_vector(services, row) for row in rows}
    nearest = find_nearest(_current_vector(services, own), references, parent=proposal.parent)
    other = services.records.get(Proposal, proposal.collection, nearest.idea_id) if nearest else None
    if nearest is None or other is None:
        return nearest
    return nearest.model_copy(update={"differs_in": differs_in(proposal.text, other.text)})


def sibling_row(services: Services, proposal: Proposal) -> Sibling | None:
    partition = family_partition(proposal.collection, proposal.family)
    return services.records.get(Sibling, partition, place(proposal.order)) if proposal.order else None


def reject(services: Services, proposal: Proposal) -> list[Sibling]:
    """Mark a proposal as rejected, and give the row to save with it, so that later ones are not compared with it."""
    proposal.status = "rejected"
    row = sibling_row(services, proposal)
    return [row.model_copy(update={"rejected": True})] if row else []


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
    from clausegate.sentinel.novelty import pack

    return pack(services.models.embed([proposal.text])[0])
