"""Any bytes give a sound reading or a refusal. `FUZZ_ROUNDS=5000` makes the search longer."""

import os
import random
import re
from itertools import pairwise

import pytest
from PIL import Image
from reportlab.platypus import Paragraph, Table

from clausegate.core.errors import UnreadableError
from clausegate.core.reading import Reading
from clausegate.core.scans import RecognisedWord, Recognition
from clausegate.gate import measure
from clausegate.reading import read
from tests.unit.reading.files import (
    cell,
    docx,
    mail,
    odt,
    para,
    pdf,
    pptx,
    rtf,
    saved,
    table,
    text_box,
    typeset,
    unzipped,
    xlsx,
    zipped,
)
from tests.unit.reading.test_docx import CHANGE, FOOTNOTE, level, numbering

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "100"))
PIECES = [
    *"1.|1.1|(a)|(i)|iv.|Schedule 1|Schedule 2|Article V|§ 3|•|-|#|##|**|[^a]|[^a]:|---|:|;|,|.|must|may not|TBD".split(
        "|"
    ),
    *"Payment Terms|THE PARTIES|The tenant shall pay|within 30 days|pay-|C-1|12|5%|[Date]|Contents|....|²|é|字".split(
        "|"
    ),
    *"<p> <li> <ol> <h2> <table> <tr> <td> <th> <sup> <del> <br> <dt> <dd> <pre>".split(),
    *'" | \ufdd0 \ufdd1 \ufdd2 \xad \u200b'.split(),
    *["<td colspan=3 rowspan=9>", "\n", "\n", "\n\n", "\n\n", "\t", "    ", "\u2028"],
]
CONTROLS = r"""
    {} {\v a} {\footnote{}b} {\pict 89504e47} \par \pard \cell \row \trowd \cellx1 \clvmrg \intbl \u-1 \u55357 \bin3
    \uc9 \'ff \f7 \cf9 \fs0 \ansicpg932 \ansicpg1200 \outlinelevel1 \super \* \field \formfield \fftype1 \header
    Rent 1. due.
""".split()
CSS = "p|.a|*|>|,|{|{|}|}|;|:not(|)|::before|@media print|display:none|color:|#fff|rgb(1e9 0 0)|var(--a)|--a:".split(
    "|"
)
CSS += [
    "font-size:",
    "1e999em",
    "calc(",
    "content:'\\2610'",
    "left:-",
    "9px",
    "opacity:",
    "0",
    "!important",
    "[a",
    "\\",
]
VALUES = [
    b"",
    b"0",
    b"-1",
    b"9",
    b"99999999999",
    b"1e999",
    b"nan",
    b"XFD1048576",
    b"A1:B9",
    b"%9",
    b"\xc2\xb2",
    b"[h]e+0/",
]


def merged(sheet):
    sheet.merge_cells("A2:A3")
    sheet["C2"].number_format, sheet["C3"].number_format = "0.0%;(0)", "d mmm yy h:mm"


SEEDS = {
    "docx": docx(
        para("Payment", style="Heading1", number=(1, 0)),
        para("The tenant must pay in ", CHANGE, " days.", FOOTNOTE, number=(1, 1)),
        table(
            ["Team", cell("Rule", '<w:gridSpan w:val="2"/>')],
            ["IT", "Lock", "1"],
            [cell("", "<w:vMerge/>"), "Log", "2"],
        ),
        numbering=numbering(level(0, "decimal", "%1."), level(1, "lowerRoman", "(%2)")),
        footnotes=f'<w:footnote w:id="7">{para("Or later.")}</w:footnote>',
    ),
    "xlsx": xlsx([["Team", "Rule", "Rate"], ["IT", "Staff must lock it.", 0.5], [None, "Log it", 45000.5]], merged),
    "pptx": pptx(lambda shapes: (text_box(shapes, "Staff must lock it."), shapes.add_table(2, 2, 0, 0, 9999, 9999))),
    "odt": odt(
        '<text:h text:outline-level="1">Rent</text:h><text:list text:style-name="L">'
        '<text:list-item text:start-value="2">'
        "<text:p>It is due.</text:p></text:list-item></text:list><table:table><table:table-row>"
        '<table:table-cell table:number-columns-spanned="2"><text:p>A</text:p></table:table-cell>'
        "</table:table-row></table:table>",
        '<text:list-style style:name="L"><text:list-level-style-number text:level="1" style:num-format="a"/>'
        "</text:list-style>",
    ),
    "rtf": rtf(r"{\header Owner: IT}\b Caf\'e9\b0\u8364?\par\trowd\clvmrg\cellx9\intbl A\cell\row{\footnote B}"),
    "eml": mail("Staff must lock it.", {"a.csv": b"Team,Rule\nIT,Lock\n", "b.eml": mail("Café.")}),
    **{kind: saved(Image.linear_gradient("L").resize((40, 40)), kind) for kind in ("PNG", "JPEG", "TIFF")},
    "pdf": typeset(
        Paragraph("Staff must lock it."), Table([["A", "B"], ["1", "2"]], style=[("GRID", (0, 0), (-1, -1), 1, "red")])
    ),
}


