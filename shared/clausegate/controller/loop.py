"""The loop: plan a clause, retrieve for it, verify it, and stop when nothing is missing."""

import math
from dataclasses import dataclass

from clausegate.controller.config import ControllerConfig
from clausegate.controller.seam import LlmPlanner
from clausegate.controller.search import search
from clausegate.core.answers import Clause, Progress, Question, Scores
from clausegate.core.ports import Models
from clausegate.evidence.index import Index


@dataclass(frozen=True, kw_only=True)
class AgenticQueryController:
    index: Index
    models: Models
    config: ControllerConfig
    llm_planner: LlmPlanner | None = None

    def step(self, question: Question, progress: Progress | None = None) -> Progress:
        """Land one clause."""
        sources = search(
            question.text,
            index=self.index,
            models=self.models,
            config=self.config,
            top=self.config.rerank,
            document=question.document,
            role=question.role,
        )
        logits = self.models.rerank(question.text, [source.quote for source in sources])
        ranked = sorted(zip(logits, sources, strict=True), key=lambda pair: -pair[0])
        if ranked and (confidence := 1 / (1 + math.exp(-ranked[0][0]))) >= self.config.min_confidence:
            logit, source = ranked[0]
            clause = Clause(
                id=question.clause_id(0),
                text=source.quote,
                status="supported",
                kind="quoted",
                confidence=confidence,
                sources=(source,),
                sub_query=question.text,
                scores=Scores(cross_encoder=logit),
            )
            related = tuple(other for _, other in ranked[1:6])
            response = f"{clause.text} [1]"
            return Progress(status="answered", iteration=1, clauses=(clause,), related=related, response=response)
        clause = Clause(id=question.clause_id(0), text="No evidence was found.", status="no_evidence")
        related = tuple(other for _, other in ranked[:5])
        return Progress(status="no_evidence", iteration=1, clauses=(clause,), related=related, response=clause.text)
