"""The options of a workbook's dropdowns, which are typed into the rule, or stand in cells that it names."""

from collections.abc import Callable
from functools import cache

from clausegate.forms.worksheet import area
from clausegate.reading.cleaning import clean
from clausegate.reading.package import Element
from clausegate.reading.tables import Row

_MOST_OPTIONS = 40
_LONGEST_OPTION = 200


def find_dropdowns(
    sheet: Element, name: str, *, workbook: Element, rows_of: Callable[[str], list[Row]]
) -> Callable[[int, int], list[str]]:
    """Give the options by row and column. `rows_of` reads a sheet by its name, as lists often stand in a hidden one."""
    names = {each.get("name", "").casefold(): each.text or "" for each in workbook.iterfind("{*}definedNames/*")}
    rules = [
        (area(reference), "".join(map(str, formula.itertext())).strip())
        for rule in sheet.iter("{*}dataValidation")
        if rule.get("type") == "list" and (formula := rule.find("{*}formula1")) is not None
        for reference in (rule.get("sqref") or rule.findtext("{*}sqref") or "").split()
    ]

    @cache
    def listed(formula: str) -> list[str]:
        if formula.startswith('"'):
            options = formula[1:-1].replace('""', '"').split(",")
        else:
            where, _, reference = names.get(formula.lstrip("=").casefold(), formula).lstrip("=").rpartition("!")
            numbers, columns = area(reference)
            rows = rows_of(where.removeprefix("'").removesuffix("'").replace("''", "'") or name) if columns else []
            wanted = (row for row in rows if row.number in numbers)
            options = [cell or "" for row in wanted for cell in row.cells[columns.start : columns.stop]]
        return [option for option in map(clean, options) if 0 < len(option) <= _LONGEST_OPTION][:_MOST_OPTIONS]

    @cache
    def in_column(column: int) -> list[tuple[range, str]]:
        return [(rows, formula) for (rows, columns), formula in rules if column in columns]

    return lambda row, column: next((listed(formula) for rows, formula in in_column(column) if row in rows), [])
