import pytest
from openpyxl.styles import Font, PatternFill

from clausegate.core.errors import InvalidInputError
from clausegate.forms import MAX_QUESTIONS
from tests.unit.forms.forms import (
    BACKUPS,
    KEYS,
    LOGS,
    MFA,
    VENDOR_QUESTIONS,
    as_csv,
    book,
    fill,
    find_questions,
    saved,
    vendor_form,
)
from tests.unit.reading.files import docx, unzipped, zipped

SPECIFICATION = "Policies shall be established and reviewed each year."
LAYOUTS = {
    "ids and a control's specification": [
        ["Cloud questionnaire v3"],
        ["Control Domain", "Question ID", "Control Specification", "Consensus Assessment Questions", "Answers"],
        ["", "", "", "", "Yes", "No"],
        ["Identity", "IAM-01.1", SPECIFICATION, MFA],
        ["", "IAM-01.2", SPECIFICATION, KEYS],
        ["End of Standard"],
    ],
    "a header for each section, and guidance": [
        ["Vendor toolkit"],
        ["Authentication", "", "Vendor Answers", "Additional Information", "Guidance"],
        ["AAAI-01", MFA, "", "", "Describe any plans to support it."],
        ["Data", "", "Vendor Answers", "Additional Information", "Guidance"],
        ["DATA-01", KEYS, "", "", "Provide the name of the standard."],
    ],
    "numbered sections": [
        ["Ques Num", "Question/Request", "Response"],
        ["A", "Access Control"],
        ["A.1", MFA],
        ["2.0", "Management of keys and secrets"],
        ["2.1", KEYS],
    ],
    "form fields above the header": [
        ["Security questions"],
        ["Contact for questions", "security@example.com"],
        ["Who filled this in?", ""],
        ["No.", "Question", "Compliant?"],
        ["1", MFA],
        ["2", KEYS],
    ],
    "headings in the question column": [
        ["Question", "Answer"],
        ["Access control"],
        [MFA],
        ["Section 2: keys and other secrets"],
        ["Question", "Answer"],
        ["Please answer all of the following."],
        [KEYS],
        ["Thank you for your time."],
    ],
    "a question column of numbers": [["Question", "Text"], ["Q1", MFA], ["Q2", KEYS]],
    "a title above topics": [["Security questions"], ["Access control", MFA], ["Key management", KEYS]],
    "unknown headers": [["Pos", "Thema"], ["1", MFA], ["2", KEYS]],
    "no header": [["1", MFA], ["2", KEYS]],
    "no header, and answers": [[MFA, "No"], [KEYS, "The security team does so each year."]],
    "a bare list": [[MFA], [], [KEYS]],
    "a list under a title": [["Vendor review 2026"], [MFA], [KEYS]],
    "spaces and line breaks": [[" QUESTION: "], [f" {MFA}\xa0"], [KEYS.replace(", ", ",\n")]],
}
TWO = [["ID", "Question", "Follow-up question"], ["1", MFA, KEYS]]


def find(rows, column=None):
    """The questions of the same rows as csv and as xlsx, which must agree."""
    found = find_questions(as_csv(rows), name="form.csv", column=column)
    assert find_questions(saved(book(Form=rows)), name="form.xlsx", column=column) == found
    return found


def test_questions_come_in_order_from_every_visible_sheet_that_has_some():
    assert find_questions(vendor_form(), name="form.xlsx") == VENDOR_QUESTIONS


@pytest.mark.parametrize("rows", LAYOUTS.values(), ids=LAYOUTS)
def test_only_the_questions_are_found(rows):
    assert find(rows) == [MFA, KEYS]


