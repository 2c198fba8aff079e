import io

import pytest
from docx import Document
from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from clausegate.reading import read
from tests.unit.reading.files import block_with, cell, docx, lines, locate, para, run, table

CHANGE = "<w:del><w:r><w:delText>30</w:delText></w:r></w:del><w:ins><w:r><w:t>60</w:t></w:r></w:ins>"
FOOTNOTE = '<w:r><w:footnoteReference w:id="7"/></w:r>'


def level(depth, kind, text, start=1, more=""):
    return (
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="{start}"/><w:numFmt w:val="{kind}"/>{more}'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
    )


def numbering(*levels, second=""):
    return (
        f'<w:abstractNum w:abstractNumId="0">{"".join(levels)}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
        f'<w:num w:numId="2"><w:abstractNumId w:val="0"/>{second}</w:num>'
    )


def numbers(*places, rules):
    paragraphs = (para("The tenant pays.", number=place) for place in places)
    return [line.removesuffix("The tenant pays.").strip() for line in lines(read(docx(*paragraphs, numbering=rules)))]


def test_tracked_changes_read_as_accepted_and_are_noted():
    changed = para("Notice is ", CHANGE, " days.")
    reading = read(docx(changed, table(["Plan", "Days", "Owner"], ["Basic", para(CHANGE), "Legal"])))
    assert lines(reading) == ["Notice is 60 days.", "Plan: Basic | Days: 60 | Owner: Legal"]
    assert "unresolved tracked changes" in reading.notes[0]


def test_deleted_rows_paragraphs_and_moved_text_are_gone_and_take_no_number():
    gone = para(
        "<w:del><w:r><w:delText>Old.</w:delText></w:r></w:del>", number=(1, 0), properties="<w:rPr><w:del/></w:rPr>"
    )
    moved = para(f"<w:moveFrom>{run('Moved away. ')}</w:moveFrom>", "Rent is due.", number=(1, 0))
    rows = table(["Plan", "Days", "Owner"], ["<w:trPr><w:del/></w:trPr>", "Old", "1", "A"], ["New", "2", "B"])
    reading = read(docx(gone, moved, rows, numbering=numbering(level(0, "decimal", "%1."))))
    assert lines(reading) == ["1. Rent is due.", "Plan: New | Days: 2 | Owner: B"]


@pytest.mark.parametrize(("setting", "note"), [("<w:strike/>", "struck-out"), ("<w:vanish/>", "cannot see")])
def test_struck_and_hidden_text_is_left_out_and_noted(setting, note):
    reading = read(docx(para("Pay in ", run("30", setting), run("60", '<w:strike w:val="0"/>'), " days.")))
    assert reading.text == "Pay in 60 days."
    assert note in reading.notes[0]


def test_a_list_counts_from_its_start_and_inner_levels_begin_again():
    rules = numbering(level(0, "decimal", "%1.", 3), level(1, "decimal", "%1.%2"), level(2, "lowerRoman", "(%3)"))
    places = [(1, 0), (1, 1), (1, 2), (1, 2), (1, 1), (1, 2), (1, 0), (1, 1)]
    assert numbers(*places, rules=rules) == ["3.", "3.1", "(i)", "(ii)", "3.2", "(i)", "4.", "4.1"]


def test_a_level_with_no_number_shows_none_and_list_zero_is_no_list():
    rules = numbering(level(0, "none", ""), level(1, "lowerLetter", "(%2)"))
    assert numbers((1, 0), (1, 1), (0, 1), (1, 1), (1, 0), (1, 1), rules=rules) == ["", "(a)", "", "(b)", "", "(a)"]


def test_a_second_list_goes_on_counting_unless_it_restarts():
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>'
    places, plain = [(1, 0), (1, 0), (2, 0), (2, 0)], level(0, "decimal", "%1.")
    assert numbers(*places, rules=numbering(plain)) == ["1.", "2.", "3.", "4."]
    assert numbers(*places, rules=numbering(plain, second=restart)) == ["1.", "2.", "1.", "2."]


def test_legal_numbering_shows_a_roman_article_in_digits():
    rules = numbering(level(0, "upperRoman", "Article %1.", 4), level(1, "decimalZero", "%1.%2", more="<w:isLgl/>"))
    assert numbers((1, 0), (1, 1), rules=rules) == ["Article IV.", "4.01"]


def test_numbering_comes_through_a_chain_of_styles():
    styles = (
        '<w:style w:styleId="A"><w:name w:val="heading 1"/>'
        '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
        '<w:style w:styleId="B"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
        '<w:style w:styleId="C"><w:basedOn w:val="B"/></w:style>'
    )
    rules = numbering(level(0, "decimal", "%1"), level(1, "decimal", "%1.%2", more='<w:pStyle w:val="B"/>'))
    body = para("Payment", style="A"), para("Rent is due.", style="B"), para("Tax is extra.", style="C")
    reading = read(docx(*body, styles=styles, numbering=rules))
    assert lines(reading) == ["1 Payment", "1.1 Rent is due.", "1.2 Tax is extra."]
    assert locate(reading, "Tax") == "§1.2"
    assert block_with(reading, "Tax").headings == ("1 Payment",)


def test_styles_that_are_based_on_each_other_do_not_loop():
    styles = (
        '<w:style w:styleId="A"><w:basedOn w:val="B"/></w:style><w:style w:styleId="B"><w:basedOn w:val="A"/></w:style>'
    )
    assert read(docx(para("Rent is due.", style="A"), styles=styles)).text == "Rent is due."


