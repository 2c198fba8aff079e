"""An xlsx questionnaire. The sheets with questions and the styles are patched, and every other part is copied."""

from functools import partial

from clausegate.core.errors import UnreadableError
from clausegate.forms.archive import Archive
from clausegate.forms.drafts import Changes, Layout
from clausegate.forms.dropdowns import find_dropdowns
from clausegate.forms.grid import Grid
from clausegate.forms.styles import CellStyles
from clausegate.forms.worksheet import Worksheet, area
from clausegate.reading import limits
from clausegate.reading.cleaning import clean
from clausegate.reading.package import Element, Package, link_id, to_int
from clausegate.reading.remarks import Remarks
from clausegate.reading.tables import Row
from clausegate.reading.xlsx.cells import Cells


class Workbook:
    def __init__(self, data: bytes) -> None:
        self._package = package = Package(data)
        self._archive, self._styles = Archive(package), CellStyles(package.part("styles"))
        self._cells = Cells(package, Remarks(), from_1904=False)
        self._sheets: dict[Grid, tuple[str, Worksheet]] = {}
        self._parts: dict[str, str] = {}
        self._rows: dict[str, list[Row]] = {}
        self.grids: list[Grid] = []
        links, workbook = package.links(package.main), package.tree(package.main)
        entries = workbook.findall("{*}sheets/*")
        limits.enforce(len(entries), limits.MAX_PAGES, "sheets")
        for entry in entries:
            name = clean(entry.get("name", ""))[:100] or "?"
            if link_id(entry) not in links:
                raise UnreadableError(f"The xlsx file is damaged: its sheet {name} is missing.")
            kind, part = links[link_id(entry)]
            if kind == "worksheet":
                self._parts[name.casefold()] = part
                hidden = entry.get("state", "visible") != "visible"
                self.grids.append(Grid(name, [], set(), hidden=True) if hidden else self._grid(name, part, workbook))

    def _grid(self, name: str, part: str, workbook: Element) -> Grid:
        sheet = Worksheet(self._package.tree(part), name)
        self._rows[part] = self._cells.rows(part)
        grid = sheet.grid(self._rows[part])
        grid.occupied.update(self._covered(part))
        grid.options = find_dropdowns(sheet.root, name, workbook=workbook, rows_of=self._rows_of)
        grid.obstacle = partial(sheet.obstacle, grid=grid, styles=self._styles)
        self._sheets[grid] = part, sheet
        return grid

    def _rows_of(self, name: str) -> list[Row]:
        if (part := self._parts.get(clean(name).casefold())) is None:
            return []
        if part not in self._rows:
            self._rows[part] = self._cells.rows(part)
        return self._rows[part]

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

    def write_drafts(self, sheets: list[tuple[Layout, Changes]]) -> bytes:
        for layout, changes in sheets:
            if changes:
                self._sheets[layout.grid][1].patch(layout, changes, self._styles)
        return self._saved([layout.grid for layout, changes in sheets if changes])

    def write_answers(self, sheets: dict[Grid, Changes]) -> bytes:
        for grid, changes in sheets.items():
            self._sheets[grid][1].answer(changes, self._styles)
        return self._saved(list(sheets))

    def _saved(self, grids: list[Grid]) -> bytes:
        changed = {part: sheet.root for part, sheet in map(self._sheets.__getitem__, grids)}
        if self._styles.changed:
            changed[self._package.related(self._package.main, "styles")[0]] = self._styles.root
        return self._archive.with_parts(changed)
