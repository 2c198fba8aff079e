"""Show a page of a PDF or a picture file as a person sees it, with the place of a quote on it.

A reading holds no positions, so a quote is found again among the page's words. That works for any reader's offsets.
"""

from collections.abc import Callable
from dataclasses import dataclass

from clausegate.core.errors import NotFoundError
from clausegate.core.reading import Reading
from clausegate.core.scans import Recognition
from clausegate.reading.pdf.frames import Box
from clausegate.reading.viewing.marking import mark
from clausegate.reading.viewing.pieces import Extent, pages_of, pieces_on
from clausegate.reading.viewing.rendering import Jpeg, render_page
from clausegate.reading.viewing.words import pdf_words, scan_words

Scans = Callable[[int], Recognition | None]  # What OCR found on a page, by its number.


@dataclass(frozen=True, slots=True)
class ShownPage:
    number: int  # From 1, by its place in the file.
    picture: Jpeg
    quote_pages: list[int]
    marks: list[Box]  # In shares of the picture's width and height. Empty unless the place is certain.


def show_page(data: bytes, reading: Reading, *, number: int | None, quote: Extent | None, scans: Scans) -> ShownPage:
    """Without a `number`, show the page on which the quote begins, or else the first."""
    if number and number > len(reading.pages):
        raise NotFoundError(f"There is no page {number}: the last is {len(reading.pages)}.")
    quote_pages = pages_of(reading, quote) if quote else []
    number = number or min(quote_pages, default=1)
    marks = find_marks(data, reading, number, quote, scans) if quote and number in quote_pages else []
    return ShownPage(number, render_page(data, reading.format, number), quote_pages, marks)


def find_marks(data: bytes, reading: Reading, number: int, quote: Extent, scans: Scans) -> list[Box]:
    typed, to_picture = pdf_words(data, number) if reading.format == "pdf" else ([], None)
    recognised = scan_words(found, to_picture) if (found := scans(number)) else []
    pieces = pieces_on(reading, number, quote)
    # OCR may have read only what the page's text lacks, or that text too, in which case each word is there twice.
    for words in (typed + recognised, recognised, typed) if typed and recognised else (typed + recognised,):
        if marks := mark(pieces, words):
            return marks
    return []
