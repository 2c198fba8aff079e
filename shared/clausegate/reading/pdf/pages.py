"""Load one page of a PDF: its spans, ruling lines and pictures."""

import ctypes
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from clausegate.reading.pdf.drawing import Drawing
from clausegate.reading.pdf.shapes import PdfPage
from clausegate.reading.pdf.spans import gather_spans
from clausegate.reading.pdf.words import Words, rotate

_FILLED_IN = (pdfium.FPDF_ANNOT_WIDGET, pdfium.FPDF_ANNOT_FREETEXT)


def load(document: Any, index: int) -> PdfPage:
    page = PdfPage(_label(document, index))
    try:
        handle = document[index]
        if _has_fields(handle):
            pdfium.FPDFPage_Flatten(handle, pdfium.FLAT_NORMALDISPLAY)  # Flattening turns form values into page text.
            handle.close()
            handle = document[index]
        text_page = handle.get_textpage()
    except pypdfium2.PdfiumError:
        page.damaged = True
        return page
    words = Words(text_page.raw)
    x0, y0, x1, y1 = handle.get_bbox()
    corners = rotate(x0, y0, words.angle), rotate(x1, y1, words.angle)
    (left, right), (top, bottom) = map(sorted, zip(*corners, strict=True))
    page.height, page.rotated = bottom - top, words.rotated()
    Drawing(page, words.angle, top, max(1.0, (right - left) * page.height)).read(handle.raw)
    words.top = top
    page.spans = gather_spans(words, page)
    handle.close()
    return page


def _label(document: Any, index: int) -> str:
    buffer = ctypes.create_string_buffer(82)
    length = pdfium.FPDF_GetPageLabel(document, index, buffer, 82)
    label = buffer.raw[: length - 2].decode("utf-16-le", "ignore") if 2 < length <= 82 else ""
    return " ".join(label.split()) or str(index + 1)


def _has_fields(handle: Any) -> bool:
    for index in range(pdfium.FPDFPage_GetAnnotCount(handle)):
        annotation = pdfium.FPDFPage_GetAnnot(handle, index)
        kind = pdfium.FPDFAnnot_GetSubtype(annotation)
        pdfium.FPDFPage_CloseAnnot(annotation)
        if kind in _FILLED_IN:
            return True
    return False
