"""Code search from end to end: match, gather a pool of passages, score it, and group it by symbol."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from doclea.arrays import Scores, run_starts
from doclea.graph.store.code_graph import CodeGraph, Node
from doclea.query import Query
from doclea.search.confidence import Confidence, judge, literalness
from doclea.search.corpus import Corpus
from doclea.search.matches import match
from doclea.search.signals import Pool, pool_of
from doclea.search.weights import SIGNALS, TABLES, SearchWeights

# Relevance falls to 1/e for each of this many points that the log-odds lie below the best, for each of `TABLES`.
# Everyday words and reports leave more doubt about where to look, so more is relevant to them.
_TEMPERATURES = 2.4, 3.8, 7.0
# The best symbol of a file stands for this part of the odds of the others in it, again for each table.
_SPEAKS_FOR_FILE = 0.9, 0.6, 0.35
_HITS = 36


@dataclass(frozen=True)
class CodeHit:
    node: Node
    relevance: float
    passages: Mapping[range, float]
    """The lines of those that match, with their odds beside the best one's."""
    terms: frozenset[str]
    signals: Mapping[str, float]
    """The parts of its best passage's score."""


@dataclass(frozen=True)
class Search:
    hits: list[CodeHit]
    pool: Pool
    confidence: Confidence


def search(
    corpus: Corpus,
    query: Query,
    weights: SearchWeights,
    anchored: Callable[[], Mapping[int, float]],
    roominess: float = 1.0,
    most: int = 0,
) -> Search:
    """With more room than usual, near misses count too.

    `anchored` gives the nodes that matching memories are about. It is called late, since those are still being found.
    """
    matches = match(corpus, query)
    pool = pool_of(corpus.graph, query, matches, anchored())
    tables = np.array([list(vars(getattr(weights, table)).values()) for table in TABLES], np.float32)
    shares = table_shares(query, pool)
    parts = pool.signals * (shares @ tables)
    confidence = judge(query, pool, weights.confidence)
    temperature = float(shares @ _TEMPERATURES + np.log(roominess))
    count = most or int(_HITS * roominess**0.5)
    hits = _hits(corpus.graph, pool, parts, confidence.relevance, temperature, float(shares @ _SPEAKS_FOR_FILE), count)
    return Search(hits, pool, confidence)


def table_shares(query: Query, pool: Pool) -> Scores:
    """How much each of `TABLES` counts. A short question lies somewhere between the code's words and everyday ones."""
    literal = literalness(pool.matches)
    return np.array([0, 0, 1] if query.is_report else [literal, 1 - literal, 0], np.float32)


def _hits(
    graph: CodeGraph, pool: Pool, parts: Scores, best: float, temperature: float, speaks_for_file: float, count: int
) -> list[CodeHit]:
    if not len(parts):
        return []
    scores = parts.sum(axis=1, dtype=np.float64)
    odds = np.exp(np.maximum(scores - scores.max(), -200))
    nodes = graph.passages.node[pool.passages]
    starts, of_nodes = _sums_of_runs(nodes, odds)
    firsts, of_files = _sums_of_runs(graph.file_of[nodes[starts]], of_nodes)
    rest = (of_files / np.maximum.reduceat(of_nodes, firsts)) ** speaks_for_file
    worth = of_nodes * np.repeat(rest, np.diff([*firsts, len(of_nodes)]))
    relevance = best * (worth / worth.max()) ** (1 / temperature)

    hits, ends = [], [*starts[1:], len(odds)]
    for at in np.argsort(-worth, kind="stable")[:count].tolist():
        own = slice(starts[at], ends[at])
        top = starts[at] + int(odds[own].argmax())
        passages = zip(pool.passages[own].tolist(), (odds[own] / odds[top]).tolist(), strict=True)
        hits.append(
            CodeHit(
                graph.node(nodes[top]),
                float(relevance[at]),
                {graph.passages.lines(passage): share for passage, share in passages},
                frozenset(term for term, holders in pool.held.items() if holders[top]),
                {name: part for name, part in zip(SIGNALS, parts[top].tolist(), strict=True) if part},
            )
        )
    return hits


def _sums_of_runs(
    groups: NDArray[np.int64], odds: NDArray[np.float64]
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    starts = np.flatnonzero(run_starts(groups))
    return starts, np.add.reduceat(odds, starts)
