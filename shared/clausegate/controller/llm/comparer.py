"""The LLM as comparer. It only names sentences: code makes the quotes, and checks its arithmetic."""

from collections.abc import Mapping
from dataclasses import dataclass

from pydantic import BaseModel

from clausegate.controller.llm.excerpts import choose_excerpts
from clausegate.controller.llm.planner import ask
from clausegate.controller.lookup.config import LlmJudgeConfig
from clausegate.controller.lookup.retrieving import Retrieved
from clausegate.controller.relations.amounts import Kind, pairings
from clausegate.controller.relations.comparer import Finding
from clausegate.controller.relations.provisions import Provision, read_provision
from clausegate.core.ports import Chat, Models
from clausegate.core.prompts import Prompt

_CLOSEST = 5  # Passages that are given as unrelated, to be shown as the closest.


class Stances(BaseModel):
    conflicts: list[str]
    agrees: list[str]
    possible: list[str] = []


@dataclass(frozen=True)
class LlmComparer:
    chat: Chat
    prompts: Mapping[str, Prompt]
    models: Models
    config: LlmJudgeConfig

    def compare(self, retrieved: Retrieved, kind: Kind) -> list[Finding]:
        excerpts, statement = choose_excerpts(retrieved, self.models, self.config), retrieved.question.text
        if not excerpts.ranked:
            return []
        reply = ask(self.chat, self.prompts[kind], Stances, statement=statement, excerpts=excerpts.shown)
        conflicting, agreeing, possible, closest = (
            [read_provision(hit, statement) for hit in hits]
            for hits in (
                excerpts.named(reply.conflicts),
                excerpts.named(reply.agrees),
                excerpts.known(reply.possible),
                excerpts.ranked[:_CLOSEST],
            )
        )
        return [
            *(Finding(each, conflicts=self.config.confidence) for each in conflicting),
            *(self._agreement(each, statement, kind) for each in agreeing),
            *(Finding(each, unclear=self.config.confidence) for each in possible),
            *map(Finding, closest),
        ]

    def _agreement(self, provision: Provision, statement: str, kind: Kind) -> Finding:
        """An agreement stands only if some pairing of the amounts bears it out."""
        paired = pairings(statement, provision.text, kind)
        kept = [each for each in paired if each.outcome != "breaks" and not (each.unmatched and kind == "requirement")]
        if not kept:
            return Finding(provision, unclear=self.config.confidence)
        return Finding(provision, agrees=self.config.confidence, outcome=kept[0].outcome)
