"""Words to spans: runs of words on one line, with superscripts in place and struck-out words left out."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable

from clausegate.language.placeholders import REDACTED
from clausegate.reading.cleaning import STRUCK_NOTE, superscript
from clausegate.reading.markers import is_marker
from clausegate.reading.pdf.margins import without_line_numbers
from clausegate.reading.pdf.shapes import PdfPage, RulingLine, Span, close_gaps, join

Letters = Callable[[Span], Iterable[Span]]  # Gives a word's letters, each with its position.


def gather_spans(words: list[Span], page: PdfPage, letters: Letters) -> list[Span]:
    kept = _without_leaders(_place_superscripts(_without_struck(without_line_numbers(words), page, letters)))
    for before, word, after in zip([None, *kept], kept, kept[1:], strict=False):
        if word.text == "\ufffd" and not (before and abs(before.base - word.base) < 1) and after.text[0].isalpha():
            word.text = "•" if after.left - word.right > 0.2 * word.size else word.text  # An unmapped bullet.
    return _spans(_with_bullets(kept, page.dots) if page.dots else kept, page.vertical)


def _with_bullets(words: list[Span], dots: list[tuple[float, float]]) -> list[Span]:
    """Put a bullet before each line that has a small shape drawn just ahead of it."""
    found: list[Span] = []
    for word in words:
        opens = not found or abs(found[-1].base - word.base) > 1 or word.left - found[-1].right > 3 * word.size
        if opens and not is_marker(word.text):
            first, last = (bisect_left(dots, (word.base - share * word.size,)) for share in (0.55, 0.15))
            for _, at in dots[first : min(last, first + 50)]:
                if 0.3 * word.size < word.left - at < 2 * word.size:
                    found.append(Span("•", at, at + 1, word.base, word.size, word.order, end=word.order))
                    break
        found.append(word)
    return found


def _without_struck(words: list[Span], page: PdfPage, letters: Letters) -> list[Span]:
    """Leave out letters with a line through their middle, as a redline prints what it deletes."""
    heights, kept, struck = [rule.at for rule in page.horizontal], [], False
    for n, word in enumerate(words):
        first = bisect_left(heights, word.base - 0.42 * word.size)
        if first == len(heights) or heights[first] >= word.base - 0.17 * word.size:
            kept.append(word)
            continue
        near = page.horizontal[first : min(first + 50, bisect_left(heights, word.base - 0.17 * word.size))]
        through = [rule for rule in near if rule.start < word.right and rule.end > word.left]
        if through:
            # A table's rule that overflowing text crosses runs on past the words.
            line = [other for other in words[max(0, n - 40) : n + 40] if abs(other.base - word.base) < 1]
            left, right = min(w.left for w in line) - word.size, max(w.right for w in line) + word.size
            through = [rule for rule in through if left < rule.start and rule.end < right]
        for letter in letters(word) if through and word.end > word.order and word.text != REDACTED else [word]:
            if any(rule.start < (letter.left + letter.right) / 2 < rule.end for rule in through):
                struck = True
                page.left_out.append(word.text)
            else:
                kept.append(letter)
    page.notes += [STRUCK_NOTE] * struck
    return close_gaps(kept, words) if struck else kept


def _place_superscripts(words: list[Span]) -> list[Span]:
    """Move a superscript to just after its word. Some programs draw it after the whole line."""
    for n, word in enumerate(words):
        if n and len(word.text) <= 3 and word.size < 0.87 * words[n - 1].size and word.base < words[n - 1].base:
            for back in range(n - 1, max(-1, n - 400), -1):
                if -1 < word.left - words[back].right < 0.5 * words[back].size and _is_superscript(word, words[back]):
                    word.order = words[back].order
                    words[back + 1 : n + 1] = [word, *words[back + 1 : n]]
                    break
    return words


def _without_leaders(words: list[Span]) -> list[Span]:
    """Drop dot leaders, except before a line's last number, where they identify a table of contents."""
    kept = []
    for n, word in enumerate(words):
        if len(word.text) > 1 and not word.text.strip(".") and len(word.text) != 3:
            rest = [other.text for other in words[n + 1 : n + 3] if abs(other.base - word.base) < 1]
            if not (len(rest) == 1 and rest[0].isalnum()):
                continue
        kept.append(word)
    return kept


