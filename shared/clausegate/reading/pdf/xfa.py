"""Dynamic (XFA) forms. Their pages hold only a notice, and the answers stand in XML beside them."""

import ctypes
import re
from typing import Any

import pypdfium2.raw as pdfium
from lxml import etree

from clausegate.core.errors import UnreadableError
from clausegate.reading.cleaning import clean, unreserved
from clausegate.reading.composer import Composer
from clausegate.reading.package import local_name


def write_answers(composer: Composer, document: Any) -> None:
    """Write each answer under the name of its field."""
    parser = etree.XMLParser(resolve_entities=False, recover=True, remove_comments=True, remove_pis=True)
    packets = b"".join(_packet(document, index) for index in range(pdfium.FPDF_GetXFAPacketCount(document)))
    root = etree.fromstring(packets.strip() or b"<none/>", parser)
    table = composer.table()
    for field in () if root is None else root.iterfind(".//{*}datasets/{*}data//*"):
        if isinstance(field.tag, str) and (answer := clean(unreserved(field.text or ""))):
            label = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", local_name(field))
            composer.row(table, [(clean(label), answer)], place="form data")
    if composer.is_empty:
        raise UnreadableError(
            "The pdf file is a dynamic (XFA) form with no answers. Print it to PDF from Adobe Reader."
        )
    composer.remarks.doubt("dynamic_form")


def _packet(document: Any, index: int) -> bytes:
    length = ctypes.c_ulong()
    pdfium.FPDF_GetXFAPacketContent(document, index, None, 0, length)
    buffer = ctypes.create_string_buffer(length.value)
    pdfium.FPDF_GetXFAPacketContent(document, index, buffer, length.value, length)
    return buffer.raw
