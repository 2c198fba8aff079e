"""Finding files, sending them, and following each through the gate."""

import getpass
import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from clausegate.cli.client import Client, Json
from clausegate.cli.terminal import progress_bar
from clausegate.core.errors import ConflictError, InvalidInputError, NotFoundError
from clausegate.core.names import check_document_name
from clausegate.reading.limits import MAX_FILE_BYTES

INGEST_FUNCTIONS = ("intake", "reading", "gate", "indexing")
Found = list[tuple[str, Path]]


def find_files(paths: Sequence[Path]) -> Found:
    """Name each file by its path below the folder that was given, or by its file name if it was given alone."""
    found: Found = []
    for path in paths:
        below = list(_walk(path)) if os.path.isdir(path) else []  # noqa: PTH112 - Path.is_dir can raise.
        found += [(file.relative_to(path).as_posix(), file) for file in below] or [(path.name or str(path), path)]
    if not any(os.path.isfile(path) for _, path in found):  # noqa: PTH113
        raise InvalidInputError(_problem(found[0][1]) or "No files were given.")
    return list(dict.fromkeys(found))


def ingest_files(
    client: Client, files: Found, *, approve: bool = False, role: str | None = None, supersedes: str | None = None
) -> Iterator[Json]:
    """Send every file, then give each one's upload once it is settled or held. One bad file stops no other."""
    with progress_bar("Ingesting", len(files)) as advance:
        paths: dict[str, Path] = {}
        tickets = []
        for name, path in files:
            if paths.setdefault(name, path) != path:
                tickets.append(_refused(name, "failed", f"{path} would get the same name as {paths[name]}."))
            else:
                tickets.append(_send(client, name, path, {"role": role, "supersedes": supersedes}))
        for (name, _), ticket in zip(files, tickets, strict=True):
            upload = ticket["unchanged"] or _outcome(client, name, ticket)
            unchanged = bool(ticket["unchanged"] and upload.get("version"))
            while approve and upload["status"] == "held":  # Another sender's copy may take its place in the queue.
                upload, unchanged = _approve(client, upload), False
            advance()
            yield upload | {"unchanged": unchanged}


def follow(client: Client, name: str, ticket: str, folder: str = "documents") -> Json:
    """Wait until an upload is settled or held."""
    return next(
        upload
        for upload in client.poll(f"uploads/{ticket}", name=name, folder=folder)
        if upload["status"] != "processing"
    )


def settled_version(client: Client, document_id: str, review_id: str) -> Json:
    """Wait for the outcome of the upload that a review was about."""
    return next(
        document
        for document in client.poll(f"documents/{document_id}")
        if all(each["status"] != "processing" and each["review_id"] != review_id for each in document["uploads"])
    )


def read_file(path: Path) -> bytes:
    """Read one file that a user named. One byte over the limit is enough for it to be refused."""
    if os.path.isdir(path):  # noqa: PTH112
        raise InvalidInputError(f"{path} is a folder. Give one file.")
    if problem := _problem(path):
        raise InvalidInputError(problem)
    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InvalidInputError(f"{path} cannot be opened: {error.strerror}.") from error


def user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return f"user {os.getuid()}"


def _walk(folder: Path) -> Iterator[Path]:
    """Skip hidden files, and the lock files that Office leaves beside an open document."""
    try:
        children = sorted(folder.iterdir())
    except OSError:
        yield folder
        return
    for child in children:
        if not child.name.startswith((".", "~$")):
            yield from _walk(child) if child.is_dir() and not child.is_symlink() else [child]


def _problem(path: Path) -> str | None:
    try:
        if path.is_dir():
            return f"The folder {path} is empty, is a link, or cannot be listed."
        if path.exists():
            return None if path.is_file() else f"{path} is not an ordinary file."
    except OSError as error:
        return f"{path} cannot be opened: {error.strerror}."
    return f"No such file or folder: {path}"


def _send(client: Client, name: str, path: Path, options: Json) -> Json:
    if problem := _problem(path):
        return _refused(name, "failed", problem)
    try:
        size = path.stat().st_size
        data = path.read_bytes() if size <= MAX_FILE_BYTES else b""  # The API refuses a larger one by its size.
        request = {"name": check_document_name(name), "sha256": hashlib.sha256(data).hexdigest(), "size": size}
        ticket = client.post("documents", request | options)
    except OSError as error:
        return _refused(name, "failed", f"{path} cannot be opened: {error.strerror}.")
    except (InvalidInputError, NotFoundError) as error:
        return _refused(name, "rejected", str(error))
    if ticket["url"]:
        client.put_file(ticket, data)
    return ticket | {"sha256": request["sha256"]}


def _outcome(client: Client, name: str, ticket: Json) -> Json:
    """Follow an upload. If another sender's copy of the same file overtook it, that one's outcome is its own."""
    upload = follow(client, name, ticket["ticket"])
    if upload["status"] != "superseded":
        return upload
    newest: Json = client.get(f"documents/{upload['document_id']}")["uploads"][0]
    return newest if newest["version"] == ticket["sha256"] and newest["status"] != "processing" else upload


def _refused(name: str, status: str, reason: str) -> Json:
    return {"unchanged": {"document": name, "status": status, "reason": reason, "gate_decision": None}}


def _approve(client: Client, upload: Json) -> Json:
    decision = {"decision": "approve", "reviewer": user_name(), "note": "Approved at ingest, by --approve."}
    with suppress(ConflictError):  # Someone was quicker, and their decision stands.
        client.post(f"reviews/{upload['review_id']}/decision", decision)
    document = settled_version(client, upload["document_id"], upload["review_id"])
    same = (each for each in document["uploads"] if each["version"] == upload["version"])
    return next(same, upload | {"status": "superseded"})
