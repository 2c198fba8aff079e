"""Find the passages that a judge is to read."""

from dataclasses import dataclass
from itertools import filterfalse, islice

import numpy as np
from numpy.typing import NDArray

from clausegate.controller.lookup.naming import narrow
from clausegate.controller.lookup.non_evidence import states_nothing
from clausegate.controller.lookup.parsing import ParsedQuestion, parse_question
from clausegate.controller.lookup.spelling import mend_typos, spell_out_acronyms
from clausegate.core.ports import Models
from clausegate.evidence.fusion import Hit, Ranking
from clausegate.evidence.index import Index
from clausegate.evidence.weights import FusionWeights

_SPARE = 16  # Some of what is found is no evidence.
_PER_GROUP = 3  # Passages from one paragraph, row or list.


@dataclass(frozen=True)
class Retrieved:
    question: ParsedQuestion
    query: str  # The question in the collection's spelling.
    index: Index
    ranking: Ranking
    scope: NDArray[np.bool_]  # What may be cited.
    named: NDArray[np.bool_]  # The part of that in the documents that the question names, or all of it.
    widened: bool  # No one document has all the names.

    def best(self, count: int, *, among: NDArray[np.bool_] | None = None) -> list[Hit]:
        """Give the best passages that could be evidence, of the named documents unless told otherwise."""
        hits = self.ranking.best(self.named if among is None else among, 2 * count + _SPARE, per_group=_PER_GROUP)
        return list(islice(filterfalse(states_nothing, hits), count))


def retrieve(
    question: ParsedQuestion, scope: NDArray[np.bool_], *, index: Index, models: Models, weights: FusionWeights
) -> Retrieved:
    mended = mend_typos(question.text, index, models)
    query, narrowed = spell_out_acronyms(mended, index), narrow(parse_question(mended), scope, index)
    ranking = Ranking(query, models.embed([narrowed.query])[0], index=index, weights=weights, names=narrowed.names)
    return Retrieved(question, query, index, ranking, scope, narrowed.scope, narrowed.widened)


def retrieve_statement(
    statement: str, scope: NDArray[np.bool_], *, index: Index, models: Models, weights: FusionWeights
) -> Retrieved:
    """Search the whole scope: "Vendor" in a requirement is no call to look only in a document of that name."""
    query = spell_out_acronyms(mend_typos(statement, index, models), index)
    ranking = Ranking(query, models.embed([query])[0], index=index, weights=weights)
    return Retrieved(parse_question(statement), query, index, ranking, scope, scope, widened=False)
