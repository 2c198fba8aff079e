"""One turn of the loop."""

from itertools import chain, zip_longest
from typing import Any

from clausegate.controller.drafting import Drafter
from clausegate.controller.finding.lookup import Finder, Finding
from clausegate.controller.finding.premise import premise
from clausegate.controller.finding.references import named_sections
from clausegate.controller.finding.related import uncited
from clausegate.controller.finding.weights import log_odds
from clausegate.controller.planning.parts import own_words, split_question
from clausegate.controller.planning.planner import LlmPlanner
from clausegate.controller.planning.router import bridged
from clausegate.controller.response import NO_EVIDENCE, missing_part, quoted_text, write_response
from clausegate.core.answers import Clause, ConflictingSource, Draft, Part, Plan, Progress, Question, Source
from clausegate.core.errors import LlmError

_LEAST_ROOM = 300  # Characters of quotes that a look-up has, however much the earlier ones used.
_HINT_CHARACTERS = 200


class Step:
    """Changes its own copies of the progress and the plan, and gives them back from `take`."""

    def __init__(self, question: Question, progress: Progress, finder: Finder, planner: LlmPlanner | None) -> None:
        self._question, self._finder, self._config = question, finder, finder.config
        self._progress = progress.model_copy(update={"iteration": progress.iteration + 1})
        self._plan = progress.plan or Plan()
        self._planner = planner if progress.tier == "llm" else None
        if progress.tier == "llm" and planner is None:
            self._fall_back("The LLM is no longer configured.")

    def take(self) -> Progress:
        if self._plan.conflicting:
            self._land_rival()
        else:
            self._ask_for_a_part()
            if self._plan.parts:
                self._look_up()
        # A disagreement that has been found is always shown, as half of one would mislead.
        if self._plan.finished or (
            self._progress.iteration >= self._config.max_iterations and not self._plan.conflicting
        ):
            self._finish()
        return self._progress.model_copy(update={"plan": self._plan})

    def _ask_for_a_part(self) -> None:
        if not self._planner or not self._plan.llm_continues:
            return
        try:
            lookup = self._planner.plan(self._question.text, self._progress.clauses)
        except LlmError as error:
            self._fall_back(str(error))
            return
        query = lookup.sub_query if lookup else "" if self._progress.clauses else self._question.text
        parts = (Part(query=query, asked=own_words(query, self._question.text)),) if query else ()
        self._replan(parts=parts, llm_continues=lookup is not None and not lookup.last)

    def _look_up(self) -> None:
        part, *later = self._plan.parts
        finding = self._find(part, waiting=len(later))
        self._replan(parts=tuple(later))
        related = chain.from_iterable(zip_longest(self._progress.related, finding.related))
        self._update(retrieval_fallback=self._progress.retrieval_fallback or finding.widened)
        if finding.answers:
            self._accept(part, finding)
        else:
            self._reject(part, finding)
        self._update(related=uncited(filter(None, related), self._cited))

    def _find(self, part: Part, *, waiting: int) -> Finding:
        index, question = self._finder.index, self._question
        scope = index.scope(document=question.document, role=question.role)
        if part.bridge:
            section = scope & False
            for passages in named_sections(index, part.bridge).values():
                section[passages] = scope[passages]
            scope = section
        left = self._config.finding.quote_characters - sum(len(source.quote) for source in self._cited)
        # The first side of a comparison supplies the formal words in which the second is likely to be written.
        hint = self._cited[0].quote[:_HINT_CHARACTERS] if part.echoes and self._cited else ""
        return self._finder.look_up(
            part.query,
            scope,
            room=max(_LEAST_ROOM, left // (waiting + 1)),
            pinned=bool(question.document or part.bridge),
            hint=hint,
            measured=part.compared,
            doubted=part.doubted,
        )

    def _accept(self, part: Part, finding: Finding) -> None:
        fresh = [source for source in finding.sources if not any(_holds(earlier, source) for earlier in self._cited)]
        if not fresh:
            return  # An earlier clause answers this part too.
        # The best quote stays whole, but a runner-up is not repeated.
        sources = [s for s in finding.sources if s in fresh or any(s.overlaps(own) for own in finding.cited[0].sources)]
        quoted = self._quoted(sources, sub_query=part.query, confidence=finding.confidence, scores=finding.scores)
        clause = quoted if part.doubted else self._reworded(quoted, finding)
        if clause is None:
            finding.rejection = ("responsiveness", "The LLM found no answer in the sources.")
            self._reject(part, finding)
            return
        self._update(clauses=(*self._progress.clauses, clause))
        self._replan(conflicting=tuple(self._rivals(finding, clause)))
        bridges = [
            link
            for link in finding.links
            if not link.asked and not any(link.hit.source().overlaps(s) for s in self._cited)
        ]
        alone = self._plan.finished and len(self._progress.clauses) == 1 and not part.compared
        if bridges and alone and self._progress.path == "reason" and not self._planner:
            name = bridges[0].name
            self._replan(parts=(Part(query=bridged(part.query, name), asked=part.asked, bridge=name),))

    def _reworded(self, quoted: Clause, finding: Finding) -> Clause | None:
        if not (drafter := self._drafter()) or finding.rivals:  # Sources that disagree keep their own words.
            return quoted
        try:
            return drafter.rewrite(quoted, finding)
        except LlmError as error:
            self._fall_back(str(error), answered=quoted.sub_query)
            return quoted
        finally:
            self._update(drafts=(*self._progress.drafts, *drafter.rejected))

    def _reject(self, part: Part, finding: Finding) -> None:
        progress = self._progress
        if finding.rejection:
            stage, reason = finding.rejection
            text, sources = quoted_text(finding.sources), tuple(finding.sources)
            draft = Draft(
                text=text,
                sub_query=part.query,
                iteration=progress.iteration,
                stage=stage,
                reason=reason,
                scores=finding.scores,
                sources=sources,
            )
            self._update(drafts=(*progress.drafts, draft))
        if not part.bridge and not part.doubted:
            whole = not progress.clauses and self._plan.finished
            text = NO_EVIDENCE if whole else missing_part(part.asked)
            clause = Clause(id=self._next_id, text=text, status="no_evidence", sub_query=part.query)
            self._update(clauses=(*progress.clauses, clause))
        may_escalate = progress.path == "fast" and not self._question.path
        if may_escalate and progress.iteration < self._config.max_iterations and (assumed := premise(part.query)):
            self._update(path="reason", escalated=True)
            self._replan(parts=(Part(query=assumed, asked=part.asked, doubted=True),))

    def _rivals(self, finding: Finding, clause: Clause) -> list[ConflictingSource]:
        fitted, rivals = self._config.fitted, []
        for rival in finding.rivals:
            signals = finding.signals | rival.signals | {"relevance": rival.relevance}
            confidence = fitted.calibrated(log_odds(fitted.confidence, signals))
            document = rival.hit.document
            scores = {
                "similarity": rival.hit.cosine,
                "cross_encoder": rival.cross_encoder,
                "responsiveness": confidence,
            }
            rivals.append(
                ConflictingSource(
                    document=document.name,
                    version=document.version,
                    reader=document.reader,
                    spans=tuple(rival.spans),
                    sub_query=clause.sub_query,
                    confidence=confidence,
                    scores=clause.scores.model_copy(update=scores),
                    disagrees_with=clause.id,
                )
            )
        return rivals

    def _land_rival(self) -> None:
        rival, *later = self._plan.conflicting
        self._replan(conflicting=tuple(later))
        document = self._finder.index.get(rival.document)
        if document and (document.version, document.reader) == (rival.version, rival.reader):
            sources = [document.source(*span) for span in rival.spans]
            fields = {"sub_query": rival.sub_query, "confidence": rival.confidence, "scores": rival.scores}
            clause = self._quoted(sources, **fields, disagrees_with=(rival.disagrees_with,))
            self._update(clauses=(*self._progress.clauses, clause))
        live = filter(self._finder.index.is_live, self._progress.related)
        self._update(related=uncited(live, self._cited))

    def _finish(self) -> None:
        clauses = self._progress.clauses
        supported = [clause for clause in clauses if clause.status == "supported"]
        statements = []
        if len(supported) > 1 and not any(c.disagrees_with for c in clauses) and (drafter := self._drafter()):
            try:
                statements = drafter.assemble(self._question.text, supported)
            except LlmError as error:
                self._update(tier="embedded", fallback_reason=str(error))
            self._update(drafts=(*self._progress.drafts, *drafter.rejected))
        left = [part.asked for part in self._plan.parts if not part.bridge]
        cut_short = left if left or self._plan.llm_continues else None
        complete = len(supported) == len(clauses) and cut_short is None
        status = "no_evidence" if not supported else "answered" if complete else "partial"
        self._update(status=status, response=write_response(clauses, statements, cut_short=cut_short))

    def _fall_back(self, reason: str, *, answered: str = "") -> None:
        """Hand over to the embedded planner, for each part that the LLM has not looked up in the same words."""
        self._planner = None
        self._update(tier="embedded", fallback_reason=reason)
        if self._plan.llm_continues:
            done = {answered, *(clause.sub_query for clause in self._progress.clauses)}
            parts = [part for part in split_question(self._question.text) if part.query not in done]
            self._replan(parts=tuple(parts), llm_continues=False)

    def _drafter(self) -> Drafter | None:
        if not self._planner:
            return None
        return Drafter(
            planner=self._planner, models=self._finder.models, config=self._config, iteration=self._progress.iteration
        )

    def _quoted(self, sources: list[Source], **fields: Any) -> Clause:
        return Clause(
            id=self._next_id,
            text=quoted_text(sources),
            status="supported",
            kind="quoted",
            sources=tuple(sources),
            **fields,
        )

    @property
    def _next_id(self) -> str:
        return self._question.clause_id(len(self._progress.clauses))

    @property
    def _cited(self) -> list[Source]:
        return [source for clause in self._progress.clauses for source in clause.sources]

    def _update(self, **changes: object) -> None:
        self._progress = self._progress.model_copy(update=changes)

    def _replan(self, **changes: object) -> None:
        self._plan = self._plan.model_copy(update=changes)


def _holds(outer: Source, inner: Source) -> bool:
    return outer.document == inner.document and outer.start <= inner.start and inner.end <= outer.end
