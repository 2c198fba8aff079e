"""Plain text."""

from clausegate.core.reading import Reading
from clausegate.reading.composer import Composer
from clausegate.reading.formats import split_front_matter


def read(text: str) -> Reading:
    composer = Composer("txt")
    front, body = split_front_matter(text)
    composer.front_matter(front)
    write_text(composer, body)
    return composer.finish()


def write_text(composer: Composer, text: str) -> None:
    for part in text.split("\n\n"):
        composer.prose(part)
