"""A quote is marked where it is printed, or not at all. Marks are held against the ink of the page's picture."""

import io
from dataclasses import replace

import pypdfium2
import pypdfium2.raw as pdfium
import pytest
from PIL import Image, ImageChops, ImageDraw
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Table

from clausegate.adapters.ocr import recognise
from clausegate.reading import read
from clausegate.reading.viewing import rendering, show_page
from tests.unit.reading.files import column, pdf, saved, typeset

RULE = "The supplier must give 30 days of written notice."
BEFORE, AFTER = "The buyer must pay each invoice within a month.", "Either party may end the contract for cause."


def shown(data, words, *, nth=0, number=None, change=lambda reading: reading):
    scans = {}
    reading = change(read(data, ocr=lambda scan: scans.setdefault(scan.page, recognise(scan))))
    start = len(words.join(reading.text.split(words)[: nth + 1]))
    assert reading.text.startswith(words, start), reading.text
    return show_page(data, reading, number=number, quote=(start, start + len(words)), scans=scans.get)


def assert_marks_the_red(page):
    """The tests print the quote in red, and all else in black."""
    red, green, _ = Image.open(io.BytesIO(page.picture.data)).split()
    quote = ImageChops.subtract(red, green).point(lambda level: 255 * (level > 70))
    rest = red.point(lambda level: 255 * (level < 60))
    marks = Image.new("L", red.size)
    for box in page.marks:
        ImageDraw.Draw(marks).rectangle([at * side for at, side in zip(box, red.size * 2, strict=True)], fill=255)
    total, inside, wrong = (
        each.histogram()[255] for each in (quote, *(ImageChops.darker(marks, e) for e in (quote, rest)))
    )
    assert inside > 0.97 * total > 0
    assert wrong < 0.03 * total


def lines(texts, red, *, left=72, top=640, backwards=False):
    def draw(canvas):
        for n, text in sorted(enumerate(texts), reverse=backwards):
            canvas.setFillColorRGB(n in red, 0, 0)
            canvas.drawString(left, top - 14 * n, text)

    return draw


def edited(data, change):
    document = pypdfium2.PdfDocument(data)
    change(document[0])
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_rotated_and_cropped_page(rotation):
    data = pdf(lines([BEFORE, RULE, AFTER], {1}))
    page = shown(edited(data, lambda page: (page.set_cropbox(40, 400, 560, 700), page.set_rotation(rotation))), RULE)
    assert_marks_the_red(page)
    assert (page.picture.width > page.picture.height) is (rotation in (0, 180))


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize("nth", [0, 1, 2])
def test_the_same_sentence_three_times_in_whatever_order_the_file_draws_it(nth, backwards):
    data = pdf(lines([BEFORE, RULE, RULE, AFTER, RULE], {(1, 2, 4)[nth]}, backwards=backwards))
    assert_marks_the_red(shown(data, RULE, nth=nth))


def test_columns_and_a_hyphen():
    left = [f"Clause {n} binds the buyer and the seller alike." for n in range(8)] + [
        "Each party must keep all the terms of the con-"
    ]
    right = [
        "tract secret for five years after its last delivery.",
        *[f"Rule {n} of the contract binds the carrier too." for n in range(8)],
    ]
    data = pdf(lambda canvas: (lines(right, {0}, left=330)(canvas), lines(left, {8})(canvas)))
    quote = "Each party must keep all the terms of the contract secret for five years after its last delivery."
    assert_marks_the_red(shown(data, quote))


def test_a_ligature():
    registerFont(TTFont("Vera", "Vera.ttf"))
    data = pdf(
        lambda canvas: (canvas.setFont("Vera", 10), lines([BEFORE, "The \ufb01nal \ufb01le is kept."], {1})(canvas))
    )
    assert_marks_the_red(shown(data, "The final file is kept."))


