import pytest
from hypothesis import given
from hypothesis import strategies as st

from clausegate.language.sentences import split_sentences


def sentences(text):
    return [text[start:end] for start, end in split_sentences(text)]


@pytest.mark.parametrize(
    "expected",
    [
        ["Logs are kept.", "Are backups?", "Yes!"],
        ["5.2. Records are kept for 7.5 years.", "Section 6. Notices go to Dr. Lee."],
        ["Acme Inc. (the Vendor) follows 12 C.F.R. Part 370, e.g. Rule No. 5.", "It is audited."],
        ["The party is Acme Ltd.", "The term is one year."],
        ["The answer is no.", "Staff may not."],
        ["It is called “the Service.”", "Fees are due."],
        ["Fees are due.", "(b) Late fees accrue."],
        ["See Section 5.", "Fees are due."],
        ["记录保存七年。", "然后删除。"],
    ],
)
def test_sentences_end_only_where_a_reader_would_end_them(expected):
    assert sentences(" ".join(expected)) == expected


def test_a_line_break_ends_a_sentence_unless_the_line_was_wrapped():
    assert sentences("Retention\n\nLogs are kept\nfor a year\nScope") == [
        "Retention",
        "Logs are kept\nfor a year",
        "Scope",
    ]


@given(st.text(alphabet="aA1. \n?)(”", max_size=60))
def test_sentences_hold_every_character_but_white_space_once(text):
    found = sentences(text)
    assert all(sentence and sentence == sentence.strip() for sentence in found)
    assert "".join("".join(found).split()) == "".join(text.split())
