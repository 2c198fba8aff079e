import pytest

from clausegate.controller.relations.limits import compare, measure


@pytest.mark.parametrize(
    ("rule", "proposal", "outcome"),
    [
        ("Claims must be filed within 30 days.", "File claims within 60 days.", "breaks"),
        ("Claims must be filed within 30 days.", "File claims within two weeks.", "stricter"),
        ("Claims must be filed within thirty (30) days.", "File claims within a month.", "equal"),
        ("Claims must be filed within 30 days.", "File claims in a quarterly batch.", "breaks"),
        ("Claims must be filed within 30 days.", "File claims on the same day.", "stricter"),
        ("Claims must be filed within 5 business days.", "File claims within a week.", "equal"),
        ("Claims must be filed within 1 business day.", "File claims within 3 days.", "breaks"),
        ("Claims must be filed immediately.", "File claims after a week.", "breaks"),
        ("Claims must be filed within 5 days.", "File claims at the end of the month.", "breaks"),
        ("A PIN must have at least 12 characters.", "Allow PINs as short as 8 characters.", "breaks"),
        ("A PIN must have at least 12 characters.", "Use a sixteen-character PIN.", "stricter"),
        ("A PIN must have more than 6 digits.", "Use PINs of 4 digits.", "breaks"),
        ("A PIN must not be shorter than 6 digits.", "Use PINs of 8 digits.", "stricter"),
        ("A PIN must have at least 12 characters.", "Buy 8 laptops.", None),
        ("Access is reviewed at least quarterly.", "Review access once a year.", "breaks"),
        ("Access is reviewed at least every 90 days.", "Review access monthly.", "stricter"),
        ("Access is reviewed semi-annually.", "Review access twice a year.", "equal"),
        ("Access is reviewed quarterly.", "Review access three times a year.", "breaks"),
        ("Access is reviewed annually.", "Review access every other year.", "breaks"),
        ("Access is reviewed annually.", "Keep access reviews for 3 years.", None),
        ("Audits may occur no more than once annually.", "Audit them every month.", "breaks"),
        ("Audits may occur no more than once annually.", "Audit them every two years.", "stricter"),
        ("Tenants get 60 days' notice.", "Give tenants 30 days' notice.", "breaks"),
        ("Changes are filed 30 days before they start.", "File changes 45 days ahead.", "stricter"),
        ("A meal must not cost more than $40.", "Allow meals of $1,000.", "breaks"),
        ("A meal must not cost more than $40.", "Allow meals of €90.", None),
        ("Orders above $5,000 need approval.", "Approve orders above $20k.", "breaks"),
        ("Uptime must be 99.9%.", "Aim for 99.5% uptime.", "breaks"),
        ("Logs are kept for no longer than a year.", "Keep logs forever.", "breaks"),
        ("Record: Logs | Retention: 7 years", "Keep logs for 2 years.", "differs"),
        ("Record: Logs | Retention: 7 years", "Keep logs for 84 months.", "equal"),
        ("Claims must be filed within 30 days.", "Cut the time for claims from 90 days to 20 days.", "stricter"),
        ("Claims must be filed within 30 days.", "Allow 45 days for claims instead of 30 days.", "breaks"),
        (
            "Fix high risks within 30 days, and all the low risks within 90 days.",
            "Fix low risks in 60 days.",
            "stricter",
        ),
        ("Ask for a SOC 2 report.", "Ask for a SOC 1 report.", None),
    ],
)
def test_amounts_are_compared_by_what_the_rule_allows(rule, proposal, outcome):
    assert compare(measure(proposal), measure(rule)) == outcome


def test_masking_leaves_two_amounts_of_one_rule_alike():
    assert measure("Rotate keys every 90 days.").masked == measure("Rotate keys annually.").masked
