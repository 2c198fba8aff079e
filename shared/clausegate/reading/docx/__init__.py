"""Word documents."""

from collections.abc import Iterator

from clausegate.core.errors import UnreadableError
from clausegate.reading.composer import Composer
from clausegate.reading.crosscheck import Fragment, run_fragments
from clausegate.reading.docx.body import Body
from clausegate.reading.docx.paragraphs import Paragraphs, Picture
from clausegate.reading.docx.styles import W
from clausegate.reading.metadata import write_margins
from clausegate.reading.package import Package


def write(composer: Composer, package: Package) -> Iterator[Fragment]:
    composer.stored_title = package.title()
    if (content := package.tree(package.main).find(f"{W}body")) is None:
        raise UnreadableError("The docx file is damaged: it has no body.")
    paragraphs = Paragraphs(package, composer.remarks)
    parts = paragraphs.body(content)
    body = Body(composer, parts)
    for kind in ("footnote", "endnote"):
        notes = package.part(f"{kind}s")
        for note in () if notes is None else notes:
            key = f"{kind} {note.get(f'{W}id')}"
            # A note that nothing refers to is a separator, or went with deleted text.
            if number := paragraphs.runs.references.get(key):
                composer.footnotes[key] = (f"{kind} {number}", body.flat(paragraphs.walk(note)))
    body.write(parts, only_pictures=all(isinstance(part, Picture) for part in parts))
    composer.loose_footnotes()
    margins = [(kind, name) for kind in ("header", "footer") for name in package.related(package.main, kind)]
    write_margins(composer, [(f"page {kind}", body.flat(paragraphs.margin(name))) for kind, name in margins])
    if (comments := package.part("comments")) is not None and len(comments):
        composer.remarks.note(f"Reviewers' comments, which were left out: {len(comments)}.")
    return run_fragments(package.text(package.main), "w:t")
