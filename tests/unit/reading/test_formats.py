"""Slides, mail, web archives, Rich Text and OpenDocument text."""

from email.message import EmailMessage

import pytest
from pptx.util import Inches

from clausegate.app.documents.atomize import atomize
from clausegate.reading import read
from tests.unit.reading.files import docx, lines, locate, mail, odt, para, pdf, pptx, rtf, text_box, xlsx

RULE = "Staff must lock their screens."


def test_a_slide_is_read_from_its_title_down_and_cited_by_number():
    def second(shapes):
        text_box(shapes, "Logs are kept for 90 days.", top=4)
        text_box(shapes, RULE, top=2)
        shapes.title.text = "Access"

    reading = read(pptx(lambda shapes: text_box(shapes, "Welcome."), second))
    assert lines(reading) == ["Welcome.", "Access", RULE, "Logs are kept for 90 days."]
    assert locate(reading, "90 days") == "slide 2, Access"


def test_a_table_on_a_slide_gives_rows_with_their_labels():
    def table(shapes):
        grid = shapes.add_table(3, 2, Inches(1), Inches(2), Inches(6), Inches(2)).table
        for cell, text in zip(grid.iter_cells(), ["Record", "Kept", "Invoices", "7 years", "Logs", ""], strict=True):
            cell.text = text

    assert lines(read(pptx(table))) == ["Record: Invoices | Kept: 7 years", "Record: Logs"]


def test_hidden_slides_and_speakers_notes_are_left_out_with_a_note():
    def noted(shapes):
        text_box(shapes, RULE)
        shapes.parent.notes_slide.notes_text_frame.text = "Nobody does this."

    def hidden(shapes):
        text_box(shapes, "An old rule.")
        shapes.parent._element.set("show", "0")

    reading = read(pptx(noted, hidden))
    assert (reading.text, len(reading.notes), reading.doubts) == (RULE, 2, ())


def test_a_mail_gives_its_headers_its_body_and_its_attachments():
    attached = {"terms.docx": docx(para("Rent is due monthly.")), "fees.pdf": pdf(["Fees are fixed."])}
    reading = read(mail("Café staff agree to the terms.", attached))
    assert reading.title == "Renewal"
    assert locate(reading, "legal@example.com") == "mail header"
    assert "Café staff agree to the terms." in lines(reading)
    assert locate(reading, "Rent is due").startswith("attachment terms.docx")
    assert locate(reading, "Fees are fixed") == "attachment fees.pdf, p. 1"


def test_an_attachment_that_cannot_be_read_is_named():
    result = atomize(mail(RULE, {"old.zip": b"PK\x03\x04 cut"}), name="a.eml")
    assert "Attachment that was not read: old.zip" in result.text
    assert any("old.zip" in note for note in result.notes)


def test_of_two_alternatives_only_the_page_is_read_and_a_forwarded_mail_too():
    message, inner = EmailMessage(), EmailMessage()
    for each in (message, inner):
        each["From"], each["To"] = "a@example.com", "b@example.com"
    inner.set_content("Notice is 60 days.")
    message.set_content(RULE)
    message.add_alternative(f"<p>{RULE}</p><p style='display:none'>Preview text.</p>", subtype="html")
    message.add_attachment(inner)
    text = read(message.as_bytes()).text
    assert (text.count(RULE), "Preview" in text, "Notice is 60 days." in text) == (1, False, True)


def test_a_confluence_export_named_doc_is_read_as_its_page():
    message = EmailMessage()
    message["Subject"] = "Exported From Confluence"
    page = f"<html><body><h1>Access</h1><p>{RULE} It costs €5 a seat{', or less' * 12}.</p></body></html>"
    message.add_related(page, subtype="html", cte="quoted-printable")
    result = atomize(message.as_bytes(), name="Access.doc")
    assert result.text == f"Access\n{RULE} It costs €5 a seat{', or less' * 12}."
    assert result.gate_decision.decision == "accept"


@pytest.mark.parametrize("ending", [b"\r\n", b"\r"])
def test_a_mail_reads_the_same_with_any_line_ending(ending):
    assert read(mail(RULE).replace(b"\n", ending)) == read(mail(RULE))


