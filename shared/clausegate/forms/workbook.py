"""An xlsx questionnaire. The sheets with questions and the styles are patched, and every other part is copied."""

import io
import zipfile

from lxml import etree

from clausegate.core.errors import UnreadableError
from clausegate.forms.drafts import Changes, Layout
from clausegate.forms.grid import Grid
from clausegate.forms.styles import CellStyles
from clausegate.forms.worksheet import Worksheet, area
from clausegate.reading import limits
from clausegate.reading.cleaning import clean
from clausegate.reading.package import Element, Package, link_id, to_int
from clausegate.reading.remarks import Remarks
from clausegate.reading.xlsx.cells import Cells


class Workbook:
    def __init__(self, data: bytes) -> None:
        self._package = package = Package(data)
        self._contents = {name: package.read(name) for name in package.members}
        self._sheets: dict[Grid, tuple[str, Worksheet]] = {}
        links, cells = package.links(package.main), Cells(package, Remarks(), from_1904=False)
        entries = package.tree(package.main).findall("{*}sheets/*")
        limits.enforce(len(entries), limits.MAX_PAGES, "sheets")
        for entry in entries:
            name = clean(entry.get("name", ""))[:100] or "?"
            if link_id(entry) not in links:
                raise UnreadableError(f"The xlsx file is damaged: its sheet {name} is missing.")
            kind, part = links[link_id(entry)]
            if kind == "worksheet" and entry.get("state", "visible") == "visible":
                sheet = Worksheet(package.tree(part), name)
                grid = sheet.grid(cells.rows(part))
                grid.occupied.update(self._covered(part))
                self._sheets[grid] = part, sheet
        self.grids = list(self._sheets)

    def _covered(self, part: str) -> set[int]:
        """Give the columns under a sheet's tables, pictures and charts."""
        columns: set[int] = set()
        for table in self._package.related(part, "table"):
            columns.update(area(self._package.tree(table).get("ref", ""))[1])
        for drawing in self._package.related(part, "drawing"):
            for anchor in self._package.tree(drawing).iter("{*}twoCellAnchor", "{*}oneCellAnchor"):
                if edges := [min(to_int(edge.text), limits.MAX_COLUMNS) for edge in anchor.iterfind("*/{*}col")]:
                    columns.update(range(min(edges), max(edges) + 1))
        return columns

    def write(self, sheets: list[tuple[Layout, Changes]]) -> bytes:
        styles, contents = CellStyles(self._package.part("styles")), dict(self._contents)
        for layout, changes in sheets:
            if changes:
                part, sheet = self._sheets[layout.grid]
                sheet.patch(layout, changes, styles)
                contents[part] = _serialised(sheet.root)
        if styles.changed:
            contents[self._package.related(self._package.main, "styles")[0]] = _serialised(styles.root)
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w") as archive:
            for name, member in self._package.members.items():
                copy = zipfile.ZipInfo(member.filename, member.date_time)
                archive.writestr(copy, contents[name], member.compress_type)
        return output.getvalue()


def _serialised(root: Element) -> bytes:
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)
