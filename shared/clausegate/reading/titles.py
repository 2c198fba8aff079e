"""Find a document's title where its format does not mark one."""

import re
from collections.abc import Sequence

from clausegate.core.reading import Block
from clausegate.reading.markers import is_title, parse_marker

_KINDS = (
    "agreement|contract|policy|procedures?|standard|plan|addendum|amendment|licen[cs]e|terms|guide|guidelines?|manual"
    "|handbook|report|memorandum|lease|charter|code|statement|requirements|regulations?|act|framework|library|register"
)
_NAMES_A_KIND = re.compile(rf"\b(?:{_KINDS})\b", re.I)
# A title in capitals that conversion ran into the text around it.
_SHOUTED = re.compile(rf"\b(?:[A-Z][A-Z&/,-]{{0,24}} ){{1,9}}?(?:{_KINDS.upper()})\b(?: AGREEMENT)?")
_STAMP = re.compile(
    r"(?:exhibit [\d.()a-z-]+|execution (?:copy|version)|confidential|draft|(?:table of )?contents)\W*", re.I
)
_FILE_NAME = re.compile(r"^microsoft |^untitled|^(?:word )?document\d*$|\.(?:docx?|pdf|xlsx?|rtf|indd)$", re.I)


def choose_title(lines: Sequence[str], blocks: Sequence[Block], stored: str) -> str:
    """Take an opening line that names a kind of document, else the first heading, else the stored title."""
    stored = "" if _FILE_NAME.search(stored) else stored[:200]
    opening = [(line, block) for line, block in zip(lines[:14], blocks, strict=False) if block.kind != "aside"]
    plain = []
    for position, (line, block) in enumerate(opening):
        if block.kind in ("row", "footnote") or _STAMP.fullmatch(line):
            continue
        if block.number or (block.kind == "heading" and parse_marker(line)):
            if found := _SHOUTED.search(line[:400]) if position < 3 else None:
                return found[0].removeprefix("THIS ")
            continue
        short = is_title(line) and not line.endswith(":")
        if stored and line.casefold() == stored.casefold():
            return line
        if short and _NAMES_A_KIND.search(line) and line.lower().count("agreement") < 2 and " " in line:
            return line
        if found := _SHOUTED.search(line[:600]):
            return found[0].removeprefix("THIS ")
        if position < 3 and (short or block.kind == "heading") and not plain:
            plain.append(line[:200])
        if len(line) > 400 and plain:
            break
    return next(iter(plain), stored)
