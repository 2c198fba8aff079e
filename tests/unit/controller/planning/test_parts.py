import pytest

from clausegate.controller.planning.parts import split_question
from clausegate.controller.planning.router import route


def queries(text):
    return [part.query for part in split_question(text)]


@pytest.mark.parametrize(
    "text",
    [
        "How long are invoices and receipts kept?",
        "When and how is rent paid?",
        "Can we keep logs for longer than 30 days?",
        "Does the vendor have to comply with GDPR?",
        "Do Acme and Globex share an office?",
        "Do Acme and Globex agree to share an office?",
        "We moved last week. Who must be told?",
        "Is there a clause that limits liability?",
        "???",
    ],
)
def test_one_look_up_takes_the_fast_path(text):
    assert (route(text), queries(text)) == ("fast", [text])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "How long are invoices kept, and who approves travel expense claims?",
            ["How long are invoices kept?", "Who approves travel expense claims?"],
        ),
        (
            "Who signs purchase orders? How are they filed?",
            ["Who signs purchase orders?", "About signs purchase orders. How are they filed?"],
        ),
        (
            "What is Acme's notice period and who pays the shipping costs?",
            ["What is Acme's notice period?", "About Acme. Who pays the shipping costs?"],
        ),
        (
            "A laptop was stolen. Who is told, and is it wiped?",
            ["A laptop was stolen. Who is told?", "A laptop was stolen. Is it wiped?"],
        ),
    ],
)
def test_each_thing_asked_is_a_look_up_that_stands_alone(text, expected):
    assert (route(text), queries(text)) == ("reason", expected)


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("Which has the longer notice period, Acme or Globex?", "Acme", "Globex"),
        ("Compare the notice period of Acme and Globex.", "Acme", "Globex"),
        ("Compare the notice for termination with the deadline for reporting a breach.", "termination", "breach"),
        ("Do Acme and Globex both allow subletting?", "Acme", "Globex"),
        ("Is Acme's notice period shorter than Globex's?", "Acme", "Globex"),
        ("Does our retention period meet the regulator's minimum?", "our retention", "regulator"),
        ("Which is longer, the cure period or the notice period?", "cure", "notice"),
        ("Who must report faster, the vendor or our staff?", "vendor", "staff"),
        ("Do the HR policy and the IT policy agree on log retention?", "HR", "IT"),
        ("What is the difference between a controller and a processor?", "controller", "processor"),
    ],
)
def test_a_comparison_looks_up_each_side_without_the_other(text, first, second):
    assert route(text) == "reason"
    assert [(first in query, second in query) for query in queries(text)] == [(True, False), (False, True)]


def test_each_side_keeps_the_thing_that_is_compared():
    assert ["passwords" in query for query in queries("Does Acme require longer passwords than Globex?")] == [True] * 2


def test_something_described_and_not_named_takes_the_reason_path():
    assert route("Who leads the team that approves refunds?") == "reason"
