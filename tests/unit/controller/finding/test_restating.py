import pytest

from clausegate.controller.finding.premise import contradicts, premise
from clausegate.controller.finding.statement import as_statement


@pytest.mark.parametrize(
    ("asked", "stated"),
    [
        ("Can we sublet the flat?", "We can sublet the flat."),
        ("Do visitors wear a badge?", "Visitors wear a badge."),
        ("Is there a cap on liability?", "There is a cap on liability."),
        ("May Union Dental audit us?", "Union Dental may audit us."),
        ("Rent is late. If we leave, is the deposit lost?", "If we leave, the deposit is lost."),
    ],
)
def test_a_yes_or_no_question_is_restated(asked, stated):
    assert as_statement(asked) == stated


@pytest.mark.parametrize(
    ("asked", "assumed"),
    [
        ("Why are logs kept for 30 days?", "logs kept for 30 days."),
        ("Since scans run quarterly, who reads them?", "scans run quarterly."),
        ("The fee is $40. Who set it?", "The fee is $40."),
        ("We paid after 40 days. Who must be told?", ""),
        ("Since we paid after 40 days, who must be told?", ""),
        ("Logs are kept. Who reads them?", ""),
        ("Are logs kept for 30 days?", ""),
    ],
)
def test_a_premise_is_a_stated_rule_with_a_figure(asked, assumed):
    assert premise(asked) == assumed


@pytest.mark.parametrize(
    ("text", "differs"), [("Scans run monthly.", True), ("Scans run every 3 months.", False), ("Scans cost $9.", False)]
)
def test_only_another_figure_of_the_same_kind_contradicts(text, differs):
    assert contradicts(text, "Scans run quarterly.") is differs
