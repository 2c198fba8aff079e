"""Choose what one clause quotes: the best passage, others that are nearly as good, and the clauses it depends on."""

from collections.abc import Sequence

from clausegate.controller.finding.candidates import Candidate
from clausegate.controller.finding.disagreement import disagree
from clausegate.controller.finding.need import Need
from clausegate.controller.finding.references import cross_references
from clausegate.controller.finding.weights import FindingConfig
from clausegate.core.answers import Source
from clausegate.evidence.index import Index, IndexedDocument
from clausegate.evidence.passages import Extent
from clausegate.evidence.quoting import merge

_MOST_RIVALS = 3


def choose(
    need: Need, passing: Sequence[Candidate], *, index: Index, config: FindingConfig, room: int
) -> tuple[list[Candidate], list[Candidate]]:
    """Give the candidates to cite together, best first, and those of other documents that disagree with the best."""
    best = passing[0]
    near = [each for each in passing[1:] if each.relevance >= best.relevance - config.runner_up]
    rivals = {
        each.hit.document: each
        for each in reversed(near)
        if disagree(need, best, each, index=index, same_subject=config.same_subject)
    }
    others = sorted(rivals.values(), key=lambda each: -each.relevance)[:_MOST_RIVALS]
    room -= sum(len(rival.text) for rival in others)
    cited = [best]
    for candidate in near:
        # Beside a disagreement, each side speaks for one document.
        if len(cited) >= config.most_passages or (others and candidate.hit.document is not best.hit.document):
            continue
        repeats = any(candidate.hit.passage.text in " ".join(each.text.split()) for each in cited)
        if not repeats and _size(_spans([*cited, candidate])) <= room:
            cited.append(candidate)
    return cited, others


def cite(cited: Sequence[Candidate], *, room: int) -> list[Source]:
    """Make the sources, the best passage's first. Clauses that it points to come last, as far as there is room."""
    spans, best = _spans(cited), cited[0]
    document = best.hit.document
    for span in cross_references(document.reading, best.text):
        wider = spans | {document: merge(document.reading, [*spans[document], span])}
        if _size(wider) <= room:
            spans = wider

    def rank(source: Source) -> int:
        holds = (
            each.hit.document.name == source.document and any(source.start <= a < source.end for a, _ in each.spans)
            for each in cited
        )
        return next((position for position, held in enumerate(holds) if held), len(cited))

    return sorted((document.source(*span) for document, merged in spans.items() for span in merged), key=rank)


def _spans(cited: Sequence[Candidate]) -> dict[IndexedDocument, list[Extent]]:
    spans: dict[IndexedDocument, list[Extent]] = {}
    for candidate in cited:
        document = candidate.hit.document
        spans[document] = merge(document.reading, [*spans.get(document, ()), *candidate.spans])
    return spans


def _size(spans: dict[IndexedDocument, list[Extent]]) -> int:
    return sum(end - start for merged in spans.values() for start, end in merged)
