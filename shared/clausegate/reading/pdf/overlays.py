"""Text that is drawn over other text: a value retyped on a white box, or typed into a blank in a sentence."""

from collections.abc import Iterator

from clausegate.language.placeholders import REDACTED
from clausegate.reading.pdf.frames import Box
from clausegate.reading.pdf.shapes import PdfPage, Span

Run = list[Span]  # Words that the file draws one after another, from left to right on one line.

_MOST_LAYERS = 4  # Each takes a rendering.
_MOST_FIELDS = 500
_NEIGHBOURS = 60  # Runs that one is compared with. No line has more cells.


def runs(words: list[Span]) -> list[Run]:
    found: list[Run] = []
    base = right = -1e9
    for word in words:
        if -1 < word.base - base < 1 and word.left > right - 0.4 * word.size:
            found[-1].append(word)
        else:
            found.append([word])
        base, right = word.base, word.right
    return found


def _crossing(every: list[Run]) -> Iterator[tuple[Run, Run]]:
    """Give the pairs of runs that share a stretch of one line."""
    ordered = sorted(every, key=lambda run: run[0].base)
    for n, upper in enumerate(ordered):
        for lower in ordered[n + 1 : n + _NEIGHBOURS]:
            if lower[0].base - upper[0].base > 0.6 * max(upper[0].size, lower[0].size):
                break
            if min(upper[-1].right, lower[-1].right) - max(upper[0].left, lower[0].left) > 1.5:
                yield upper, lower


def _overlaps(word: Span, run: Run) -> bool:
    return any(min(word.right, other.right) - max(word.left, other.left) > 0.3 * word.size for other in run)


def layers(every: list[Run]) -> list[list[Span]]:
    """Deal the runs that overlap others into groups in which none does."""
    depths: dict[int, int] = {}
    involved: dict[int, Run] = {}
    for first, second in _crossing(every):
        if any(_overlaps(word, first) for word in second):
            involved |= {id(first): first, id(second): second}
            if depths.get(id(second), 0) == depths.setdefault(id(first), 0):
                depths[id(second)] = (depths[id(first)] + 1) % _MOST_LAYERS
    return [
        [word for key, run in involved.items() if depths.get(key, 0) == depth for word in run]
        for depth in sorted({*depths.values()})
    ]


def in_place(words: list[Span]) -> list[Span]:
    """Move words that fill a gap in another run to their place in it."""
    every = runs(words)
    for pair in list(_crossing(every)):
        host, guest = sorted(pair, key=lambda run: run[0].left if run else 1e9)
        if not guest or not 0.5 < guest[0].size / host[0].size < 2:
            continue
        rest = [word for word in host if not (_is_blank(word) and _overlaps(word, guest))]
        if rest and not any(_overlaps(word, rest) for word in guest):
            for word in guest if guest[0].size > 0.8 * host[0].size else ():  # Smaller ones may be superscripts.
                word.base, word.size = host[0].base, host[0].size
            host[:] = sorted([*rest, *guest], key=lambda word: word.left)
            guest.clear()
    return [word for run in every for word in run]


def after_labels(words: list[Span], fields: list[Box], page: PdfPage) -> list[Span]:
    """Put what is typed in a form's field after the label on its left. The field's border is no table's."""
    for field in fields[:_MOST_FIELDS]:
        near = Box(field.left - 2, field.top - 2, field.right + 2, field.bottom + 2)
        page.erase_lines(near)
        typed = [word for word in words if field.holds(*word.box.centre) and not _is_blank(word)]
        line = [
            word for word in words if field.top < word.box.centre[1] < field.bottom and word.right <= field.left + 2
        ]
        label = max(line, key=lambda word: word.right, default=None)
        if label and len(runs(typed)) == 1 and not any(other.holds(*label.box.centre) for other in fields):
            own = set(map(id, typed))
            words = [word for word in words if id(word) not in own]
            at = next(n for n, word in enumerate(words, 1) if word is label) if id(label) not in own else len(words)
            for word in typed:
                word.base, word.size, word.follows = label.base, label.size, True
            words[at:at] = typed
    return words


def _is_blank(word: Span) -> bool:
    return word.text == REDACTED or word.text.count("_") * 2 > len(word.text) or not word.text.strip(".")
