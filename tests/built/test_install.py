"""`clausegate[local]`, installed outside the checkout."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.stack import DEMO
from tests.world import ROOT

UV = Path(sys.executable).with_name("uv")


def run(*words, **options):
    done = subprocess.run(words, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    run(UV, "build", "--wheel", "--out-dir", folder := tmp_path_factory.mktemp("dist"), ROOT)
    return next(folder.glob("*.whl"))


def test_the_wheel_has_one_top_level_name_and_carries_the_bundle_and_the_page(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {"clausegate"}
    assert {"clausegate/bundle/template.yaml", "clausegate/console/page/main.js", "clausegate/py.typed"} <= set(names)
    assert {f"clausegate/bundle/events/{name}" for name in ("questions.jsonl", "documents/vendor-register.csv")} <= set(
        names
    )
    assert [name for name in names if "__pycache__" in name] == []


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_answers(source, wheel, tmp_path):
    address = wheel.as_uri() if source == "wheel" else f"git+{ROOT.as_uri()}"
    run(UV, "venv", "--python", sys.executable, tmp_path / "venv")
    python, pins = tmp_path / "venv/bin/python", ROOT / "requirements.lock"
    run(UV, "pip", "install", "--python", python, "--constraint", pins, f"clausegate[local] @ {address}")
    command = (tmp_path / "venv/bin/clausegate", "ask", "How long are invoices kept?", "--docs", DEMO)
    assert "7 years" in run(*command, cwd=tmp_path, env=os.environ | {"CLAUSEGATE_HOME": str(tmp_path / "home")})
