"""PDF files. A PDF holds only letters at positions, so columns, tables and paragraphs are found from the layout."""

import re
import threading
from collections import Counter

import pypdfium2
import pypdfium2.raw as pdfium

from clausegate.core.errors import UnreadableError
from clausegate.core.reading import Reading, name_pages
from clausegate.language.legibility import legibility
from clausegate.reading import limits
from clausegate.reading.cleaning import STRUCK_NOTE, clean
from clausegate.reading.composer import Composer
from clausegate.reading.pdf.columns import read_in_order
from clausegate.reading.pdf.flow import flow
from clausegate.reading.pdf.footnotes import take_footnotes
from clausegate.reading.pdf.furniture import take_furniture
from clausegate.reading.pdf.pages import load
from clausegate.reading.pdf.ruled import take_ruled_tables
from clausegate.reading.pdf.shapes import PdfPage
from clausegate.reading.pdf.streams import refuse_bombs
from clausegate.reading.pdf.writing import Writer
from clausegate.reading.wrapping import Wrapping

_PDFIUM_LOCK = threading.Lock()  # PDFium is not thread-safe, even for different files.
_SCAN, _FIGURE = 0.8, 0.25  # The share of a page that a picture covers.
_FIGURE_WORD = re.compile(r"\b(?:figure \d|fig\. \d|diagram|flow ?chart|screenshot)", re.I)
_STAMP_CHARS = 300  # A scan with no more text than this has only a watermark or a stamp.


def read(data: bytes) -> Reading:
    composer = Composer("pdf")
    pages = _load(data, composer)
    garbled = {n for n, page in enumerate(pages) if legibility(" ".join(span.text for span in page.spans)) < 0.5}
    sizes: Counter[float] = Counter()
    for n, page in enumerate(pages):
        if n in garbled:
            page.spans = []
        for span in page.spans:
            sizes[span.size] += len(span.text)
        take_ruled_tables(page)
    size = max(sizes, key=sizes.__getitem__, default=10.0)
    furniture, furnished = take_furniture(pages, size)
    _report_unread(composer, pages, garbled, furnished)

    ordered = list(read_in_order(pages))
    notes = {key: note for n, columns in enumerate(ordered) for key, note in take_footnotes(columns, n, size).items()}
    wrapping = Wrapping(line.text for columns in ordered for column in columns for line in column)
    composer.footnotes = {key: (f"footnote {number}", wrapping.join(lines)) for key, (number, lines) in notes.items()}
    writer, pieces = Writer(composer, [page.label for page in pages], wrapping, size), flow(ordered)
    writer.write(pieces)
    composer.loose_footnotes()
    for text in dict.fromkeys(furniture + [page.rotated for page in pages]):
        composer.aside(text)
    writer.turn_to(len(pages))
    return composer.finish()


def _load(data: bytes, composer: Composer) -> list[PdfPage]:
    if b"%%EOF" not in data[-65_536:]:
        raise UnreadableError("The pdf file is truncated: its end is missing. Upload it again.")
    refuse_bombs(data)
    with _PDFIUM_LOCK:
        try:
            document = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
                raise UnreadableError("The file is password-protected. Save a copy without the password.") from error
            raise UnreadableError("The pdf file is truncated or damaged: it cannot be opened.") from error
        with document:
            limits.enforce(len(document), limits.MAX_PAGES, "pages")
            try:
                composer.stored_title = clean(document.get_metadata_value("Title"))
            except UnicodeDecodeError:
                composer.stored_title = ""
            if attached := document.count_attachments():
                composer.notes.append(f"Attached files, which were not read: {attached}.")
            pages, spans, characters = [], 0, 0
            for index in range(len(document)):
                pages.append(load(document, index))
                spans += len(pages[-1].spans)
                characters += sum(len(span.text) for span in pages[-1].spans) + len(pages[-1].rotated)
                limits.enforce(spans, limits.MAX_CELLS, "lines and cells")
                limits.enforce(characters, limits.MAX_TEXT_CHARS, "characters of text")
            return pages


def _report_unread(composer: Composer, pages: list[PdfPage], garbled: set[int], furnished: set[int]) -> None:
    """Record the pages whose content could not be read, and refuse a file that has no readable page."""
    figures, recognised = [], []
    for n, page in enumerate(pages):
        length = sum(len(span.text) for span in page.spans)
        # It is a figure, not a scan, if the page has a running header, is partly picture, and nearby text mentions one.
        figure = n in furnished and 0 < page.image_share < _SCAN and _mentions_figure(pages[max(0, n - 1) : n + 2])
        scanned = page.image_share >= 0.5 and length < _STAMP_CHARS and not _is_cover(page, n, len(pages))
        textless = length < 20 and (page.image_share >= 0.1 or page.drawn)
        if n in garbled or page.damaged or ((scanned or textless) and not figure):
            composer.unread_pages.append(page.label)
        elif page.image_share >= _SCAN and length >= _STAMP_CHARS:
            recognised.append(page.label)
        elif page.image_share >= _FIGURE:
            figures.append(page.label)
    if composer.unread_pages and (len(composer.unread_pages) == len(pages) or not any(s.spans for s in pages)):
        cause = "Its text layer is garbled" if garbled else "It is a scan or picture"
        cause = "It is damaged" if any(page.damaged for page in pages) else cause
        raise UnreadableError(
            f"The pdf file has no legible text on {name_pages(composer.unread_pages)}. "
            f"{cause}, and there is no OCR. Upload a version that has text."
        )
    if figures:
        composer.notes.append(f"Any text in the pictures on {name_pages(figures)} was not read.")
    if recognised:
        composer.notes.append(f"The text on {name_pages(recognised)} lies over a picture, and may come from OCR.")
    if any(page.struck for page in pages):
        composer.notes.append(STRUCK_NOTE)


def _mentions_figure(pages: list[PdfPage]) -> bool:
    return any(_FIGURE_WORD.search(span.text) for page in pages for span in page.spans)


def _is_cover(page: PdfPage, index: int, count: int) -> bool:
    """Whether a page is a cover: a title over artwork, in several font sizes, unlike a stamp on a scan."""
    return index == 0 and count > 2 and len(page.spans) > 2 and len({span.size for span in page.spans}) > 1