@pytest.mark.parametrize("rows", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("save", [as_csv, lambda rows: saved(book(Form=rows))], ids=["csv", "xlsx"])
def test_a_filled_file_has_the_same_questions_and_does_not_change_when_filled_again(rows, save):
    once = fill(save(rows))
    assert find_questions(once, name="form.csv") == [MFA, KEYS]
    assert fill(once) == once


@pytest.mark.parametrize("header", [[["Requirement"]], [["Topic", "Supplier response"]], []])
def test_statements_are_questions_too(header):
    assert find([*header, [LOGS], [SPECIFICATION]]) == [LOGS, SPECIFICATION]


def test_short_fields_with_an_id_or_a_colon_are_questions():
    assert find([["ID", "Question"], ["G-1", "Company name"], ["G-2", MFA]]) == ["Company name", MFA]
    assert find([["Question"], ["Company name:"], [MFA], [KEYS]]) == ["Company name:", MFA, KEYS]


def test_striped_rows_are_not_headings():
    statements = [LOGS, "Laptops are encrypted at rest", SPECIFICATION]
    made = book(Form=[["Requirement"], *zip(statements)])
    made["Form"]["A3"].fill = PatternFill("solid", fgColor="EEEEEE")
    assert find_questions(saved(made), name="form.xlsx") == statements


def test_a_merged_question_counts_once_and_a_struck_or_broken_one_not_at_all():
    made = book(Form=[["Question", "Option"], [MFA, "Staff"], [None, "Guests"], [KEYS], ["#N/A"], [BACKUPS]])
    made["Form"].merge_cells("A2:A3")
    made["Form"]["A4"].font = Font(strike=True)
    assert find_questions(saved(made), name="form.xlsx") == [MFA, BACKUPS]


def test_a_hidden_column_is_no_rival():
    made = book(Form=TWO)
    made["Form"].column_dimensions["C"].hidden = True
    assert find_questions(saved(made), name="form.xlsx") == [MFA]


@pytest.mark.parametrize(
    ("rows", "listed"),
    [
        (TWO, r'B \("Question"\) or C \("Follow-up question"\)'),
        ([[MFA, KEYS], [KEYS, MFA]], "A or B"),
        ([["Name", "Story"], ["Acme", LOGS]], r'B \("Story"\)'),
    ],
)
def test_an_unclear_column_is_refused_with_the_candidates(rows, listed):
    with pytest.raises(
        InvalidInputError, match=f"not clear: it could be {listed}. Say which column holds the questions"
    ):
        find(rows)


@pytest.mark.parametrize("column", ["C", "c", "follow-up QUESTION "])
def test_a_column_is_named_by_header_or_letter(column):
    assert find(TWO, column) == [KEYS]


def test_a_header_that_looks_like_a_letter_is_found():
    assert find([["Q", "A"], [MFA, "Yes"]], "Q") == [MFA]


def test_naming_a_column_for_one_sheet_does_not_lose_the_clear_ones():
    data = saved(book(One=TWO, Two=[["Requirement", "Response"], [LOGS]]))
    with pytest.raises(InvalidInputError, match="of sheet One is not clear"):
        find_questions(data, name="form.xlsx")
    assert find_questions(data, name="form.xlsx", column="Question") == [MFA, LOGS]


@pytest.mark.parametrize("column", ["Z", "Questoin"])
def test_a_missing_column_is_refused_with_the_candidates(column):
    with pytest.raises(InvalidInputError, match=f'no column "{column}".*Try B'):
        find(TWO, column)


def test_the_limit_is_named_with_the_count():
    assert len(find_questions(as_csv([[MFA]] * MAX_QUESTIONS), name="form.csv")) == MAX_QUESTIONS
    with pytest.raises(InvalidInputError, match="has 1,001 questions, and the limit is 1,000"):
        find_questions(saved(book(One=[[MFA]] * MAX_QUESTIONS, Two=[[KEYS]])), name="form.xlsx")


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b"", "form.csv", "empty"),
        (b"%PDF-1.7", "form.xlsx", "must be an xlsx, csv or docx file, and this one is pdf"),
        (docx(), "form.docx", "has no table"),
        (MFA.encode(), "form.txt", "this one is txt"),
        (vendor_form()[:-200], "form.xlsx", "truncated or damaged"),
        (zipped(unzipped(vendor_form()), 0).replace(b"IHDR", b"XXXX"), "form.xlsx", "image1.png cannot be read"),
        (b"ID,Question\n", "form.csv", "No questions"),
        (b"a,b\n1,2\n3,4\n", "form.csv", "No questions"),
        (b'ID,Question\n1,"Is it on?\n2,Is it off?\n', "form.csv", "quote in row 2 is never closed"),
        (f"ID,Question\n1,{MFA}\n2,{KEYS}\n".encode(), "form.csv", "row 3 seems to be cut in two"),
        (saved(book(Form=[["Question"], ["=Other!A1"]])), "form.xlsx", "row 2, column A of sheet Form has no saved"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(data, name, cause):
    with pytest.raises(InvalidInputError, match=cause):
        find_questions(data, name=name)