def test_a_quote_that_runs_over_two_pages_is_marked_on_each():
    first, second = "The supplier must give the buyer thirty days of written", "notice before it ends the contract."
    data = pdf(lines([BEFORE, first], {1}, top=120), lines([second, AFTER], {0}, top=700))
    for asked, number in ((None, 1), (2, 2)):
        page = shown(data, f"{first} {second}", number=asked)
        assert (page.number, page.quote_pages) == (number, [1, 2])
        assert_marks_the_red(page)


def test_a_row_is_marked_without_its_headers_or_the_same_values_of_other_rows():
    rows = [
        ["Record", "Kept for", "Encrypted"],
        *([name, "7 years", "Yes"] for name in ("Invoices", "Payroll", "Logs")),
    ]
    style = [
        ("GRID", (0, 0), (-1, -1), 0.5, "grey"),
        ("FONT", (0, 0), (-1, 0), "Helvetica-Bold"),
        ("TEXTCOLOR", (0, 2), (-1, 2), "red"),
    ]
    assert_marks_the_red(
        shown(typeset(Table(rows, style=style)), "Record: Payroll | Kept for: 7 years | Encrypted: Yes")
    )


def test_a_hidden_copy_of_the_quote_is_not_marked():
    def draw(canvas):
        canvas.setFillColorRGB(1, 1, 1)
        column(canvas, [RULE], top=700)
        lines([RULE], {0})(canvas)

    assert_marks_the_red(shown(pdf(draw), RULE))


def test_nothing_is_marked_where_the_page_has_other_words_or_two_places_are_as_good():
    other = "The carrier owes 90 days of written notice to us."
    reworded = lambda reading: replace(reading, text=reading.text.replace(RULE, other))  # noqa: E731
    assert shown(pdf([BEFORE, RULE, AFTER]), other, change=reworded).marks == []
    twice = pdf(lambda canvas: (column(canvas, [RULE]), column(canvas, [RULE], top=300)))
    assert shown(twice, RULE, change=lambda _: read(pdf([RULE]))).marks == []


@pytest.mark.parametrize(("turned", "in_pdf"), [(94, True), (-2, False)])
def test_a_scan_that_is_turned_or_skewed(turned, in_pdf):
    small = edited(pdf(lines([BEFORE, RULE, AFTER], {1})), lambda page: page.set_cropbox(40, 540, 400, 680))
    image = pypdfium2.PdfDocument(small)[0].render(3).to_pil()
    image = image.rotate(turned, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    data = edited(saved(image, "PDF", resolution=216), lambda page: page.set_rotation(90)) if in_pdf else saved(image)
    assert_marks_the_red(shown(data, RULE))


def test_what_is_blacked_out_or_only_marked_for_redaction_is_black():
    def redact(page):
        annotation = pdfium.FPDFPage_CreateAnnot(page, pdfium.FPDF_ANNOT_HIGHLIGHT)
        pdfium.FPDFAnnot_SetRect(annotation, pdfium.FS_RECTF(70, 638, 320, 625))
        pdfium.FPDFPage_CloseAnnot(annotation)

    data = pdf(lambda canvas: (column(canvas, [BEFORE, RULE, AFTER]), canvas.rect(70, 613, 250, 12, fill=1)))
    page = shown(edited(data, redact).replace(b"/Highlight", b"/Redact   "), BEFORE)
    picture = Image.open(io.BytesIO(page.picture.data)).convert("L")
    assert picture.crop([at * picture.height / 792 for at in (72, 792 - 636, 318, 792 - 615)]).getextrema()[1] < 60


def test_a_huge_page_and_a_noisy_picture_stay_small():
    huge = pdf(lambda canvas: (canvas.setPageSize((14_400, 14_400)), column(canvas, [RULE])))
    noise = saved(Image.effect_noise((2_000, 2_000), 200), compress_level=0)
    for picture in (rendering.render_page(huge, "pdf", 1), rendering.render_page(noise, "image", 1)):
        assert len(picture.data) <= rendering.MAX_BYTES
        assert max(picture[1:]) <= rendering.LONGEST + 1
