"""`clausegate documents`: list, show, delete and purge."""

from typing import Annotated

import typer

from clausegate.cli.client import Client, Json
from clausegate.cli.connection import CollectionOption, StackOption, connect
from clausegate.cli.jobs import await_jobs
from clausegate.cli.terminal import JsonOption, emit, out, safe, show_table
from clausegate.core.documents import document_id
from clausegate.core.errors import ClausegateError, NotFoundError
from clausegate.core.names import check_document_name

app = typer.Typer(help="List, show, delete and purge documents.")
NameArgument = Annotated[str, typer.Argument(help="The document's name, as `list` shows it.")]


@app.command("list")
def list_documents(
    collection: CollectionOption = "default", stack: StackOption = None, as_json: JsonOption = False
) -> None:
    """List the documents, with how the newest upload of each stands."""
    with connect(stack, collection) as client:
        documents = sorted(client.pages("documents"), key=lambda document: document["document"])
    if as_json:
        return emit(*documents)
    rows = [
        (each["document"], each["status"], each["role"], _version(each["live"]), each["reason"]) for each in documents
    ]
    show_table(("Document", "Status", "Role", "Searched", ""), rows, empty=f"The collection {collection!r} is empty.")


@app.command()
def show(
    name: NameArgument, collection: CollectionOption = "default", stack: StackOption = None, as_json: JsonOption = False
) -> None:
    """Show a document's recent uploads, and the gate's decision on each."""
    with connect(stack, collection) as client:
        document = _call(client, "GET", name)
    if as_json:
        return emit(document)
    out.print(safe(document["document"]), style="bold")
    rows = [
        (
            each["uploaded_at"][:19].replace("T", " "),
            _version(each),
            each["status"],
            each["role"],
            each["reason"] or (each["gate_decision"] or {}).get("rationale"),
        )
        for each in document["uploads"]
    ]
    show_table(("Uploaded (UTC)", "Version", "Status", "Role", ""), rows, empty="")


@app.command()
def delete(
    name: NameArgument, collection: CollectionOption = "default", stack: StackOption = None, as_json: JsonOption = False
) -> None:
    """Stop a document from answering. Stored answers keep their quotes."""
    with connect(stack, collection) as client:
        document = _call(client, "DELETE", name)
    if as_json:
        return emit(document)
    out.print(safe(f"Deleted {name}."))


@app.command()
def purge(
    name: NameArgument, collection: CollectionOption = "default", stack: StackOption = None, as_json: JsonOption = False
) -> None:
    """Delete a document, and erase every version's file, text and vectors, and its quotes in stored answers."""
    with connect(stack, collection) as client:
        job = _call(client, "POST", name, "/purge")
        if failed := await_jobs(client, {job["id"]}):
            raise ClausegateError(f"The purge did not finish: {failed[job['id']]['error']} Run it again.")
    if as_json:
        return emit({"document": name, "status": "purged"})
    out.print(safe(f"Purged {name}."))


def _call(client: Client, method: str, name: str, action: str = "") -> Json:
    try:
        return client.call(method, f"documents/{document_id(check_document_name(name))}{action}")
    except NotFoundError as error:
        raise NotFoundError(f"The collection {client.collection!r} has no document named {name!r}.") from error


def _version(upload: Json | None) -> str:
    return str(upload["version"] or "")[:12] if upload else "no"
