"""Proposals held against invented policies, with the real models and the shipped thresholds."""

from pathlib import Path

import pytest

from clausegate.adapters.onnx import open_models
from clausegate.controller.relations.step import relate
from tests.fakes import build_comparing, question

FOLDER = Path(__file__).with_name("relations")


def clauses_for(text, comparing):
    proposal, progress = question(text), None
    while progress is None or not progress.done:
        progress = relate(proposal, progress, comparing)
    return progress.clauses


@pytest.mark.parametrize(
    ("name", "policies", "least_found", "most_alarms"),
    [("development.txt", ["security.md", "spending.md"], 0.85, 0.14), ("held-out.txt", ["workplace.md"], 0.75, 0.16)],
)
@pytest.mark.slow
def test_a_broken_rule_is_quoted_and_a_kept_one_raises_no_alarm(name, policies, least_found, most_alarms):
    models = open_models(install=True)
    comparing = build_comparing({policy: (FOLDER / policy).read_bytes() for policy in policies}, models=models)
    lines = (FOLDER / name).read_text(encoding="utf-8").splitlines()
    found, alarms, agreed = [], [], []
    for label, rule, text in (line.split("|") for line in lines if line and not line.startswith("#")):
        clauses = clauses_for(text, comparing)
        against = [clause for clause in clauses if clause.relation == "conflicts"]
        if label == "conflicts":
            found.append(any(rule in clause.text for clause in against))
        else:
            alarms.append(bool(against))
        if label == "agrees":
            agreed.append(not against and any(rule in clause.text for clause in clauses))
    for figure, outcomes in (("conflicts found", found), ("false alarms", alarms), ("agreement shown", agreed)):
        print(f"{name}: {figure} {sum(outcomes)} of {len(outcomes)}")  # noqa: T201
    assert sum(found) / len(found) >= least_found
    assert sum(alarms) / len(alarms) <= most_alarms
    assert sum(agreed) / len(agreed) >= least_found
