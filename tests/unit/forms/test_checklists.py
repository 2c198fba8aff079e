import pytest

from clausegate.core.errors import InvalidInputError
from clausegate.forms.checklists import read_checklist
from tests.unit.forms.forms import as_csv, book, saved

ITEMS = ["Term", "Which law governs?", "Provider must notify us of an incident, in writing, within 24 hours."]
RULES = ["Access is reviewed every quarter.", "Backups must be encrypted at rest.", "Staff are trained every year."]


def xlsx(**sheets):
    return saved(book(**sheets))


def items(data, name, **columns):
    return read_checklist(data, name=name, columns=columns and {"": columns["column"]})[0]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.txt", "\n".join(ITEMS).encode()),
        ("A.TXT", ("# Ours\r\n\r\n" + " \r\n".join(ITEMS) + "\r\n\r\n").encode("utf-16")),
        ("a.csv", as_csv([[item] for item in ITEMS], "utf-8-sig")),
        ("a.csv", "\n".join(["Item", *ITEMS]).encode()),
        ("a.csv", as_csv([["Vendor review"], [], ["Item"], *([item] for item in ITEMS)])),
        ("a.csv", as_csv([["Item", "Notes"], *([item, "Ask the vendor about this one."] for item in ITEMS)])),
        ("a.csv", as_csv([["Area", "Question"], *(["Legal", item] for item in ITEMS)])),
        ("a.xlsx", xlsx(List=[["Requirement"], *([item] for item in ITEMS)], Empty=[])),
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(name, data):
    assert items(data, name) == ITEMS


def test_the_requirements_of_a_framework_are_found_beside_its_other_columns():
    rows = [["ID", "Control", "Owner"], *([f"C-{n}", rule, "IT"] for n, rule in enumerate(RULES))]
    assert items(as_csv(rows), "a.csv") == items(xlsx(Controls=rows), "a.xlsx") == RULES


def test_two_likely_columns_must_be_chosen_between():
    rows = [["Old", "New"], *([rule, rule.upper()] for rule in RULES)]
    with pytest.raises(InvalidInputError, match="not clear"):
        items(as_csv(rows), "a.csv")
    assert items(as_csv(rows), "a.csv", column="Old") == RULES


def test_another_format_is_refused_by_name():
    with pytest.raises(InvalidInputError, match="txt, csv or xlsx file, and this one is pdf"):
        items(b"%PDF-1.4\n", "a.pdf")
