"""A document's traces in the library, in people's decisions, and in exports."""

from collections.abc import Iterator
from functools import partial

from clausegate.app.purging.answers import REMOVED, emptied
from clausegate.app.purging.target import Target, Trace
from clausegate.app.storage.keys import export_key
from clausegate.app.wiring import Services
from clausegate.core.answers import Source
from clausegate.core.library import AnswerDecision, LibraryEntry


def find_statements(services: Services, target: Target) -> Iterator[Trace]:
    """The text and the note go with the quotes, as they are usually in the same words."""

    def is_target(source: Source) -> bool:
        return bool(source.quote) and source.document in target.names and source.version in target.versions

    decisions = AnswerDecision(collection=target.collection, id="").partition
    rows: list[Iterator[LibraryEntry] | Iterator[AnswerDecision]] = [
        services.records.each(LibraryEntry, target.collection),
        services.records.each(AnswerDecision, decisions),
    ]
    for row in (row for kind in rows for row in kind):
        if names := [source.document for source in row.sources if is_target(source)]:
            row.sources = [emptied(source) if is_target(source) else source for source in row.sources]
            row.text, row.purged = REMOVED, [*row.purged, *dict.fromkeys(names)]
            if isinstance(row, AnswerDecision):
                row.note = row.note and REMOVED
            yield Trace("an approved answer", partial(services.records.save, row))


def find_exports(services: Services, target: Target) -> Iterator[Trace]:
    """An export is made again in a moment, so none is searched, and all go."""
    for key in services.uploads.keys(export_key(target.collection, "")):
        yield Trace("an export", partial(services.uploads.delete, key))
