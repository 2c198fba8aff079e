"""DrawingML, in which Word, Excel and PowerPoint all describe shapes."""

import re

from clausegate.reading.colours import BLACK, WHITE, as_colour, blends_in
from clausegate.reading.package import Element, local_name, to_int

_PLAIN_COLOURS = {"tx1": BLACK, "dk1": BLACK, "black": BLACK, "bg1": WHITE, "lt1": WHITE, "white": WHITE}
_POINT = 12_700


def solid_colour(parent: Element | None, scheme: dict[str, str] = _PLAIN_COLOURS) -> str | None:
    """Give the colour of an element's solid fill, or None if it has none or it is tinted."""
    colour = None if parent is None else parent.find("{*}solidFill/*")
    if colour is None or any(local_name(each) != "alpha" or to_int(each.get("val")) < 95_000 for each in colour):
        return None
    return as_colour(colour.get("lastClr") or colour.get("val")) or scheme.get(colour.get("val", ""))


def is_cover_up(shape: Element) -> bool:
    """Whether a shape is an empty black or white box as large as a word, such as people draw to redact."""
    outline, size = shape.find("{*}spPr/{*}prstGeom"), shape.find("{*}spPr/{*}xfrm/{*}ext")
    if outline is None or not re.search("[rR]ect|Process", outline.get("prst", "")):
        return False
    if size is not None and 0 < min(to_int(size.get("cx")) / 3, to_int(size.get("cy"))) < 6 * _POINT:
        return False
    fill = solid_colour(shape.find("{*}spPr"))
    worded = any((text.text or "").strip() for text in shape.iter("{*}t"))
    return not worded and (blends_in(fill, BLACK) or blends_in(fill, WHITE))
