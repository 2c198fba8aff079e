"""What a collection or a document may be called, and the ids that follow from names."""

import re
import unicodedata
import uuid

from clausegate.core.errors import InvalidInputError

_COLLECTION = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,62}")
_NAMESPACE = uuid.UUID("5d1f0c52-7a43-4d0e-9a53-0c1a05e6a7e1")
ID_PREFIX_PATTERN = r"^[0-9a-f-]{1,36}$"
ID_PATTERN = r"^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$"
_CLUTTER = re.compile(
    r"\..*|~\$.*|~.*\.tmp|.*~|desktop\.ini|(eh)?thumbs(_vista)?\.db|icon\r"
    r"|__macosx|\$recycle\.bin|system volume information",
    re.IGNORECASE | re.DOTALL,
)
MAX_NAME_BYTES = 900  # An S3 key holds 1,024, and the folder and collection come first.


def check_collection(name: str) -> str:
    """Refuse a name that could reach past its own prefix in a key, a route or an IAM policy."""
    if not _COLLECTION.fullmatch(name):
        raise InvalidInputError(
            f"The collection name {name[:80]!r} is not valid: use 1 to 63 letters, digits, '-' or '_', "
            "starting with a letter or digit."
        )
    return name


def check_document_name(name: str) -> str:
    """Refuse a name that would not come back the same from a URL or a terminal."""
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise InvalidInputError(f"The name {name[:80]!r} holds a control character, or bytes that are not text.")
    if any(part in ("", ".", "..") for part in name.split("/")):
        raise InvalidInputError(f"The name {name[:80]!r} is empty, or has an empty, '.' or '..' part.")
    if len(name.encode()) > MAX_NAME_BYTES:
        raise InvalidInputError(f"The name {name[:80]!r} is longer than the limit of {MAX_NAME_BYTES} bytes.")
    return name


def composed(name: str) -> str:
    """Spell a name in NFC. A Mac writes "é" as two characters where others write one, and both mean the same file."""
    return unicodedata.normalize("NFC", name)


def spellings(name: str) -> list[str]:
    """Give a name, and the other ways that systems spell it."""
    return list(dict.fromkeys([name, composed(name), unicodedata.normalize("NFD", name)]))


def is_clutter(name: str) -> bool:
    """Whether a path is of a hidden file, or of one that a system or an editor leaves beside documents."""
    return any(_CLUTTER.fullmatch(part) for part in name.split("/"))


def stable_id(*parts: object) -> str:
    """Give the same UUID for the same parts, so that a retry names what the first try named."""
    return str(uuid.uuid5(_NAMESPACE, "\x00".join(map(str, parts))))
