"""Imports point one way, and each function loads only what its layers hold."""

import ast
import subprocess
import sys

import pytest

from tests.policies import template
from tests.world import ROOT

PACKAGE = ROOT / "shared/clausegate"
RANKS = {
    "core": 0,
    "evidence": 1,
    "gate": 2,
    "sentinel": 2,
    "controller": 2,
    "reading": 2,
    "adapters": 2,
    "app": 3,
    "cli": 4,
}
OUTSIDE_WORLD = {"boto3", "botocore", "pynamodb", "openai", "onnxruntime", "os", "pathlib", "time", "socket"}
LAYERS = {
    "ReadingLayer": {"charset_normalizer", "lxml", "markdown_it", "openpyxl", "pypdfium2"},
    "ModelsLayer": {"numpy", "onnxruntime", "openai", "Stemmer", "tokenizers"},
    "laptop": {"huggingface_hub", "ministack", "onnx", "rich", "typer"},
}
FUNCTIONS = {
    resource["Properties"]["CodeUri"]: {layer["Ref"] for layer in resource["Properties"].get("Layers", [])}
    for resource in template()["Resources"].values()
    if resource["Type"] == "AWS::Serverless::Function"
}


def imported(part):
    for path in (PACKAGE / part).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                yield from ((path.name, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} has a relative import, which this test cannot follow"
                yield from ((path.name, f"{node.module}.{alias.name}") for alias in node.names)


@pytest.mark.parametrize("part", sorted(path.parent.name for path in PACKAGE.glob("*/__init__.py")))
def test_a_package_imports_only_those_below_it(part):
    ours = [(file, name.split(".")[1]) for file, name in imported(part) if name.startswith("clausegate.")]
    assert [(file, other) for file, other in ours if other != part and RANKS.get(other, -1) >= RANKS[part]] == []


@pytest.mark.parametrize("part", ["gate", "sentinel", "controller", "evidence"])
def test_a_checkpoint_has_no_aws_files_or_clock_inside(part):
    found = [(file, name) for file, name in imported(part) if name != "os.path.commonprefix"]  # It only compares text.
    assert [(file, name) for file, name in found if name.split(".")[0] in OUTSIDE_WORLD] == []


@pytest.mark.parametrize("folder", FUNCTIONS)
def test_a_function_imports_without_the_layers_that_it_lacks(folder):
    absent = set().union(*(modules for layer, modules in LAYERS.items() if layer not in FUNCTIONS[folder]))
    script = f"import sys; sys.modules.update(dict.fromkeys({sorted(absent)})); import app"
    done = subprocess.run([sys.executable, "-B", "-c", script], cwd=ROOT / folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
