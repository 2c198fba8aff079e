"""Bytes in, one `Reading` out. A format's parser is imported only when a file needs it."""

from importlib import import_module

from clausegate.core.errors import UnreadableError
from clausegate.core.reading import Reading
from clausegate.reading import limits

__all__ = ["read"]


def read(data: bytes, *, name: str = "") -> Reading:
    """Read a file, or raise `UnreadableError` with the cause.

    The format is recognised by content. The extension of `name` only breaks ties among the text formats.
    """
    from clausegate.reading.formats import recognise

    limits.enforce_size(len(data))
    kind, content = recognise(data, name)
    reader = import_module(f"clausegate.reading.{kind}")
    try:
        reading: Reading = reader.read(content)
    except RecursionError as error:
        raise UnreadableError(f"The {kind} file is nested too deeply to read.") from error
    if not reading.blocks:
        raise UnreadableError(f"The {kind} file is empty: it holds no text.")
    return reading
