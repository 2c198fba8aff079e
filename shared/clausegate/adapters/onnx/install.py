"""Downloading and building the models on a laptop. Lambda has none of the libraries that this needs."""

import hashlib
import os
import shutil
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from clausegate.adapters.bundle import bundle_root
from clausegate.adapters.onnx.cache import (
    ARCHITECTURE,
    GRAPH,
    TOKENIZER,
    is_intact,
    is_present,
    publish,
    write_manifest,
)
from clausegate.adapters.onnx.config import ROLES, Adapter, ModelConfig, ModelRole, load_models_config, models_dir
from clausegate.core.errors import ModelsMissingError


def install_models(roles: Iterable[ModelRole] = ROLES, *, check: bool = False) -> list[Path]:
    """Install the models that are missing, and give the folder of each role.

    With `check`, files that are present are hashed too, and a damaged model is installed again.
    """
    config, usable = load_models_config(), is_intact if check else is_present
    folders = []
    # Two roles can share an original, and it is several times the size of what is kept.
    with TemporaryDirectory(prefix="clausegate-") as downloads:
        for role in roles:
            folder = models_dir() / config.folder_name(role)
            if not usable(folder):
                publish(folder, partial(_fill, role, config[role], Path(downloads)), usable=usable)
            folders.append(folder)
    return folders


def obtain(model: ModelConfig, name: str, downloads: Path) -> Path:
    """Find one of a model's original files, downloading it into `downloads` if it is in a repository."""
    if model.folder is not None:
        if not (path := model.folder.expanduser() / name).is_file():
            raise ModelsMissingError(f"The model file {path} does not exist. Correct models.yaml.")
        return path
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(model.origin, name, revision=model.revision, cache_dir=downloads))
    except Exception as error:  # The hub's errors, its HTTP client's and the disk's have no narrower parent.
        cause = getattr(error, "strerror", None) or type(error).__name__
        raise ModelsMissingError(
            f"The model {model.origin} is missing, and its {name} could not be downloaded ({cause}). "
            "With access to huggingface.co, run `clausegate models download`."
        ) from error


def _checked(adapter: Adapter) -> Path:
    path = bundle_root() / "models" / adapter.file.expanduser()
    if not path.is_file() or hashlib.sha256(path.read_bytes()).hexdigest() != adapter.sha256:
        raise ModelsMissingError(f"The adapter {path} does not exist, or has another SHA-256 than models.yaml gives.")
    return path


def _fill(role: ModelRole, model: ModelConfig, downloads: Path, staging: Path) -> None:
    sys.stderr.write(f"Installing the {role.replace('_', '-')} model, {model.origin} (first use only)\n")
    for name in (ARCHITECTURE, TOKENIZER):
        shutil.copyfile(obtain(model, name, downloads), staging / name)
    weights = obtain(model, model.weights, downloads)
    if model.weights.endswith(".onnx"):
        shutil.copyfile(weights, staging / GRAPH)
    else:
        from clausegate.adapters.onnx.build import build_graph

        adapter = _checked(model.adapter) if model.adapter else None
        build_graph(role, weights=weights, adapter=adapter, architecture=staging / ARCHITECTURE, target=staging / GRAPH)
    write_manifest(staging)
