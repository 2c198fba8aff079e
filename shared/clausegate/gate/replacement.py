"""Is an upload a new version of the document that it would replace, or another that has the same name?"""

import re

_WORD = re.compile(r"[^\W\d_]+")  # Figures are left out, as they are what a new version changes.
_PHRASE = 3  # Words. Shorter runs, such as "of the", are common to all documents.


def shared_wording(old: str, new: str) -> float:
    """Give the share of the shorter text's phrases that the other has too."""
    words = [_WORD.findall(text.casefold()) for text in (old, new)]
    if not (length := min(_PHRASE, *map(len, words))):
        return float(words[0] == words[1])
    first, second = ({tuple(each[at : at + length]) for at in range(len(each) - length + 1)} for each in words)
    return len(first & second) / min(len(first), len(second))
