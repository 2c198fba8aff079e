import textwrap

import pytest

from clausegate.core.errors import UnreadableError
from clausegate.core.reading import Reading
from clausegate.reading import read
from tests.unit.reading.files import block_with, lines, locate

CLAUSES = [
    "1. Payment",
    "1.1 The customer must pay each invoice within thirty days of the date on which it was sent, as set out in Section"
    " 4.2 of the order, unless it disputes that invoice in good faith.",
    "1.2 The supplier may charge for:",
    "(a) travel that the customer approved in writing before it was booked by the supplier or any of its agents; and",
    "(b) materials.",
]


def text(*paragraphs):
    return read("\n\n".join(paragraphs).encode(), name="a.txt")


@pytest.mark.parametrize("gap", ["\n", "\n\n", "\r\n \r\n"])
@pytest.mark.parametrize("width", [60, 72, 114, 999])
def test_paragraphs_are_the_same_however_text_is_wrapped_and_spaced(gap, width):
    reading = read(gap.join(textwrap.fill(clause, width) for clause in CLAUSES).encode(), name="a.txt")
    assert lines(reading) == CLAUSES
    assert (locate(reading, "materials"), block_with(reading, "materials").parent) == ("§1.2(b)", 2)


def test_a_heading_that_runs_into_its_clause_stands_over_it():
    reading = text("7. Governing Law. The laws of Ontario apply.")
    assert lines(reading) == ["7. Governing Law.", "The laws of Ontario apply."]
    assert reading.blocks[1].headings == ("7. Governing Law",)


def test_a_number_in_sentence_case_is_a_heading_only_over_its_subclauses():
    reading = text("Send these.", "1. Signed order form", "2. Governing law", "2.1 The laws of Ireland apply.")
    assert block_with(reading, "Ireland").headings == ("2. Governing law",)
    assert [block_with(reading, words).kind for words in ("order form", "Governing law")] == ["item", "heading"]


def test_i_is_a_letter_after_h_and_a_numeral_elsewhere():
    reading = text("1. Fees", "(a) pay for:", "(i) rent;", "(ii) tax;", *(f"({c}) pay fee {c};" for c in "bcdefghi"))
    assert (locate(reading, "tax"), locate(reading, "fee i")) == ("§1(a)(ii)", "§1(i)")


@pytest.mark.parametrize(
    "mention",
    [["Appendix A contains the forms."], ["These apply:", "Schedule 1 Prices", "Schedule 2 Service Levels"]],
)
def test_a_schedule_that_is_only_mentioned_opens_nothing(mention):
    reading = text("3. Scope", *mention, "3.1 Rent is due.", "Schedule 1 Prices", "1.1 Tax is extra.")
    assert (locate(reading, "Rent"), locate(reading, "Tax")) == ("§3.1", "§1.1, Schedule 1")


def test_underlined_headings_and_spaced_tables_are_read_in_plain_text():
    reading = text("Retention\n=========", "Record     Owner     Years\nTax        Finance   7\nPay        People    6")
    assert lines(reading)[-1] == "Record: Pay | Owner: People | Years: 6"
    assert reading.blocks[-1].headings == ("Retention",)


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        ("The tenant’s fee is £5 – “net”.", "cp1252"),
        ("Fee: £500", "cp1252"),
        ("Ver os nºs 3 e 4: 10 m²x3, com a letra Ñ no fim.", "cp1252"),
        ("Le café coûte 5 € à Genève. Größe: 3 m².", "cp1252"),
        ("The tenant’s fee is £5.", "utf-16"),
    ],
)
def test_other_encodings_give_the_same_text(words, encoding):
    assert read(words.encode(encoding), name="a.txt").text == words


@pytest.mark.parametrize(
    "data",
    [
        "Арендатор обязан платить.".encode("cp1251"),
        "Opłata wynosi 500 złotych.".encode("cp1250"),
        "The tenant’s fee is £500.".encode("mac_roman"),
        "The fee is £500.".encode("cp850"),
        "料金は五百円です。".encode("cp932"),
        "The tenant’s fee is £500.".encode("utf-16-be"),
        b"Rent is due. " * 500 + "The tenant’s fee".encode() + " is £500.".encode("cp1252"),
    ],
    ids=["cp1251", "cp1250", "mac", "dos", "japanese", "utf-16 with no mark", "two encodings"],
)
def test_text_that_would_be_garbled_is_refused_with_the_remedy(data):
    with pytest.raises(UnreadableError, match=r"[Ss]ave it as UTF-8"):
        read(data, name="a.txt")


