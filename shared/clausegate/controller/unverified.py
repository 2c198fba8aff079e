"""The one retrieve-and-answer pass that serves when the controller is switched off."""

from clausegate.controller.config import ControllerConfig
from clausegate.controller.search import search
from clausegate.core.answers import Question, Source
from clausegate.core.ports import Models
from clausegate.evidence.index import Index


def answer_once(
    question: Question, *, index: Index, models: Models, config: ControllerConfig
) -> tuple[str, list[Source]]:
    """Give the best passage as the answer, with its source. Nothing checks that it answers the question."""
    sources = search(
        question.text, index=index, models=models, config=config, top=1, document=question.document, role=question.role
    )
    return (sources[0].quote if sources else "No document is searchable for this question."), sources
