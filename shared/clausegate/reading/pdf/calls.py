"""The PDFium calls that are made for every word, bound to take plain addresses.

In ctypes, checking and wrapping typed pointers takes several times as long as the calls themselves.
"""

from ctypes import PYFUNCTYPE, c_double, c_int, c_void_p, cast
from typing import Any

import pypdfium2.raw as pdfium


def address(pointer: Any) -> int:
    return cast(pointer, c_void_p).value or 0


def _bind(function: Any, result: Any, *arguments: Any) -> Any:
    return PYFUNCTYPE(result, *arguments)(address(function))


char_box = _bind(pdfium.FPDFText_GetLooseCharBox, c_int, c_void_p, c_int, c_void_p)
char_matrix = _bind(pdfium.FPDFText_GetMatrix, c_int, c_void_p, c_int, c_void_p)
char_object = _bind(pdfium.FPDFText_GetTextObject, c_void_p, c_void_p, c_int)
char_origin = _bind(pdfium.FPDFText_GetCharOrigin, c_int, c_void_p, c_int, c_void_p, c_void_p)
char_size = _bind(pdfium.FPDFText_GetFontSize, c_double, c_void_p, c_int)
object_font = _bind(pdfium.FPDFTextObj_GetFont, c_void_p, c_void_p)
object_type = _bind(pdfium.FPDFPageObj_GetType, c_int, c_void_p)
page_object = _bind(pdfium.FPDFPage_GetObject, c_void_p, c_void_p, c_int)
form_object = _bind(pdfium.FPDFFormObj_GetObject, c_void_p, c_void_p, c_int)
is_unmapped = _bind(pdfium.FPDFText_HasUnicodeMapError, c_int, c_void_p, c_int)
set_active = _bind(pdfium.FPDFPageObj_SetIsActive, c_int, c_void_p, c_int)
