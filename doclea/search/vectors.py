"""The vectors of the code's passages and of its vocabulary. They fill in behind the words and the graph."""

import threading
from collections import Counter
from collections.abc import Sequence

import numpy as np
import simsimd
from numpy.typing import NDArray

from doclea.arrays import Nodes, Scores, best
from doclea.embeddings.embedder import Embedder
from doclea.embeddings.models import Vector
from doclea.graph import Lines
from doclea.graph.store.code_graph import CodeGraph
from doclea.graph.store.gists import gist
from doclea.graph.store.passages import passage_text
from doclea.text.keys import text_key

# Small batches reuse the same memory, and stay in the processor's cache.
_READ_BATCH = 900
# Rows of passages that are gone are dropped once they are this many and outnumber the rest.
_MAX_STALE_ROWS = 2000
# More words would slow every question, so the commonest are kept.
_MAX_WORDS = 20_000
# A word takes a sixth of the time of a passage, and so many count as one in the progress.
_WORDS_PER_PASSAGE = 6


class _Matrix:
    """Vectors by content key. Rows are only ever added, so an edit copies nothing and a reader needs no lock.

    They are kept as bytes with a scale for each row. That takes a quarter of the memory and of the time, and moves a
    cosine by about 0.0005.
    """

    def __init__(self) -> None:
        self.row_of: dict[int, int] = {}
        self._rows = np.zeros((0, 0), np.int8), np.zeros(0, np.float32)

    def vector(self, row: int) -> Vector:
        return np.asarray(self._rows[0][row] * self._rows[1][row])

    def cosines(self, query: Vector, count: int) -> Scores:
        """Of the first rows."""
        (rows, scales), (asked, scale) = self._rows, _quantized(query[None])
        dots = np.empty((count, 1), np.float32)
        if count:
            simsimd.cdist(rows[:count], asked, "dot", out=dots)
        return np.asarray(dots[:, 0] * scales[:count] * scale)

    def add(self, keys: Sequence[int], block: Vector, expected: int) -> None:
        if not (new := [at for at, key in enumerate(keys) if key not in self.row_of]):
            return
        used, (rows, scales) = len(self.row_of), self._rows
        if used + len(new) > len(rows):
            # Room for all that is still to come: pages that are never written cost no memory.
            room, width = 2 * (used + len(new) + expected), block.shape[1]
            rows, scales = np.empty((room, width), np.int8), np.empty(room, np.float32)
            rows[:used], scales[:used] = self._rows[0][:used].reshape(used, width), self._rows[1][:used]
            self._rows = rows, scales
        rows[used : used + len(new)], scales[used : used + len(new)] = _quantized(block[new])
        self.row_of.update((keys[at], row) for row, at in enumerate(new, used))

    def add_cached(self, embedder: Embedder, keys: Sequence[int]) -> None:
        for start in range(0, len(keys), _READ_BATCH):
            self.add(*embedder.cached_rows(keys[start : start + _READ_BATCH]), len(keys) - start)


def _quantized(vectors: Vector) -> tuple[NDArray[np.int8], Scores]:
    scales = np.abs(vectors).max(axis=1) / 127
    return np.rint(vectors / scales[:, None]).astype(np.int8), scales


