"""The labelled sets, each as documents and as cases that know a right quote when they see one."""

import hashlib
import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import cycle
from pathlib import Path
from typing import Any

from clausegate.core.answers import Source
from clausegate.core.ports import Models
from clausegate.core.reading import READER_FINGERPRINT
from clausegate.evidence.index import Index, IndexedDocument
from clausegate.evidence.passages import cut_passages
from clausegate.evidence.segment import Segment
from clausegate.reading import read

_ASCII = str.maketrans(dict.fromkeys("‘’", "'") | dict.fromkeys("“”", '"') | dict.fromkeys("–—‑", "-") | {"\u200b": ""})


@dataclass(frozen=True)
class Case:
    question: str
    answerable: bool
    credit: Callable[[Sequence[Source]], float]  # 1 for quotes that hold the answer.
    subject: str = ""  # The document that it is about, for grouping.
    document: str | None = None  # The document that the asker names.
    topic: str = ""  # What it asks, however it is worded, for grouping.


@dataclass(frozen=True)
class Labelled:
    files: dict[str, bytes]
    cases: list[Case]

    def index(self, models: Models) -> Index:
        documents = []
        for name, data in self.files.items():
            reading = read(data, name=name)
            passages = cut_passages(reading)
            segment = Segment.build(reading, passages, models.embed([passage.text for passage in passages]))
            documents.append(IndexedDocument(name, hashlib.sha256(data).hexdigest(), None, READER_FINGERPRINT, segment))
        return Index(documents)


def analyst(data: Path) -> Labelled:
    accepted = [row["file"] for row in _rows(data / "analyst/expected.jsonl") if "accept" in row["decision"]]
    cases = [
        Case(row["question"], row["answerable"], holding([row["evidence"]], row["file"]))
        for row in _rows(data / "analyst/questions.jsonl")
    ]
    return Labelled({name: (data / "analyst/documents" / name).read_bytes() for name in accepted}, cases)


def cuad(data: Path) -> Labelled:
    return _one_document_at_a_time(data / "cuad")


def cuad_short(data: Path) -> Labelled:
    return _reworded(cuad(data))


def contractnli(data: Path, documents: int = 35) -> Labelled:
    """Its claims are not questions, so only their short wordings are asked."""
    return _reworded(_one_document_at_a_time(data / "contractnli", documents))


def everyday(data: Path) -> Labelled:
    """Questions that name their contract only in passing, over a collection of eight."""
    texts, files, cases = _texts(data / "cuad"), {}, []
    for (key, name), question, choices in _written("everyday.txt"):
        files[name] = texts[key].encode()
        cases.append(Case(question, bool(choices), holding(choices, [name]), subject=name, topic=question))
    return Labelled(files, cases)


def studied(data: Path) -> Labelled:
    return _fresh(data, "fresh.txt", slice(0, None, 2))


def held_out(data: Path) -> Labelled:
    return _fresh(data, "fresh.txt", slice(1, None, 2))


def compound(data: Path) -> Labelled:
    return _fresh(data, "compound.txt", slice(None))


def hotpotqa(data: Path) -> Labelled:
    return _paragraphs(data / "hotpotqa")


def squad2(data: Path) -> Labelled:
    """For search alone: an unanswerable question of this set may have an answer in another paragraph."""
    return _paragraphs(data / "squad2")


def _paragraphs(folder: Path) -> Labelled:
    corpus = _rows(folder / "corpus.jsonl")
    texts = {row["id"]: row["text"] for row in corpus}
    sections = [f"## {row['title']}\n\n{row['text']}" for row in corpus]
    files = {f"part-{n}.md": "\n\n".join(sections[n : n + 100]).encode() for n in range(0, len(corpus), 100)}

    def recall(gold: list[str]) -> Callable[[Sequence[Source]], float]:
        return lambda sources: (
            sum(any(_overlap(s.quote[:800], texts[key]) for s in sources) for key in gold) / len(gold)
        )

    rows = _rows(folder / "questions.jsonl")
    return Labelled(files, [Case(row["question"], True, recall(row["gold"])) for row in rows if row["answerable"]])


def holding(choices: list[list[str]], documents: Sequence[str]) -> Callable[[Sequence[Source]], float]:
    """Credit quotes from the right documents that hold every string of one choice."""

    def credit(sources: Sequence[Source]) -> float:
        quotes = [_folded(source.quote) for source in sources if source.document in documents]
        return any(choice and all(any(_folded(s) in quote for quote in quotes) for s in choice) for choice in choices)

    return credit


def _fresh(data: Path, listing: str, wanted: slice) -> Labelled:
    files = analyst(data).files
    cases = [
        Case(question, bool(choices), holding(choices, [name for name in files if name.startswith("".join(prefix))]))
        for prefix, question, choices in _written(listing)
    ]
    return Labelled(files, cases[wanted])


def _reworded(labelled: Labelled) -> Labelled:
    lines = (line.split(" | ") for line in _lines("reworded.txt"))
    wordings = {topic: cycle(questions) for topic, *questions in lines}
    cases = sorted((case for case in labelled.cases if case.topic in wordings), key=lambda case: case.answerable)
    return Labelled(labelled.files, [replace(case, question=next(wordings[case.topic])) for case in cases])


def _lines(name: str) -> list[str]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def _written(name: str) -> Iterator[tuple[list[str], str, list[list[str]]]]:
    """Give each question of a file, with the words of the "=" line above it and the choices of evidence."""
    heading: list[str] = []
    for line in _lines(name):
        if line.startswith("="):
            heading = line.split()[1:]
        else:
            question, evidence = line.split(" | ", 1)
            yield heading, question, [] if evidence == "-" else [c.split(" && ") for c in evidence.split(" || ")]


def _one_document_at_a_time(folder: Path, documents: int | None = None) -> Labelled:
    rows, texts = _rows(folder / "questions.jsonl"), _texts(folder)
    asked = list(dict.fromkeys(row["doc"] for row in rows))[:documents]

    def marked(golds: list[str]) -> Callable[[Sequence[Source]], float]:
        return lambda sources: any(_overlap(source.quote, gold) for source in sources for gold in golds)

    cases = [
        Case(
            row["question"], row["answerable"], marked(row["quotes"]), row["doc"], f"{row['doc']}.txt", row["category"]
        )
        for row in rows
        if row["doc"] in asked
    ]
    return Labelled({f"{key}.txt": texts[key].encode() for key in asked}, cases)


def _texts(folder: Path) -> dict[str, str]:
    parts = defaultdict(list)
    for row in _rows(folder / "corpus.jsonl"):
        parts[row["doc"]].append(row["text"])
    return {key: "\n\n".join(texts) for key, texts in parts.items()}


def _rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(_ASCII).casefold().split())


@cache
def _shingles(text: str, size: int) -> frozenset[tuple[str, ...]]:
    tokens = re.findall(r"\w+", _folded(text))
    return frozenset(zip(*(tokens[skip:] for skip in range(size)), strict=False)) or frozenset([tuple(tokens)])


def _overlap(quote: str, gold: str) -> bool:
    """Whether the two share at least half of the shorter one's runs of six words."""
    size = min(6, len(re.findall(r"\w+", _folded(gold))))
    ours, theirs = _shingles(quote, size), _shingles(gold, size)
    return size > 0 and len(ours & theirs) >= min(len(ours), len(theirs)) / 2
