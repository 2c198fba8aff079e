"""The planner's notes, which travel from step to step in `Progress.plan`."""

from clausegate.controller.planning.parts import Part
from clausegate.core.answers import Scores, Value


class Rival(Value):
    """A verified quote that disagrees with the last clause, and lands as the next. It is held as offsets."""

    document: str
    version: str
    reader: str
    spans: tuple[tuple[int, int], ...]
    sub_query: str
    confidence: float
    scores: Scores
    disagrees_with: str


class Plan(Value):
    parts: tuple[Part, ...] = ()
    rivals: tuple[Rival, ...] = ()
    llm_continues: bool = False  # The LLM is to be asked for another look-up.

    @property
    def finished(self) -> bool:
        return not (self.parts or self.rivals or self.llm_continues)
