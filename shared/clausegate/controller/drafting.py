"""Verify what an LLM writes: a clause from sources, and the assembly of clauses into a response."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from clausegate.controller.config import ControllerConfig
from clausegate.controller.finding.lookup import Finding
from clausegate.controller.finding.responsiveness import gives_value
from clausegate.controller.planning.planner import LlmPlanner, Statement
from clausegate.controller.response import quoted_text
from clausegate.controller.verification import verify_cited
from clausegate.core.answers import Clause, Draft, Source
from clausegate.core.ports import Models

_BAD_CITATION = "It must cite at least one source, and only those that were shown."


@dataclass(kw_only=True)
class Drafter:
    """Collects the drafts that one step rejects, so that they are kept even if the LLM then fails."""

    planner: LlmPlanner
    models: Models
    config: ControllerConfig
    iteration: int
    rejected: list[Draft] = field(default_factory=list)

    def rewrite(self, quoted: Clause, finding: Finding) -> Clause | None:
        """Give the LLM's wording of a clause, the clause itself if none passes, or None if the LLM sees no answer."""
        for attempt in range(1, self.config.max_revisions + 2):
            statement = self.planner.draft(quoted.sub_query, quoted.sources, self.rejected)
            if statement is None:
                return quoted.model_copy(update={"attempts": attempt}) if self.rejected else None
            if clause := self._verify(statement, quoted, finding):
                return clause.model_copy(update={"attempts": attempt})
        return quoted.model_copy(update={"attempts": len(self.rejected) + 1})

    def assemble(self, question: str, clauses: Sequence[Clause]) -> list[tuple[str, list[Clause]]]:
        """Give the statements that pass, each with the clauses that it needs."""
        passed = []
        for statement in self.planner.assemble(question, clauses)[: 2 * len(clauses)]:
            if not _cites(statement, len(clauses)):
                self._reject(statement, question, stage="citation", reason=_BAD_CITATION)
                continue
            cited = [clauses[number - 1] for number in dict.fromkeys(statement.citations)]
            if same := [clause for clause in cited if clause.text == statement.text]:
                passed.append((statement.text, same[:1]))
                continue
            quotes = [quoted_text(clause.sources) for clause in cited]
            verdict, needed = verify_cited(statement.text, quotes, models=self.models, config=self.config.verification)
            if verdict.supported:
                passed.append((statement.text, [cited[position] for position in needed]))
            else:
                self._reject(
                    statement, question, stage=verdict.failed_stage, reason=verdict.reason, scores=verdict.scores
                )
        return passed

    def _verify(self, statement: Statement, quoted: Clause, finding: Finding) -> Clause | None:
        asked = quoted.sub_query
        if not _cites(statement, len(quoted.sources)):
            self._reject(statement, asked, stage="citation", reason=_BAD_CITATION)
            return None
        sources = _with_companions([quoted.sources[number - 1] for number in statement.citations], finding)
        verdict, needed = verify_cited(
            statement.text, [source.quote for source in sources], models=self.models, config=self.config.verification
        )
        # Stages 1 and 2 were passed against the sub-query when the sources were found.
        scores = quoted.scores.model_copy(update={"entailment": verdict.entailment, "guards": verdict.guards})
        if not verdict.supported:
            self._reject(
                statement,
                asked,
                stage=verdict.failed_stage,
                reason=verdict.reason,
                scores=verdict.scores,
                sources=sources,
            )
            return None
        if not gives_value(finding.need, f"So {statement.text}"):
            reason = f"It does not give the {finding.need.kind} that was asked for."
            self._reject(statement, asked, stage="responsiveness", reason=reason, scores=scores, sources=sources)
            return None
        return quoted.model_copy(
            update={
                "text": statement.text,
                "kind": "quoted" if verdict.quoted else "paraphrased",
                "sources": tuple(sources[position] for position in needed),
                "confidence": quoted.confidence * verdict.confidence,
                "scores": scores,
            }
        )

    def _reject(self, statement: Statement, sub_query: str, **fault: object) -> None:
        self.rejected.append(
            Draft.model_validate({"text": statement.text, "sub_query": sub_query, "iteration": self.iteration, **fault})
        )


def _cites(statement: Statement, shown: int) -> bool:
    return bool(statement.citations) and all(1 <= number <= shown for number in statement.citations)


def _with_companions(cited: Sequence[Source], finding: Finding) -> list[Source]:
    """Add the sources that were quoted with a cited one, so that a draft cannot shed an exception by not citing it."""
    wanted = list(cited)
    for candidate in finding.cited:
        if any(own.overlaps(source) for own in candidate.sources for source in cited):
            wanted += candidate.sources
    return [source for source in finding.sources if any(source.overlaps(other) for other in wanted)]
