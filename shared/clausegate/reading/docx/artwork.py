"""Pictures and shapes behind the text. Light type on one of them shows, as on a cover, and is not hidden."""

from clausegate.reading.docx.styles import W
from clausegate.reading.package import Element, local_name


def has_artwork(part: Element) -> bool:
    return any(map(_is_artwork, part.iter("{*}anchor", f"{W}pict")))


def on_artwork(body: Element, *, cover: bool) -> set[Element]:
    """Give the paragraphs that share a page with artwork. With `cover`, those of the first page do."""
    found: set[Element] = set()
    page: list[Element] = []
    signs = (f"{W}p", "{*}anchor", f"{W}pict", f"{W}br", f"{W}lastRenderedPageBreak")
    for element in body.iter(*signs) if cover or has_artwork(body) else ():
        name = local_name(element)
        after_section = name == "p" and page and page[-1].find(f"{W}pPr/{W}sectPr") is not None
        if after_section or name == "lastRenderedPageBreak" or element.get(f"{W}type") == "page":
            found.update(page[:60] if cover else ())  # No page has more paragraphs.
            page, cover = [], False
        if name == "p":
            page.append(element)
        cover = cover or _is_artwork(element)
    return found.union(page[:60] if cover else ())


def _is_artwork(element: Element) -> bool:
    if local_name(element) == "pict":  # A watermark is drawn as text along a path.
        return any("z-index:-" in each.get("style", "") and each.find("{*}textpath") is None for each in element)
    return element.get("behindDoc") in ("1", "true")
