import pytest

from clausegate.controller.lookup.parsing import parse_question
from clausegate.controller.lookup.values import find_values


@pytest.mark.parametrize(
    ("text", "closed"),
    [("Can a tenant sublet?", True), ("If we leave, is the deposit lost?", True), ("We left. What is owed?", False)],
)
def test_yes_or_no_is_told_from_an_open_question(text, closed):
    assert parse_question(text).closed is closed


def test_names_are_capitals_that_do_not_open_a_sentence():
    assert parse_question("Rent is late. May I sue Acme under the NDA?").names == ("Acme", "NDA")
    assert parse_question("WHO REPAIRS THE ROOF?").names == ()


@pytest.mark.parametrize(
    ("question", "text", "values"),
    [
        ("How much notice must a tenant give?", "4.1 Give thirty (30) business days.", ["thirty (30) business days"]),
        ("How long are copies kept?", "Copies are stored in a second region.", []),
        ("How often is the plan tested?", "Test it every 6 months, and report within 5 days.", ["every 6 months"]),
        ("When was the lease signed?", "It was signed on 3rd March 2024.", ["3rd March 2024"]),
        ("What is the late fee?", "A fee of 1,200 EUR is due in 30 days.", ["1,200 EUR"]),
        ("What is the fee after 30 days?", "Interest is 2% or $40.", ["2%", "$40"]),
        ("How many keys does a tenant get?", "4.1 Under Section 5 tenants get ten keys, by AC-17.", ["ten keys"]),
        ("How long must a password be?", "It has at least 14 characters, for 90 days.", ["14 characters"]),
        ("Who approves refunds at Acme?", "The Head of Finance approves refunds at Acme.", ["Head of Finance"]),
        ("Who owns archiving?", "Service: Archiving | Owner: Legal", ["Legal"]),
    ],
)
def test_only_values_of_the_kind_that_was_asked_for_are_found(question, text, values):
    assert find_values(parse_question(question).kind, text, question) == values
