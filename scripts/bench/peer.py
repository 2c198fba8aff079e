"""LlamaIndex, in its own environment: BM25 and vector fusion over 128-token chunks, then a rerank of 20.

It reads one JSON request a line, and replies with the seconds that each took and its result.
"""

import json
import logging
import math
import os
import sys
import time
import warnings
from itertools import accumulate
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
began = time.perf_counter()

from llama_index.core import (  # noqa: E402
    Settings,
    SimpleDirectoryReader,
    StorageContext,
    VectorStoreIndex,
    load_index_from_storage,
)
from llama_index.core.embeddings import BaseEmbedding  # noqa: E402
from llama_index.core.llms import MockLLM  # noqa: E402
from llama_index.core.node_parser import SentenceSplitter  # noqa: E402
from llama_index.core.retrievers import QueryFusionRetriever  # noqa: E402
from llama_index.readers.file import HTMLTagReader  # noqa: E402
from llama_index.retrievers.bm25 import BM25Retriever  # noqa: E402

IMPORT_SECONDS = time.perf_counter() - began

import numpy as np  # noqa: E402
import onnxruntime  # noqa: E402
from tokenizers import Tokenizer  # noqa: E402

CANDIDATES = 20


class Model:
    """One text at a time, as padded batches were slower."""

    def __init__(self, folder: str, threads: int) -> None:
        self.tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json")
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(256)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        self.session = onnxruntime.InferenceSession(f"{folder}/model.onnx", options)

    def run(self, *texts: str) -> np.ndarray:
        found = self.tokenizer.encode(*texts)
        columns = {"input_ids": found.ids, "token_type_ids": found.type_ids, "attention_mask": found.attention_mask}
        inputs = {each.name: np.array([columns[each.name]], np.int64) for each in self.session.get_inputs()}
        return self.session.run(None, inputs)[0][0]


class Embedding(BaseEmbedding):
    def _get_text_embedding(self, text: str) -> list[float]:
        vector = embedder.run(text).mean(axis=0)
        return (vector / np.linalg.norm(vector)).tolist()

    def _get_query_embedding(self, query: str) -> list[float]:
        return self._get_text_embedding(query)

    async def _aget_query_embedding(self, query: str) -> list[float]:
        return self._get_text_embedding(query)


class Peer:
    def ingest(self, files: list[str]) -> None:
        readers = dict.fromkeys((".html", ".htm"), HTMLTagReader(tag="body"))  # Or it would embed the markup too.
        documents = SimpleDirectoryReader(input_files=files, file_extractor=readers).load_data()
        for document in documents:  # Or each chunk would spend part of its 128 tokens on the file's path.
            document.metadata = {}
        nodes = SentenceSplitter(chunk_size=128, chunk_overlap=20).get_nodes_from_documents(documents)
        self._join(VectorStoreIndex(nodes), BM25Retriever.from_defaults(nodes=nodes, similarity_top_k=CANDIDATES))

    def save(self, folder: str) -> None:
        self.index.storage_context.persist(folder)
        self.words.persist(f"{folder}/bm25")

    def load(self, folder: str) -> None:
        index = load_index_from_storage(StorageContext.from_defaults(persist_dir=folder))
        self._join(index, BM25Retriever.from_persist_dir(f"{folder}/bm25"))

    def ask(self, question: str, characters: float = math.inf) -> list[str]:
        """Rerank the chunks that begin within `characters`, and answer with the best two, as its query engine would."""
        chunks = [node.text for node in self.fused.retrieve(question)]
        read = [
            text
            for text, before in zip(chunks, accumulate(map(len, chunks), initial=0), strict=False)
            if before < characters
        ]
        return sorted(read, key=lambda text: -float(cross_encoder.run(question, text)[0]))[:2]

    def _join(self, index: VectorStoreIndex, words: BM25Retriever) -> None:
        self.index, self.words = index, words
        both = [index.as_retriever(similarity_top_k=CANDIDATES), words]
        self.fused = QueryFusionRetriever(
            both, similarity_top_k=CANDIDATES, num_queries=1, mode="reciprocal_rerank", use_async=False
        )


logging.disable(logging.WARNING)
warnings.simplefilter("ignore")
replies, sys.stdout = sys.stdout, Path(os.devnull).open("w")  # noqa: SIM115 - Its readers print.
embedder, cross_encoder = (Model(folder, int(sys.argv[3])) for folder in sys.argv[1:3])
Settings.embed_model, Settings.llm = Embedding(), MockLLM()  # The fusion retriever wants an LLM, and never calls it.
peer = Peer()
print(json.dumps([IMPORT_SECONDS, None]), file=replies, flush=True)
for line in sys.stdin:
    verb, *arguments = json.loads(line)
    began = time.perf_counter()
    result = getattr(peer, verb)(*arguments)
    print(json.dumps([time.perf_counter() - began, result]), file=replies, flush=True)
