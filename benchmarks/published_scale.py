"""Many projects published to one store: how long a question takes, in how much memory, and what the indexes miss.

The projects are synthetic. A record is about one topic, which is a few words. Its text mixes those with words drawn by
Zipf's law, and its vectors are scattered around the model's vector for them.
"""

import argparse
import base64
import gzip
import json
import math
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import psutil

from benchmarks.object_store import BUCKET, object_store
from doclea import Project
from doclea.embeddings.embedder import Embedder
from doclea.memory.index.rows import Row
from doclea.memory.index.scoring import Scorer, searched_terms
from doclea.memory.index.shared_table import SharedTable
from doclea.memory.index.table import Table, connect
from doclea.memory.published.collection import PublishedCollection
from doclea.memory.published.naming import TABLE
from doclea.memory.published.publisher import Publisher, carried_over
from doclea.memory.published.reading import CANDIDATES, PublishedReads
from doclea.memory.record import DOCS, MemoryWeights, Record, RecordFilter
from doclea.query import read_query
from doclea.settings import DEFAULT_EMBEDDING_MODEL
from doclea.text.terms import terms

_PASSAGES_PER_RECORD, _WORDS_PER_PASSAGE, _RECORDS_PER_TOPIC = 3, 60, 150
_QUESTIONS, _WARM_UP, _COMMANDS = 40, 20, 3
# A record's and then a passage's distance from its topic. They give cosines near 0.6, as real answers have.
_RECORD_NOISE, _PASSAGE_NOISE = 0.9, 0.7
_EXACT_DEPTH = 200
_URI = f"s3://{BUCKET}/scale"
_ROOT = Path(__file__).parents[1]


