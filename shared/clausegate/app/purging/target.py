"""What a purge is to erase, and what it finds."""

from collections.abc import Callable
from dataclasses import dataclass

from clausegate.core.documents import Document
from clausegate.core.jobs import Job


@dataclass(frozen=True)
class Target:
    job: Job
    documents: list[Document]  # The document, in each spelling of its name.
    versions: frozenset[str]  # Those that it had before it was deleted.
    files: frozenset[str]  # The versions whose files go: these and any that nothing records, less other documents'.
    kept_as: list[str]  # The other documents that have one of its versions.

    @property
    def collection(self) -> str:
        return self.job.collection

    @property
    def names(self) -> list[str]:
        return [document.name for document in self.documents]


@dataclass(frozen=True)
class Trace:
    """Something that is still stored."""

    what: str  # For a message, so with none of the document's text.
    erase: Callable[[], object]
