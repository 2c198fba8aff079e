"""From an alignment to the boxes of a quote, or to none where its place is in doubt."""

from collections import Counter, defaultdict
from itertools import groupby, pairwise
from typing import NamedTuple

from clausegate.reading.pdf.frames import Box
from clausegate.reading.viewing.aligning import JUMP, align, step_cost
from clausegate.reading.viewing.pieces import Joint, Piece
from clausegate.reading.viewing.words import Word

_LEAST_FOUND = 0.85  # The share of a quote's letters on the page that must be placed with certainty.
_LEAST_OF_SPLIT_ROW = 15  # Letters.
_WORDS_A_JUMP = 30  # A paragraph may jump once, to the next column, and once more for this many words.
_CONTEXTS = (3_000, 60, 12)  # Words on each side of the quote: all of the page, or fewer if that is too much work.


class _Written(NamedTuple):
    """A word of the reading."""

    letters: str
    joint: Joint
    piece: int
    quoted: bool


class _Found(NamedTuple):
    """A word of the page, and what it spells."""

    word: Word
    piece: int
    quoted: bool


def mark(pieces: list[Piece], words: list[Word]) -> list[Box]:
    text = [
        _Written(letters, "word" if n else piece.joint, number, quoted)
        for number, piece in enumerate(pieces)
        for n, (letters, quoted) in enumerate(piece.words)
    ]
    placed = _in_their_rows(_without_strays(_align_around_quote(text, words), pieces), pieces)
    found = [each for each in placed if each.quoted]
    wanted = Counter[bool]()
    for word in text:
        wanted[pieces[word.piece].is_split] += len(word.letters) * word.quoted
    least = _LEAST_FOUND * wanted[False] + min(_LEAST_OF_SPLIT_ROW, wanted[True])
    jumps = sum(a.piece == b.piece and _is_jump(a, b) for a, b in pairwise(found))
    if sum(len(each.word.letters) for each in found) < least or jumps > 1 + len(found) / _WORDS_A_JUMP:
        return []
    return _boxes(found)


def _align_around_quote(text: list[_Written], words: list[Word]) -> list[_Found]:
    quoted = [n for n, word in enumerate(text) if word.quoted]
    for context in _CONTEXTS if quoted and words else ():
        near = text[max(0, quoted[0] - context) : quoted[-1] + context + 1]
        if path := align([(word.letters, word.joint) for word in near], words):
            by_letter = [word for word in near for _ in word.letters]
            middles = ((match, by_letter[(match.start + match.end) // 2]) for match in path)
            return [_Found(m.word, word.piece, word.quoted) for m, word in middles if m.word and m.sure]
    return []


def _is_jump(one: _Found, following: _Found) -> bool:
    return step_cost(one.word, following.word, "word") >= JUMP["word"]


def _without_strays(found: list[_Found], pieces: list[Piece]) -> list[_Found]:
    """Leave out words that two places of the reading claim, as they belong to one of them at most.

    Of a split row's cell only the longest run is kept, as the rest of it is on another page and can match by chance.
    """
    claims = Counter(each.word for each in found if not pieces[each.piece].is_split)
    kept = []
    for piece, group in groupby(found, key=lambda each: each.piece):
        if not pieces[piece].is_split:
            kept += [each for each in group if claims[each.word] == 1]
        elif own := [each for each in group if not claims[each.word]]:
            cuts = [n for n, pair in enumerate(pairwise(own), 1) if _is_jump(*pair)]
            runs = [own[first:end] for first, end in pairwise([0, *cuts, len(own)])]
            kept.extend(sorted(runs, key=len)[-1])
    return kept


def _in_their_rows(found: list[_Found], pieces: list[Piece]) -> list[_Found]:
    """Leave out a cell that is not level with its row's longest: it is another row's, with the same value."""
    rows: dict[int, dict[int, list[Word]]] = defaultdict(lambda: defaultdict(list))
    for word, piece, _ in found:
        if (row := pieces[piece].row) is not None:
            rows[row][piece].append(word)
    strays = set()
    for cells in rows.values():
        heights = {n: (min(w.base - w.size for w in cell), max(w.base for w in cell)) for n, cell in cells.items()}
        top, bottom = heights[max(cells, key=lambda n: sum(len(word.letters) for word in cells[n]))]
        strays |= {n for n, (own_top, own_bottom) in heights.items() if own_top >= bottom or own_bottom <= top}
    return [each for each in found if each.piece not in strays]


def _boxes(found: list[_Found]) -> list[Box]:
    """Give one box for each stretch of a line, and several where a scan is so skewed that one would cover others."""
    stretches: list[list[Word]] = []
    for before, (word, piece, _) in zip([None, *found], found, strict=False):
        if before and before.piece == piece and before.word.next is word and _is_level(stretches[-1][0], word):
            stretches[-1].append(word)
        else:
            stretches.append([word])
    return [stretch[0].box_to(stretch[-1]) for stretch in stretches]


def _is_level(first: Word, last: Word) -> bool:
    origin, along = first.to_picture(first.left, first.base), first.to_picture(last.right, first.base)
    above = first.to_picture(first.left, first.base - first.size)
    axis = abs(above[1] - origin[1]) > abs(above[0] - origin[0])  # The picture's axis that crosses the line.
    return abs(along[axis] - origin[axis]) < 0.3 * abs(above[axis] - origin[axis])
