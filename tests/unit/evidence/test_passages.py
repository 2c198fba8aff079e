from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from clausegate.evidence.passages import MAX_EXCERPT, NO_EXCERPT, cut_passages
from clausegate.reading import read

FIRST = "Invoices are kept for seven years after the end of the financial year."
SECOND = "Access logs are kept for ninety days and are then erased from every system."


def cut(text, name="a.md"):
    reading = read(text.encode(), name=name)
    return reading, cut_passages(reading)


def citable(passages):
    return [passage for passage in passages if passage.excerpt != NO_EXCERPT]


def test_each_sentence_is_a_passage_and_neighbours_share_an_excerpt():
    _, passages = cut(f"{FIRST} {SECOND}\n\n{FIRST}")
    assert [passage.text for passage in passages] == [FIRST, SECOND, FIRST]
    assert passages[0].excerpt == passages[1].excerpt != passages[2].excerpt


def test_a_short_sentence_is_joined_to_the_next():
    assert [passage.text for passage in cut(f"See below. {FIRST}")[1]] == [f"See below. {FIRST}"]


def test_a_heading_is_embedded_once_however_much_stands_under_it():
    _, passages = cut(f"# Retention\n\n{FIRST}\n\n{SECOND}")
    assert [passage.text for passage in passages] == ["Retention", FIRST, SECOND]
    assert [(passage.head, passage.context) for passage in citable(passages)] == [(0, "Retention")] * 2


def test_an_item_stands_under_its_lead_in():
    lead = "The following records of the company must be kept in the locked archive:"
    _, passages = cut(f"{lead}\n\n- {FIRST}\n- {SECOND}")
    assert [passages[passage.head].text for passage in passages[1:]] == [lead, lead]


def test_each_part_of_a_long_row_knows_the_rows_name():
    _, passages = cut(f"Control,Text,Limit\nSession lock,{' '.join([FIRST, SECOND] * 4)},15 minutes\n", "a.csv")
    assert len(citable(passages)) > 2
    assert {passage.context for passage in citable(passages)} == {"Session lock"}


def test_a_long_rows_name_is_embedded_once_and_its_other_values_are_kept():
    name, rule = "Locking a session after a time in which the user has done nothing", " ".join([FIRST, SECOND] * 4)
    _, passages = cut(f"No,Control,Text,Limit\n7,{name},{rule},15 minutes\n", "a.csv")
    assert {passage.text for passage in passages if name in passage.text} == {name}
    assert "15 minutes" in passages[-1].text


def test_a_run_of_codes_is_left_to_lexical_search():
    assert cut("Related controls: AC-2, AC-3, AU-12, PM-7.")[1][0].text == "Related controls: PM-7."


def test_editing_a_paragraph_leaves_the_others_text_unchanged():
    before, after = (cut(f"# A\n\n{FIRST}\n\n{middle}\n\n{SECOND}")[1] for middle in ("Old words.", "New words. " * 30))
    assert {p.text for p in before} - {p.text for p in after} == {"Old words."}


@settings(max_examples=40, deadline=None)
@given(st.lists(st.sampled_from(["word ", "End. ", "; ", "\n\n", "\n- ", "x" * 900, "é語 "]), max_size=300))
def test_every_word_is_in_one_passage_and_no_excerpt_is_too_long(pieces):
    reading, passages = cut("Start " + "".join(pieces), "a.txt")
    passages = citable(passages)
    assert sum(reading.text[p.start : p.end].count("word") for p in passages) >= sum(
        reading.text[b.start : b.end].count("word") for b in reading.blocks if b.kind in ("paragraph", "item")
    )
    assert all(first.end <= second.start for first, second in pairwise(passages))
    for excerpt in {passage.excerpt for passage in passages}:
        members = [passage for passage in passages if passage.excerpt == excerpt]
        assert members[-1].end - members[0].start <= MAX_EXCERPT
