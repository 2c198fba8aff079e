"""Undo line wrapping, telling a hyphen that broke a word from one that belongs to it."""

import re
from collections.abc import Iterable, Sequence

from clausegate.reading.cleaning import PAGE_BREAK

_WORD = re.compile(r"[^\W\d_]{1,40}(?:-[^\W\d_]{1,40})?")
_BROKEN = re.compile(r"([^\W\d_]{1,40})-\n([^\W\d_]{1,40})")
_LAST = re.compile(r"[^\W\d_]+(?=-$)")
_FIRST = re.compile(r"[^\W\d_]+")
_URL = re.compile(r"(?:https?:|www\.|@)\S*[-/_.=?&]$")
_PREFIXES = frozenset("non self third cross multi well high low long short full one two three first real anti".split())


class Wrapping:
    """Dehyphenates by how the document itself spells each word elsewhere."""

    def __init__(self, lines: Iterable[str]) -> None:
        text = "\n".join(lines).lower()
        broken = _BROKEN.findall(text) if "-\n" in text else []
        self._words = set(_WORD.findall(_BROKEN.sub(" ", text))) if broken else set()
        whole = sum(first + second in self._words for first, second in broken)
        self._hyphenates = whole >= sum(f"{first}-{second}" in self._words for first, second in broken)

    def join(self, lines: Sequence[str]) -> str:
        """Join lines into one. A page-break mark at the start of a line is kept."""
        parts = list(lines[:1])
        for line in lines[1:]:
            tail, head = parts[-1][-80:], line.lstrip(PAGE_BREAK)
            if tail.endswith("\xad") or self._breaks_word(tail, head):
                parts[-1] = parts[-1][:-1]
            elif not _joins_without_space(tail, head):
                parts.append(" ")
            parts.append(line)
        return "".join(parts)

    def _breaks_word(self, tail: str, head: str) -> bool:
        if not (tail.endswith("-") and (last := _LAST.search(tail)) and (first := _FIRST.match(head))):
            return False
        left, right = last[0].lower(), first[0].lower()
        if f"{left}-{right}" in self._words or _URL.search(tail) or right in ("and", "or", "to"):
            return False
        if left + right in self._words:
            return True
        compound = left in _PREFIXES or tail[: last.start()].endswith("-") or {left, right} <= self._words
        return self._hyphenates and head[0].islower() and not last[0].isupper() and not compound


def _joins_without_space(tail: str, head: str) -> bool:
    if tail[-1:] in ("-", "–", "—", "/") and tail[-2:-1].strip():
        return not head.startswith(("and ", "or ", "to "))
    if tail[-1:] >= "\u3000" and "\u3000" <= head[:1] < "\uac00":
        return True  # Chinese and Japanese have no spaces.
    return bool(_URL.search(tail)) and head[:1].islower()
