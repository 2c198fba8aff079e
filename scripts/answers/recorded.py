"""The real models, with their outputs kept on disk so that a second run takes seconds."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import astuple
from pathlib import Path

import numpy as np

from clausegate.adapters.onnx import open_models
from clausegate.adapters.onnx.config import fingerprints
from clausegate.core.ports import AnswerSpan, Inference, Vectors


class RecordedModels:
    """Implements `Models`. An output is keyed by its model's fingerprint and its input."""

    def __init__(self, path: Path) -> None:
        self._models, self._fingerprints = open_models(), fingerprints()
        self._store = sqlite3.connect(path, timeout=60, isolation_level=None)
        self._store.executescript(
            "pragma journal_mode=wal; pragma synchronous=off;"
            "create table if not exists recorded(key blob primary key, value blob)"
        )

    def embed(self, texts: Sequence[str]) -> Vectors:
        rows = [self._recall("embedder", [text], lambda text: self._models.embed([text])[0]) for text in texts]
        return np.stack(rows) if rows else self._models.embed([])

    def rerank(self, query: str, texts: Sequence[str]) -> list[float]:
        return [
            float(self._recall("cross_encoder", [query, t], lambda q, t: self._models.rerank(q, [t]))[0]) for t in texts
        ]

    def infer(self, premise: str, hypothesis: str) -> Inference:
        shares = self._recall("entailment", [premise, hypothesis], lambda *pair: astuple(self._models.infer(*pair)))
        return Inference(*map(float, shares))

    def find_span(self, question: str, text: str) -> AnswerSpan:
        start, end, margin = self._recall(
            "span", [question, text], lambda *pair: astuple(self._models.find_span(*pair))
        )
        return AnswerSpan(int(start), int(end), float(margin))

    def _recall(self, role: str, inputs: list[str], compute: Callable[..., object]) -> Vectors:
        key = hashlib.sha256(json.dumps([self._fingerprints[role], *inputs]).encode()).digest()[:16]
        if row := self._store.execute("select value from recorded where key = ?", (key,)).fetchone():
            return np.frombuffer(row[0], np.float32)
        value = np.array(compute(*inputs), np.float32)
        self._store.execute("insert or replace into recorded values (?, ?)", (key, value.tobytes()))
        return value
