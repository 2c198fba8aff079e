"""The one way to store what is made from a file: under a version that its document has already recorded."""

from clausegate.adapters.s3 import Bucket
from clausegate.app.storage.keys import version_prefixes
from clausegate.core.documents import Document


def put_derived(derived: Bucket, owner: Document, key: str, data: bytes) -> None:
    """Refuse a key that a purge of `owner`, as it was read from its table, would not erase."""
    prefixes = tuple(prefix for version in owner.versions for prefix in version_prefixes(owner.collection, version))
    if not owner.revision or not key.startswith(prefixes):
        raise RuntimeError(f"{key} is not under a recorded version, so a purge would miss it.")
    derived.put(key, data)
