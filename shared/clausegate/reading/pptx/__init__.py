"""PowerPoint decks. A slide is a page, and its shapes are read from the top down."""

from collections import Counter
from collections.abc import Iterator

from clausegate.reading import limits
from clausegate.reading.cleaning import HIDDEN_NOTE, LINE_BREAK, STRUCK_NOTE, clean, in_font, superscript, unreserved
from clausegate.reading.colours import as_colour, blends_in
from clausegate.reading.composer import Composer
from clausegate.reading.counters import format_counter
from clausegate.reading.crosscheck import Fragment, run_fragments
from clausegate.reading.drawings import solid_colour
from clausegate.reading.metadata import write_margins
from clausegate.reading.package import Element, Package, link_id, local_name, to_int
from clausegate.reading.pptx.slides import Shape, Slide, text_of
from clausegate.reading.tables import Row, collect, write_table

_COUNTERS = {"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman", "romanUc": "upperRoman"}


def write(composer: Composer, package: Package) -> Iterator[Fragment]:
    composer.stored_title = package.title()
    deck, links = package.tree(package.main), package.links(package.main)
    names = [links.get(link_id(entry), ("", "?"))[1] for entry in deck.iterfind("{*}sldIdLst/*")]
    limits.enforce(len(names), limits.MAX_PAGES, "slides")
    shown, footers = {}, []
    for number, name in enumerate(names, 1):
        composer.page(str(number))
        composer.sheet("")
        slide = Slide(package, name, deck)
        if slide.is_hidden:
            composer.remarks.note("The deck has hidden slides, which were left out.")
            continue
        shown[f"slide {number}"] = name
        footers += _SlideWriter(composer, slide, f"slide {number}").write()
        notes = [package.tree(each) for each in package.related(name, "notesSlide")]
        if any(run.findtext("{*}t") for each in notes for run in each.iter("{*}r")):
            composer.remarks.note("The speaker's notes were left out.")
    write_margins(composer, (("slide footer", text) for text in footers))
    return (each for place, name in shown.items() for each in run_fragments(package.text(name), "a:t", place))


