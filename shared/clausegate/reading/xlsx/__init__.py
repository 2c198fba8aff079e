"""Excel workbooks, read straight from their XML."""

import re
from collections.abc import Iterator
from html import unescape
from itertools import chain

from clausegate.core.errors import UnreadableError
from clausegate.reading import limits
from clausegate.reading.cleaning import clean
from clausegate.reading.composer import Composer
from clausegate.reading.crosscheck import Fragment, markup_fragments
from clausegate.reading.drawings import is_cover_up
from clausegate.reading.metadata import write_margins
from clausegate.reading.package import Package, link_id
from clausegate.reading.tables import collect, write_table
from clausegate.reading.xlsx.cells import Cells
from clausegate.reading.xlsx.controls import with_controls
from clausegate.reading.xlsx.hiding import Hiding

_DEFAULT_NAME = re.compile(r"(?:sheet|tabelle|feuil|hoja|blad|foglio|planilha)? ?\d*", re.I)


def write(composer: Composer, package: Package) -> Iterator[Fragment]:
    composer.stored_title = package.title()
    workbook, links = package.tree(package.main), package.links(package.main)
    settings = workbook.find("{*}workbookPr")
    cells = Cells(
        package, composer.remarks, from_1904=settings is not None and settings.get("date1904") in ("1", "true")
    )
    sheets = workbook.findall("{*}sheets/*")
    limits.enforce(len(sheets), limits.MAX_PAGES, "sheets")
    hidden, pictured, comments = [], [], 0
    shown: dict[str, str] = {}  # Each sheet's markup, by its name.
    for sheet in sheets:
        name = clean(sheet.get("name", ""))[:100] or "?"
        if link_id(sheet) not in links:
            raise UnreadableError(f"The xlsx file is damaged: its sheet {name} is missing.")
        if sheet.get("state", "visible") != "visible":
            hidden.append(name)
            continue
        part = links[link_id(sheet)][1]
        shown[name] = package.text(part)
        hiding, drawings = Hiding(package, part), [package.tree(n) for n in package.related(part, "drawing")]
        rows = with_controls(cells.rows(part, hiding), package, part, composer.remarks)
        rows = collect(hiding.apply(rows, composer.remarks, sheet=name))
        if any(is_cover_up(shape) for drawing in drawings for shape in drawing.iter("{*}sp")):
            composer.remarks.doubt("covered_text", f"sheet {name}")
        boxes = [
            text
            for drawing in drawings
            for shape in drawing.iter("{*}sp")
            if shape.find(".//{*}cNvPr[@hidden='1']") is None  # Such as the copy of a control's caption.
            for line in shape.iterfind("{*}txBody/{*}p")
            if (text := "".join(run.text or "" for run in line.iter("{*}t")).strip())
        ]
        if rows or boxes:
            composer.sheet("" if _DEFAULT_NAME.fullmatch(name) else name)
            write_table(composer, rows, sheet=name)
            for text in boxes:
                composer.paragraph(text, place=f"sheet {name}, text box")
        elif drawings:
            pictured.append(name)
        comments += sum(len(package.tree(n).findall("{*}commentList/*")) for n in package.related(part, "comments"))
    if hidden:
        composer.remarks.note(f"Hidden sheets, which were left out: {', '.join(hidden)}.")
    if pictured:
        composer.remarks.note(f"Sheets with only pictures or charts, which were not read: {', '.join(pictured)}.")
    if comments:
        composer.remarks.note(f"Comments on cells, which were left out: {comments}.")
    write_margins(composer, chain.from_iterable(map(_margins, shown.values())))
    return _fragments(package, shown)


def _margins(markup: str) -> Iterator[tuple[str, str]]:
    """Give what a sheet prints at the top and foot of each page."""
    for kind, text in re.findall(r"<(?:odd|first)(Header|Footer)>([^<]*)", markup[markup.rfind("</sheetData>") :]):
        plain = re.sub(r'&"[^"]*"|&\d+|&K\w{6}|(?:Page )?&P(?: of &N)?|&[BIUSEXYNDTFAZG]', "", unescape(text))
        yield f"page {kind.lower()}", re.sub("&[LCR]", "\t", plain).replace("&&", "&")


def _fragments(package: Package, sheets: dict[str, str]) -> Iterator[Fragment]:
    table = "".join(map(package.text, package.related(package.main, "sharedStrings")[:1]))
    strings = re.split(r"<si\b[^<>]*>", table)[1:]
    for name, markup in sheets.items():
        used = dict.fromkeys(map(int, re.findall(r't="s"[^<>]*><v>(\d{1,9})<', markup)))
        texts = [strings[n] for n in used if n < len(strings)] + re.findall(r"<is>(.*?)</is>", markup)
        yield from markup_fragments("</t>".join(texts), r"</t>|<rPh.*?</rPh>|_x\w{4}_", f"sheet {name}")
