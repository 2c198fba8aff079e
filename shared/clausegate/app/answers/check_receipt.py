"""Checking a receipt against files. This needs no stack and no network."""

import hashlib
from collections.abc import Iterable
from pathlib import PurePosixPath

from pydantic import BaseModel

from clausegate.adapters.ocr import recognise
from clausegate.core.answers import Source
from clausegate.core.errors import UnreadableError
from clausegate.core.reading import READER_FINGERPRINT
from clausegate.core.receipts import LIMITS, Receipt
from clausegate.reading import read


class ReceiptCheck(BaseModel):
    ok: bool
    files: int
    quotes: int
    mismatches: list[str]
    notes: list[str]
    limits: str = LIMITS


def check_receipt(receipt: Receipt, files: Iterable[tuple[str, bytes]]) -> ReceiptCheck:
    """Match files to sources by hash, whatever they are now called, and look for each quote at its offsets."""
    sources = list(dict.fromkeys(source for clause in receipt.clauses for source in clause.sources))
    cited = dict.fromkeys((source.document, source.version) for source in sources)
    names, matched = set(), {}
    for name, data in files:
        names.add(PurePosixPath(name).name)
        if (version := hashlib.sha256(data).hexdigest()) in {version for _, version in cited}:
            matched[version] = data
    mismatches, notes = [], []
    for document, version in cited:
        own = [source for source in sources if (source.document, source.version) == (document, version)]
        if version in matched:
            mismatches += _check_quotes(own, matched[version])
            if own[0].reader != READER_FINGERPRINT:
                notes.append(
                    f"{document}: another release read it, so its quotes were looked for by words, not offsets."
                )
        elif PurePosixPath(document).name in names:
            mismatches.append(f"{document}: the file is not the one that was read, whose SHA-256 is {version}.")
        else:
            mismatches.append(f"{document}: no file with the SHA-256 {version} was given.")
    if receipt.checksum != receipt.content_checksum():
        mismatches.append("The receipt does not match its checksum: it was edited after it was exported.")
    if not sources:
        notes.append("The receipt cites nothing, and files cannot confirm that there was no evidence.")
    return ReceiptCheck(ok=not mismatches, files=len(cited), quotes=len(sources), mismatches=mismatches, notes=notes)


def _check_quotes(sources: list[Source], data: bytes) -> list[str]:
    try:
        reading = read(data, name=sources[0].document, ocr=recognise)
    except UnreadableError as error:
        return [f"{sources[0].document}: {error}"]
    # OCR can differ by a letter from one processor to another, which moves all later offsets.
    return [
        f"{source.document}, {source.locator}: this quote does not stand at {source.start}–{source.end}: "
        f"{source.quote[:200]!r}"
        for source in sources
        if not _stands(source, reading.text, by_offsets=not reading.is_recognised(0, source.end))
    ]


def _stands(source: Source, text: str, *, by_offsets: bool) -> bool:
    if not source.quote.strip() or source.start < 0 or source.end - source.start != len(source.quote):
        return False
    if source.reader == READER_FINGERPRINT and by_offsets:
        return text[source.start : source.end] == source.quote
    return " ".join(source.quote.split()) in " ".join(text.split())
