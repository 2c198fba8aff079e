"""Word's XML to paragraphs and tables, in reading order and with their numbers."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from clausegate.reading import limits
from clausegate.reading.cleaning import CHANGES_NOTE, clean
from clausegate.reading.docx.numbering import Label, Numbering
from clausegate.reading.docx.runs import Inline, Runs, local_name
from clausegate.reading.docx.styles import Style, Styles, W, is_on, value
from clausegate.reading.package import Element, Package, link_id, to_int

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
    parts: list["Paragraph | WordTable"]
    span: int = 1
    continues: bool = False  # It is merged with the cell above.
    shaded: bool = False


@dataclass(slots=True)
class WordTable:
    rows: list[list[GridCell]]
    headers: set[int]


class Paragraphs:
    def __init__(self, package: Package, notes: list[str]) -> None:
        self._package, self._notes = package, notes
        self._links = package.links(package.main)
        self._styles = Styles(package.part("styles"))
        self._numbering = Numbering(package.part("numbering"), self._styles)
        self.runs = Runs(self._styles, notes)
        self.pictures = self._count = 0

    def walk(self, parent: Element) -> Iterator[Paragraph | WordTable]:
        inline = Inline()
        children = list(self._unwrap(parent))
        for child, following in zip(children, [*children[1:], None], strict=False):
            if child.tag == f"{W}tbl":
                yield self._grid(child)
            elif child.tag == f"{W}altChunk":
                self._notes.append("The document embeds another file, which was not read. Save it again in Word.")
            elif child.tag == f"{W}p":
                properties = child.find(f"{W}pPr")
                style = self._styles.paragraph(properties)
                self.runs.gather(child, style.look, inline)
                mark = None if properties is None else properties.find(f"{W}rPr")
                if mark is not None and any(local_name(change) in ("del", "moveFrom") for change in mark):
                    self._notes.append(CHANGES_NOTE)
                    if following is not None and following.tag == f"{W}p":
                        continue  # Its paragraph mark was deleted, so it joins the next and has no number.
                    if not inline.parts:
                        continue
                label = self._numbering.advance(style)
                if (text := "".join(inline.parts)).strip():
                    self._count += 1
                    limits.enforce(self._count, limits.MAX_CELLS, "paragraphs and cells")
                    if parent.tag != f"{W}txbxContent" and _is_placeholder(child) and text.lstrip()[0] not in "[<☐☒":
                        text = f"[{text.strip()}]"
                    yield Paragraph(
                        text, style, label, len(clean("".join(inline.parts[: inline.emphasis]))), inline.size
                    )
                elif label and label.text and (style.heading or parent.tag == f"{W}tc"):
                    yield Paragraph("", style, label)
                for frame in inline.frames:
                    yield from self._frame(frame)
                inline = Inline()

    def _unwrap(self, parent: Element) -> Iterator[Element]:
        for child in parent:
            name = local_name(child)
            if name in _WRAPPERS:
                yield from self._unwrap(child)
            elif name == "AlternateContent" and len(child):
                yield from self._unwrap(child[0])
            elif name in ("p", "tbl", "tr", "tc", "altChunk"):
                yield child

    def _frame(self, frame: Element) -> Iterator[Paragraph | WordTable]:
        """Read text boxes and diagrams. Word stores each box twice, for new and old versions, so read the first."""
        name = local_name(frame)
        if name == "txbxContent":
            yield from self.walk(frame)
        elif name == "relIds" and (link := self._links.pop(link_id(frame, "dm"), None)):
            for line in self._package.tree(link[1]).iter("{*}p"):
                yield Paragraph("".join(text.text or "" for text in line.iter("{*}t")))
        elif name == "OLEObject":
            self._notes.append("The document embeds another file, which was not read.")
        else:
            if name in ("inline", "anchor") and (extent := frame.find("{*}extent")) is not None:
                large = to_int(extent.get("cx")) * to_int(extent.get("cy")) >= _LARGE_PICTURE
                self.pictures += large and frame.find(".//{*}blip") is not None
            for child in list(frame)[:1] if name == "AlternateContent" else frame:
                yield from self._frame(child)

    def _grid(self, table: Element) -> WordTable:
        grid = WordTable([], set())
        for row in self._unwrap(table):
            properties = row.find(f"{W}trPr")
            if value(properties, "del") is not None:
                self._notes.append(CHANGES_NOTE)
                continue
            if is_on(value(properties, "tblHeader")):
                grid.headers.add(len(grid.rows))
            cells = [GridCell([]) for _ in range(min(63, to_int(value(properties, "gridBefore"))))]
            for cell in self._unwrap(row):
                own = cell.find(f"{W}tcPr")
                span = min(63, max(1, to_int(value(own, "gridSpan"))))  # Word allows 63 columns.
                if cells and value(own, "hMerge") in ("", "continue"):
                    cells[-1].span += span
                    continue
                shade = None if own is None else own.find(f"{W}shd")
                shaded = shade is not None and shade.get(f"{W}fill", "auto").lower() not in ("auto", "ffffff")
                cells.append(GridCell(list(self.walk(cell)), span, value(own, "vMerge") in ("", "continue"), shaded))
            limits.enforce(sum(cell.span for cell in cells), limits.MAX_COLUMNS, "columns")
            grid.rows.append(cells)
        return grid


def _is_placeholder(paragraph: Element) -> bool:
    """Whether a paragraph stands in a content control that nobody has filled in."""
    control = next(paragraph.iterancestors(f"{W}sdt"), None)
    return control is not None and control.find(f"{W}sdtPr/{W}showingPlcHdr") is not None
