"""A collection's objectives, one row each, so that neither offering nor matching them reads every proposal."""

from clausegate.app.api.replies import ObjectiveView
from clausegate.app.storage.locking import retried
from clausegate.app.wiring import Services
from clausegate.core.proposals import Objective, Proposal, objectives_partition, place
from clausegate.core.records import ResultPage


def list_objectives(
    services: Services, collection: str, *, limit: int, cursor: str | None
) -> ResultPage[ObjectiveView]:
    _migrate(services, collection)
    page = services.records.page(Objective, objectives_partition(collection), limit=limit, cursor=cursor, by_time=True)
    return ResultPage(items=[ObjectiveView(**dict(each)) for each in page.items], next=page.next)


def all_objectives(services: Services, collection: str) -> list[Objective]:
    """Give them oldest first."""
    _migrate(services, collection)
    return services.records.query(Objective, objectives_partition(collection))


@retried
def _migrate(services: Services, collection: str) -> None:
    """Make the rows, once, for proposals that were assessed by a release that kept none."""
    records, partition = services.records, objectives_partition(collection)
    if records.get(Objective, partition, place(1)):
        return
    firsts: dict[str, Proposal] = {}
    for proposal in sorted(records.each(Proposal, collection), key=lambda each: each.created_at):
        if proposal.order and not proposal.parent:
            firsts.setdefault(proposal.family, proposal)
    written = {row.id for row in records.query(Objective, partition)}
    # The first row is written last, as it marks the work as done.
    for number, first in reversed(list(enumerate(firsts.values(), 1))):
        if place(number) not in written:
            records.save(
                Objective(collection=collection, id=place(number), text=first.objective, created_at=first.created_at)
            )