class _SlideWriter:
    def __init__(self, composer: Composer, slide: Slide, place: str) -> None:
        self._composer, self._remarks, self._slide, self._place = composer, composer.remarks, slide, place

    def write(self) -> list[str]:
        """Write the slide, and give the text of its footers."""
        footers = []
        is_page = not any(text_of(shape.element).strip() for shape in self._slide.shapes)
        for shape in self._slide.in_reading_order():
            element, text = shape.element, text_of(shape.element)
            if not self._slide.shows(shape):
                self._remarks.leave_out(text, HIDDEN_NOTE)
                continue
            if text.strip() and self._slide.is_partly_covered(shape):
                self._remarks.doubt("covered_text", self._place)
            if shape.role in ("ftr", "dt", "sldNum"):
                footers.append(self._flat(element, None))
            elif shape.role in ("title", "ctrTitle"):
                self._composer.heading(self._flat(element, self._slide.ground(shape)), 1)
            elif (table := element.find(".//{*}tbl")) is not None:
                write_table(self._composer, collect(self._rows(table)))
            elif local_name(element) == "sp":
                self._paragraphs(shape)
            else:
                self._graphic(element, is_page=is_page)
        self._remarks.leave_out(" ".join(map(text_of, self._slide.root.iter("{*}Choice"))))
        return footers

    def _paragraphs(self, shape: Shape) -> None:
        counts: Counter[int] = Counter()
        ground = self._slide.ground(shape)
        for line in shape.element.iterfind("{*}txBody/{*}p"):
            if not (text := clean(self._line(line, ground))):
                continue
            own = line.find("{*}pPr")
            depth, numbered = to_int(None if own is None else own.get("lvl")), line.find("{*}pPr/{*}buAutoNum")
            counts = Counter(
                {level: count for level, count in counts.items() if level < depth + (numbered is not None)}
            )
            if numbered is not None:
                counts[depth] += 1
                kind = numbered.get("type", "")
                label = format_counter(
                    to_int(numbered.get("startAt"), 1) + counts[depth] - 1, _COUNTERS.get(kind[:7], "decimal")
                )
                self._composer.prose(f"({label}) {text}" if "Paren" in kind else f"{label}. {text}", depth=depth)
            else:
                listed = shape.role in ("body", "obj") and line.find("{*}pPr/{*}buNone") is None
                bullet = listed or line.find("{*}pPr/{*}buChar") is not None
                self._composer.prose(text, depth=depth if bullet else None, bullet=bullet)

    def _flat(self, element: Element, ground: str | None) -> str:
        return LINE_BREAK.join(self._line(line, ground) for line in element.iterfind("{*}txBody/{*}p"))

    def _line(self, line: Element, ground: str | None) -> str:
        parts = []
        for run in line:
            text, look = unreserved(run.findtext("{*}t") or ""), run.find("{*}rPr")
            if local_name(run) == "br" or look is None or text.isspace():
                parts.append(text or LINE_BREAK * (local_name(run) == "br"))
            elif self._is_invisible(look, ground):
                self._remarks.leave_out(text, HIDDEN_NOTE)
            elif look.get("strike", "noStrike") != "noStrike":
                self._remarks.leave_out(text, STRUCK_NOTE)
            else:
                font = next((each.get("typeface", "") for each in look.iterfind("{*}latin")), "")
                if any("\uf020" < sign <= "\uf0ff" for sign in text) and len(text.strip()) == 1:
                    font = next((each.get("typeface", "") for each in look.iterfind("{*}sym")), font)
                parts.append(superscript(text) if to_int(look.get("baseline")) else in_font(text, font))
        return "".join(parts)

    def _is_invisible(self, look: Element, ground: str | None) -> bool:
        ink, highlight = solid_colour(look, self._slide.scheme), look.find("{*}highlight/*")
        if highlight is not None:
            ground, ink = as_colour(highlight.get("val")), ink or self._slide.scheme.get("tx1")
        clear = look.find("{*}noFill") is not None or look.find("{*}solidFill/*/{*}alpha[@val='0']") is not None
        return clear or 0 < to_int(look.get("sz")) <= 200 or blends_in(ink, ground)

    def _rows(self, table: Element) -> Iterator[Row]:
        above: list[str | None] = []
        has_header = table.find("{*}tblPr[@firstRow='1']") is not None
        for number, row in enumerate(table.iterfind("{*}tr"), 1):
            cells: list[str | None] = []
            for n, cell in enumerate(row.iterfind("{*}tc")):
                text = self._flat(cell, solid_colour(cell.find("{*}tcPr"), self._slide.scheme))
                if cell.get("hMerge") in ("1", "true") or cell.get("vMerge") in ("1", "true"):
                    self._remarks.leave_out(text)
                    cells.append(above[n] if "vMerge" in cell.attrib and n < len(above) else None)
                else:
                    cells.append(text)
            above = list(cells)
            yield Row(number, cells, header=has_header and number == 1)

    def _graphic(self, element: Element, *, is_page: bool) -> None:
        package, links = self._slide.package, self._slide.links
        if (diagram := element.find(".//{*}relIds")) is not None and (link := links.get(link_id(diagram, "dm"))):
            for line in package.tree(link[1]).iter("{*}p"):
                self._composer.prose(self._line(line, None))
        elif local_name(element) == "graphicFrame":
            self._remarks.note(f"A chart or embedded file on {self._place} was not read.")
        elif (blip := element.find(".//{*}blip")) is not None and (link := links.pop(link_id(blip, "embed"), None)):
            from clausegate.reading.pictures import write_picture

            write_picture(self._composer, package.read(link[1]), is_page=is_page and self._composer.is_empty)
