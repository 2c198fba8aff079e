"""Search: the best passages for a query, with no claim that they answer it."""

from clausegate.controller.config import ControllerConfig
from clausegate.core.answers import Role, Source
from clausegate.core.ports import Models
from clausegate.evidence.fusion import fuse
from clausegate.evidence.index import Index


def search(
    query: str,
    *,
    index: Index,
    models: Models,
    config: ControllerConfig,
    top: int = 10,
    document: str | None = None,
    role: Role | None = None,
) -> list[Source]:
    """Give the best passages, best first."""
    scope = index.scope(document=document, role=role)
    hits = fuse(query, models.embed([query])[0], index=index, scope=scope, weights=config.fusion, top=top)
    return [hit.source() for hit in hits]
