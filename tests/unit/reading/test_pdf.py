import textwrap

import pytest
from reportlab.platypus import PageBreak, Paragraph, Table

from clausegate.app.documents.atomize import atomize
from clausegate.core.errors import UnreadableError
from clausegate.reading import read
from tests.unit.reading.files import block_with, column, lines, locate, pdf, scan, typeset

FIRST = (
    "The supplier must keep a record of every request for access and must show that record to the customer "
    "within ten days of being asked for it in writing by an officer of the customer."
)
SECOND = (
    "The customer may inspect the premises once in each year and must give the supplier at least thirty days "
    "of notice before it does so unless the law requires an earlier visit."
)
GRID = [("GRID", (0, 0), (-1, -1), 0.5, "black")]
STRIPES = [("LINEBELOW", (0, 0), (-1, -1), 0.5, "black")]


def wrapped(text, width=44):
    return textwrap.wrap(text, width)


def test_pages_are_named_by_their_labels():
    def page(text, index, style):
        return lambda canvas: (column(canvas, [text]), style and canvas.addPageLabel(index, style, 1))

    data = pdf(page("A preface.", 0, "ROMAN_LOWER"), page("Rent is due.", 1, "ARABIC"), page("Tax is extra.", 2, None))
    assert [locate(read(data), word) for word in ("preface", "Rent", "Tax")] == [
        "p. i (1 in the file)",
        "p. 1 (2 in the file)",
        "p. 2 (3 in the file)",
    ]


def test_one_page_is_page_one_and_markdown_read_after_it_has_none():
    assert locate(read(pdf(["Rent is due."])), "Rent") == "p. 1"
    assert locate(read(b"# Rent\n\nIt is due.\n", name="a.md"), "due") == "Rent"


