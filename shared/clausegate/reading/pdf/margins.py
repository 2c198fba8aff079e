"""Line numbers in a page's margin, which would otherwise land inside its sentences."""

from clausegate.reading.line_numbers import NumberedLine, count_lines
from clausegate.reading.pdf.shapes import Span, bands


def without_line_numbers(words: list[Span]) -> list[Span]:
    every = [word for word in words if word.text.isdecimal()]
    for side in (1, -1):  # The left margin, then the right.
        edge = min((_reach(word, side) for word in every), default=0)
        column = [word for word in every if _reach(word, side) < edge + 2 * word.size]
        numbers = _clear_of_text(column, words, side)
        if len(numbers) > 2 and count_lines(_numbered_lines(numbers, words)):
            gone = set(map(id, numbers))
            words = [word for word in words if id(word) not in gone]
    return words


def _reach(word: Span, side: int) -> float:
    return word.left if side > 0 else -word.right


def _clear_of_text(numbers: list[Span], words: list[Span], side: int) -> list[Span]:
    if len(numbers) < 3 or any(len(number.text) > 4 for number in numbers):
        return []
    own, inner = set(map(id, numbers)), max(-_reach(number, -side) for number in numbers) + 0.5 * numbers[0].size
    top, bottom = min(number.base for number in numbers) - 2, max(number.base for number in numbers) + 2
    crowded = any(top < word.base < bottom and _reach(word, side) < inner and id(word) not in own for word in words)
    return [] if crowded else sorted(numbers, key=lambda number: number.base)


def _numbered_lines(numbers: list[Span], words: list[Span]) -> list[NumberedLine]:
    own = set(map(id, numbers))
    return [
        NumberedLine(int(number.text), position, " ".join(word.text for word in band if id(word) not in own))
        for position, band in enumerate(bands(words))
        for number in band
        if id(number) in own
    ]
