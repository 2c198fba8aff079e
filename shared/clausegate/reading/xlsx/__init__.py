"""Excel workbooks, read straight from their XML."""

import re

from clausegate.core.errors import UnreadableError
from clausegate.core.reading import Reading
from clausegate.reading import limits
from clausegate.reading.cleaning import clean
from clausegate.reading.composer import Composer
from clausegate.reading.package import Package, link_id
from clausegate.reading.tables import collect, write_table
from clausegate.reading.xlsx.cells import Cells

_DEFAULT_NAME = re.compile(r"(?:sheet|tabelle|feuil|hoja|blad|foglio|planilha)? ?\d*", re.I)


def read(package: Package) -> Reading:
    composer = Composer("xlsx")
    composer.stored_title = package.title()
    workbook, links = package.tree(package.main), package.links(package.main)
    settings = workbook.find("{*}workbookPr")
    cells = Cells(package, composer.notes, from_1904=settings is not None and settings.get("date1904") in ("1", "true"))
    sheets = workbook.findall("{*}sheets/*")
    limits.enforce(len(sheets), limits.MAX_PAGES, "sheets")
    hidden, pictured, comments = [], [], 0
    for sheet in sheets:
        name = clean(sheet.get("name", ""))[:100] or "?"
        if link_id(sheet) not in links:
            raise UnreadableError(f"The xlsx file is damaged: its sheet {name} is missing.")
        if sheet.get("state", "visible") != "visible":
            hidden.append(name)
            continue
        part = links[link_id(sheet)][1]
        rows, drawings = collect(cells.rows(part)), [package.tree(n) for n in package.related(part, "drawing")]
        boxes = [
            text
            for drawing in drawings
            for line in drawing.iterfind(".//{*}txBody/{*}p")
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
        composer.notes.append(f"Hidden sheets, which were left out: {', '.join(hidden)}.")
    if pictured:
        composer.notes.append(f"Sheets with only pictures or charts, which were not read: {', '.join(pictured)}.")
    if comments:
        composer.notes.append(f"Comments on cells, which were left out: {comments}.")
    return composer.finish()
