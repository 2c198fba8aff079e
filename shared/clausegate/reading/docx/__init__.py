"""Word documents."""

from clausegate.core.errors import UnreadableError
from clausegate.core.reading import Reading
from clausegate.reading.composer import Composer
from clausegate.reading.docx.body import Body
from clausegate.reading.docx.paragraphs import Paragraphs
from clausegate.reading.docx.styles import W
from clausegate.reading.package import Package


def read(package: Package) -> Reading:
    composer = Composer("docx")
    composer.stored_title = package.title()
    if (content := package.tree(package.main).find(f"{W}body")) is None:
        raise UnreadableError("The docx file is damaged: it has no body.")
    paragraphs = Paragraphs(package, composer.notes)
    parts = list(paragraphs.walk(content))
    pictures = paragraphs.pictures
    body = Body(composer, parts)
    for kind in ("footnote", "endnote"):
        notes = package.part(f"{kind}s")
        for note in () if notes is None else notes:
            key = f"{kind} {note.get(f'{W}id')}"
            # A note that nothing refers to is a separator, or went with deleted text.
            if number := paragraphs.runs.references.get(key):
                composer.footnotes[key] = (f"{kind} {number}", body.flat(paragraphs.walk(note)))
    body.write(parts)
    if pictures and composer.is_empty:
        raise UnreadableError("The docx file holds only pictures, and there is no OCR. Upload a version that has text.")
    if pictures:
        composer.notes.append(f"Large pictures, in which any text was not read: {pictures}.")
    composer.loose_footnotes()
    margins = [name for kind in ("header", "footer") for name in package.related(package.main, kind)]
    for text in dict.fromkeys(body.flat(paragraphs.walk(package.tree(name))) for name in margins):
        if any(map(str.isalpha, text)):
            composer.aside(text)
    if (comments := package.part("comments")) is not None and len(comments):
        composer.notes.append(f"Reviewers' comments, which were left out: {len(comments)}.")
    return composer.finish()
