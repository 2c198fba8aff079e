"""Model folders on disk. A folder appears by one rename, with a manifest of its files' sizes and hashes."""

import fcntl
import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, StringConstraints, ValidationError

from clausegate.core.errors import ModelsMissingError

Fetch = Callable[[str, Path], None]  # Copies "<model folder>/<file>" to a path, or raises FileNotFoundError.

MANIFEST = "manifest.json"
GRAPH = "model.onnx"
TOKENIZER = "tokenizer.json"
ARCHITECTURE = "config.json"
UPLOAD_ADVICE = "Run `clausegate models upload --stack NAME`."


class Entry(BaseModel):
    sha256: str
    size: int


class Manifest(BaseModel):
    """What a model folder holds. Names are plain, so that a fetched manifest cannot write outside its folder."""

    format: int = 1
    files: dict[Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*$")], Entry]

    @property
    def names_a_model(self) -> bool:
        return self.files.keys() >= {GRAPH, TOKENIZER, ARCHITECTURE}


def is_present(folder: Path) -> bool:
    """Whether every file is there at its full size. Hashing is left to `is_intact`, as it would slow each start."""
    manifest = _read_manifest(folder)
    try:
        return manifest is not None and all((folder / n).stat().st_size == e.size for n, e in manifest.files.items())
    except OSError:
        return False


def is_intact(folder: Path) -> bool:
    """Whether every file has the hash that it was published with."""
    manifest = _read_manifest(folder)
    try:
        return manifest is not None and all(_describe(folder / n) == e for n, e in manifest.files.items())
    except OSError:
        return False


def write_manifest(folder: Path) -> None:
    files = {path.name: _describe(path) for path in sorted(folder.iterdir()) if path.name != MANIFEST}
    (folder / MANIFEST).write_text(Manifest(files=files).model_dump_json(indent=2))


def publish(folder: Path, fill: Callable[[Path], None], *, usable: Callable[[Path], bool] = is_present) -> None:
    """Have `fill` write a model into a staging folder, and rename that into place.

    One process fills while others wait for its result. The lock dies with its process, so whatever is found in
    staging was left by a killed one.
    """
    staging = folder.with_name(f".{folder.name}.partial")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with folder.with_name(f".{folder.name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if usable(folder):
                return
            shutil.rmtree(staging, ignore_errors=True)
            staging.mkdir()
            try:
                fill(staging)
                shutil.rmtree(folder, ignore_errors=True)
                staging.rename(folder)
            finally:
                shutil.rmtree(staging, ignore_errors=True)
    except OSError as error:
        raise ModelsMissingError(
            f"Cannot store the model {folder.name} in {folder.parent}: {error.strerror or error}. "
            "Set CLAUSEGATE_MODELS_DIR to a writable folder with room."
        ) from error


def ensure_cached(folder: Path, fetch: Fetch | None) -> None:
    """Make sure that a model is on disk, fetching it and checking its hashes if it is not."""
    if is_present(folder):
        return
    if fetch is None:
        raise ModelsMissingError(
            f"The model {folder.name} is not in {folder.parent}, or is incomplete. Run `clausegate models download`."
        )

    def fill(staging: Path) -> None:
        try:
            fetch(f"{folder.name}/{MANIFEST}", staging / MANIFEST)
            manifest = _read_manifest(staging)
            for name in manifest.files if manifest else ():
                fetch(f"{folder.name}/{name}", staging / name)
        except FileNotFoundError as error:
            raise ModelsMissingError(f"The model {folder.name} has not been uploaded. {UPLOAD_ADVICE}") from error
        if not is_intact(staging):
            raise ModelsMissingError(f"The uploaded model {folder.name} does not match its hashes. {UPLOAD_ADVICE}")

    publish(folder, fill)


def _read_manifest(folder: Path) -> Manifest | None:
    try:
        manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
    except (OSError, ValidationError):
        return None
    return manifest if manifest.names_a_model else None


def _describe(path: Path) -> Entry:
    with path.open("rb") as file:
        return Entry(sha256=hashlib.file_digest(file, "sha256").hexdigest(), size=path.stat().st_size)
