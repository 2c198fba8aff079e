"""A document's traces in questionnaire files. People copy, edit and send these again, so each file is searched."""

import html
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from clausegate.app.purging.target import Target, Trace
from clausegate.app.storage.clause_rows import load_clauses
from clausegate.app.storage.finding import find_document
from clausegate.app.storage.keys import filled_key, upload_key
from clausegate.app.storage.locking import retried
from clausegate.app.storage.transactions import commit
from clausegate.app.wiring import Services
from clausegate.core.library import LibraryEntry
from clausegate.core.names import composed
from clausegate.core.responses import Response

SOURCE_HEADER = "Draft source"
_SHORTEST_QUOTE = 30  # Characters. A shorter one may be the form's own words.
_MOST_BYTES = 200 * 2**20  # That one file may unpack to.


def find_questionnaires(services: Services, target: Target) -> Iterator[Trace]:
    """A file has a trace if a source names the document, or, with the sources taken out, if it has a quote of it."""
    sources = [_bare(f"] {name}{after}") for name in target.names for after in (",", " (")]
    quotes = set(_drafted_quotes(services, target))
    filled = filled_key(target.collection, "")
    for prefix in (upload_key(target.collection, "", "questionnaires"), filled):
        for key in services.uploads.keys(prefix):
            text = _words(services.uploads.get(key) or b"")
            if any(mark in text for mark in (sources if _bare(SOURCE_HEADER) in text else [*sources, *quotes])):
                name = key.removeprefix(prefix)
                erase = (
                    partial(_withdraw, services, target, name)
                    if prefix == filled
                    else partial(services.uploads.delete, key)
                )
                yield Trace("a questionnaire", erase)


def _drafted_quotes(services: Services, target: Target) -> Iterator[str]:
    sources = [source for entry in services.records.each(LibraryEntry, target.collection) for source in entry.sources]
    for response in services.records.each(Response, target.collection):
        if response.questionnaire and response.cited.keys() & target.names:
            sources += [each for clause in load_clauses(services.records, response) for each in clause.sources]
            sources += response.progress.possible
    quotes = (source.quote for source in sources if source.document in target.names)
    return (_bare(quote) for quote in quotes if len(quote) >= _SHORTEST_QUOTE)


def _words(data: bytes) -> str:
    """Give all the words in a file, hidden ones too, however it was saved. Much else comes with them."""
    with suppress(zipfile.BadZipFile, zlib.error, RuntimeError), zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = [each for each in archive.infolist() if each.filename.endswith(".xml")]
        if sum(each.file_size for each in parts) <= _MOST_BYTES:
            markup = b"".join(map(archive.read, parts)).decode(errors="ignore")
            return _bare(html.unescape(re.sub("<[^<>]*>", "", markup)))
    return _bare("".join(data.decode(encoding, "ignore") for encoding in ("utf-8", "cp1252", "utf-16")))


def _bare(text: str) -> str:
    """Drop what saving a cell can change: white space, and the quotation marks that csv doubles."""
    return "".join(composed(text).replace('"', "").split())


@retried
def _withdraw(services: Services, target: Target, name: str) -> None:
    """The file goes last, so that a retry finds it."""
    questionnaire = find_document(services, target.collection, name, "questionnaires")
    if upload := questionnaire.live:
        upload.status = "deleted"
        upload.reason = f"The filled file quoted {target.names[0]}, which was purged. Fill it again."
        commit(services, questionnaire)
    services.uploads.delete(filled_key(target.collection, name))
