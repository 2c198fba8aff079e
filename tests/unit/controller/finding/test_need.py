import pytest

from clausegate.controller.finding.need import read_need
from clausegate.controller.finding.values import find_values
from clausegate.language.placeholders import is_placeholder


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("How long are invoices kept?", "period"),
        ("Within how many working days is a refund paid?", "duration"),
        ("How much notice must a tenant give?", "period"),
        ("How often is the plan tested?", "frequency"),
        ("When was the lease signed?", "date"),
        ("When may the landlord enter?", "moment"),
        ("What's the deadline for expense claims?", "deadline"),
        ("How much does a parking space cost?", "money"),
        ("What is the late payment fee?", "money"),
        ("How many keys does a tenant get?", "count"),
        ("What happens the second time a vendor is late?", None),
        ("How long must a password be?", "number"),
        ("Which phone number takes complaints?", "phone"),
        ("Under the lease, who repairs the roof?", "party"),
        ("Which city hosts the arbitration?", "name"),
        ("What happens to the fee after a breach?", None),
        ("Is the fee refundable when we leave?", None),
        ("expense claims", None),
    ],
)
def test_a_question_names_the_kind_of_value_that_it_wants(text, kind):
    assert read_need(text).kind == kind


@pytest.mark.parametrize(
    ("text", "closed"),
    [("Can a tenant sublet?", True), ("If we leave, is the deposit lost?", True), ("We left. What is owed?", False)],
)
def test_yes_or_no_is_told_from_an_open_question(text, closed):
    assert read_need(text).closed is closed


def test_words_that_only_set_the_scene_are_background():
    assert read_need("The rent is late. Who collects rent?").background == {"late"}
    assert read_need("Who collects rent? This includes arrears.").background == set()


def test_names_are_capitals_that_do_not_open_a_sentence():
    assert read_need("Rent is late. May I sue Acme under the NDA?").names == ("Acme", "NDA")
    assert read_need("WHO REPAIRS THE ROOF?").names == ()


@pytest.mark.parametrize(
    ("kind", "giving", "lacking"),
    [
        ("duration", "within thirty (30) business days", "without undue delay"),
        ("period", "until it is revoked", "for a set period"),
        ("frequency", "every second year", "periodic reviews"),
        ("date", "on 3rd March", "it may be signed"),
        ("money", "a fee of 1,200 EUR", "a fee is due in 30 days"),
        ("number", "up to ten keys", "4.1 Keys are issued under Section 5.2 and AC-17."),
        ("count", "up to ten keys", "Keys cost $5 and are due in 30 days from March 3, 2024."),
        ("money", "interest of 2% a month", "She gives 50% of her time."),
        ("email", "write to dpo@example.org", "write by email"),
        ("name", "It is stored in Vaultwarden.", "It is stored in a vault."),
    ],
)
def test_a_value_is_found_only_where_one_is_given(kind, giving, lacking):
    assert find_values(kind, giving)
    assert not find_values(kind, lacking)


@pytest.mark.parametrize("value", ["[Fill in date]", "TBD", "<Author>", "____", "$[***]", "MM/DD/YYYY", "(select)"])
def test_a_prompt_to_fill_in_is_no_value(value):
    assert is_placeholder(value)


@pytest.mark.parametrize("value", ["None", "0", "x", "[fifteen minutes]", "Select committee", "N/A"])
def test_a_short_or_bracketed_value_is_still_one(value):
    assert not is_placeholder(value)


@pytest.mark.parametrize("text", ["Copies are stored in a second region.", "A quarter of the staff are trained."])
def test_an_ordinal_or_a_fraction_is_no_length_of_time(text):
    assert find_values("period", text) == []
