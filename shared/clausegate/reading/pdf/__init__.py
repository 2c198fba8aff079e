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
from clausegate.reading.pdf.shapes import Sheet
from clausegate.reading.pdf.streams import refuse_bombs
from clausegate.reading.pdf.writing import Writer
from clausegate.reading.wrapping import Wrapping

_PDFIUM = threading.Lock()  # The library is not safe across threads, even for different files.
_SCAN, _FIGURE = 0.8, 0.25  # The share of a page that a picture covers.
_FIGURE_WORD = re.compile(r"\b(?:figure \d|fig\. \d|diagram|flow ?chart|screenshot)", re.I)
_STAMP = 300  # Characters. A scan with no more text than this has only a watermark or a stamp.


def read(data: bytes) -> Reading:
    composer = Composer("pdf")
    sheets = _load(data, composer)
    garbled = {n for n, sheet in enumerate(sheets) if legibility(" ".join(span.text for span in sheet.spans)) < 0.5}
    sizes: Counter[float] = Counter()
    for n, sheet in enumerate(sheets):
        if n in garbled:
            sheet.spans = []
        for span in sheet.spans:
            sizes[span.size] += len(span.text)
        take_ruled_tables(sheet)
    size = max(sizes, key=sizes.__getitem__, default=10.0)
    furniture, furnished = take_furniture(sheets, size)
    _account(composer, sheets, garbled, furnished)

    pages = list(read_in_order(sheets))
    notes = {key: note for n, page in enumerate(pages) for key, note in take_footnotes(page, n, size).items()}
    wrapping = Wrapping(line.text for page in pages for column in page for line in column)
    composer.footnotes = {key: (f"footnote {number}", wrapping.join(lines)) for key, (number, lines) in notes.items()}
    writer, pieces = Writer(composer, [sheet.label for sheet in sheets], wrapping, size), flow(pages)
    writer.write(pieces)
    composer.loose_footnotes()
    for text in dict.fromkeys(furniture + [sheet.turned for sheet in sheets]):
        composer.aside(text)
    writer.turn_to(len(sheets))
    return composer.finish()


def _load(data: bytes, composer: Composer) -> list[Sheet]:
    if b"%%EOF" not in data[-65_536:]:
        raise UnreadableError("The pdf file is truncated: its end is missing. Upload it again.")
    refuse_bombs(data)
    with _PDFIUM:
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
            sheets, spans, characters = [], 0, 0
            for index in range(len(document)):
                sheets.append(load(document, index))
                spans += len(sheets[-1].spans)
                characters += sum(len(span.text) for span in sheets[-1].spans) + len(sheets[-1].turned)
                limits.enforce(spans, limits.MAX_CELLS, "lines and cells")
                limits.enforce(characters, limits.MAX_TEXT_CHARS, "characters of text")
            return sheets


def _account(composer: Composer, sheets: list[Sheet], garbled: set[int], furnished: set[int]) -> None:
    """Name each page whose content is not in its text, and refuse a file that has no other."""
    figures, recognised = [], []
    for n, sheet in enumerate(sheets):
        length = sum(len(span.text) for span in sheet.spans)
        # A figure stands inside the margins, under the document's own running header, and the text speaks of it.
        figure = n in furnished and 0 < sheet.pictured < _SCAN and _announces_figure(sheets[max(0, n - 1) : n + 2])
        scanned = sheet.pictured >= 0.5 and length < _STAMP and not _is_cover(sheet, n, len(sheets))
        textless = length < 20 and (sheet.pictured >= 0.1 or sheet.drawn)
        if n in garbled or sheet.damaged or ((scanned or textless) and not figure):
            composer.unread_pages.append(sheet.label)
        elif sheet.pictured >= _SCAN and length >= _STAMP:
            recognised.append(sheet.label)
        elif sheet.pictured >= _FIGURE:
            figures.append(sheet.label)
    if composer.unread_pages and (len(composer.unread_pages) == len(sheets) or not any(s.spans for s in sheets)):
        cause = "Its text layer is garbled" if garbled else "It is a scan or picture"
        cause = "It is damaged" if any(sheet.damaged for sheet in sheets) else cause
        raise UnreadableError(
            f"The pdf file has no legible text on {name_pages(composer.unread_pages)}. "
            f"{cause}, and there is no OCR. Upload a version that has text."
        )
    if figures:
        composer.notes.append(f"Any text in the pictures on {name_pages(figures)} was not read.")
    if recognised:
        composer.notes.append(f"The text on {name_pages(recognised)} lies over a picture, and may come from OCR.")
    if any(sheet.struck for sheet in sheets):
        composer.notes.append(STRUCK_NOTE)


def _announces_figure(sheets: list[Sheet]) -> bool:
    return any(_FIGURE_WORD.search(span.text) for sheet in sheets for span in sheet.spans)


def _is_cover(sheet: Sheet, index: int, count: int) -> bool:
    """Whether a page is a title set over artwork, in several sizes of type, unlike a stamp."""
    return index == 0 and count > 2 and len(sheet.spans) > 2 and len({span.size for span in sheet.spans}) > 1