def _spans(words: list[Span], vertical: list[RulingLine]) -> list[Span]:
    """Join adjacent words. A wide gap or a ruling line may separate columns, so it ends a span."""
    places = [rule.at for rule in vertical]
    groups: list[list[Span]] = []
    main = None  # The last word that was not a superscript.
    for word, following in zip(words, [*words[1:], None], strict=False):
        if main and word.size == main.size and word.base == main.base and len(groups[-1]) > 1:
            last = groups[-1][-1]
            if 0.11 * word.size <= word.left - last.right < 0.45 * word.size and not vertical:
                groups[-1].append(main := word)  # Fast path: most words simply follow the previous one.
                continue
        is_raised = main and (_is_superscript(word, main) or _is_raised_mark(word, main))
        if main and is_raised and -1 < word.left - groups[-1][-1].right < 0.5 * main.size:
            word.text, word.bold = superscript(word.text), len(word.text) * main.is_bold
            if not word.text[0].isascii():
                word.left, word.order = groups[-1][-1].right, 0
            word.base, word.size = main.base, main.size
        elif following and _is_superscript(word, following) and -1 < following.left - word.right < 2 * following.size:
            word.text, word.base, word.size = superscript(word.text), following.base, following.size
        near = False
        if main and abs(word.base - main.base) < 0.4 * max(word.size, main.size):
            last, size = groups[-1][-1], max(word.size, main.size)
            marker = len(groups[-1]) == 1 and is_marker(last.text)
            crossing = vertical[bisect_left(places, last.right - 1) : bisect_right(places, word.left + 1)]
            near = -size < word.left - last.right < (4.5 if marker else 0.85) * size
            near = near or word.follows or _is_justified(groups[-1], word, following)
            near = near and not any(rule.start < word.base - 0.3 * size < rule.end for rule in crossing[:200])
            if near and marker and _is_cell_value(groups, word):
                near = False
            if near and word.order > last.end:  # The file has a space here, however narrow.
                word.left = max(word.left, last.right + 0.11 * size)
        if near:
            groups[-1].append(word)
        else:
            groups.append([word])
        main = word
    spans = []
    for group in groups:
        group[0].hang = group[len(group) > 1 and is_marker(group[0].text)].left
        spans.append(join(group))
    return spans


def _is_justified(group: list[Span], word: Span, following: Span | None) -> bool:
    """Whether a wide gap is one of the equal spaces of a justified line, unlike the edge of a cell."""
    last = group[-1]
    gap = word.left - last.right
    if len(group) > 1 + is_marker(group[0].text):
        beside = last.left - group[-2].right
    elif following and following.base == word.base:
        beside = following.left - word.right
    else:
        return False
    worded = any(each.text[0].islower() for each in (last, word)) and not word.text[0].isdigit()
    return worded and 0 < gap < 4 * word.size and abs(gap - beside) < 0.6


def _is_cell_value(groups: list[list[Span]], word: Span) -> bool:
    """Whether what looks like a clause number, such as 1.0, is a cell in the middle of a row."""
    number = groups[-1][0]
    inside = len(groups) > 1 and abs(groups[-2][-1].base - number.base) < 1 and len(groups[-2]) < 4
    return (
        number.text[-1].isdigit() and word.left - number.right > 0.85 * word.size and (inside or word.text[0].isdigit())
    )


def _is_superscript(word: Span, beside: Span) -> bool:
    return word.size < 0.87 * beside.size and 0.15 * beside.size < beside.base - word.base < 0.7 * beside.size


def _is_raised_mark(word: Span, before: Span) -> bool:
    """A note's number can be lifted without being made smaller."""
    lifted = 0.2 * before.size < before.base - word.base < 0.7 * before.size
    return lifted and word.text.isdigit() and len(word.text) < 3 and word.left - before.right < 0.1 * before.size
