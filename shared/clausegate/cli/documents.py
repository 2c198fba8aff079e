"""`clausegate documents`: list, show, delete and purge."""

from typing import Annotated

import typer

from clausegate.cli.client import Client, Json
from clausegate.cli.connection import CollectionOption, StackOption, connect
from clausegate.cli.jobs import await_jobs
from clausegate.cli.terminal import JsonOption, emit, out, safe, show_table
from clausegate.core.documents import document_id
from clausegate.core.errors import ClausegateError, NotFoundError

app = typer.Typer(help="List, show, delete and purge documents.")
NameArgument = Annotated[str, typer.Argument(help="The document's name, as `list` shows it.")]


@app.command("list")
def list_documents(
    deleted: Annotated[bool, typer.Option("--deleted", help="List those that are deleted, but not purged.")] = False,
    collection: CollectionOption = "default",
    stack: StackOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the documents, with how the newest upload of each stands."""
    with connect(stack, collection) as client:
        documents = sorted(
            client.pages("documents", deleted=deleted or None), key=lambda document: document["document"]
        )
    if as_json:
        return emit(*documents)
    rows = [
        (each["document"], each["status"], each["role"], _version(each["live"]), each["reason"]) for each in documents
    ]
    empty = "No deleted document is still stored." if deleted else f"The collection {collection!r} is empty."
    show_table(("Document", "Status", "Role", "Searched", ""), rows, empty=empty)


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
            _remark(each),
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
        reason = _call(client, "GET", name)["reason"]
    if as_json:
        return emit({"document": name, "status": "purged", "reason": reason})
    out.print(safe(f"{name}: {reason or 'Its earlier versions were purged.'}"), soft_wrap=True)


def _call(client: Client, method: str, name: str, action: str = "") -> Json:
    # A name that came by S3 can be one that an upload would refuse, so any is looked for.
    safe_name = name.encode(errors="replace").decode()
    try:
        return client.call(method, f"documents/{document_id(safe_name)}{action}")
    except NotFoundError as error:
        raise NotFoundError(f"The collection {client.collection!r} has no document named {name!r}.") from error


def _remark(upload: Json) -> str | None:
    gate = upload["gate_decision"] or {}
    if upload["reason"] is None and upload["status"] == "accepted" and gate.get("conditional_flags"):
        return f"Let in despite: {'; '.join(gate['conditional_flags'])}"
    remark: str | None = upload["reason"] or gate.get("rationale")
    return remark


def _version(upload: Json | None) -> str:
    return str(upload["version"] or "")[:12] if upload else "no"
