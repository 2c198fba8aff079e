"""Check boxes, option buttons and drop-down lists, which float over a sheet and are in no cell."""

import re

from lxml import etree

from clausegate.reading import limits
from clausegate.reading.package import Element, Package, to_int
from clausegate.reading.remarks import Remarks
from clausegate.reading.tables import Row
from clausegate.reading.tables.rows import column_of

_ROW_PIXELS, _COLUMN_PIXELS = 20, 64  # Of a default cell, by which a control's offset in its cell is weighed.


def with_controls(rows: list[Row], package: Package, part: str, remarks: Remarks) -> list[Row]:
    """Write each control into the cell that its middle lies over."""
    by_number = {row.number: row for row in rows}
    placed = []
    for name in package.related(part, "vmlDrawing"):
        # Excel leaves <br> unclosed here, so this is not always XML.
        root = etree.fromstring(package.read(name) or b" ", etree.HTMLParser(encoding="utf-8"))
        for control in () if root is None else root.iter("x:clientdata"):
            anchor = [to_int(each.strip()) for each in _setting(control, "anchor").split(",")]
            if len(anchor) == 8 and (text := _shown(control, by_number, remarks)):
                left, across, top, down, _, _, bottom, below = anchor
                middle = (top + bottom + (min(down, 19) + min(below, 19)) / _ROW_PIXELS) / 2
                placed.append(
                    (int(middle) + 1, left + (across > 0.85 * _COLUMN_PIXELS and anchor[4] > left), across, text)
                )
    for number, column, _, text in sorted(placed):
        limits.enforce(column + 1, limits.MAX_COLUMNS, "columns")
        cells = by_number.setdefault(number, Row(number, [])).cells
        cells += [""] * (column + 1 - len(cells))
        held = "" if cells[column] in (None, "TRUE", "FALSE") else str(cells[column])  # It may be the linked cell.
        cells[column] = f"{text} {held}" if len(text) == 1 and not re.search("[☒☐]", held) else f"{held} {text}"
    if package.related(part, "control"):
        remarks.doubt("unread_part", "ActiveX controls")
    return sorted(by_number.values(), key=lambda row: row.number) if placed else rows


def _setting(control: Element, name: str) -> str:
    return next(((each.text or "").strip() for each in control.iter(f"x:{name}")), "")


def _shown(control: Element, rows: dict[int, Row], remarks: Remarks) -> str:
    kind, shape = control.get("objecttype"), next(control.iterancestors())
    if "visibility:hidden" in shape.get("style", ""):
        return ""
    if kind in ("Checkbox", "Radio"):
        caption = " ".join(str(text) for box in shape.iter("v:textbox") for text in box.itertext())
        return f"{'☒' if _setting(control, 'checked') == '1' else '☐'} {caption}".strip()
    if kind in ("Drop", "List") and (chosen := to_int(_setting(control, "sel"))):
        source = re.match(r"\$?([A-Z]{1,3})\$?(\d{1,7}):", _setting(control, "fmlarange"))
        if source and (row := rows.get(int(source[2]) + chosen - 1)):
            return row.at(column_of(source[1])) or ""
        remarks.doubt("unread_part", "a drop-down control")
    return ""
