"""The loop: plan a clause, retrieve for it, verify it, and stop when nothing is missing."""

from dataclasses import dataclass

from clausegate.controller.config import ControllerConfig
from clausegate.controller.finding.lookup import Finder
from clausegate.controller.planning.parts import split_question
from clausegate.controller.planning.planner import LlmPlanner
from clausegate.controller.planning.router import route
from clausegate.controller.step import Step
from clausegate.core.answers import Part, Plan, Progress, Question
from clausegate.core.ports import Models
from clausegate.evidence.index import Index


@dataclass(frozen=True, kw_only=True)
class AgenticQueryController:
    """Retrieval interleaved with reasoning. It keeps no state: each step gives the next all that it needs."""

    index: Index
    models: Models
    config: ControllerConfig
    llm_planner: LlmPlanner | None = None

    def step(self, question: Question, progress: Progress | None = None) -> Progress:
        """Land at most one clause. The step that lands the last also writes the response."""
        progress = progress or self._begin(question)
        if progress.done:
            return progress
        finder = Finder(index=self.index, models=self.models, config=self.config)
        return Step(question, progress, finder, self.llm_planner).take()

    def answer(self, question: Question) -> Progress:
        """Take every step in one process."""
        progress = self.step(question)
        while not progress.done:
            progress = self.step(question, progress)
        return progress

    def _begin(self, question: Question) -> Progress:
        path = question.path or route(question.text)
        if path == "fast":
            plan = Plan(parts=(Part(query=question.text, asked=question.text),))
        else:
            plan = Plan(llm_continues=True) if self.llm_planner else Plan(parts=tuple(split_question(question.text)))
        return Progress(path=path, tier="llm" if self.llm_planner else "embedded", plan=plan)