def any_word(scan):
    """Stand in for OCR, but have the picture made."""
    assert scan.png().startswith(b"\x89PNG")
    word = RecognisedWord(text="Rent", left=72, right=99, base=99, size=10, confidence=1)
    return Recognition(width=612, height=792, words=[word])


def check(data, name=""):
    """Assert the exact-slice rule on everything that a file gives, and say whether it was read."""
    try:
        reading = read(data, name=name, ocr=any_word)
    except UnreadableError as error:
        assert "\n" not in str(error)  # noqa: PT017
        return False
    text = reading.text
    assert "\n".join(text[block.start : block.end] for block in reading.blocks) == text
    assert not re.search("[\ufdd0-\ufdd2]", text)
    assert all(a.start <= b.start for a, b in pairwise(reading.pages))
    for index, block in enumerate(reading.blocks):
        assert block.start < block.end
        assert block.parent is None or block.parent < index
        assert reading.locate(block.start, block.end)
        for part in block.cells:
            assert block.start <= part.start <= part.end <= block.end
            assert part.start == part.end or not part.label or text[: part.start].endswith(f"{part.label}: ")
    assert Reading.from_json(reading.to_json()) == reading
    measured = measure(reading)
    assert all(text[item.start : item.end] == item.quote for item in measured.requirements)
    assert all(value in text[item.start : item.end] for item in measured.records for value in item.fields.values())
    return True


def damage(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(data))
        data[at : at + rng.choice([1, 1, 1, 30])] = rng.randbytes(rng.choice([0, 1, 1, 1]))
    return bytes(data)


def rewrite(data, rng):
    """Change values and drop elements inside a package, which leaves its XML well formed."""
    parts = unzipped(data)
    for name in rng.choices(
        [name for name in parts if not re.search("theme|Props|slideLayout(?!6)|thumb|print", name)], k=4
    ):
        if found := list(re.finditer(rb'(?<==")[^":/]*(?=")|(?<=>)[^<]+|<[^<>]+/>', parts[name])):
            spot = rng.choice(found)
            parts[name] = parts[name][: spot.start()] + rng.choice(VALUES) + parts[name][spot.end() :]
    return zipped(parts)


def soup(rng, most):
    return rng.choice([" ", " ", ""]).join(rng.choices(PIECES, k=rng.randint(0, most)))


def scatter(rng):
    def draw(canvas):
        for _ in range(rng.randint(0, 40)):
            x, y = 60 * rng.randint(0, 6), rng.choice([30, 760, 400, 403, *range(600, 700, 12)])
            canvas.setFont(rng.choice(["Helvetica", "Helvetica-Bold"]), rng.choice([10, 10, 10, 6, 16]))
            canvas.drawString(x, y, soup(rng, 3))
            if rng.random() < 0.2:
                canvas.rect(x - 2, y - 3, 60 * rng.randint(1, 3), 12 * rng.randint(0, 3))

    return pdf(*[draw] * rng.randint(1, 3))


def cells(rng):
    return [[soup(rng, rng.choice([2, 2, 40])) for _ in range(rng.randint(1, 4))] for _ in range(rng.randint(1, 6))]


def word(rng):
    def escaped(text):
        return text.replace("<", "&lt;")

    rows = ([escaped(text) for text in row] for row in cells(rng))
    paragraphs = [para(escaped(soup(rng, 4)), style=rng.choice(["", "", "Heading1", "Heading2"])) for _ in range(8)]
    return docx(*paragraphs, table(*rows))


MAKERS = {
    **{f"damaged {kind}": lambda rng, seed=seed: damage(seed, rng) for kind, seed in SEEDS.items()},
    **{
        f"rewritten {kind}": lambda rng, kind=kind: rewrite(SEEDS[kind], rng)
        for kind in ("docx", "xlsx", "pptx", "odt")
    },
    **{f"soup.{kind}": lambda rng: soup(rng, 80).encode() for kind in ("txt", "md", "html")},
    "cells.csv": lambda rng: "\n".join(
        ",".join(f'"{c.replace(chr(34), "")}"' for c in row) for row in cells(rng)
    ).encode(),
    "soup.rtf": lambda rng: rtf(" ".join(rng.choices(CONTROLS, k=rng.randint(0, 60)))),
    "styled.html": lambda rng: (
        f"<html><style>{''.join(rng.choices(CSS, k=30))}</style><p class=a>{soup(rng, 9)}".encode()
    ),
    "scattered pdf": scatter,
    "soup in docx": word,
}


@pytest.mark.parametrize("name", MAKERS)
def test_any_input_gives_exact_slices_or_a_one_line_refusal(name):
    outcomes = [check(MAKERS[name](random.Random(f"{name} {seed}")), name) for seed in range(ROUNDS)]
    assert any(outcomes), "no input got past the first checks"
