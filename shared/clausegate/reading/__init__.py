"""Bytes in, one `Reading` out. A format's parser is imported only when a file needs it.

Each format's module has `write(composer, content)`, which writes the file and gives its text for the cross-check.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from clausegate.core.errors import UnreadableError
from clausegate.core.reading import Reading
from clausegate.reading import limits

if TYPE_CHECKING:
    from clausegate.core.scans import Ocr
    from clausegate.reading.embedded import Embedded

__all__ = ["read"]


def read(data: bytes, *, name: str = "", ocr: "Ocr | None" = None) -> Reading:
    """Read a file, or raise `UnreadableError` with the cause. Without `ocr`, scans are left unread.

    The format is recognised by content. The extension of `name` only breaks ties among the text formats.
    """
    from clausegate.reading.embedded import Embedded

    limits.enforce_size(len(data))
    return _read(data, name, Embedded(_read, ocr))


def _read(data: bytes, name: str, embedded: "Embedded") -> Reading:
    from clausegate.reading.composer import Composer
    from clausegate.reading.crosscheck import with_losses
    from clausegate.reading.formats import recognise

    kind, content = recognise(data, name)
    composer = Composer(kind, embedded)
    try:
        fragments = import_module(f"clausegate.reading.{kind}").write(composer, content)
    except RecursionError as error:
        raise UnreadableError(f"The {kind} file is nested too deeply to read.") from error
    reading = composer.finish()
    if not reading.blocks:
        raise UnreadableError(" ".join([f"The {kind} file is empty: it shows no text.", *reading.notes[:2]]))
    return with_losses(reading, fragments, composer.remarks.left_out)
