"""Repeats, and the spellings of an objective, with the real models and the shipped thresholds."""

import os
from collections import Counter
from pathlib import Path

import pytest

from clausegate import SentinelMechanismConfig
from clausegate.adapters.bundle import load_config
from clausegate.adapters.onnx import open_models
from clausegate.core.assessments import Nearest
from clausegate.sentinel.objectives import same_objectives
from clausegate.sentinel.repeats import likeness
from clausegate.sentinel.trust import score_novelty

FOLDER = Path(__file__).with_name("repeats")
CONFIG = load_config("sentinel.yaml", SentinelMechanismConfig)
STEP = 1 if os.environ.get("ALL_PAIRS") else 3  # A third of the pairs keeps the suite quick.


@pytest.fixture(scope="module")
def models():
    return open_models(install=True)


@pytest.mark.parametrize("name", ["development.txt", "held-out.txt"])
def test_a_rewording_is_caught_and_another_proposal_is_never_rejected(name, models):
    lines = (FOLDER / name).read_text(encoding="utf-8").splitlines()
    pairs = [line for line in lines if not line.startswith("#")]
    repeats, others = Counter(), Counter()
    for label, earlier, later in (line.split("|") for line in pairs[::STEP]):
        one, other = models.embed([earlier, later])
        nearest = Nearest(idea_id="", similarity=float(one @ other))
        found = likeness(earlier, later, similarity=nearest.similarity, models=models, config=CONFIG.repeats)
        low = score_novelty(nearest).score < CONFIG.min_axis_score
        counts = repeats if label == "same" else others
        counts.update(pairs=1, low_novelty=low, said_to_repeat=found != "different", rejected=low and found == "same")
    print(f"{name}: rewordings {dict(repeats)}, others {dict(others)}")  # noqa: T201
    assert others["rejected"] == 0
    assert repeats["rejected"] / repeats["pairs"] >= 0.25
    assert repeats["said_to_repeat"] / repeats["pairs"] >= 0.75
    assert others["said_to_repeat"] / others["pairs"] <= 0.15


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Reduce the risk of unauthorised access", "reduce risk of unauthorized access.", True),
        ("Spend less time on audits", "Spend less tiem in our audits!", True),
        ("Hold less data", "Hold les dta", True),
        ("Cut e-mail costs", "Cutting email cost", True),
        ("Protect customers' data & privacy", "Protect customer data and privacy", True),
        ("Cut costs by ten percent", "Cut costs by 10%", True),
        ("???", "???", True),
        ("???", "!!!", False),
        ("Reduce retention", "Increase retention", False),
        ("Cut costs by 10%", "Cut costs by 20%", False),
        ("Cut costs by 10%", "Cut costs to 10%", False),
        ("Keep churn < 5%", "Keep churn > 5%", False),
        ("Pass the audit in Q1", "Pass the audit in Q2", False),
        ("Pass the SOC audit", "Pass the SOX audit", False),
        ("Adopt SAST", "Adopt DAST", False),
        ("Share data", "Do not share data", False),
        ("Move to the cloud", "Move from the cloud", False),
        ("Turn on logging", "Turn off logging", False),
        ("Protect employers", "Protect employees", False),
        ("Replace passwords with keys", "Replace keys with passwords", False),
        ("Hold less data", "Hold less customer data", False),
    ],
)
def test_an_objective_is_told_from_another_spelling_of_it(one, other, same, models):
    assert bool(same_objectives(one, [other], models)) is bool(same_objectives(other, [one], models)) is same
