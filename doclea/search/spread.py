"""Personalised PageRank over the call graph, which finds what lies a step or two from the words."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from doclea.arrays import Nodes, Scores, best, distinct, ranges
from doclea.graph.store.code_graph import CodeGraph
from doclea.graph.store.units import LINES

_DAMPING = 0.5
_STEPS = 2
# Only the strongest nodes pass their score on, so the cost does not grow with the project.
_FRONTIER = 60
# A caller is less often the answer than what the match itself calls.
_BACKWARD = 0.4


@lru_cache(maxsize=1)
def adjacency(graph: CodeGraph) -> tuple[Nodes, NDArray[np.int32], Scores]:
    """Each node's neighbours as a sparse matrix: where its row starts, the columns, and their weights."""
    edges = graph.edges
    kept = graph.ties & (graph.kinds[edges.source] > LINES) & (graph.kinds[edges.target] > LINES)
    source, target = edges.source[kept], edges.target[kept]
    packed = distinct(np.concatenate([source << 32 | target << 1, target << 32 | source << 1 | 1]))
    rows, columns = packed >> 32, (packed & (2**32 - 1)) >> 1
    degree = np.bincount(rows, minlength=len(graph))
    # Dividing by both ends' degrees keeps a hub from gaining with every question.
    weights = np.where(packed & 1, _BACKWARD, 1.0) / np.sqrt(degree[rows] * degree[columns])
    return np.concatenate([[0], np.cumsum(degree)]), columns.astype(np.int32), weights.astype(np.float32)


def spread(graph: CodeGraph, seeds: Nodes, scores: Scores) -> Scores:
    """What reaches each node from the seeds, without their own scores."""
    starts, columns, weights = adjacency(graph)
    reached = np.zeros(len(graph), np.float32)
    mass = scores[seeds]
    for _ in range(_STEPS):
        sizes = starts[seeds + 1] - starts[seeds]
        cells = ranges(starts[seeds], sizes)
        step = np.bincount(columns[cells], np.repeat(_DAMPING * mass, sizes) * weights[cells], len(graph))
        reached += step
        seeds = best(step, _FRONTIER)
        mass = step[seeds].astype(np.float32)
    return reached
