"""A document's traces in the cells of tables, which keep a value and the start of a quote."""

from collections.abc import Iterator
from functools import partial

from clausegate.app.purging.target import Target, Trace
from clausegate.app.wiring import Services
from clausegate.core.tables import Cell, Outcome, cells_partition


def find_cells(services: Services, target: Target) -> Iterator[Trace]:
    """A cell that loses its outcome goes whole, so the next run asks it again."""

    def quotes(outcome: Outcome | None) -> bool:
        places = outcome.cited if outcome else ()
        return any(place.document in target.names and place.version in target.versions for place in places)

    for cell in services.records.each(Cell, cells_partition(target.collection)):
        if quotes(cell.outcome):
            yield Trace("a table", partial(services.records.delete, Cell, cell.partition, cell.id))
        elif quotes(cell.before):
            yield Trace("a table", partial(services.records.save, cell.model_copy(update={"before": None})))
