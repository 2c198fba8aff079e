import pytest

from clausegate.controller.lookup.premise import contradicts, premise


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