class CodeVectors:
    """Safe to share between threads."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._lock = threading.Lock()
        self._graph = CodeGraph()
        self._passages, self._words = _Matrix(), _Matrix()
        self._rows: Nodes | None = None
        self._missing: dict[int, int] = {}
        """A passage for each key that has no vector."""
        self._queue: list[int] | None = None
        self._wanted = 0
        self._vocabulary: dict[str, int] = {}
        self._missing_words: dict[int, str] = {}
        self._word_of_row: list[str] = []

    def counts(self, graph: CodeGraph) -> tuple[int, int]:
        """How many vectors there are, of how many wanted."""
        with self._lock:
            self._follow(graph)
            words, missing_words = (-(-len(of) // _WORDS_PER_PASSAGE) for of in (self._vocabulary, self._missing_words))
            return self._wanted + words - len(self._missing) - missing_words, self._wanted + words

    def similarities(self, graph: CodeGraph, queries: Sequence[Vector | None]) -> Scores:
        """For each query, the cosine of every passage; NaN where either has no vector."""
        with self._lock:
            self._follow(graph)
            if self._rows is None:
                keys = graph.passages.rows["vector_key"].tolist()
                self._rows = np.array([self._passages.row_of.get(key, -1) for key in keys], np.int64)
            rows, matrix, count = self._rows, self._passages, len(self._passages.row_of)
        cosines = np.full((len(queries), count + 1), np.nan, np.float32)
        for query, row in zip(queries, cosines, strict=True):
            if query is not None:
                row[:-1] = matrix.cosines(query, count)
        return cosines.take(rows, axis=1)

    def of_word(self, word: str) -> Vector | None:
        """If it is one of the project's own."""
        with self._lock:
            row = self._words.row_of.get(self._vocabulary.get(word, 0))
            return None if row is None else self._words.vector(row)

    def nearest_words(self, graph: CodeGraph, query: Vector, count: int) -> dict[str, float]:
        """The project's words that mean most nearly the same, nearest first. Some may have left it since."""
        with self._lock:
            self._follow(graph)
            if len(self._word_of_row) != len(self._words.row_of):
                word_of = {key: word for word, key in self._vocabulary.items()}
                self._word_of_row = [word_of[key] for key in self._words.row_of]
            words, matrix = self._word_of_row, self._words
        if not words:
            return {}
        cosines = matrix.cosines(query, len(words))
        nearest = best(cosines, count)
        return {words[row]: float(cosines[row]) for row in nearest[np.argsort(-cosines[nearest])].tolist()}

    def embed_pending(self, graph: CodeGraph, lines: Lines, limit: int) -> int:
        """Embed about `limit` passages, or else words, and say how many. Threads at once get different ones."""
        with self._lock:
            self._follow(graph)
            if self._queue is None:
                centrality = graph.centrality[graph.passages.node]
                self._queue = [*self._missing_words, *sorted(self._missing, key=lambda k: centrality[self._missing[k]])]
            keys, self._queue[-limit:] = self._queue[-limit:], []
            passages = [self._missing[key] for key in keys if key in self._missing]
            words = [self._missing_words[key] for key in keys if key in self._missing_words]
        # A file that has changed since gives no text, and the next graph asks for its passages anew.
        texts = [text for passage in passages if (text := gist_of(graph, lines, passage))]
        vectors = self._embedder.embed([*texts, *words])
        with self._lock:
            if vectors is None:
                self._queue = None
                return 0
            block, made = np.array(vectors), [text_key(text) for text in (*texts, *words)]
            self._passages.add(made[: len(texts)], block[: len(texts)], len(self._missing))
            known = [at for at, word in enumerate(words, len(texts)) if word in self._vocabulary]
            self._words.add([made[at] for at in known], block[known], len(self._missing_words))
            for key in made:
                self._missing.pop(key, None)
                self._missing_words.pop(key, None)
            self._rows = None
        return len(keys)

    def _follow(self, graph: CodeGraph) -> None:
        if graph is self._graph:
            return
        wanted = {key: passage for passage, key in enumerate(graph.passages.rows["vector_key"].tolist()) if key}
        read = {file.row for file in self._graph.files}
        if len(self._passages.row_of) > 2 * len(wanted) + _MAX_STALE_ROWS:
            self._passages, self._words, self._vocabulary, self._missing_words = _Matrix(), _Matrix(), {}, {}
            self._word_of_row, read = [], set()
        self._graph, self._wanted, self._rows, self._queue = graph, len(wanted), None, None
        known = self._passages.row_of
        self._passages.add_cached(self._embedder, [k for k in wanted if k not in known and k not in self._missing])
        self._missing = {key: passage for key, passage in wanted.items() if key not in known}

        words = Counter(word for file in graph.files if file.row not in read for word in file.vocabulary.split())
        new = {
            text_key(w): w
            for w in [w for w, _ in words.most_common() if w not in self._vocabulary][
                : _MAX_WORDS - len(self._vocabulary)
            ]
        }
        self._vocabulary.update((word, key) for key, word in new.items())
        self._words.add_cached(self._embedder, list(new))
        self._missing_words.update((key, word) for key, word in new.items() if key not in self._words.row_of)


def gist_of(graph: CodeGraph, lines: Lines, passage: int) -> str:
    node, span = graph.node(graph.passages.node[passage]), graph.passages.lines(passage)
    if (text := lines(node.path)) is None:
        return ""
    return gist(node.path, node.symbol, node.is_symbol, *passage_text(text, node.symbol, span.start, span.stop - 1))
