"""A new table of text, as an xlsx or csv file. No cell of it can become a formula, a link or a number."""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import Literal

import xlsxwriter

from clausegate.forms.drafts import fit, looks_like_formula


def write_table(widths: Mapping[str, int], rows: Sequence[Sequence[str]], kind: Literal["xlsx", "csv"]) -> bytes:
    """`widths` has the headers, each with its column's width in characters."""
    cells = [[fit(cell) for cell in row] for row in [list(widths), *rows]]
    if kind == "csv":
        guarded = ([f"'{cell}" if looks_like_formula(cell) else cell for cell in row] for row in cells)
        csv.writer(text := io.StringIO()).writerows(guarded)
        return text.getvalue().encode("utf-8-sig")
    with xlsxwriter.Workbook(output := io.BytesIO(), {"in_memory": True}) as workbook:
        sheet, look = workbook.add_worksheet(), {"text_wrap": True, "valign": "top", "num_format": "@"}
        body, header = workbook.add_format(look), workbook.add_format(look | {"bold": True})
        for column, width in enumerate(widths.values()):
            sheet.set_column(column, column, width)
            for number, row in enumerate(cells):
                # XlsxWriter would copy text between these two tags into the file as markup.
                words = f"{row[column]} " if row[column].endswith("</r>") else row[column]
                sheet.write_string(number, column, words, body if number else header)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(rows), len(widths) - 1)
    return output.getvalue()