class Corpus:
    def __init__(self, records: int, embedder: Embedder) -> None:
        self.random = np.random.default_rng(0)
        # A tokenizer's table lists English words, the commonest first.
        table = gzip.decompress((_ROOT / "doclea/budget/tables/cl100k_base.tiktoken.gz").read_bytes())
        words = (re.fullmatch(rb" ([a-z]{4,})", base64.b64decode(token)) for token in table.split()[::2])
        self.words = np.array([word[1].decode() for word in words if word and terms(word[1].decode())], object)
        self.stems = np.array([terms(word)[0] for word in self.words], object)
        self.zipf = np.cumsum(1 / np.arange(10, len(self.words) + 10))
        self.topics = self.random.integers(500, 10_000, (max(_QUESTIONS + _WARM_UP, records // _RECORDS_PER_TOPIC), 6))
        self.centres = embedder.encode([" ".join(self.words[topic]) for topic in self.topics])

    def common(self, *shape: int) -> np.ndarray:
        return np.searchsorted(self.zipf, self.random.random(shape) * self.zipf[-1])

    def questions(self) -> list[str]:
        """Four of a topic's words, and two common ones."""
        topics = self.topics[: _QUESTIONS + _WARM_UP]
        return [f"why is the {' '.join(self.words[[*topic[:4], *self.common(2)]])}?" for topic in topics]

    def rows(self, project: str, count: int) -> list[Row]:
        topics, width = self.random.integers(len(self.topics), size=count), self.centres.shape[1]
        words = self.common(count, _PASSAGES_PER_RECORD, _WORDS_PER_PASSAGE)
        words[:, :, :2] = self.topics[topics[:, None, None], self.random.integers(6, size=(*words.shape[:2], 2))]
        noise = _RECORD_NOISE * self.random.standard_normal((count, 1, width), np.float32)
        noise = noise + _PASSAGE_NOISE * self.random.standard_normal((*words.shape[:2], width), np.float32)
        vectors = self.centres[topics, None] + noise / width**0.5
        vectors = (vectors / np.linalg.norm(vectors, axis=2, keepdims=True)).astype(np.float16)
        rows = []
        for at, passages in enumerate(words):
            texts = [" ".join(self.words[each]) + ". " for each in passages]
            ends = np.cumsum([0, *map(len, texts)]).tolist()
            title, path = " ".join(self.words[passages[0, :3]]), f"docs/{at}.md"
            kind = "note" if at % 5 else "decision"
            record = Record(f"{DOCS}:{path}", DOCS, "project", title, "".join(texts), kind, path=path, project=project)
            stems = "\n".join(" ".join(self.stems[each]) for each in (passages[0, :3], *passages))
            rows.append(Row(record, tuple(pairwise(ends)), stems, vectors[at]))
        return rows


def ask(root: Path, settings: dict[str, object], questions: list[str]) -> dict[str, float]:
    """In a process of its own. No question is asked twice."""
    wall, cpu = [], []
    with Project.open(root, settings=settings) as project:
        project.scan()
        for question in questions:
            started = time.perf_counter(), time.process_time()
            assert "\n> " not in project.context(question, include_evidence=False).text
            wall.append(1000 * (time.perf_counter() - started[0]))
            cpu.append(1000 * (time.process_time() - started[1]))
        megabytes = psutil.Process().memory_info().rss / 2**20
    warm = {"warm ms": statistics.median(wall[_WARM_UP:]), "warm CPU ms": statistics.median(cpu[_WARM_UP:])}
    return {"first ms": wall[0], **warm, "MB": megabytes}


def recall(
    reads: PublishedReads, table: Table, question: str, vector: np.ndarray, cosines: np.ndarray, per_project: int
) -> tuple[float, float]:
    """Against the nearest records by exact cosine; and against the scores of those and of the best by words."""
    query, weights = read_query(question), MemoryWeights()
    nearest = [(f"p{at // per_project}", f"docs/{at % per_project}.md") for at in np.argsort(-cosines)[:_EXACT_DEPTH]]
    by_meaning = {
        (row.record.project, row.record.path) for row in table.candidates([], vector, RecordFilter(), CANDIDATES)
    }
    rows = table.named((), nearest) + table.candidates(searched_terms(query), None, RecordFilter(), _EXACT_DEPTH)
    scores = Scorer(table, query, vector, weights).scores(rows)
    tenth = sorted({(each.row.record.project, each.row.record.path): each.relevance for each in scores}.values())[-10]
    hits = reads.search(list, query, vector, RecordFilter(), 10, weights)
    return len(by_meaning.intersection(nearest[:10])) / 10, sum(hit.relevance >= round(tenth, 3) for hit in hits) / 10


def build(corpus: Corpus, embedder: Embedder, vectors: np.ndarray, projects: int, per_project: int) -> np.ndarray:
    """For each question's vector, the exact cosine of each record."""
    publisher = Publisher(_URI, DEFAULT_EMBEDDING_MODEL, embedder.model_key, vectors.shape[1])
    cosines = []
    for number in range(projects):
        rows = corpus.rows(f"p{number}", per_project)
        cosines.append((np.array([row.vectors for row in rows], np.float32) @ vectors.T).max(axis=1))
        publisher.replace(f"p{number}", rows)
    publisher.optimize()
    return np.concatenate(cosines).T


def publish_again(embedder: Embedder, width: int, times: int) -> None:
    """Each time, one project has rewritten five of its records."""
    for number in range(times):
        started = time.perf_counter()
        publisher = Publisher(_URI, DEFAULT_EMBEDDING_MODEL, embedder.model_key, width)
        published = publisher.published(f"p{number}")
        edited = [replace(row, record=replace(row.record, title=f"{row.record.title}.")) for row in published[:5]]
        rows = carried_over([*edited, *published[5:]], published) or []
        publisher.replace(f"p{number}", [row.embedded(embedder) for row in rows])
        publisher.optimize()
        print(f"publishing p{number} again: {time.perf_counter() - started:.1f} s")


def run(options: argparse.Namespace, kept: Path, work: Path) -> None:
    embedder = Embedder(DEFAULT_EMBEDDING_MODEL, work / "cache")
    assert embedder.load(), embedder.failure
    per_project = math.ceil(options.passages / _PASSAGES_PER_RECORD / options.projects)
    if not (built := kept / f"{options.projects}-{per_project}.npz").exists():
        assert not any(kept.glob("*.npz")), "--keep holds a collection of another size"
        corpus = Corpus(per_project * options.projects, embedder)
        questions = corpus.questions()
        vectors = np.array([embedder.embed_query(read_query(each).summary) for each in questions[_WARM_UP:]])
        cosines = build(corpus, embedder, vectors, options.projects, per_project)
        np.savez(built, questions=questions, vectors=vectors, cosines=cosines)
    questions, vectors, cosines = np.load(built).values()
    publish_again(embedder, vectors.shape[1], options.again)
    table = SharedTable(connect(_URI), TABLE, embedder.model_key)
    print(f"{len(table.projects())} projects, {table.totals[1].sum():,.0f} passages")

    root = options.reader or shutil.copytree(_ROOT / "docs", work / "reader")
    folders = {"data_dir": str(work / "data")} | ({} if options.reader else {"cache_dir": str(work / "cache")})
    for name, collections in (("local", {}), ("published", {"all": _URI})):
        job = json.dumps(
            [str(root), folders | {"collections": collections, "collection_timeout": 600}, list(questions)]
        )
        figures = json.loads(subprocess.check_output([sys.executable, "-m", __spec__.name, "--ask", job]))
        print(f"{name:10}", ", ".join(f"{value:.0f} {unit}" for unit, value in figures.items()))
    variables = {f"DOCLEA_{name.upper()}": value for name, value in folders.items()}
    variables |= {"DOCLEA_COLLECTIONS": json.dumps({"all": _URI})}
    commands = ([sys.executable, "-m", "doclea", "context", each, "--project", root] for each in questions[:_COMMANDS])
    answers = [subprocess.check_output(command, env=os.environ | variables) for command in commands]
    print(
        f"cold commands that searched it in time: {sum(b'not searched' not in each for each in answers)} of {_COMMANDS}"
    )

    collection = PublishedCollection("all", _URI, embedder.model_key, 600)
    cases = zip(questions[_WARM_UP:].tolist(), vectors, cosines, strict=True)
    recalls = [recall(PublishedReads([collection], []), table, *case, per_project) for case in cases]
    print("recall@10: {:.3f} of the nearest vectors, {:.3f} of the whole ranking".format(*np.mean(recalls, axis=0)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--projects", type=int, default=200)
    parser.add_argument("--passages", type=int, default=1_000_000)
    parser.add_argument("--keep", type=Path, help="a folder for the store, so that a later run need not build it")
    parser.add_argument("--reader", type=Path, help="the reader's own project; by default, the manual")
    parser.add_argument("--again", type=int, default=0, help="first have so many projects publish a small change")
    parser.add_argument("--ask", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.ask:
        return print(json.dumps(ask(*json.loads(options.ask))))
    with tempfile.TemporaryDirectory() as work:
        (kept := (options.keep or Path(work, "store")).resolve()).mkdir(parents=True, exist_ok=True)
        with object_store(kept) as store:
            os.environ.update(store.variables)
            return run(options, kept, Path(work))


if __name__ == "__main__":
    main()
