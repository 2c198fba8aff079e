"""The files that ship beside the code: the template, functions, config and prompts."""

import logging
import os
from collections.abc import Hashable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from clausegate.core.errors import ConfigError, explain

Config = TypeVar("Config", bound=BaseModel)
if TYPE_CHECKING:
    _SafeLoader = yaml.SafeLoader
else:
    _SafeLoader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class _Loader(_SafeLoader):
    """Refuses a repeated key, of which YAML would keep the last without a word."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.YAMLError(f"{key.value} is given twice, again on line {key.start_mark.line + 1}.")
                seen.add(key.value)
        return super().construct_mapping(node, deep)

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        try:
            return super().construct_object(node, deep)
        except ValueError as error:  # Such as 2026-13-45, which YAML takes for a date.
            problem = f"{str(node.value)[:40]} is not valid ({error}); put it in quotation marks if it is text"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark) from error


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
        if own.with_suffix(".yml").is_file():
            raise ConfigError(f"{own.with_suffix('.yml')} would be ignored. Rename it to {name}.")
    return bundle_root() / "config" / name


def load_config(name: str, shape: type[Config]) -> Config:
    """Read and validate a file such as `gate.yaml`."""
    path = config_path(name)
    try:
        data = path.read_bytes()
        if (content := yaml.load(data, _Loader)) is None:
            raise ConfigError(f"{name} is empty. It replaces the bundled file, so start from a copy of that.")
        if isinstance(content, dict):
            _bring_up_to_date(name, content, shape)
        return shape.model_validate(content)
    except ValidationError as error:
        raise ConfigError(f"{name}: {explain(error)}") from error
    except yaml.MarkedYAMLError as error:
        raise ConfigError(f"{name} cannot be read: {_syntax_fault(error, data)}") from error
    except RecursionError as error:
        raise ConfigError(f"{name} cannot be read: it is nested too deeply.") from error
    except (OSError, yaml.YAMLError) as error:
        raise ConfigError(f"{name} cannot be read: {' '.join(str(error).split())}") from error


def _bring_up_to_date(name: str, content: dict[str, Any], shape: type[BaseModel]) -> None:
    """Keep a copy from an earlier release working: drop the shape's `retired_keys`, and supply its `added_keys`."""
    retired = []
    for path in getattr(shape, "retired_keys", ()):
        block, _, key = path.rpartition(".")
        holder = content.get(block) if block else content
        if isinstance(holder, dict) and key in holder:
            del holder[key]
            retired.append(path)
    if retired:
        _warn_once(f"Warning: {name}: these keys are retired, and have no effect: {', '.join(retired)}.")
    if missing := [key for key in getattr(shape, "added_keys", ()) if key not in content]:
        bundled = yaml.load((bundle_root() / "config" / name).read_bytes(), _Loader)
        content.update({key: bundled[key] for key in missing})


@cache
def _warn_once(message: str) -> None:
    logging.getLogger("clausegate").warning(message)


def _syntax_fault(error: yaml.MarkedYAMLError, data: bytes) -> str:
    """Name the line, and the characters that an editor shows as plain spaces."""
    line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
    unseen = " and ".join(what for what, sign in (("tabs", b"\t"), ("no-break spaces", b"\xc2\xa0")) if sign in data)
    return f"{line}{error.problem}." + (f" The file has {unseen}; use plain spaces." if unseen else "")
