"""Requirements held against an invented contract, with the real models and the shipped thresholds."""

from pathlib import Path

import pytest

from clausegate.adapters.onnx import open_models
from clausegate.controller.relations.findings import find_relations
from clausegate.controller.relations.requirements import check_requirement
from tests.fakes import build_comparing, question

CONTRACT = Path(__file__).with_name("relations") / "vendor.md"


@pytest.fixture(scope="module")
def comparing():
    return build_comparing({CONTRACT.name: CONTRACT.read_bytes()}, models=open_models(install=True))


@pytest.mark.parametrize(
    ("requirement", "verdict", "quoted"),
    [
        ("Provider must notify us of an incident within 24 hours.", "no", "48 hours"),
        ("Provider must notify us of an incident within three days.", "yes", "48 hours"),
        ("The vendor must retain audit logs for at least one year.", "yes", "18 months"),
        ("The vendor must retain audit logs for at least two years.", "no", "18 months"),
        ("Uptime must be at least 99.9%.", "no", "99.5%"),
        ("Provider must tell us at least 30 days before adding a subprocessor.", "no", "10 days"),
        ("Our data must be deleted within 90 days of termination.", "yes", "60 days"),
        ("Provider must have a penetration test done annually.", "no", "every two years"),
        ("Our data must be encrypted at rest.", "yes", "encrypt"),
        ("Provider must not train AI models on our data.", "no", "machine learning"),
        ("Customer may terminate for convenience.", "no", "convenience"),
    ],
)
def test_a_requirement_is_decided_by_the_clause_that_bears_on_it(comparing, requirement, verdict, quoted):
    checked = check_requirement(question(requirement), comparing)
    assert (checked.verdict, quoted in checked.clauses[0].text) == (verdict, True)


@pytest.mark.parametrize(
    "requirement",
    [
        "Provider must carry cyber insurance of at least $2 million.",
        "Provider must run background checks on its staff.",
        "Provider must keep backups for at least 12 months.",
        "Provider must notify us of a change of control within 5 days.",
        "Customer must encrypt its own laptops.",
    ],
)
def test_a_requirement_on_which_the_contract_is_silent_is_not_decided(comparing, requirement):
    assert check_requirement(question(requirement), comparing).verdict is None


@pytest.mark.parametrize(
    ("proposal", "conflicts"),
    [
        ("Do not audit Provider's facilities this year.", False),
        ("Stop letting Customer audit Provider's facilities.", True),
        ("Do not encrypt Customer Data at rest.", True),
    ],
)
def test_to_leave_a_permission_unused_is_no_conflict_but_to_deny_it_is(comparing, proposal, conflicts):
    assert ("conflicts" in dict(find_relations(proposal, comparing))) == conflicts
