"""What one look-up quotes, and what it refuses."""

import pytest

from tests.fakes import ask, quotes

FILLER = "The office opens at eight and the canteen serves a warm lunch to anyone who books it the day before. "


def said(texts, text, **options):
    return " ".join(quotes(ask(texts, text, **options)))


def test_a_sentence_is_quoted_whole_without_the_rest_of_a_long_paragraph():
    rule = "Invoices are kept for seven years, unless a court orders otherwise."
    assert quotes(ask({"a.md": f"{FILLER * 3}{rule} {FILLER * 3}"}, "How long are invoices kept?")) == [rule]


@pytest.mark.parametrize("between", [" ", "\n\n"])
def test_a_rule_comes_with_its_exception(between):
    text = (
        f"{FILLER * 4}Customer files must be erased within 30 days of the end of the contract.{between}However, a"
        f" legal hold suspends this."
    )
    assert "a legal hold suspends this" in said({"a.md": text}, "When must customer files be erased?")


def test_a_rule_comes_with_the_clause_that_it_is_subject_to():
    text = (
        f"4.1 Subject to Section 9.2, the tenant may sublet the flat.\n\n5.1 {FILLER}\n\n9.2 Stays under a month are"
        f" banned."
    )
    assert "Stays under a month are banned." in said({"a.txt": text}, "May the tenant sublet the flat?")


def test_a_list_comes_whole_with_its_lead_in():
    items = [
        f"A form of type {letter}, signed by the head of the unit and dated by the clerk" for letter in "ABCDEFGHIJKLMN"
    ]
    text = "An expense claim must include these papers:\n\n" + "\n".join(f"- {item}" for item in items)
    answer = said({"a.md": text}, "Which papers must an expense claim include?")
    assert all(item in answer for item in ["must include these papers:", *items])


def test_an_item_of_a_long_list_keeps_its_lead_in():
    text = (
        "Staff must never:\n\n"
        + f"- {FILLER}\n" * 8
        + "- lend a badge to a visitor or to a courier at the gate of the site\n"
    )
    assert quotes(ask({"a.md": text}, "Can staff lend a badge to a visitor?"))[0] == "Staff must never:"


def test_a_sentence_that_only_stands_before_a_long_list_is_no_lead_in():
    text = "The parties are Acme and Globex.\n\n" + f"- {FILLER}\n" * 8 + "- Staff may lend a badge to a visitor.\n"
    assert "Acme" not in said({"a.md": text}, "Can staff lend a badge to a visitor?")


def test_a_numbered_title_does_not_bring_the_documents_opening_sentence():
    text = f"We are Acme.\n\n1. Opening hours\n\n1.1 {FILLER}\n\n2. Governing law\n\n2.1 Irish law governs."
    assert "Acme" not in said({"a.txt": text}, "What is the governing law?")


def test_a_defined_term_brings_the_value_that_it_stands_for():
    text = (
        f"“Reporting Window” means 48 hours.\n\n{FILLER}\n\nThe host must report an outage within the Reporting Window."
    )
    answer = said({"a.md": text}, "Within how many hours must the host report an outage?")
    assert "must report an outage" in answer
    assert "48 hours" in answer


def test_a_long_row_is_cited_as_its_name_the_matching_sentence_and_its_values():
    sheet = f"Control,Text,Limit\nAC-11,{FILLER * 5}An idle session locks after a set time. {FILLER * 5},15 minutes\n"
    answer = said({"a.csv": sheet}, "After how many minutes does an idle session lock?")
    assert all(part in answer for part in ("AC-11", "An idle session locks", "Limit: 15 minutes"))
    assert len(answer) < 600


@pytest.mark.parametrize("cell", ["", "[Fill in amount]", "TBD"])
def test_a_blank_cell_is_no_evidence_and_the_next_row_does_not_stand_in(cell):
    sheet = {"a.md": f"| Service | Price |\n|---|---|\n| Setup | $900 |\n| Support | {cell} |\n"}
    assert ask(sheet, "What is the price of support?").status == "no_evidence"
    assert "$900" in said(sheet, "What is the price of setup?")


def test_a_placeholder_date_is_no_evidence():
    assert ask({"a.md": "Effective date: [Fill in date]"}, "What is the effective date?").status == "no_evidence"


def test_a_passage_on_the_subject_without_the_value_is_no_evidence():
    answer = ask(
        {"a.md": "A review must be finished after each outage."}, "Within how many days must a review be finished?"
    )
    assert (answer.status, answer.drafts[0].reason) == ("no_evidence", "The source gives no duration.")


def test_a_rule_is_no_record_of_what_happened():
    rule, record = "The fire drill must be passed each spring.", "The fire drill was passed in 2024."
    assert ask({"a.md": rule}, "Was the last fire drill passed?").status == "no_evidence"
    assert record in said({"a.md": record}, "Was the last fire drill passed?")


def test_a_past_tense_inside_a_rule_is_no_record():
    rule = "The tenant shall return the keys that were lent to it."
    assert ask({"a.md": rule}, "Did the tenant return the keys?").status == "no_evidence"


def test_another_items_value_is_not_given_for_the_one_named():
    text = "## C-001\n\nThe control owner is the Treasurer.\n\n## C-002\n\nBackups run nightly."
    assert ask({"a.md": text}, "Who is the control owner of C-002?").status == "no_evidence"
    assert "Treasurer" in said({"a.md": text}, "Who is the control owner of C-001?")


TWINS = {"acme.md": "The notice period is 30 days.", "globex.md": "The notice period is 60 days."}


def test_a_named_document_answers_and_its_twin_does_not():
    assert quotes(ask(TWINS, "What is the notice period for Globex?")) == ["The notice period is 60 days."]
    assert quotes(ask(TWINS, "What is the notice period?", document="acme.md")) == ["The notice period is 30 days."]


def test_a_party_that_no_document_mentions_is_no_evidence():
    assert ask(TWINS, "What is the notice period for Initech?").status == "no_evidence"


def test_names_that_no_one_document_shares_widen_the_search_and_say_so():
    assert ask(TWINS, "What is the Acme Globex notice period?").retrieval_fallback
    assert not ask(TWINS, "What is the Acme notice period?").retrieval_fallback


def test_documents_that_disagree_are_shown_side_by_side():
    answer = ask(TWINS, "What is the notice period?")
    first, second = answer.clauses
    assert {first.text, second.text} == set(TWINS.values())
    assert second.disagrees_with == (first.id,)
    assert answer.response == (
        "The sources disagree.\nacme.md: The notice period is 30 days. [1]\nglobex.md: The notice period is 60 days."
        " [2]"
    )


def test_a_yes_and_a_no_disagree():
    texts = {"a.md": "Tenants may keep pets in the flat.", "b.md": "Tenants may not keep pets in the flat."}
    assert ask(texts, "May tenants keep pets in the flat?").clauses[1].disagrees_with


def test_one_value_in_two_wordings_is_no_disagreement():
    texts = {"a.md": "The notice period is one year.", "b.md": "The notice period is 12 months."}
    assert len(ask(texts, "What is the notice period?").clauses) == 1
