"""The four embedded models behind `core.ports.Models`."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from clausegate.adapters.onnx.cache import UPLOAD_ADVICE, Fetch, ensure_cached
from clausegate.adapters.onnx.catalog import ModelRole, load_models_config, models_dir
from clausegate.adapters.onnx.install import install_models
from clausegate.adapters.onnx.network import Network
from clausegate.core.errors import ConfigError, ModelsMissingError
from clausegate.core.ports import Inference, Span, Vectors

Result = TypeVar("Result")

MOST_THREADS = 4
LONGEST_SPAN = 40  # Tokens.
NO_SPAN = Span(0, 0, -30.0)  # For a text without tokens. Lower than any margin that the model gives.
UNDECIDED = Inference(entailment=0.0, neutral=1.0, contradiction=0.0)


class OnnxModels:
    """Loads each model at its first call. A text of any length is read whole, or else left undecided."""

    def __init__(self, fetch: Fetch | None = None, *, install: bool = False) -> None:
        self._fetch = fetch
        self._install = install
        self._config = load_models_config()
        self._root = models_dir()
        self._threads = thread_count()
        self._pool = ThreadPoolExecutor(self._threads, thread_name_prefix="models")
        self._networks: dict[ModelRole, Network] = {}
        self._loading = threading.Lock()

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Give one unit vector per text: the mean over its tokens, in as many windows as it needs."""
        network = self._network("embedder")

        def embed_one(text: str) -> Vectors:
            tokens = network.tokenize(text).ids
            runs = (network.run(tokens[window]) for window in _windows(len(tokens), network.room(1), overlap=0))
            total: Vectors = np.sum([outputs[0].sum(axis=0) for outputs, _ in runs], axis=0)
            return total / np.linalg.norm(total)

        return np.stack(self._each(embed_one, texts)) if texts else np.stack([embed_one("")])[:0]

    def rerank(self, query: str, texts: Sequence[str]) -> list[float]:
        """Give the cross-encoder's logit for each text, or for its best window."""
        network = self._network("cross_encoder")
        asked, size = _question(network, query)

        def score(text: str) -> float:
            tokens = network.tokenize(text).ids
            runs = (network.run(asked, tokens[window]) for window in _windows(len(tokens), size, overlap=size // 4))
            return max(float(outputs[0][0]) for outputs, _ in runs)

        return self._each(score, texts)

    def infer(self, premise: str, hypothesis: str) -> Inference:
        """Judge a pair that fits whole. What is cut from a longer one could be the "unless", so it is undecided."""
        network = self._network("entailment")
        first, second = network.tokenize(premise).ids, network.tokenize(hypothesis).ids
        if not first or not second or len(first) + len(second) > network.room(2):
            return UNDECIDED
        outputs, _ = network.run(first, second)
        logits = outputs[0].astype(np.float64)
        shares = np.exp(logits - logits.max())
        shares /= shares.sum()
        if missing := {"entailment", "neutral", "contradiction"} - network.labels.keys():
            raise ConfigError(f"models.yaml: entailment: the model has no label {min(missing)!r} in its config.json.")
        return Inference(*(float(shares[network.labels[name]]) for name in ("entailment", "neutral", "contradiction")))

    def find_span(self, question: str, text: str) -> Span:
        """Find the likeliest answer in any window of a text."""
        network = self._network("span")
        asked, size = _question(network, question)
        encoding = network.tokenize(text)
        tokens, offsets = encoding.ids, encoding.offsets
        if not tokens:
            return NO_SPAN
        spans = []
        for window in _windows(len(tokens), size, overlap=size // 4):
            (starts, ends, *_), begins = network.run(asked, tokens[window])
            inside = slice(begins, begins + len(tokens[window]))
            first, last, score = _best_run(starts[inside], ends[inside])
            start, end = offsets[window][first][0], offsets[window][last][1]
            # The first token stands for "no answer".
            spans.append(Span(end - len(text[start:end].lstrip()), end, score - float(starts[0] + ends[0])))
        return max(spans, key=lambda span: span.margin)

    def _each(self, work: Callable[[str], Result], texts: Sequence[str]) -> list[Result]:
        if self._threads == 1 or len(texts) < 2:
            return [work(text) for text in texts]
        return list(self._pool.map(work, texts))

    def _network(self, role: ModelRole) -> Network:
        with self._loading:
            if role not in self._networks:
                self._networks[role] = self._load(role)
            return self._networks[role]

    def _load(self, role: ModelRole) -> Network:
        folder = self._root / self._config.folder_name(role)
        if self._install:
            install_models([role])
        ensure_cached(folder, self._fetch)
        # The small models get lists, and go faster with a text to each thread than with all threads on one text.
        threads = 1 if role in ("embedder", "cross_encoder") else self._threads
        try:
            return Network(folder, max_tokens=self._config[role].max_tokens, threads=threads)
        except Exception as error:  # Neither onnxruntime's errors nor the tokenizer's have a narrower parent.
            advice = UPLOAD_ADVICE if self._fetch else "Run `clausegate models download`."
            raise ModelsMissingError(f"The model in {folder} cannot be loaded, and may be damaged. {advice}") from error


def thread_count() -> int:
    """Read `CLAUSEGATE_THREADS`, or count the cores that this process may use."""
    if not (chosen := os.environ.get("CLAUSEGATE_THREADS", "").strip()):
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return min(cores or 1, MOST_THREADS)
    if not chosen.isdecimal() or int(chosen) < 1:
        raise ConfigError(f"CLAUSEGATE_THREADS must be a whole number from 1 up, not {chosen!r}.")
    return int(chosen)


def _windows(length: int, size: int, *, overlap: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, max(1, length - overlap), size - overlap)]


def _question(network: Network, question: str) -> tuple[list[int], int]:
    """Give a question's tokens, cut to half of the room, and the room that they leave for a text."""
    tokens = network.tokenize(question).ids[: network.room(2) // 2]
    return tokens, network.room(2) - len(tokens)


def _best_run(starts: Vectors, ends: Vectors) -> tuple[int, int, float]:
    """Find the first and last token of the best answer, and the sum of their logits."""
    scores = starts[:, None] + ends[None, :]
    allowed = np.tril(np.triu(np.ones(scores.shape, bool)), LONGEST_SPAN - 1)
    first, last = divmod(int(np.where(allowed, scores, -np.inf).argmax()), len(starts))
    return first, last, float(scores[first, last])
