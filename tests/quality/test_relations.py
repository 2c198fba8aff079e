"""Proposals held against invented policies, with the real models and the shipped thresholds."""

from pathlib import Path

import pytest

from clausegate.adapters.bundle import load_config
from clausegate.adapters.onnx import open_models
from clausegate.app.answers.config import load_controller_config
from clausegate.controller.relations import RelationsConfig, relate
from tests.fakes import build_index, question

FOLDER = Path(__file__).with_name("relations")
CONTROLLER = load_controller_config()
CONFIG = load_config("relations.yaml", RelationsConfig)


def clauses_for(text, index, models):
    proposal, progress = question(text), None
    while progress is None or not progress.done:
        progress = relate(proposal, progress, index=index, models=models, controller=CONTROLLER, config=CONFIG)
    return progress.clauses


@pytest.mark.parametrize(
    ("name", "policies", "least_found", "most_alarms"),
    [("development.txt", ["security.md", "spending.md"], 0.85, 0.07), ("held-out.txt", ["workplace.md"], 0.75, 0.11)],
)
def test_a_broken_rule_is_quoted_and_a_kept_one_raises_no_alarm(name, policies, least_found, most_alarms):
    models = open_models(install=True)
    index = build_index({policy: (FOLDER / policy).read_bytes() for policy in policies}, models=models)
    lines = (FOLDER / name).read_text(encoding="utf-8").splitlines()
    found, alarms, agreed = [], [], []
    for label, rule, text in (line.split("|") for line in lines if line and not line.startswith("#")):
        clauses = clauses_for(text, index, models)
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
