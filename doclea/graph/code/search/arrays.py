"""Small operations on arrays of scores."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:  # The graph itself uses this module.
    from doclea.graph.code.graph import Nodes, Scores


def best(scores: NDArray[Any], count: int) -> Nodes:
    """Where the highest positive scores are, in no order."""
    positive = np.flatnonzero(scores > 0)
    return positive if len(positive) <= count else positive[np.argpartition(-scores[positive], count)[:count]]


def scaled(scores: NDArray[Any], among: NDArray[Any] | None = None) -> Scores:
    """So that the highest, or the highest `among` some others, is 1."""
    return np.asarray(scores / max((scores if among is None else among).max(initial=0), 1e-6), np.float32)


def spread_out(strengths: Mapping[int, float], size: int) -> Scores:
    scores = np.zeros(size, np.float32)
    scores[list(strengths)] = list(strengths.values())
    return scores


def maximum_by(groups: Nodes, scores: NDArray[Any], size: int) -> Scores:
    maxima = np.zeros(size, np.float32)
    np.maximum.at(maxima, groups, scores)
    return maxima


def distinct(values: Nodes) -> Nodes:
    """Sorted. For integers, this is many times faster than `np.unique`."""
    values = np.sort(values)
    return np.asarray(values[np.diff(values, prepend=-1) != 0])
