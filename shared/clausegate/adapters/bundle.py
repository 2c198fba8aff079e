"""The files that ship beside the code: the template, functions, config and prompts."""

import os
from pathlib import Path
from typing import TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from clausegate.core.errors import ConfigError, explain

Config = TypeVar("Config", bound=BaseModel)


def bundle_root() -> Path:
    """Find the bundle: inside an installed package, or at the root of a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "bundle" if (package / "bundle").is_dir() else package.parents[1]


def config_path(name: str) -> Path:
    """Find a config file. One in `CLAUSEGATE_CONFIG_DIR` replaces the bundled file of the same name."""
    if folder := os.environ.get("CLAUSEGATE_CONFIG_DIR"):
        if not Path(folder).is_dir():
            raise ConfigError(f"CLAUSEGATE_CONFIG_DIR is not a folder: {folder}")
        if (own := Path(folder) / name).is_file():
            return own
    return bundle_root() / "config" / name


def load_config(name: str, shape: type[Config]) -> Config:
    """Read and validate a file such as `gate.yaml`."""
    path = config_path(name)
    try:
        return shape.model_validate(yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader)))
    except ValidationError as error:
        raise ConfigError(f"{name}: {explain(error)}") from error
    except (OSError, yaml.YAMLError) as error:
        raise ConfigError(f"{name} cannot be read: {' '.join(str(error).split())}") from error
