"""OpenDocument text. Its elements and styles are so like a web page's that it is read as one."""

import re
from collections.abc import Iterator
from html import escape

from clausegate.core.errors import UnreadableError
from clausegate.reading.cleaning import CHANGES_NOTE, HIDDEN_NOTE, unreserved
from clausegate.reading.composer import Composer
from clausegate.reading.crosscheck import Fragment, markup_fragments
from clausegate.reading.html import write_html
from clausegate.reading.odt.styles import Numbering, Styles, attribute
from clausegate.reading.package import Element, Package, local_name, to_int

_SIGNS = {"s": " ", "tab": "\t", "line-break": "<br>", "page-number": "", "page-count": ""}
_TAGS = {"span": "span", "a": "span", "section": "div", "table": "table", "table-row": "tr", "table-cell": "td"}
_TAGS |= {"table-header-rows": "thead", "table-of-content": "nav", "text-box": "div"}
_LEFT_OUT = {
    **dict.fromkeys(("forms", "title", "desc", "number", "covered-table-cell", "table-of-content-source"), ""),
    "tracked-changes": CHANGES_NOTE,
    "annotation": "Reviewers' comments were left out.",
}


def write(composer: Composer, package: Package) -> Iterator[Fragment]:
    if "meta-inf/manifest.xml" in package.members and b"encryption-data" in package.read("meta-inf/manifest.xml"):
        raise UnreadableError("The file is password-protected. Save a copy without the password.")
    roots = [package.tree(name) for name in ("styles.xml", "content.xml") if name in package.members]
    if (body := roots[-1].find("{*}body/{*}text")) is None:
        raise UnreadableError("The odt file is damaged: it has no body.")
    page = _Page(composer, roots, body)
    parts = [page.children(body)]
    for margin in roots[0].iterfind("{*}master-styles/*/*"):
        if attribute(margin, "display") != "false":
            role = "banner" if local_name(margin).startswith("header") else "contentinfo"
            parts.append(f'<div role="{role}">{page.children(margin)}</div>')
    # Text with no colour of its own turns white on a dark ground.
    write_html(composer, f'<body style="color:currentcolor">{"".join([*parts, *page.notes])}')
    if names := [
        name for image in body.iter("{*}image") if (name := attribute(image, "href").lower()) in package.members
    ]:
        from clausegate.reading.pictures import write_picture

        is_page = composer.is_empty
        for name in dict.fromkeys(names):
            write_picture(composer, package.read(name), is_page=is_page)
    if body.find(".//{*}object") is not None:
        composer.remarks.note("The document embeds another file, which was not read.")
    return markup_fragments(package.text("content.xml"), "<[^<>]*>")


class _Page:
    def __init__(self, composer: Composer, roots: list[Element], body: Element) -> None:
        self._remarks, self._styles, self._numbering = composer.remarks, Styles(roots), Numbering(roots)
        self._controls = {attribute(each, "id"): each for each in roots[-1].iterfind(".//{*}form/*")}
        self._on_artwork = self._styles.on_artwork(body)
        self.notes: list[str] = []

    def children(self, element: Element) -> str:
        return _text(element.text) + "".join(self._element(child) + _text(child.tail) for child in element)

    def _element(self, element: Element) -> str:
        name = local_name(element)
        if name in _SIGNS:
            return _SIGNS[name]
        if name in _LEFT_OUT or _is_hidden(element):
            self._remarks.leave_out(" ".join(map(str, element.itertext())), _LEFT_OUT.get(name, HIDDEN_NOTE))
            return ""
        if name == "note":
            key, mark = f"note{len(self.notes)}", _text(element.findtext("{*}note-citation"))[:6]
            self.notes.append(f'<div id="{key}">{"".join(map(self.children, element.findall("{*}note-body")))}</div>')
            return f'<sup><a href="#{key}">{mark}</a></sup>'
        if name in ("control", "fieldmark"):
            return self._control(element)
        if name == "list":
            return (
                f"<ul>{self.children(element)}</ul>" if self._numbering.is_bulleted(element) else self.children(element)
            )
        if name == "list-item" and self._numbering.is_bulleted(next(element.iterancestors())):
            return f"<li>{self.children(element)}</li>"
        return self._styled(element, name)

    def _styled(self, element: Element, name: str) -> str:
        style = "position:absolute" if name in ("text-box", "custom-shape") else self._styles.css(element)
        style = f"background:url(artwork);{style}" if element in self._on_artwork else style
        label, tag = "", "div" if name == "custom-shape" else _TAGS.get(name)
        if name in ("p", "h"):
            label = _text(self._numbering.advance(element, unnumbered=self._styles.is_unnumbered(element)))
            tag = f"h{min(6, max(1, to_int(attribute(element, 'outline-level'))))}" if name == "h" else "p"
        if name == "custom-shape" and self._styles.covers_up(element):
            self._remarks.doubt("covered_text")
        content = self.children(element)
        if tag is None:
            return content
        across, down, repeats = (
            to_int(attribute(element, f"number-{each}"), 1)
            for each in ("columns-spanned", "rows-spanned", "columns-repeated")
        )
        spans = f' colspan="{across}" rowspan="{down}"' if across * down > 1 else ""
        markup = f'<{tag} style="{escape(style)}"{spans}>{label}{content}</{tag}>'
        return markup * min(repeats, 100 if len(markup) < 1_000 else 1)

    def _control(self, element: Element) -> str:
        if "CHECKBOX" in attribute(element, "type"):
            return " ☒ " if any(attribute(each, "value") == "true" for each in element) else " ☐ "
        if (control := self._controls.get(attribute(element, "control"))) is None:
            return ""
        if local_name(control) not in ("checkbox", "radio"):
            return _text(attribute(control, "current-value"))
        ticked = attribute(control, "current-state") == "checked" or attribute(control, "current-selected") == "true"
        return f" {'☒' if ticked else '☐'} {_text(attribute(control, 'label'))} "


def _is_hidden(element: Element) -> bool:
    if attribute(element, "display") == "none" and local_name(element) == "section":
        return True
    switches = [element, *element.findall("{*}hidden-paragraph")]
    return any(attribute(each, "is-hidden") == "true" for each in switches)


def _text(text: str | None) -> str:
    return escape(re.sub(r"\s+", " ", unreserved(text))) if text else ""
