"""Reuse with the real models and the shipped thresholds."""

from collections import Counter

import pytest

from clausegate.adapters.onnx import open_models
from scripts.library.evaluate import outcomes, read_groups


@pytest.fixture(scope="module")
def models():
    return open_models()


@pytest.mark.slow
def test_close_rewordings_are_reused_and_nothing_is_reused_wrongly(models):
    groups = read_groups("development")
    counts = Counter((kind, outcome) for kind, outcome, *_ in outcomes(groups, groups[::13], models))
    assert [kind for kind, outcome in counts if outcome == "wrongly reused"] == []
    assert counts["rewording 1", "reused"] >= 15


@pytest.mark.parametrize(
    ("approved", "other"),
    [
        ("Do you test your recovery plan annually?", "Do you test your incident plan annually?"),
        ("Do you audit your suppliers?", "Do your suppliers audit you?"),
        ("Can customers audit the supplier?", "Can the supplier audit customers?"),
        ("Is data transferred to the United States?", "Is data transferred from the United States?"),
        ("Is data encrypted at rest and in transit?", "Is data encrypted at rest or in transit?"),
        ("Do you hold ISO 27001 certification?", "Do you hold ISO 27017 certification?"),
        ("Do you have a SOC 2 Type II report?", "Do you have a SOC 2 Type I report?"),
        ("Are logs kept for more than 90 days?", "Are logs kept for less than 90 days?"),
        ("Do you share customer data?", "Do you not share customer data?"),
        ("Do you use subprocessors?", "Do you use subprocessors? If yes, list them."),
        ("Do you test backups? If yes, explain.", "Do you test backups? If no, explain."),
        ("How often do you test backups? Describe the test.", "How often do you test backups?"),
        ("What is your RTO?", "What is your RPO?"),
    ],
)
def test_a_small_change_that_makes_another_question_is_not_reused(models, approved, other):
    for first, second in ((approved, other), (other, approved)):
        group = first, [("~", second)]
        assert [outcome for _, outcome, *_ in outcomes([group], [group], models)] != ["wrongly reused"]
