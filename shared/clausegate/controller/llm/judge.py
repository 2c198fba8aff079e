"""The LLM as judge. It only names sentences: code makes the quotes, and verifies any wording."""

from dataclasses import dataclass

from pydantic import BaseModel

from clausegate.controller.llm.excerpts import choose_excerpts
from clausegate.controller.llm.planner import LONGEST_STATEMENT, ask
from clausegate.controller.lookup.config import LlmJudgeConfig
from clausegate.controller.lookup.judge import Judgement, Pick
from clausegate.controller.lookup.retrieving import Retrieved
from clausegate.core.answers import YesOrNo
from clausegate.core.ports import Chat, Models
from clausegate.core.prompts import Prompt


class Evidence(BaseModel):
    sentences: list[str]
    verdict: YesOrNo | None
    possible: list[str] = []
    value: str = ""
    wording: str = ""


@dataclass(frozen=True)
class LlmJudge:
    chat: Chat
    prompt: Prompt
    models: Models
    config: LlmJudgeConfig

    def judge(self, retrieved: Retrieved) -> Judgement:
        excerpts = choose_excerpts(retrieved, self.models, self.config)
        if not (ranked := excerpts.ranked):
            return Judgement(())
        reply = ask(self.chat, self.prompt, Evidence, question=retrieved.question.text, excerpts=excerpts.shown)
        if not (picks := tuple(Pick(hit, self.config.confidence) for hit in excerpts.named(reply.sentences))):
            return Judgement(ranked, possible=tuple(excerpts.known(reply.possible)))
        verdict = None if retrieved.question.open else reply.verdict
        wording = reply.wording.strip() if len(reply.wording) <= LONGEST_STATEMENT else ""
        return Judgement(ranked, picks, verdict=verdict, value=reply.value.strip(), wording=wording)