@pytest.mark.parametrize("delimiter", ",;\t|")
def test_the_delimiter_is_found_below_a_title_and_among_other_punctuation(delimiter):
    table = 'Fees for 2027\n\nName#Fee#Note\nAcme#"1,50"#The owner\'s\nBirch#"2,75"#"Late; twice"\n'
    reading = read(table.replace("#", delimiter).encode(), name="a.csv")
    assert lines(reading)[-1] == "Name: Birch | Fee: 2,75 | Note: Late; twice"


def test_markdown_gives_structure_without_markup():
    source = (
        "---\ntitle: Keys\n---\n# Rules\n\nSend **keys** to <Company name>.[^a] Wait ~~30~~ 60 days.\n\n"
        "3. Third\n   - inner\n\n| Key | Owner | Days |\n|---|---|---|\n| Root | IT | 90 |\n\n[^a]: Never by email.\n"
    )
    reading = read(source.encode(), name="a.md")
    assert reading.title == "Keys"
    assert lines(reading)[1:] == [
        "Rules",
        "Send keys to <Company name>. Wait 60 days.",
        "Never by email.",
        "3. Third",
        "inner",
        "Key: Root | Owner: IT | Days: 90",
    ]
    assert Reading.from_json(reading.to_json()) == reading


def test_a_web_page_gives_what_a_visitor_sees():
    page = (
        "<html><nav><a href='/'>Home</a></nav><script>run()</script><h1>Rules</h1><p hidden>Old.</p>"
        "<p>Keep 10<sup>6</sup> <b>rec</b>ords:</p><ol type='a' start='2'><li>for tax</li></ol>"
        "<table><tr><th>Record<th>Team<tr><td>Tax<td rowspan=2>Finance<tr><td>Pay</table></html>"
    )
    reading = read(page.encode(), name="page.txt")
    assert lines(reading, "aside") == ["Home"]
    assert lines(reading)[1:] == [
        "Rules",
        "Keep 10⁶ records:",
        "b. for tax",
        "Record: Tax | Team: Finance",
        "Record: Pay | Team: Finance",
    ]


def test_page_numbers_and_running_lines_of_printed_text_do_not_cut_a_sentence():
    filler = "The supplier keeps a record. " * 15
    pages = [part for n in (1, 2, 3) for part in (f"{filler}Notice {n} runs for", "Acme Ltd", str(n), "ten days.")]
    reading = text(*pages)
    assert lines(reading, "paragraph") == [f"{filler}Notice {n} runs for ten days." for n in (1, 2, 3)]
    assert lines(reading, "aside") == ["Acme Ltd"]


def test_clauses_that_conversion_ran_together_get_their_own_numbers():
    filler = "The supplier keeps a record. " * 10
    reading = text(f"2.1 {filler}2.2 Rent is due under SECTION 9.1 The Fees. 3. TAXES 3.1 Tax is extra.")
    assert (locate(reading, "The Fees"), locate(reading, "Tax is")) == ("§2.2", "§3.1")


def test_what_pasting_leaves_behind_is_dropped():
    assert lines(read("#\xa0Rules\n\n\x1b[32mLock it.\x1b[0m\0\n".encode(), name="a.md")) == ["Rules", "Lock it."]
    assert read(b"```csv\nID,Rule,Team\nC-1,Lock,IT\n```\n", name="a.csv").text == "ID: C-1 | Rule: Lock | Team: IT"


def test_the_line_numbers_beside_a_listing_are_not_read():
    page = "<html><table><tr><td><pre>1\n2</pre><td><pre>Set the flag.\n\nRestart it.</pre></table></html>"
    assert lines(read(page.encode(), name="a.html")) == ["Set the flag.", "Restart it."]


def test_a_numbered_line_with_no_full_stop_does_not_swallow_the_next():
    items = ["1. Invoices and all the letters that go with them are kept for 7 years", "2. Logs are kept for 90 days"]
    assert lines(read("\n".join(items).encode(), name="a.txt")) == items
