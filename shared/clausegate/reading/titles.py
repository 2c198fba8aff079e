"""Find a document's title where its format does not mark one."""

import re
from collections.abc import Sequence
from itertools import dropwhile, islice, takewhile

from clausegate.core.reading import Block
from clausegate.reading.markers import is_dateline, is_title, parse_marker

_KINDS = (
    "agreement|contract|policy|procedures?|standard|plan|addendum|amendment|licen[cs]e|terms|guide|guidelines?|manual"
    "|handbook|report|memorandum|lease|charter|code|statement|requirements|regulations?|act|framework|library|register"
)
_NAMES_A_KIND = re.compile(rf"\b(?:{_KINDS})\b", re.I)
# A title in capitals that file conversion joined to the text around it.
_ALL_CAPS = re.compile(rf"\b(?:[A-Z][A-Z&/,-]{{0,24}} ){{1,9}}?(?!ACT\b)(?:{_KINDS.upper()})\b(?: AGREEMENT)?")
# Boilerplate that is printed like a title.
_STAMP = re.compile(
    r"(?:exhibit [\d.()a-z-]+|execution (?:copy|version)|confidential|draft"
    r"|(?:table of )?contents|(?:\w+ )?(?:revision|version) history)\W*",
    re.I,
)
_BYLINE = re.compile(r"(?:author|owner|date|published|version|(?:\w+ )?audience|prepared \w+|(?:last )?updated):", re.I)
_FILE_NAME = re.compile(r"^microsoft |^untitled|^(?:word )?document\d*$|\.(?:docx?|pdf|xlsx?|rtf|indd)$", re.I)


def largest_opening(lines: Sequence[tuple[str, float]], body: float) -> str:
    """Give the consecutive opening lines in the largest font, if that is clearly larger than the body's."""
    worded = [(text, size) for text, size in lines if sum(map(str.isalpha, text)) > 3 and not _STAMP.fullmatch(text)]
    largest = max((size for _, size in worded), default=0)
    run = list(takewhile(lambda line: line[1] == largest, dropwhile(lambda line: line[1] < largest, worded)))
    title = " ".join(text for text, _ in run if not is_dateline(text))
    alone = len(run) == sum(size == largest for _, size in worded)
    if largest < 1.2 * body or not alone or " " not in title or len(title) > 200 or parse_marker(title, heading=True):
        return ""
    # A cover often sets the organisation or programme largest, and the kind of document under it.
    after = worded[worded.index(run[-1]) + 1 :][:2] if not _NAMES_A_KIND.search(title) else []
    kinds = (text for text, size in after if size > body and is_title(text) and _NAMES_A_KIND.search(text))
    return ": ".join([title, *islice(kinds, 1)])


def choose_title(lines: Sequence[str], blocks: Sequence[Block], stored: str) -> str:
    """Take an opening line that names a kind of document, else the first heading, else the stored title."""
    stored = "" if _FILE_NAME.search(stored) else stored[:200]
    opening = [
        (line, block)
        for line, block in zip(lines[:14], blocks, strict=False)
        if block.kind not in ("aside", "metadata")
    ]
    plain: list[str] = []
    for position, (line, block) in enumerate(opening):
        if block.kind in ("row", "footnote") or _STAMP.fullmatch(line):
            continue
        if block.kind == "heading" and any(other.place.startswith(f"sheet {line},") for _, other in opening):
            continue
        if block.number or (block.kind == "heading" and parse_marker(line)):
            if found := _ALL_CAPS.search(line[:400]) if position < 3 else None:
                return found[0].removeprefix("THIS ")
            continue
        short = is_title(line) and not line.endswith(":") and not _BYLINE.match(line)
        if stored and line.casefold() == stored.casefold():
            return line
        if short and _NAMES_A_KIND.search(line) and line.lower().count("agreement") < 2 and " " in line:
            return line
        if found := _ALL_CAPS.search(line[:600]):
            return found[0].removeprefix("THIS ")
        if position < 3 and (short or (block.kind == "heading" and line.count(" ") < 12)) and not plain:
            plain.append(line[:200])
        if len(line) > 400 and plain:
            break
    return next(iter(plain), stored)
