"""One page of a PDF to its spans, rules and pictures."""

import ctypes
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from clausegate.reading.pdf.drawing import Drawing
from clausegate.reading.pdf.shapes import Sheet
from clausegate.reading.pdf.spans import gather_spans
from clausegate.reading.pdf.words import Words, turn

_FILLED_IN = (pdfium.FPDF_ANNOT_WIDGET, pdfium.FPDF_ANNOT_FREETEXT)


def load(document: Any, index: int) -> Sheet:
    sheet = Sheet(_label(document, index))
    try:
        page = document[index]
        if _has_fields(page):
            pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY)  # What was typed into a form is not page text.
            page.close()
            page = document[index]
        text_page = page.get_textpage()
    except pypdfium2.PdfiumError:
        sheet.damaged = True
        return sheet
    words = Words(text_page.raw)
    x0, y0, x1, y1 = page.get_bbox()
    (left, right), (top, bottom) = map(sorted, zip(turn(x0, y0, words.angle), turn(x1, y1, words.angle), strict=True))
    sheet.height, sheet.turned = bottom - top, words.turned()
    Drawing(sheet, words.angle, top, max(1.0, (right - left) * sheet.height)).read(page.raw)
    words.top = top
    sheet.spans = gather_spans(words, sheet)
    page.close()
    return sheet


def _label(document: Any, index: int) -> str:
    buffer = ctypes.create_string_buffer(82)
    length = pdfium.FPDF_GetPageLabel(document, index, buffer, 82)
    return " ".join(buffer.raw[: length - 2].decode("utf-16-le", "ignore").split() if 2 < length <= 82 else ()) or str(
        index + 1
    )


def _has_fields(page: Any) -> bool:
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, index)
        kind = pdfium.FPDFAnnot_GetSubtype(annotation)
        pdfium.FPDFPage_CloseAnnot(annotation)
        if kind in _FILLED_IN:
            return True
    return False