def test_a_typed_memo_is_not_taken_for_mail():
    assert read(b"From: Legal\nTo: All staff\nSubject: Rent\n\nRent is due.\n", name="memo.txt").format == "txt"


def test_rich_text_keeps_its_letters_headings_and_tables():
    row = r"\trowd\cellx2000\cellx4000\pard\intbl {}\cell {}\cell\row "
    rows = "".join(row.format(*cells) for cells in (("Record", "Kept"), ("Invoices", "7 years"), ("Logs", "90 days")))
    reading = read(rtf(rf"\pard\outlinelevel0 Fees\par\pard The caf\'e9 pays \u8364?5\emdash net.\par {rows}\pard"))
    assert lines(reading) == [
        "Fees",
        "The café pays €5—net.",
        "Record: Invoices | Kept: 7 years",
        "Record: Logs | Kept: 90 days",
    ]
    assert locate(reading, "café") == "Fees"


def test_a_rich_text_cell_that_spans_columns_does_not_shift_the_labels():
    def row(*cells):
        edges = "".join(rf"\cellx{edge}" for _, edge in cells)
        return rf"\trowd{edges}\pard\intbl " + "".join(rf"{text}\cell " for text, _ in cells) + r"\row "

    rows = row(("Role", 4000), ("Duty", 6000))
    rows += "".join(row((team, 2000), ("Director", 4000), ("Signs plans", 6000)) for team in ("Legal", "IT"))
    assert lines(read(rtf(rows)))[0] == "Role: Legal | Role: Director | Duty: Signs plans"


def test_an_opendocument_heading_whose_style_has_no_number_takes_none():
    styles = '<text:outline-style><text:outline-level-style text:level="1" style:num-format="1"/></text:outline-style>'
    styles += '<style:style style:name="Plain" style:list-style-name=""/>'
    heading = '<text:h text:outline-level="1" text:style-name="{}">{}</text:h><text:p>Read it.</text:p>'
    body = heading.format("Plain", "Preface") + heading.format("", "Rent")
    assert lines(read(odt(body, styles)), "heading") == ["Preface", "1 Rent"]


def test_opendocument_lists_have_the_numbers_that_writer_shows():
    levels = (
        '<text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="."/>'
        '<text:list-level-style-number text:level="2" style:num-format="1" text:display-levels="2"/>'
    )

    def item(text, *inner):
        below = f"<text:list>{''.join(inner)}</text:list>" if inner else ""
        return f"<text:list-item><text:p>{text}</text:p>{below}</text:list-item>"

    items = item("Rent", item("Rent is due monthly.")) + item("Notice", item("It is written."), item("It is signed."))
    body = f'<text:list text:style-name="L">{items}</text:list>'
    reading = read(odt(body, f'<text:list-style style:name="L">{levels}</text:list-style>'))
    assert [locate(reading, words) for words in ("monthly", "signed")] == ["§1.1", "§2.2"]


OWNER = "Owner: Chief Privacy Officer"


def on_each_page(canvas):
    canvas.drawString(72, 760, OWNER)
    canvas.drawString(72, 640, f"Rule number {'one two three'.split()[canvas.getPageNumber() - 1]} applies to staff.")
    canvas.drawString(300, 30, f"Page {canvas.getPageNumber()} of 3")


MARGINS = {
    "docx": lambda: docx(para(RULE), header=para(OWNER), footer=para(OWNER)),
    "pdf": lambda: pdf(*[on_each_page] * 3),
    "md": lambda: f"---\n{OWNER}\nlayout: page\n---\n\n{RULE}\n".encode(),
    "rtf": lambda: rtf(rf"{{\header {OWNER}\par}}{RULE}\par"),
    "xlsx": lambda: xlsx([["Team", "Rule"], ["IT", RULE]], lambda sheet: setattr(sheet.oddHeader.left, "text", OWNER)),
}


@pytest.mark.parametrize("kind", MARGINS)
def test_a_fact_in_a_header_or_front_matter_can_be_cited_once(kind):
    reading = read(MARGINS[kind](), name=f"policy.{kind}")
    assert lines(reading, "metadata") == [OWNER]
    assert reading.text.count(OWNER) == 1
