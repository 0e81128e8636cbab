"""The vectors of the code's passages and of its vocabulary. They fill in behind the words and the graph."""

import math
import threading
from collections import Counter
from collections.abc import Sequence
from itertools import chain, islice

import numpy as np
import simsimd
from numpy.typing import NDArray

from doclea.arrays import Lookup, Nodes, Scores, best, distinct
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
    """Vectors and their content keys. Rows are only ever added, so an edit copies nothing and a reader needs no lock.

    They are kept as bytes with a scale for each row. That takes a quarter of the memory and of the time, and moves a
    cosine by about 0.0005.
    """

    def __init__(self) -> None:
        self.count = 0
        self._columns = np.zeros((0, 0), np.int8), np.zeros(0, np.float32), np.zeros(0, np.int64)

    @property
    def keys(self) -> Nodes:
        return self._columns[2][: self.count]

    def vector(self, row: int) -> Vector:
        return np.asarray(self._columns[0][row] * self._columns[1][row])

    def cosines(self, queries: Sequence[Vector], count: int) -> Scores:
        """For each query, those of the first rows. Reading the rows is most of the work, so that is done once."""
        dots = np.empty((count, len(queries)), np.float32)
        if not dots.size:
            return dots.T
        (rows, scales, _), (asked, asked_scales) = self._columns, _quantized(np.array(queries))
        simsimd.cdist(rows[:count], asked, "dot", out=dots)
        return np.asarray(np.multiply(dots.T, scales[:count], order="C") * asked_scales[:, None])

    def add(self, keys: Sequence[int], block: Vector, expected: int) -> None:
        if not keys:
            return
        used, end, (rows, scales, known) = self.count, self.count + len(keys), self._columns
        if end > len(rows):
            # Room for all that is still to come: pages that are never written cost no memory.
            room, width = 2 * (end + expected), block.shape[1]
            rows, scales, known = np.empty((room, width), np.int8), np.empty(room, np.float32), np.empty(room, np.int64)
            if used:
                rows[:used], scales[:used], known[:used] = (column[:used] for column in self._columns)
            self._columns = rows, scales, known
        (rows[used:end], scales[used:end]), known[used:end] = _quantized(block), keys
        self.count = end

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
        self._missing_words: dict[int, str] = {}
        self._word_of_row: list[str] = []
        self._row_of_word: dict[str, int] = {}

    def counts(self, graph: CodeGraph) -> tuple[int, int]:
        """How many vectors there are, of how many wanted."""
        with self._lock:
            self._follow(graph)
            missing = len(self._missing) + math.ceil(len(self._missing_words) / _WORDS_PER_PASSAGE)
            wanted = self._wanted + math.ceil((self._words.count + len(self._missing_words)) / _WORDS_PER_PASSAGE)
            return wanted - missing, wanted

    def similarities(self, graph: CodeGraph, queries: Sequence[Vector | None]) -> Scores:
        """For each query, the cosine of every passage; NaN where either has no vector."""
        with self._lock:
            self._follow(graph)
            if self._rows is None:
                self._rows = self._find_rows()
            rows, matrix, count = self._rows, self._passages, self._passages.count
        cosines = np.full((len(queries), count + 1), np.nan, np.float32)
        given = {at: query for at, query in enumerate(queries) if query is not None}
        cosines[list(given), :-1] = matrix.cosines(list(given.values()), count)
        return cosines.take(rows, axis=1)

    def of_word(self, word: str) -> Vector | None:
        """If it is one of the project's own."""
        with self._lock:
            row = self._row_of_word.get(word)
            return None if row is None else self._words.vector(row)

    def nearest_words(self, graph: CodeGraph, queries: Sequence[Vector], count: int) -> list[dict[str, float]]:
        """For each query, the project's words that mean most nearly the same, nearest first. Some may have left it."""
        with self._lock:
            self._follow(graph)
            words, matrix, size = self._word_of_row, self._words, self._words.count
        found = []
        for cosines in matrix.cosines(queries, size):
            nearest = best(cosines, count)
            found.append({words[row]: float(cosines[row]) for row in nearest[np.argsort(-cosines[nearest])].tolist()})
        return found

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
        texts = [*(text for passage in passages if (text := gist_of(graph, lines, passage))), *words]
        vectors = self._embedder.embed(texts)
        with self._lock:
            if vectors is None:
                self._queue = None
                return 0
            made = dict(zip(map(text_key, texts), vectors, strict=True))
            for matrix, missing in ((self._passages, self._missing), (self._words, self._missing_words)):
                new = [key for key in made if key in missing]
                matrix.add(new, np.array([made[key] for key in new]), len(missing))
            for key in made:
                self._missing.pop(key, None)
            self._name_new_words()
            self._rows = None
        return len(keys)

    def _follow(self, graph: CodeGraph) -> None:
        if graph is self._graph:
            return
        keys = graph.passages.rows["vector_key"]
        wanted, read = distinct(keys[keys != 0]), {file.row for file in self._graph.files}
        if self._passages.count > 2 * len(wanted) + _MAX_STALE_ROWS:
            self._passages, self._words, self._missing_words = _Matrix(), _Matrix(), {}
            self._word_of_row, self._row_of_word, read = [], {}, set()
        self._graph, self._wanted, self._queue = graph, len(wanted), None
        unknown = wanted[Lookup(self._passages.keys).first(wanted) < 0].tolist()
        self._passages.add_cached(self._embedder, [key for key in unknown if key not in self._missing])
        self._rows = self._find_rows()
        lacking = np.flatnonzero((self._rows < 0) & (keys != 0))
        self._missing = dict(zip(keys[lacking].tolist(), lacking.tolist(), strict=True))

        known = {*self._row_of_word, *self._missing_words.values()}
        words = Counter(chain.from_iterable(file.vocabulary.split() for file in graph.files if file.row not in read))
        commonest = (word for word, _ in words.most_common() if word not in known)
        new = {text_key(word): word for word in islice(commonest, _MAX_WORDS - len(known))}
        self._missing_words |= new
        self._words.add_cached(self._embedder, list(new))
        self._name_new_words()

    def _find_rows(self) -> Nodes:
        """That of each passage, or -1."""
        return Lookup(self._passages.keys).first(self._graph.passages.rows["vector_key"])

    def _name_new_words(self) -> None:
        for key in self._words.keys[len(self._word_of_row) :].tolist():
            self._row_of_word[word := self._missing_words.pop(key)] = len(self._word_of_row)
            self._word_of_row.append(word)


def gist_of(graph: CodeGraph, lines: Lines, passage: int) -> str:
    node, span = graph.node(graph.passages.node[passage]), graph.passages.lines(passage)
    if (text := lines(node.path)) is None:
        return ""
    return gist(node.path, node.symbol, node.is_symbol, *passage_text(text, node.symbol, span.start, span.stop - 1))