@pytest.mark.parametrize("order", ["by column", "right first", "by line"])
def test_columns_are_read_down_in_whatever_order_they_were_drawn(order):
    words = wrapped(f"{FIRST} {SECOND}")
    placed = [(72 + 240 * (n // 5), 640 - 12 * (n % 5), text) for n, text in enumerate(words)]
    key = {"by column": lambda at: at[0], "right first": lambda at: -at[0], "by line": lambda at: -at[1]}[order]
    reading = read(pdf(lambda canvas: [canvas.drawString(*at) for at in sorted(placed, key=key)]))
    assert reading.text == f"{FIRST} {SECOND}"


def test_the_wide_spaces_of_justified_columns_are_not_taken_for_cells():
    def draw(canvas):
        for left, text in ((72, FIRST), (320, SECOND)):
            for n, line in enumerate(wrapped(text, 30)):
                spare = 190 - canvas.stringWidth(line, "Helvetica", 10)
                canvas.drawString(left, 640 - 12 * n, line, wordSpace=0 if "." in line else spare / line.count(" "))

    assert lines(read(pdf(draw))) == [FIRST, SECOND]


def test_numbers_far_out_in_the_margin_stay_with_their_clauses():
    def draw(canvas):
        for n, texts in enumerate([("2.1", "Rent is due monthly."), ("2.2", "Tax is extra.")]):
            canvas.drawString(72, 700 - 20 * n, texts[0])
            canvas.drawString(170, 700 - 20 * n, texts[1])

    assert locate(read(pdf(draw)), "Tax") == "p. 1, §2.2"


@pytest.mark.parametrize("count", [2, 3])
def test_a_sentence_runs_across_pages_past_headers_and_footers(count):
    def page(number, texts):
        def draw(canvas):
            canvas.drawString(72, 760, "Acme Supplier Standard")
            canvas.drawString(280, 40, f"Page {number} of {count}")
            column(canvas, texts, top=720)

        return draw

    words = wrapped(FIRST)
    reading = read(pdf(*[page(1, words[:2]), page(2, words[2:]), page(3, wrapped(SECOND))][:count]))
    assert lines(reading, "paragraph") == [FIRST, SECOND][: count - 1]
    assert lines(reading, "aside") == ["Acme Supplier Standard"]
    assert (locate(reading, FIRST), locate(reading, "an officer")) == ("pp. 1–2", "p. 2")


def test_like_sentences_at_the_top_of_pages_are_not_taken_for_a_header():
    rules = [f"Notice is {days} days." for days in (30, 31, 32)]
    assert lines(read(pdf(*(lambda canvas, r=r: canvas.drawString(72, 750, r) for r in rules))), "paragraph") == rules


def test_a_hyphen_goes_where_it_broke_a_word_and_stays_where_it_belongs():
    texts = ["The supplier must keep all confi-", "dential papers from any third-", "party agent, and use role-"]
    reading = read(pdf([*texts, "based access. A role-based list of", "confidential papers is kept."]))
    assert "all confidential papers from any third-party agent, and use role-based access." in reading.text


@pytest.mark.parametrize("style", [GRID, STRIPES, []], ids=["grid", "stripes", "bare"])
@pytest.mark.parametrize("repeat", [0, 1])
def test_every_row_of_a_table_over_pages_keeps_the_header(style, repeat):
    rows = [[f"C-{n}", f"Team {n % 7}", f"{n} days"] for n in range(1, 91)]
    reading = read(typeset(Table([["Control", "Owner", "Deadline"], *rows], style=style, repeatRows=repeat)))
    assert lines(reading) == [f"Control: {a} | Owner: {b} | Deadline: {c}" for a, b, c in rows]
    assert locate(reading, "C-90") == "p. 3, table 1, row 91"


@pytest.mark.parametrize("style", [GRID, STRIPES, []], ids=["grid", "stripes", "bare"])
def test_wrapped_cells_stay_whole_and_prose_stays_outside(style):
    rows = [
        ["Party", "Duty", "Owner"],
        ["Supplier", Paragraph(FIRST), "Legal"],
        ["Customer", Paragraph(SECOND), "Audit"],
    ]
    table = Table(
        rows, [80, 220, 80], style=[*style, ("VALIGN", (0, 0), (-1, -1), "TOP")], spaceBefore=12, spaceAfter=12
    )
    assert lines(read(typeset(Paragraph("Duties follow."), table, Paragraph("That is all.")))) == [
        "Duties follow.",
        f"Party: Supplier | Duty: {FIRST} | Owner: Legal",
        f"Party: Customer | Duty: {SECOND} | Owner: Audit",
        "That is all.",
    ]


def test_rows_that_share_one_ruled_box_stay_apart():
    rows = [["Item", "Team", "Cost"], ["Audit", "Legal", "$5"], ["Scan", "IT", "$7"], ["Total", "All", "$12"]]
    style = [("BOX", (n, a), (n, b), 0.5, "black") for n in range(3) for a, b in ((0, 0), (1, 2), (3, 3))]
    assert lines(read(typeset(Table(rows, style=style)))) == [
        f"Item: {a} | Team: {b} | Cost: {c}" for a, b, c in rows[1:]
    ]


def test_a_lone_row_on_the_next_page_keeps_the_header():
    rows = [["Control", "Owner", "Due"], ["C-1", "IT", "Daily"], ["C-2", "HR", "Monthly"]]
    reading = read(typeset(Table(rows, 90), PageBreak(), Table([["C-3", "Legal", "Yearly"]], 90)))
    assert lines(reading)[-1] == "Control: C-3 | Owner: Legal | Due: Yearly"


def test_a_contents_list_is_never_cited():
    contents = Table([["Scope", "1"], ["Payment", "2"], ["Notices", "4"]], [300, 40], spaceBefore=12, spaceAfter=24)
    reading = read(typeset(Paragraph("<b>Contents</b>"), contents, Paragraph("Rent is due.")))
    assert lines(reading, "aside") == ["Scope 1 Payment 2 Notices 4"]


def test_a_cell_merged_down_reaches_every_row():
    rows = [["Record", "Team", "Years"], ["Tax", "Finance", "7"], ["Pay", "", "6"]]
    reading = read(typeset(Table(rows, style=[*GRID, ("SPAN", (1, 1), (1, 2))])))
    assert lines(reading) == ["Record: Tax | Team: Finance | Years: 7", "Record: Pay | Team: Finance | Years: 6"]


def test_a_footnote_is_tied_to_its_mark_and_does_not_cut_the_sentence():
    words = wrapped(FIRST)

    def first(canvas):
        column(canvas, words[:2], top=120)
        canvas.setFont("Helvetica", 6)
        canvas.drawString(72 + canvas.stringWidth(words[0], "Helvetica", 10), 124, "1")
        canvas.setFont("Helvetica", 8)
        canvas.drawString(72, 80, "1 Spoken requests count too.")

    reading = read(pdf(first, words[2:]))
    assert lines(reading) == [FIRST, "Spoken requests count too."]
    assert reading.text[: reading.blocks[1].anchor] == words[0]


def test_headings_clauses_and_items_are_found_by_their_type():
    def draw(canvas):
        canvas.setFont("Helvetica-Bold", 14)
        canvas.drawString(72, 670, "5. Audits")
        canvas.setFont("Helvetica", 10)
        column(canvas, ["5.2 The supplier must give the customer:", "(a) its logs; and", "(b) its reports."])

    reading = read(pdf(draw))
    item = block_with(reading, "reports")
    assert (item.headings, item.parent, locate(reading, "reports")) == (("5. Audits",), 1, "p. 1, §5.2(b)")


def test_struck_letters_of_a_redline_are_left_out():
    reading = read(
        typeset(Paragraph("Notice is <strike>30</strike><u>60</u> days <strike>or else longer</strike> in all."))
    )
    assert reading.text == "Notice is 60 days in all."
    assert "struck-out" in reading.notes[0]


def test_a_page_drawn_sideways_is_read_and_a_watermark_is_set_aside():
    def draw(canvas):
        canvas.rotate(90)
        column(canvas, wrapped(FIRST), top=-100)
        canvas.rotate(-45)
        canvas.drawString(300, 100, "DRAFT COPY")

    reading = read(pdf(draw))
    assert (lines(reading, "paragraph"), lines(reading, "aside")) == ([FIRST], ["DRAFT COPY"])


def test_what_was_typed_into_a_form_is_read():
    def draw(canvas):
        canvas.drawString(72, 640, "Notice period:")
        canvas.acroForm.textfield(name="notice", value="45 days", x=140, y=634, height=18, fontSize=10, borderWidth=0)

    assert read(pdf(draw)).text == "Notice period: 45 days"


def watermarked(canvas):
    scan(canvas)
    canvas.drawString(200, 400, "Scanned with a trial version of the scanner")


def garbled(canvas):
    column(canvas, wrapped("".join(chr(ord(c) + 3) if c.isalpha() and c < "x" else c for c in FIRST + SECOND), 80))


@pytest.mark.parametrize("bad", [scan, lambda canvas: scan(canvas, 72), watermarked, garbled])
def test_a_page_that_cannot_be_read_is_named_and_never_accepted(bad):
    mixed = atomize(pdf([*wrapped(FIRST), "", *wrapped(SECOND)], bad), name="a.pdf").gate_decision
    assert mixed.decision != "accept"
    assert "unread page 2" in mixed.rationale
    with pytest.raises(UnreadableError, match="no legible text on pages 1–2"):
        read(pdf(bad, bad))


@pytest.mark.parametrize(("lead", "unread"), [("The signed form follows.", ("2",)), ("Figure 1 shows the flow.", ())])
def test_a_picture_under_a_running_header_is_unread_unless_the_text_calls_it_a_figure(lead, unread):
    def page(draw):
        return lambda canvas: (canvas.drawString(72, 760, "Acme Supplier Standard"), draw(canvas))

    reading = read(pdf(page(lambda canvas: column(canvas, [lead])), page(lambda canvas: scan(canvas, 72))))
    assert reading.unread_pages == unread
    assert reading.notes == (() if unread else ("Any text in the pictures on page 2 was not read.",))


def test_a_blank_page_is_not_unread():
    assert read(pdf(wrapped(FIRST), [], wrapped(SECOND))).unread_pages == ()


def test_only_a_password_to_open_stops_the_reading():
    from reportlab.lib.pdfencrypt import StandardEncryption

    with pytest.raises(UnreadableError, match="password-protected"):
        read(pdf(["Rent is due."], encrypt="secret"))
    assert read(pdf(["Rent is due."], encrypt=StandardEncryption("", "owner", canCopy=0))).text == "Rent is due."


@pytest.mark.parametrize("filled", [0, 1])
def test_bullets_that_are_drawn_as_shapes_make_a_list(filled):
    def page(canvas):
        column(canvas, ["Suppliers must:"])
        column(canvas, ["keep logs of every", "visit to the site", "review them weekly"], left=100, top=620)
        for base in (620, 596):
            canvas.circle(90, base + 3.5, 1.7, stroke=1 - filled, fill=filled)

    reading = read(pdf(page))
    assert lines(reading, "item") == ["keep logs of every visit to the site", "review them weekly"]
    assert block_with(reading, "weekly").parent == 0
