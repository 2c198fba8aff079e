"""Compare a reading with the text that its file holds.

The file's text is taken by the crudest means for each format, which shares no logic with its reader. Whatever is in
neither the reading nor what the reader says it left out has been lost.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from html import unescape
from itertools import islice

from clausegate.core.reading import Doubt, Reading
from clausegate.reading.cleaning import clean

Fragment = tuple[str, str]  # Its place, which may be empty, and its text.

_SEPARATORS = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256)).lower()
_TAG = re.compile(r"<[^<>]*>")
_LEAST_WORDS = 3  # Shorter fragments are mostly page numbers, and words that the reader mended.
_CANDIDATES = 500  # Each takes a search of the whole text.


def with_losses(reading: Reading, fragments: Iterable[Fragment], left_out: list[str]) -> Reading:
    """Add a doubt for each place where text was lost, and a note that quotes the first."""
    known = _words("\n".join([reading.text, *left_out]))
    held = [(place, text, words) for place, text in fragments if len(words := _words(text)) >= _LEAST_WORDS]
    short = Counter(word for _, _, words in held for word in words) - Counter(known)
    # A lost fragment leaves nearly all of its words short. So does a repeated one that was written once.
    candidates = {
        b"".join(words): (place, text)
        for place, text, words in (reversed(held) if short else ())
        if sum(word in short for word in words) >= 0.8 * len(words) and any(map(bytes.isalpha, words))
    }
    letters = b"".join(known) if candidates else b""
    lost = [found for key, found in islice(reversed(candidates.items()), _CANDIDATES) if key not in letters]
    if not lost:
        return reading
    doubts = [Doubt("missing_text", place) for place in islice(dict.fromkeys(place for place, _ in lost), 20)]
    note = f"Text that is in the file but not in the reading: “{clean(lost[0][1])[:100]}”"
    return replace(reading, doubts=(*reading.doubts, *doubts), notes=(note, *reading.notes))


def markup_fragments(markup: str, ends: str, place: str = "") -> Iterator[Fragment]:
    """Cut XML or HTML wherever the pattern `ends` matches, and drop its tags."""
    for line in unescape(_TAG.sub("", re.sub(ends, "\0", markup))).split("\0"):
        if line:
            yield place, line


def run_fragments(markup: str, tag: str, place: str = "") -> Iterator[Fragment]:
    """Give the text of each element with a tag, such as "w:t"."""
    return ((place, unescape(text)) for text in re.findall(f"<{tag}(?: [^<>/]*)?>([^<]+)", markup))


def _words(text: str) -> list[bytes]:
    return (text if text.isascii() else clean(text)).encode(errors="ignore").translate(_SEPARATORS).split()
