"""Word's XML to paragraphs and tables, in reading order and with their numbers."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from clausegate.reading import limits
from clausegate.reading.cleaning import CHANGES_NOTE, clean
from clausegate.reading.colours import WHITE, as_colour
from clausegate.reading.docx.artwork import has_artwork, on_artwork
from clausegate.reading.docx.numbering import Label, Numbering
from clausegate.reading.docx.runs import Inline, Runs, text_of
from clausegate.reading.docx.styles import Style, Styles, W, is_on, shading, value
from clausegate.reading.drawings import is_cover_up
from clausegate.reading.package import Element, Package, link_id, local_name, to_int
from clausegate.reading.remarks import Remarks

_LARGE_PICTURE = 12 * 914_400**2  # Twelve square inches: room for a table or a page, unlike a logo.
_WRAPPERS = frozenset({"sdt", "sdtContent", "customXml", "ins", "moveTo"})


@dataclass(slots=True)
class Paragraph:
    text: str
    style: Style = field(default_factory=Style)
    label: Label | None = None
    emphasis: int = 0  # Leading characters in bold.
    size: int = 0


@dataclass(slots=True)
class GridCell:
    parts: list["Part"]
    span: int = 1
    continues: bool = False  # It is merged with the cell above.
    shaded: bool = False


@dataclass(slots=True)
class WordTable:
    rows: list[list[GridCell]]
    headers: set[int]


@dataclass(slots=True)
class Picture:
    data: bytes
    is_artwork: bool  # It lies behind the text.


@dataclass(slots=True)
class Imported:
    """Another file (an altChunk), which Word shows as part of the text."""

    name: str
    data: bytes


Part = Paragraph | WordTable | Picture | Imported


class Paragraphs:
    def __init__(self, package: Package, remarks: Remarks) -> None:
        self._package, self._remarks = package, remarks
        self._links = package.links(package.main)
        self._styles = Styles(package.part("styles"))
        self._numbering = Numbering(package.part("numbering"), self._styles)
        self.runs = Runs(self._styles, remarks)
        self._count = 0
        self._ground: str | None = WHITE  # Behind the text that is being read. None where it is not known.
        self._on_artwork: set[Element] = set()

    def body(self, body: Element) -> list[Part]:
        if (page := body.getprevious()) is not None:
            self._ground = as_colour(page.get(f"{W}color")) or WHITE
        headers = map(self._package.kept_tree, self._package.related(self._package.main, "header"))
        self._on_artwork = on_artwork(body, cover=any(map(has_artwork, headers)))
        return list(self.walk(body))

    def margin(self, name: str) -> list[Part]:
        """Read a header or footer. Its pictures are logos and letterheads."""
        links, self._links, root = self._links, {}, self._package.kept_tree(name)
        parts = self._on(None if has_artwork(root) else self._ground, root)
        self._links = links
        return parts

    def walk(self, parent: Element) -> Iterator[Part]:
        inline = Inline()
        children = list(self._unwrap(parent))
        for child, following in zip(children, [*children[1:], None], strict=False):
            if child.tag == f"{W}tbl":
                yield self._grid(child)
            elif child.tag == f"{W}altChunk":
                name = self._links.get(link_id(child), ("", ""))[1]
                yield Imported(name, self._package.read(name) if name in self._package.members else b"")
            elif child.tag == f"{W}p":
                properties = child.find(f"{W}pPr")
                style = self._styles.paragraph(properties)
                inline.ground = style.ground or (None if child in self._on_artwork else self._ground)
                self.runs.gather(child, style.look, inline)
                mark = None if properties is None else properties.find(f"{W}rPr")
                if mark is not None and any(local_name(change) in ("del", "moveFrom") for change in mark):
                    self._remarks.note(CHANGES_NOTE)
                    if following is not None and following.tag == f"{W}p":
                        continue  # Its paragraph mark was deleted, so it joins the next and has no number.
                    if not inline.parts:
                        continue
                text = "".join(inline.parts)
                # Word gives no number to a paragraph that is hidden, or that only carries a section break.
                carrier = value(properties, "sectPr") is not None or self._styles.run(style.look, mark).hidden
                label = None if carrier and not text.strip() else self._numbering.advance(style)
                if text.strip():
                    self._count += 1
                    limits.enforce(self._count, limits.MAX_CELLS, "paragraphs and cells")
                    if parent.tag != f"{W}txbxContent" and _is_placeholder(child) and text.lstrip()[0] not in "[<☐☒":
                        text = f"[{text.strip()}]"
                    emphasis = len(clean("".join(inline.parts[: inline.emphasis])))
                    box = f"{label.box} " if label and label.box else ""
                    yield Paragraph(box + text, style, label, emphasis, inline.size)
                elif label and label.text and (style.heading or parent.tag == f"{W}tc"):
                    yield Paragraph("", style, label)
                for frame in inline.frames:
                    yield from self._frame(frame)
                inline = Inline()

    def _on(self, ground: str | None, parent: Element) -> list[Part]:
        outer, self._ground = self._ground, ground
        parts = list(self.walk(parent))
        self._ground = outer
        return parts

    def _unwrap(self, parent: Element) -> Iterator[Element]:
        for child in parent:
            name = local_name(child)
            if name in _WRAPPERS:
                yield from self._unwrap(child)
            elif name == "AlternateContent" and len(child):
                self._remarks.leave_out(" ".join(map(text_of, list(child)[1:])))
                yield from self._unwrap(child[0])
            elif name in ("p", "tbl", "tr", "tc", "altChunk"):
                yield child

    def _frame(self, frame: Element) -> Iterator[Part]:
        """Read text boxes and diagrams. Word stores each box twice, for new and old versions, so read the first."""
        name = local_name(frame)
        if name == "txbxContent":
            yield from self._on(None, frame)
        elif name == "relIds" and (link := self._links.pop(link_id(frame, "dm"), None)):
            for line in self._package.tree(link[1]).iter("{*}p"):
                yield Paragraph("".join(text.text or "" for text in line.iter("{*}t")))
        elif name == "OLEObject":
            self._remarks.note("The document embeds another file, which was not read.")
        else:
            if name in ("inline", "anchor") and (extent := frame.find("{*}extent")) is not None:
                large = to_int(extent.get("cx")) * to_int(extent.get("cy")) >= _LARGE_PICTURE
                blip = frame.find(".//{*}blip")
                if large and blip is not None and (link := self._links.pop(link_id(blip, "embed"), None)):
                    data = self._package.read(link[1]) if link[1] in self._package.members else b""
                    yield Picture(data, has_artwork(frame))
                in_front = frame.get("behindDoc") in ("0", "false") and frame.find("{*}wrapNone") is not None
                if in_front and any(map(is_cover_up, frame.iter("{*}wsp"))):
                    self._remarks.doubt("covered_text")
            if name == "AlternateContent":
                self._remarks.leave_out(" ".join(map(text_of, list(frame)[1:])))
            for child in list(frame)[:1] if name == "AlternateContent" else frame:
                yield from self._frame(child)

    def _grid(self, table: Element) -> WordTable:
        grid = WordTable([], set())
        settings = table.find(f"{W}tblPr")
        unknown = self._styles.may_shade(value(settings, "tblStyle") or "")
        ground = shading(table.find(f"{W}tblPr/{W}shd")) or (None if unknown else self._ground)
        for row in self._unwrap(table):
            properties = row.find(f"{W}trPr")
            if value(properties, "del") is not None:
                self._remarks.note(CHANGES_NOTE)
                self._remarks.leave_out(text_of(row))
                continue
            if is_on(value(properties, "tblHeader")):
                grid.headers.add(len(grid.rows))
            cells = [GridCell([]) for _ in range(min(63, to_int(value(properties, "gridBefore"))))]
            for cell in self._unwrap(row):
                own = cell.find(f"{W}tcPr")
                span = min(63, max(1, to_int(value(own, "gridSpan"))))  # Word allows 63 columns.
                if cells and value(own, "hMerge") in ("", "continue"):
                    cells[-1].span += span
                    self._remarks.leave_out(text_of(cell))
                    continue
                shade = None if own is None else own.find(f"{W}shd")
                shaded = shade is not None and shade.get(f"{W}fill", "auto").lower() not in ("auto", "ffffff")
                parts = self._on(shading(shade) or shading(row.find(f"{W}tblPrEx/{W}shd")) or ground, cell)
                cells.append(GridCell(parts, span, value(own, "vMerge") in ("", "continue"), shaded))
            limits.enforce(sum(cell.span for cell in cells), limits.MAX_COLUMNS, "columns")
            grid.rows.append(cells)
        return grid


def _is_placeholder(paragraph: Element) -> bool:
    """Whether a paragraph stands in a content control that nobody has filled in."""
    control = next(paragraph.iterancestors(f"{W}sdt"), None)
    return control is not None and control.find(f"{W}sdtPr/{W}showingPlcHdr") is not None
