"""Builds the small files that the readers are tested on."""

import io
import zipfile
from email.message import EmailMessage

import pypdfium2
from openpyxl import Workbook
from PIL import Image
from pptx import Presentation
from pptx.util import Inches
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import SimpleDocTemplate

_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)


def lines(reading, *kinds):
    return [reading.text[b.start : b.end] for b in reading.blocks if not kinds or b.kind in kinds]


def block_with(reading, words):
    return next(block for block in reading.blocks if words in reading.text[block.start : block.end])


def locate(reading, words):
    start = reading.text.index(words)
    return reading.locate(start, start + len(words))


def zipped(parts, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return buffer.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def docx(*body, **parts):
    """A Word file from the XML of its body, and of other parts by their kind."""
    links = "".join(f'<Relationship Id="{kind}" Type="{_OFFICE}/{kind}" Target="{kind}.xml"/>' for kind in parts)
    return zipped(
        {
            "word/document.xml": f"<w:document {_NAMESPACES}><w:body>{''.join(body)}</w:body></w:document>",
            "word/_rels/document.xml.rels": f"<Relationships>{links}</Relationships>",
            **{f"word/{kind}.xml": f"<w:{kind} {_NAMESPACES}>{xml}</w:{kind}>" for kind, xml in parts.items()},
        }
    )


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def para(*content, style="", number=None, properties=""):
    properties += f'<w:pStyle w:val="{style}"/>' if style else ""
    if number:
        properties += f'<w:numPr><w:ilvl w:val="{number[1]}"/><w:numId w:val="{number[0]}"/></w:numPr>'
    runs = "".join(part if part.startswith("<") else run(part) for part in content)
    return f"<w:p><w:pPr>{properties}</w:pPr>{runs}</w:p>"


def cell(content, properties=""):
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{content if content.startswith('<') else para(content)}</w:tc>"


def table(*rows):
    cells = ("".join(part if part.startswith("<w:t") else cell(part) for part in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def xlsx(rows, change=None, title="Controls"):
    book = Workbook()
    book.active.title = title
    for row in rows:
        book.active.append(row)
    if change:
        change(book.active)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def pptx(*slides):
    """A deck in which each slide is a function that is given its shapes."""
    deck = Presentation()
    for draw in slides:
        draw(deck.slides.add_slide(deck.slide_layouts.get_by_name("Title Only")).shapes)
    deck.save(buffer := io.BytesIO())
    return buffer.getvalue()


def text_box(shapes, text, top=2):
    box = shapes.add_textbox(Inches(1), Inches(top), Inches(6), Inches(0.5))
    box.text_frame.text = text
    return box


def rtf(body):
    """Colour 1 is black, and 2 is white."""
    colours = r"{\colortbl;\red0\green0\blue0;\red255\green255\blue255;}"
    return rf"{{\rtf1\ansi\ansicpg1252{{\fonttbl{{\f0 Arial;}}}}{colours}{body}}}".encode()


def odt(body, styles=""):
    kinds = {name: f"{name}:1.0" for name in ("office", "text", "style", "table")} | {"fo": "xsl-fo-compatible:1.0"}
    spaces = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{kind}"' for name, kind in kinds.items())
    content = (
        f'<office:document-content {spaces} xmlns:field="urn:field">'
        f"<office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:text>{body}</office:text></office:body></office:document-content>"
    )
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})


def mail(body, attachments=None):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "legal@example.com", "sales@example.com", "Renewal"
    message.set_content(body)
    for name, data in (attachments or {}).items():
        message.add_attachment(data, maintype="application", subtype="octet-stream", filename=name)
    return message.as_bytes()


def pdf(*pages, **options):
    """A PDF in which each page is a list of lines, or a function that draws it."""
    buffer = io.BytesIO()
    canvas = Canvas(buffer, pagesize=(612, 792), invariant=True, **options)
    for page in pages:
        canvas.setFont("Helvetica", 10)
        if callable(page):
            page(canvas)
        else:
            column(canvas, page)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def column(canvas, texts, left=72, top=640):
    for n, text in enumerate(texts):
        canvas.drawString(left, top - 12 * n, text)


def scan(canvas, margin=0):
    picture = ImageReader(Image.linear_gradient("L").resize((20, 20)))
    canvas.drawImage(picture, margin, margin, 612 - 2 * margin, 792 - 2 * margin)


def rendered(data, dpi=150):
    """The first page of a PDF, as a scanner sees it."""
    return pypdfium2.PdfDocument(data)[0].render(dpi / 72, grayscale=True).to_pil()


def saved(image, kind="PNG", **options):
    image.save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


def picture(page, kind="PNG"):
    return saved(rendered(pdf(page)), kind)


def scanned(page, *, turned=0):
    """A page for `pdf` that is only a picture of another."""
    image = rendered(page if isinstance(page, bytes) else pdf(page))
    image = image.rotate(turned, Image.Resampling.BICUBIC, expand=turned % 90 == 0, fillcolor=255)
    return lambda canvas: (
        canvas.setPageSize(size := (612, 792) if image.width < image.height else (792, 612)),
        canvas.drawImage(ImageReader(image), 0, 0, *size),
    )


def typeset(*story):
    buffer = io.BytesIO()
    SimpleDocTemplate(buffer, pagesize=(612, 792), invariant=True).build(list(story))
    return buffer.getvalue()
