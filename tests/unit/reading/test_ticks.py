"""However a box is drawn, it reads as ☒ or ☐ beside its statement."""

import pytest

from clausegate.app.documents.atomize import atomize
from clausegate.reading import read
from tests.unit.reading.files import docx, odt, para, pdf, rtf, run, unzipped, xlsx, zipped

HOLDS, SELLS = "The vendor holds a certificate.", "The vendor sells customer data."
BOTH = ((HOLDS, True), (SELLS, False))


def form(box):
    def draw(canvas):
        for n, (text, ticked) in enumerate(BOTH):
            canvas.drawString(90, 640 - 20 * n, text)
            box(canvas, 72, 639 - 20 * n, ticked)

    return pdf(draw)


def crossed(canvas, x, y, ticked):
    canvas.rect(x, y, 10, 10)
    canvas.lines([(x, y, x + 10, y + 10), (x, y + 10, x + 10, y)] if ticked else [])


def typed(canvas, x, y, ticked):
    canvas.rect(x, y, 10, 10)
    canvas.drawString(x + 2, y + 1.5, "X" * ticked)


def filled(canvas, x, y, ticked):
    canvas.rect(x, y, 9, 9, fill=ticked)


def check_box(canvas, x, y, ticked):
    canvas.acroForm.checkbox(name=f"box{y}", x=x, y=y, size=11, checked=ticked)


def radio(canvas, x, y, ticked):
    canvas.acroForm.radio(name="choice", value=f"at{y}", x=x, y=y, size=11, selected=ticked)


def each(write):
    return "".join(write(text, ticked) for text, ticked in BOTH)


def web(write, style=""):
    return f"<html><style>{style}</style><body><ul>{each(write)}</ul></body></html>".encode()


def symbol(ticked):
    return f'<w:r><w:sym w:font="Wingdings" w:char="{"F0FE" if ticked else "F0A8"}"/></w:r>'


def bulleted():
    level = '<w:lvl w:ilvl="0"><w:numFmt w:val="bullet"/><w:lvlText w:val="{}"/></w:lvl>'
    numbering = "".join(
        f'<w:abstractNum w:abstractNumId="{n}">{level.format(box)}</w:abstractNum>'
        f'<w:num w:numId="{n}"><w:abstractNumId w:val="{n}"/></w:num>'
        for n, box in ((1, "☐"), (2, "☒"))
    )
    return docx(each(lambda text, ticked: para(text, number=(1 + ticked, 0))), numbering=numbering)


def sheet_controls():
    parts = unzipped(xlsx([[None, text] for text, _ in BOTH]))
    shapes = "".join(
        f'<v:shape><x:ClientData ObjectType="Checkbox"><x:Anchor>0, 5, {n}, 2, 1, 0, {n}, 18</x:Anchor>'
        f"{'<x:Checked>1</x:Checked>' * ticked}</x:ClientData></v:shape>"
        for n, (_, ticked) in enumerate(BOTH)
    )
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/vmlDrawing"
    spaces = 'xmlns:v="urn:schemas-microsoft-com:vml" xmlns:x="urn:schemas-microsoft-com:office:excel"'
    link = f'<Relationships><Relationship Id="r1" Type="{kind}" Target="../drawings/boxes.vml"/></Relationships>'
    parts |= {"xl/drawings/boxes.vml": f"<xml {spaces}>{shapes}</xml>", "xl/worksheets/_rels/sheet1.xml.rels": link}
    return zipped(parts)


def rtf_field(text, ticked):
    return rf"{{\field{{\*\fldinst FORMCHECKBOX{{\*\formfield{{\fftype1\ffres{ticked:d}}}}}}}{{\fldrslt}}}}{text}\par "


def odt_field(text, ticked):
    value = f'<field:param field:name="Checkbox_Checked" field:value="{str(ticked).lower()}"/>'
    return f'<text:p><field:fieldmark field:type="vnd.oasis.opendocument.field.FORMCHECKBOX">{value}</field:fieldmark>{text}</text:p>'  # noqa: E501


FORMS = {
    **{f"pdf {box.__name__}": lambda box=box: form(box) for box in (crossed, typed, filled, check_box, radio)},
    "html input": lambda: web(lambda text, on: f'<li><input type="checkbox" {"checked" * on}> {text}</li>'),
    "html role": lambda: web(lambda text, on: f'<li><i role="checkbox" aria-checked="{str(on).lower()}"></i>{text}'),
    "html picture": lambda: web(lambda text, on: f'<li><img src="x" alt="{"un" * (not on)}checked"> {text}</li>'),
    "html confluence": lambda: web(lambda text, on: f'<li data-inline-task-id="1" class="{"checked" * on}">{text}'),
    "html before": lambda: web(
        lambda text, on: f'<li class="{"done" * on}">{text}</li>',
        'li::before { content: "\\2610" } li.done::before { content: "\\2611" }',
    ),
    "md tasks": lambda: each(lambda text, ticked: f"- [{'x' if ticked else ' '}] {text}\n").encode(),
    "docx symbol": lambda: docx(each(lambda text, ticked: para(symbol(ticked), f" {text}"))),
    "docx font": lambda: docx(
        each(lambda text, on: para(run("þ" if on else "¨", '<w:rFonts w:ascii="Wingdings"/>'), f" {text}"))
    ),
    "docx bullets": bulleted,
    "xlsx controls": sheet_controls,
    "rtf field": lambda: rtf(each(rtf_field)),
    "odt field": lambda: odt(each(odt_field)),
}


@pytest.mark.parametrize("name", FORMS)
def test_each_statement_has_its_box(name):
    text = read(FORMS[name](), name=f"form.{name.split()[0]}").text.replace(" | ", " ").replace(": ", " ")
    assert f"☒ {HOLDS}" in text
    assert f"☐ {SELLS}" in text


def test_choices_on_one_line_keep_their_own_boxes():
    def draw(canvas):
        canvas.drawString(72, 640, "Is data encrypted?")
        for x, text in ((170, "Yes"), (220, "No")):
            crossed(canvas, x, 639, text == "No")
            canvas.drawString(x + 14, 640, text)

    assert read(pdf(draw)).text == "Is data encrypted? ☐ Yes ☒ No"


def test_an_unticked_duty_is_no_requirement():
    result = atomize("☒ Staff must lock screens.\n☐ Staff must share passwords.\n".encode(), name="a.txt")
    assert [each.action for each in result.requirements] == ["lock screens"]
