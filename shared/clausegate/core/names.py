"""What a collection or a document may be called, and the ids that follow from names."""

import re
import unicodedata
import uuid

from clausegate.core.errors import InvalidInputError

_COLLECTION = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,62}")
_NAMESPACE = uuid.UUID("5d1f0c52-7a43-4d0e-9a53-0c1a05e6a7e1")
ID_PATTERN = r"^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$"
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


def stable_id(*parts: object) -> str:
    """Give the same UUID for the same parts, so that a retry names what the first try named."""
    return str(uuid.uuid5(_NAMESPACE, "\x00".join(map(str, parts))))