def test_a_footnote_is_tied_to_its_sentence():
    notes = f'<w:footnote w:id="7">{para("Except on holidays.")}</w:footnote>'
    reading = read(docx(para("Reply in a day.", FOOTNOTE, " Keep a log."), footnotes=notes))
    note = block_with(reading, "holidays")
    assert lines(reading) == ["Reply in a day. Keep a log.", "Except on holidays."]
    assert (note.kind, note.parent, note.place) == ("footnote", 0, "footnote 1")
    assert reading.text[: note.anchor] == "Reply in a day."


def test_content_controls_are_read_and_an_unfilled_one_is_a_placeholder():
    def control(content, properties=""):
        return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"

    inline = para("Signed by ", control(run("Acme")), " on ", control(run("Date"), "<w:showingPlcHdr/>"), ".")
    assert lines(read(docx(control(para("Rent is due.")), inline))) == ["Rent is due.", "Signed by Acme on [Date]."]


def test_a_text_box_is_read_once():
    box = f"<w:txbxContent>{para('Keys are rotated.')}</w:txbxContent>"
    both = f"<mc:Choice><w:drawing>{box}</w:drawing></mc:Choice><mc:Fallback><w:pict>{box}</w:pict></mc:Fallback>"
    reading = read(docx(para("See the box.", f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>")))
    assert lines(reading) == ["See the box.", "Keys are rotated."]


def test_a_field_gives_its_result_and_a_check_box_its_state():
    def mark(kind, inner=""):
        return f'<w:r><w:fldChar w:fldCharType="{kind}">{inner}</w:fldChar></w:r>'

    link = mark("begin"), "<w:r><w:instrText>REF _x</w:instrText></w:r>", mark("separate"), "4.2", mark("end")
    box = mark("begin", "<w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData>"), mark("end")
    assert read(docx(para("See ", *link, ". ", *box, "Agreed."))).text == "See 4.2. ☒ Agreed."


def test_a_nested_table_keeps_its_headers_inside_the_outer_row():
    inner = table(["Tier", "Hours", "Channel"], ["Gold", "4", "Phone"], ["Silver", "8", "Email"])
    reading = read(docx(table(["Service", "Owner", "Response"], ["Support", "IT", cell(inner + para())])))
    assert reading.text == (
        "Service: Support | Owner: IT | Response: "
        "Tier: Gold, Hours: 4, Channel: Phone; Tier: Silver, Hours: 8, Channel: Email"
    )


def test_a_label_merged_down_reaches_every_row():
    first, rest = cell("Finance", '<w:vMerge w:val="restart"/>'), cell("", "<w:vMerge/>")
    reading = read(
        docx(table(["Record", "Team", "Years"], ["Tax", first, "7"], ["Pay", rest, "6"], ["Bills", rest, "5"]))
    )
    assert lines(reading)[-1] == "Record: Bills | Team: Finance | Years: 5"
    assert locate(reading, "Bills") == "table 1, row 4"


@pytest.mark.parametrize(
    ("rows", "last"),
    [
        ([["Data", "Kept for"], ["Invoices", "Seven years"], ["Logs", "90 days"]], "Data: Logs | Kept for: 90 days"),
        ([["Team", "Work"], ["Finance", "File taxes"], ["Finance", "Pay staff"]], "Team: Finance | Work: Pay staff"),
        ([["Owner", "Legal"], ["Version", "2"], ["Review", "12 months"]], "Review: 12 months"),
    ],
)
def test_two_plain_columns_are_told_from_a_form_by_their_values(rows, last):
    assert lines(read(docx(table(*rows))))[-1] == last


def test_a_long_cell_keeps_its_statements_apart():
    duties = [
        "Approves every request for access to production systems",
        "Reviews the list of accounts at the end of each quarter",
    ]
    reading = read(docx(table(["Role", "Team", "Duties"], ["Owner", "IT", "".join(map(para, duties))])))
    assert reading.text.endswith("Duties: " + "\n".join(duties))


def test_a_file_from_another_producer_gives_title_headings_lists_and_margins():
    document, buffer = Document(), io.BytesIO()
    document.sections[0].header.paragraphs[0].text = "Internal use"
    document.add_heading("Travel Policy", 0)
    document.add_heading("Claims", 1)
    document.add_paragraph("A claim must have:")
    document.add_paragraph("a receipt", "List Bullet")
    document.add_paragraph("in the original", "List Bullet 2")
    document.add_paragraph("a signature", "List Bullet")
    document.save(buffer)
    reading = read(buffer.getvalue())
    assert reading.title == "Travel Policy"
    assert [(block.headings[-1], block.parent) for block in reading.blocks[3:6]] == [
        ("Claims", 2),
        ("Claims", 3),
        ("Claims", 2),
    ]
    assert lines(reading, "aside") == ["Internal use"]


def test_steps_that_carry_a_stray_outline_level_stay_in_their_section():
    document, buffer = Document(), io.BytesIO()
    document.add_heading("5.1 Onboarding", 2)
    for step in ("Ask the vendor.", "Did the vendor reply in time?", "File the reply."):
        properties = document.add_paragraph(step, "List Paragraph")._p.get_or_add_pPr()
        properties.get_or_add_numPr().get_or_add_numId().val = document.styles[
            "List Number"
        ].element.pPr.numPr.numId.val
        properties.append(OxmlElement("w:outlineLvl", {qn("w:val"): "1"}))
    document.save(buffer)
    reading = read(buffer.getvalue())
    assert [locate(reading, words) for words in ("Did the", "File the")] == ["§5.1(2)", "§5.1(3)"]
