"""`clausegate table`: hold a checklist against documents. `tables` and `checklists` keep what was run and saved."""

import base64
import os
from pathlib import Path
from typing import Annotated

import typer

from clausegate.adapters.onnx.config import ROLES
from clausegate.app.api.requests import check_import_size, validated
from clausegate.app.api.review_replies import Export
from clausegate.app.api.table_shapes import (
    ChecklistFile,
    ChecklistRequest,
    ChecklistView,
    TableRequest,
    TableRow,
    TableView,
)
from clausegate.cli.api.client import Client
from clausegate.cli.api.connection import CollectionOption, StackOption, connect
from clausegate.cli.columns import ColumnOption, by_sheet
from clausegate.cli.files import read_file
from clausegate.cli.output.grid import show_rows
from clausegate.cli.output.hints import hinted
from clausegate.cli.output.saving import SpreadsheetOption, save, spreadsheet_kind
from clausegate.cli.output.terminal import JsonOption, emit, out, progress_bar, show_table, warn
from clausegate.cli.requests import find_by_id
from clausegate.core.answers import Role
from clausegate.core.errors import ClausegateError, InvalidInputError
from clausegate.core.text import safe

tables = typer.Typer(help="List, show and delete the tables that have been run.")
checklists = typer.Typer(help="List, show, save and remove checklists.")

TableArgument = Annotated[str, typer.Argument(metavar="ID", help="A table's id, or the start of it.")]
NameArgument = Annotated[str, typer.Argument(metavar="NAME")]


def table(
    checklist: Annotated[
        str | None, typer.Argument(metavar="CHECKLIST", help="A txt, csv or xlsx file, or a saved or shipped name.")
    ] = None,
    item: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="A question or a requirement. May be repeated.")
    ] = None,
    document: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only this one. May be repeated.")] = None,
    role: Annotated[Role | None, typer.Option(help="Only documents of this role.")] = None,
    whole: Annotated[bool, typer.Option("--whole", help="Take the documents as one: a gap analysis.")] = False,
    again: Annotated[
        bool, typer.Option("--again", help="Also ask what has not changed, unless it is decided.")
    ] = False,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="The table's. Default: the checklist's.")
    ] = None,
    output: SpreadsheetOption = None,
    column: ColumnOption = None,
    collection: CollectionOption = "default",
    stack: StackOption = None,
    as_json: JsonOption = False,
) -> None:
    """Hold each document against each item. Running it again asks only about what has changed.

    Example: clausegate table key-contract-terms -o contracts.xlsx
    """
    if not (checklist or item):
        raise InvalidInputError("Give a checklist, or --item. `clausegate checklists` lists those that there are.")
    if (
        output
        and spreadsheet_kind(output)
        and checklist
        and output.exists()
        and Path(checklist).resolve() == output.resolve()
    ):
        raise InvalidInputError("The output would overwrite the checklist. Give -o another name.")
    with connect(stack, collection, models=ROLES, warm=["questionnaire", "controller"]) as client:
        own_name, items = _checklist(client, checklist, column) if checklist else ((item or [""])[0][:60], [])
        scope = {"documents": document or [], "role": role, "whole": whole, "again": again}
        request = validated(TableRequest, {"name": name or own_name, "items": [*items, *(item or [])], **scope})
        state = client.post(TableView, "tables", request.model_dump())
        with progress_bar("Checking", 0) as move:
            for state in client.poll(TableView, f"tables/{state.id}"):  # noqa: B020
                move(completed=state.done, total=state.asking)
                if state.status != "running":
                    break
        if state.status == "failed":
            raise ClausegateError(f"The table failed: {state.error}")
        _report(client, state, output, as_json=as_json)


@tables.command("list")
def list_tables(
    collection: CollectionOption = "default", stack: StackOption = None, as_json: JsonOption = False
) -> None:
    """List tables, newest first."""
    with connect(stack, collection) as client:
        found = sorted(client.pages(TableView, "tables"), key=lambda each: each.started_at, reverse=True)
    if as_json:
        return emit(*found)
    rows = [
        (each.id[:8], each.started_at.date(), each.name, each.role, len(each.documents) or "as one", each.status)
        for each in found
    ]
    show_table(("Table", "Run", "Name", "Role", "Documents", "Status"), rows, empty="No table has been run.")


