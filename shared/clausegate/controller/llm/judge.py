"""The LLM as judge. It only names sentences: code makes the quotes, and verifies any wording."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel, JsonValue

from clausegate.controller.llm.planner import LONGEST_STATEMENT, ask
from clausegate.controller.lookup.config import LlmJudgeConfig
from clausegate.controller.lookup.judge import Judgement, Pick
from clausegate.controller.lookup.non_evidence import states_nothing
from clausegate.controller.lookup.ranking import rank
from clausegate.controller.lookup.retrieving import Retrieved
from clausegate.core.answers import YesOrNo
from clausegate.core.errors import LlmReplyError
from clausegate.core.ports import Chat, Models
from clausegate.core.prompts import Prompt
from clausegate.evidence.fusion import Hit

_ELSEWHERE = 6  # Passages from outside the named documents, in case a name was misread.
_OVERHEAD = 110  # Characters of JSON around one excerpt.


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
        hits = [
            *retrieved.best(self.config.passages),
            *retrieved.best(_ELSEWHERE, among=retrieved.scope & ~retrieved.named),
        ]
        ranked = tuple(each.hit for each in rank(retrieved, hits, self.models))
        if not ranked:
            return Judgement(())
        sentences: dict[str, Hit] = {}
        shown: list[JsonValue] = []
        for excerpt in self._excerpts(retrieved, ranked):
            keyed = {f"s{len(sentences) + number}": hit for number, hit in enumerate(excerpt, 1)}
            sentences |= keyed
            shown.append(_shown(keyed))
        reply = ask(self.chat, self.prompt, Evidence, question=retrieved.question.text, excerpts=shown)
        if not set(reply.sentences) <= sentences.keys():  # What it meant is unknown, so this is no "no evidence".
            raise LlmReplyError("The LLM named a sentence that it was not shown.")
        picks = tuple(Pick(sentences[key], self.config.confidence) for key in dict.fromkeys(reply.sentences))
        if not picks:
            return Judgement(ranked, possible=tuple(sentences[key] for key in reply.possible if key in sentences))
        verdict = None if retrieved.question.open else reply.verdict
        wording = reply.wording.strip() if len(reply.wording) <= LONGEST_STATEMENT else ""
        return Judgement(ranked, picks, verdict=verdict, value=reply.value.strip(), wording=wording)

    def _excerpts(self, retrieved: Retrieved, ranked: Sequence[Hit]) -> list[list[Hit]]:
        """Take the best excerpts that fit, and put them in the order of their documents."""
        chosen: dict[int, list[Hit]] = {}
        room = self.config.characters
        for hit in ranked:
            excerpt = int(retrieved.index.excerpts[hit.number])
            if excerpt in chosen or len(chosen) == self.config.excerpts:
                continue
            members = [each for each in retrieved.ranking.excerpt(hit) if not states_nothing(each)]
            labels = len(hit.document.name) + len(hit.passage.context) + _OVERHEAD
            if (length := labels + sum(each.passage.end - each.passage.start for each in members)) <= room:
                chosen[excerpt], room = members, room - length
        return [chosen[excerpt] for excerpt in sorted(chosen)]


def _shown(sentences: dict[str, Hit]) -> JsonValue:
    first = next(iter(sentences.values()))
    document, passage = first.document, first.passage
    place = document.reading.locate(passage.start, passage.end)
    labels = {
        "document": document.name,
        "role": document.role,
        "under": passage.context,
        "place": "" if place in passage.context else place,
    }
    texts = {key: hit.exact_text for key, hit in sentences.items()}
    return {name: value for name, value in (labels | texts).items() if value}
