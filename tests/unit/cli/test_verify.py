import json
import sys

import pytest

from clausegate.cli.main import main
from tests.fakes import FakeModels

RULE = "Staff may work remotely."


@pytest.fixture
def run(monkeypatch, capsys):
    monkeypatch.setattr("clausegate.app.answers.verify.open_models", lambda **_: FakeModels())
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def command(*words):
        monkeypatch.setattr(sys, "argv", ["clausegate", "verify", *map(str, words)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return command


def test_a_supported_claim_exits_0(run):
    code, out, _ = run(RULE, "--evidence", RULE, "--json")
    expected = {"entailed": True, "guards": [], "supported": True, "confidence": 1}
    assert (code, {key: json.loads(out)[key] for key in expected}) == (0, expected)


def test_an_altered_claim_exits_1_and_says_why(run):
    code, out, _ = run("Staff must work remotely.", "--evidence", RULE)
    assert code == 1
    assert "Not supported: Staff must work remotely.\n  It changes must, should or may." in out


def test_a_bad_line_of_a_batch_marks_only_itself(run, tmp_path):
    path = tmp_path / "claims.jsonl"
    path.write_text("\n".join(json.dumps({"ref": n, "claim": c, "evidence": RULE}) for n, c in enumerate((" ", RULE))))
    code, out, _ = run("--batch", path, "--json")
    bad, good = map(json.loads, out.splitlines())
    assert (code, bad) == (1, {"ref": 0, "status": "failed", "error": "The claim is empty."})
    assert (good["ref"], good["supported"]) == (1, True)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([RULE], "--evidence"),
        ([RULE, "--evidence", RULE, "--batch", "claims.jsonl"], "or else --batch"),
        ([RULE, "--evidence", ""], "The evidence is empty"),
        (["x" * 4001, "--evidence", RULE], "the limit is 4,000"),
    ],
)
def test_wrong_usage_exits_2_and_names_the_cause(run, words, cause):
    code, _, err = run(*words)
    assert code == 2
    assert cause in err
