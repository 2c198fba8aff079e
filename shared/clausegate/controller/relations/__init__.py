"""Which clauses of a collection support, conflict with or already cover a proposal?"""

from clausegate.controller.relations.config import RelationsConfig
from clausegate.controller.relations.step import relate

__all__ = ["RelationsConfig", "relate"]
