"""Verify what an LLM writes: a clause from sources, and the assembly of clauses into a response."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from clausegate.controller.config import ControllerConfig
from clausegate.controller.planning.planner import LlmPlanner, Statement
from clausegate.controller.response import quoted_text
from clausegate.controller.verification import verify_cited, verify_claim
from clausegate.core.answers import Clause, Draft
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

    def reword(self, quoted: Clause, wording: str, *, revisions: int) -> Clause:
        """Give the clause in the judge's wording or in a revision of it, or unchanged if none passes."""
        clause = self._verify(wording, quoted)
        while clause is None and len(self.rejected) <= revisions:
            if (revised := self.planner.revise(quoted.sub_query, quoted.sources, self.rejected)) is None:
                break
            clause = self._verify(revised.text, quoted)
        return (clause or quoted).model_copy(update={"attempts": len(self.rejected) + 1})

    def assemble(self, question: str, clauses: Sequence[Clause]) -> list[tuple[str, list[Clause]]]:
        """Give the statements that pass, each with the clauses that it needs."""
        passed = []
        for statement in self.planner.assemble(question, clauses)[: 2 * len(clauses)]:
            if not _cites(statement, len(clauses)):
                self._reject(statement.text, question, stage="citation", reason=_BAD_CITATION)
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
                    statement.text, question, stage=verdict.failed_stage, reason=verdict.reason, scores=verdict.scores
                )
        return passed

    def _verify(self, wording: str, quoted: Clause) -> Clause | None:
        """Hold wording against all the quotes together, so that it cannot shed an exception by not citing it."""
        evidence = "\n\n".join(source.quote for source in quoted.sources)
        verdict = verify_claim(wording, evidence, models=self.models, config=self.config.verification)
        if not verdict.supported:
            fault = {"stage": verdict.failed_stage, "reason": verdict.reason, "scores": verdict.scores}
            self._reject(wording, quoted.sub_query, **fault, sources=quoted.sources)
            return None
        if verdict.quoted:  # It only repeats some of them, so the quotes stand.
            return quoted
        confidence = quoted.confidence * verdict.confidence
        return quoted.model_copy(
            update={"text": wording, "kind": "paraphrased", "confidence": confidence, "scores": verdict.scores}
        )

    def _reject(self, text: str, sub_query: str, **fault: object) -> None:
        self.rejected.append(
            Draft.model_validate({"text": text, "sub_query": sub_query, "iteration": self.iteration, **fault})
        )


def _cites(statement: Statement, shown: int) -> bool:
    return bool(statement.citations) and all(1 <= number <= shown for number in statement.citations)
