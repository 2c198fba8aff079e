"""A question about every document, or about contradictions, never gets a part as the whole or an all-clear."""

from pathlib import Path

import pytest

from clausegate.controller.planning.referral import refer
from clausegate.controller.response import REFERRALS
from scripts.judge.sets import HERE, read_questions
from tests.fakes import ask, quotes

LAW = "The governing law of this contract is English law."
CONTRACTS = {"acme.md": LAW, "globex.md": "Visitors sign the register."}
EACH = "Governing law of each contract?"


def misread(name):
    """Give each question of a file that is not referred as its section says, with that section."""
    wrong, section = [], ""
    for line in Path(__file__).with_name(name).read_text().splitlines():
        if line.startswith("["):
            section = line.strip("[]")
        elif line and not line.startswith("#") and (refer(line, documents=9) or "ordinary") != section:
            wrong.append((section, line))
    return wrong


def test_questions_over_documents_are_told_from_rules_about_them():
    assert misread("referrals.txt") == []


def test_most_questions_that_the_rules_were_not_written_for_are_read_rightly():
    sections = [section for section, _ in misread("referrals-fresh.txt")]
    assert sections.count("ordinary") <= 1
    assert len(sections) <= 6


def test_few_of_the_judges_questions_are_referred():
    asked = [each.question for path in (HERE / "questions").glob("*.txt") for each in read_questions(path.stem)]
    assert sum(refer(question, documents=9) is not None for question in asked) < 0.01 * len(asked)


def test_quotes_from_some_documents_are_partial_and_follow_the_notice():
    answer = ask(CONTRACTS, EACH)
    assert (answer.status, answer.referral, quotes(answer)) == ("partial", "every_document", [LAW])
    assert answer.response == f"{REFERRALS['every_document']}\n{LAW} [1]"


def test_one_documents_verdict_is_not_given_for_all():
    texts = CONTRACTS | {"acme.md": "All contracts renew automatically."}
    assert ask(texts, "Do all contracts renew automatically?", document="acme.md").verdict == "yes"
    assert ask(texts, "Do all contracts renew automatically?").verdict is None


@pytest.mark.parametrize(
    ("asked", "referral"),
    [
        ("Which of our agreements mention escrow?", "every_document"),
        ("Are there any contradictions?", "contradictions"),
    ],
)
def test_with_no_quotes_the_notice_replaces_no_evidence(asked, referral):
    answer = ask(CONTRACTS, asked)
    assert (answer.status, answer.referral) == ("no_evidence", referral)
    assert [answer.response] == [clause.text for clause in answer.clauses] == [REFERRALS[referral]]


def test_a_scope_of_one_document_needs_no_table():
    for answer in (ask({"acme.md": LAW}, EACH), ask(CONTRACTS, EACH, document="acme.md")):
        assert (answer.status, answer.referral) == ("answered", None)


def test_one_document_gets_no_all_clear_either():
    assert ask(CONTRACTS, "Does this contract contradict itself?", document="acme.md").referral == "contradictions"
