"""Folders, batches and config files as users really have them."""

import json

import pytest

from clausegate.adapters.bundle import load_config
from clausegate.cli.batch import read_batch, run_batch
from clausegate.cli.files import find_files
from clausegate.core.errors import ConfigError
from clausegate.gate import GateConfig


def test_clutter_in_a_folder_is_skipped(tmp_path):
    wanted = ["desktop.md", "~ish notes.md"]
    for name in ("desktop.ini", "Thumbs.db", "~WRL0001.tmp", "~$a.docx", ".DS_Store", "a.md~", "Icon\r", *wanted):
        (tmp_path / name).write_text("Visitors must sign in.")
    assert [name for name, _ in find_files([tmp_path])] == wanted


@pytest.mark.parametrize(
    "bad", ['{"question": ', "[" * 100_000, "[1]", '{"question": 7}', "9" * 5000], ids=lambda bad: bad[:14]
)
def test_a_malformed_line_of_a_batch_fails_alone(tmp_path, capsys, bad):
    good = '{"ref": "good", "question": "Why?"}'
    (path := tmp_path / "batch.jsonl").write_text(f"{good}\n{bad}\n{good}\n")
    assert not run_batch(read_batch(path, required=["question"]), lambda _: {"status": "answered"})
    results = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [each["status"] for each in results] == ["answered", "failed", "answered"]
    assert "line 2" in results[1]["error"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("on_review: 2026-13-45", "line 1: 2026-13-45 is not valid"),
        ("a: " + "[" * 200_000 + "]" * 200_000, "nest"),
    ],
    ids=["date", "depth"],
)
def test_a_config_file_that_yaml_cannot_build_gives_one_clear_line(tmp_path, monkeypatch, text, cause):
    (tmp_path / "gate.yaml").write_text(text)
    monkeypatch.setenv("CLAUSEGATE_CONFIG_DIR", str(tmp_path))
    with pytest.raises(ConfigError, match=f"gate.yaml.*{cause}"):
        load_config("gate.yaml", GateConfig)
