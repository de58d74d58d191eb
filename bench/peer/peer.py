"""The Haystack pipeline that labelwire is measured against.

    python peer.py EMBEDDER_FOLDER RERANKER_FOLDER

It reads one JSON request a line and writes one JSON reply a line. It times itself, with the models loaded.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

# These are read on import.
os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "False"
os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
os.environ["TRANSFORMERS_VERBOSITY"] = "error"

import torch
from haystack import Document
from haystack.components.joiners import DocumentJoiner
from haystack.components.preprocessors import DocumentSplitter
from haystack.components.retrievers.in_memory import InMemoryBM25Retriever, InMemoryEmbeddingRetriever
from haystack.document_stores.in_memory import InMemoryDocumentStore
from haystack.document_stores.types import DuplicatePolicy
from haystack_integrations.components.embedders.sentence_transformers import (
    SentenceTransformersDocumentEmbedder,
    SentenceTransformersTextEmbedder,
)
from haystack_integrations.components.rankers.sentence_transformers import SentenceTransformersSimilarityRanker
from lxml import etree
from sentence_transformers import CrossEncoder, SentenceTransformer

Reply = dict[str, Any]

HL7 = "{urn:hl7-org:v3}"
BLOCKS = [HL7 + name for name in ("title", "paragraph", "item", "td", "th", "caption", "br")]
# A hundred words of a label fit the embedder's 256 tokens, and two such passages fit an answer.
PASSAGE_WORDS = 100
# Haystack's default, for each of the two retrievers.
CANDIDATES = 10
KEPT = 5
# On a processor, small batches waste less on padding than the default of 32.
BATCH = 16
RERANK_BATCH = 4


def sections(path: str) -> list[Document]:
    root = etree.fromstring(Path(path).read_bytes(), etree.XMLParser(resolve_entities=False, huge_tree=True))
    set_id = root.find(HL7 + "setId").get("root").lower()
    for block in root.iter(*BLOCKS):
        block.tail = " " + (block.tail or "")
    documents = []
    for section in root.iter(HL7 + "section"):
        body = [*section.findall(HL7 + "text"), *section.findall(HL7 + "excerpt")]
        words = " ".join("".join(part.itertext()) for part in [*section.findall(HL7 + "title"), *body]).split()
        if body and words:
            documents.append(Document(content=" ".join(words), meta={"set_id": set_id}))
    return documents


class Peer:
    """Each label has a store of its own, which spares a question the in-memory store's scan for a filter."""

    def __init__(self, embedder: str, reranker: str) -> None:
        self.splitter = DocumentSplitter(split_by="word", split_length=PASSAGE_WORDS, split_threshold=20)
        self.embedder = SentenceTransformersDocumentEmbedder(model=embedder, batch_size=BATCH, progress_bar=False)
        self.query_embedder = SentenceTransformersTextEmbedder(model=embedder, progress_bar=False)
        self.joiner = DocumentJoiner(join_mode="reciprocal_rank_fusion")
        self.ranker = SentenceTransformersSimilarityRanker(model=reranker, top_k=KEPT, batch_size=RERANK_BATCH)
        for part in (self.embedder, self.query_embedder, self.ranker):
            part.warm_up()
        # Haystack takes one question at a time, so bulk work goes to the library beneath it.
        self.encoder = SentenceTransformer(embedder, device="cpu")
        self.cross_encoder = CrossEncoder(reranker, device="cpu")
        self.stores: dict[str, InMemoryDocumentStore] = {}
        warm = self.embedder.run([Document(content=f"Passage {n}. " * 30) for n in range(BATCH)])["documents"]
        self.ranker.run(query="Which passage?", documents=warm)
        self.cross_encoder.predict([("Which passage?", warm[0].content)])

    def about(self) -> Reply:
        names = ("haystack-ai", "sentence-transformers", "torch")
        return {"about": ", ".join(f"{name} {version(name)}" for name in names) + f", {torch.get_num_threads()} threads"}

    def passages(self, files: list[str]) -> list[Document]:
        return list(self.splitter.run([section for file in files for section in sections(file)])["documents"])

    def index(self, files: list[str]) -> Reply:
        """Index labels, each in place of its earlier version."""
        began = time.perf_counter()
        by_label: dict[str, list[Document]] = {}
        for passage in self.embedder.run(self.passages(files))["documents"]:
            by_label.setdefault(passage.meta["set_id"], []).append(passage)
        for set_id, passages in by_label.items():
            self.stores[set_id] = InMemoryDocumentStore(return_embedding=False)
            self.stores[set_id].write_documents(passages, DuplicatePolicy.SKIP)
        return {"seconds": [time.perf_counter() - began]}

    def count(self, files: list[str]) -> Reply:
        """Count the tokens that indexing would embed."""
        texts = [passage.content for passage in self.passages(files)]
        ids = self.encoder.tokenizer(texts, truncation=True, max_length=self.encoder.max_seq_length)["input_ids"]
        return {"tokens": sum(map(len, ids))}

    def retrieve(self, question: dict[str, str], vector: list[float]) -> list[Document]:
        store = self.stores[question["set_id"]]
        by_words = InMemoryBM25Retriever(store, top_k=CANDIDATES).run(question["question"])["documents"]
        by_meaning = InMemoryEmbeddingRetriever(store, top_k=CANDIDATES).run(vector)["documents"]
        return list(self.joiner.run([by_words, by_meaning])["documents"])

    def ask(self, questions: list[dict[str, str]]) -> Reply:
        """Answer questions one by one, each with its best passages."""
        seconds, answers = [], []
        for question in questions:
            began = time.perf_counter()
            vector = self.query_embedder.run(question["question"])["embedding"]
            best = self.ranker.run(query=question["question"], documents=self.retrieve(question, vector))["documents"]
            seconds.append(time.perf_counter() - began)
            answers.append([passage.content for passage in best])
        return {"seconds": seconds, "answers": answers}

    def bulk(self, questions: list[dict[str, str]]) -> Reply:
        """Answer questions together, with each model batching over all of them."""
        began = time.perf_counter()
        vectors = self.encoder.encode([question["question"] for question in questions], batch_size=BATCH)
        pools = [self.retrieve(question, vector.tolist()) for question, vector in zip(questions, vectors, strict=True)]
        pairs = [(q["question"], passage.content) for q, pool in zip(questions, pools, strict=True) for passage in pool]
        scores = iter(self.cross_encoder.predict(pairs, batch_size=BATCH))
        scored = [[(next(scores), passage.content) for passage in pool] for pool in pools]
        answers = [[text for _, text in sorted(pool, reverse=True)[:KEPT]] for pool in scored]
        return {"seconds": [time.perf_counter() - began], "answers": answers}


def main() -> None:
    replies, sys.stdout = sys.stdout, sys.stderr
    torch.set_num_threads(len(os.sched_getaffinity(0)))
    peer = Peer(*sys.argv[1:])
    commands: dict[str, Callable[..., Reply]] = {
        command.__name__: command for command in (peer.about, peer.index, peer.count, peer.ask, peer.bulk)
    }
    for line in sys.stdin:
        request = json.loads(line)
        print(json.dumps(commands[request.pop("do")](**request)), file=replies, flush=True)


if __name__ == "__main__":
    main()