@tables.command()
def show(
    identifier: TableArgument,
    output: SpreadsheetOption = None,
    collection: CollectionOption = "default",
    stack: StackOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a table as it stands, or write it to a file. Nothing is asked."""
    if output:
        spreadsheet_kind(output)
    with connect(stack, collection) as client:
        _report(
            client, client.get(TableView, f"tables/{find_by_id(client, 'tables', identifier)}"), output, as_json=as_json
        )


@tables.command()
def delete(
    identifier: TableArgument,
    collection: CollectionOption = "default",
    stack: StackOption = None,
    as_json: JsonOption = False,
) -> None:
    """Delete a table with its confirmed cells, and stop it if it runs."""
    with connect(stack, collection) as client:
        gone = client.delete(TableView, f"tables/{find_by_id(client, 'tables', identifier)}")
    emit(gone) if as_json else out.print(safe(f"Deleted the table {gone.name}."))


@checklists.command("list")
def list_checklists(
    collection: CollectionOption = "default", stack: StackOption = None, as_json: JsonOption = False
) -> None:
    """List the saved checklists, and those that come with Clausegate."""
    with connect(stack, collection) as client:
        found = list(client.pages(ChecklistView, "checklists"))
    if as_json:
        return emit(*found)
    rows = [(each.name, len(each.items), "shipped" if each.shipped else "saved") for each in found]
    show_table(("Checklist", "Items", ""), rows, empty="")


@checklists.command("show")
def show_checklist(
    name: NameArgument, collection: CollectionOption = "default", stack: StackOption = None, as_json: JsonOption = False
) -> None:
    """Print a checklist's items, one on each line."""
    with connect(stack, collection) as client:
        found = _saved(client, name)
    emit(found) if as_json else out.print(safe("\n".join(found.items)), soft_wrap=True)


@checklists.command("save")
def save_checklist(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="A txt, csv or xlsx file.", readable=False)],
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="Default: the file's.")] = None,
    column: ColumnOption = None,
    collection: CollectionOption = "default",
    stack: StackOption = None,
    as_json: JsonOption = False,
) -> None:
    """Save a checklist in the collection, in place of any of its name."""
    with connect(stack, collection, warm=["questionnaire"]) as client:
        request = validated(
            ChecklistRequest, {"name": name or safe(path.stem)[:100], "items": _read(client, path, column)}
        )
        saved = client.post(ChecklistView, "checklists", request.model_dump())
    emit(saved) if as_json else out.print(safe(f"Saved {saved.name}. Items: {len(saved.items)}."))


@checklists.command()
def remove(
    name: NameArgument, collection: CollectionOption = "default", stack: StackOption = None, as_json: JsonOption = False
) -> None:
    """Remove a saved checklist. Its tables stay."""
    with connect(stack, collection) as client:
        gone = client.delete(ChecklistView, f"checklists/{_saved(client, name).id}")
    emit(gone) if as_json else out.print(safe(f"Removed {gone.name}."))


def _checklist(client: Client, given: str, column: list[str] | None) -> tuple[str, list[str]]:
    if os.path.isfile(given) or os.sep in given:  # noqa: PTH113 - Path.is_file can raise.
        return safe(Path(given).stem)[:100], _read(client, Path(given), column)
    saved = _saved(client, given)
    return saved.name, saved.items


def _saved(client: Client, name: str) -> ChecklistView:
    found = {each.name.casefold(): each for each in client.pages(ChecklistView, "checklists")}
    if name.casefold() not in found:
        known = ", ".join(each.name for each in list(found.values())[:20])
        raise InvalidInputError(f"No file or checklist is named {name!r}. The checklists are: {known}.")
    return found[name.casefold()]


def _read(client: Client, path: Path, column: list[str] | None) -> list[str]:
    check_import_size(len(data := read_file(path)))
    request = {"name": safe(path.name), "content": base64.b64encode(data).decode(), "columns": by_sheet(column)}
    found = client.post(ChecklistFile, "checklists/read", request)
    for sheet in found.skipped:
        warn(f"Skipped the sheet {sheet.name}: {sheet.skipped}.")
    return found.items


def _report(client: Client, state: TableView, output: Path | None, *, as_json: bool) -> None:
    rows = list(client.pages(TableRow, f"tables/{state.id}/rows", quotes=as_json or not output))
    if output:
        made = client.post(Export, f"tables/{state.id}/export", {"format": spreadsheet_kind(output)})
        save(output, client.get_file(made.url))
    if as_json:
        emit(
            *({"document": row.document, **cell.model_dump(), "table": state.id} for row in rows for cell in row.cells)
        )
    else:
        show_rows(state, rows, written=output)
    for name, why in {name: why for row in rows for name, why in row.unsearched.items()}.items():
        warn(hinted(f"Not searched: the newest upload of {name} {why}."))
    if any(cell.status == "failed" for row in rows for cell in row.cells):
        raise typer.Exit(1)
