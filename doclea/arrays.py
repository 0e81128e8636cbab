"""Small operations on arrays of scores."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Nodes = NDArray[np.int64]
Scores = NDArray[np.float32]

_SAMPLE_STEP = 16


def best(scores: NDArray[Any], count: int) -> Nodes:
    """Where the highest positive scores are, in no order."""
    # Partitioning is slow, and a sample's last place is a bar that at least as many of the whole will pass.
    sample = scores[::_SAMPLE_STEP]
    sample = sample[sample > 0]  # Slowest of all among many equal values.
    bar = np.partition(sample, -count)[-count] if len(sample) >= count else 0
    (passed,) = (scores >= bar if bar > 0 else scores > 0).nonzero()
    return passed if len(passed) <= count else passed[(-scores[passed]).argpartition(count)[:count]]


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


def ranges(starts: Nodes, sizes: Nodes) -> Nodes:
    """So many numbers from each start, one range after another."""
    return np.asarray(np.arange(sizes.sum()) + np.repeat(starts - (np.cumsum(sizes) - sizes), sizes))


def distinct(values: Nodes) -> Nodes:
    """Sorted. For integers, this is many times faster than `np.unique`."""
    values = np.sort(values)
    return values[run_starts(values)]


def run_starts(values: NDArray[np.integer]) -> NDArray[np.bool_]:
    """Which values differ from the one before."""
    starts = np.ones(len(values), np.bool_)
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def sorted_with_order(values: NDArray[np.integer]) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """For values of 32 bits: they, sorted, and where each stood. It is many times faster than a stable `argsort`."""
    pairs = np.empty((len(values), 2), "<u4")
    pairs[:, 0], pairs[:, 1] = np.arange(len(values), dtype=np.uint32), values
    pairs.view("<u8").ravel().sort()
    return pairs[:, 1], pairs[:, 0]


class Lookup:
    """The positions in an array at which a value stands."""

    def __init__(self, values: NDArray[np.integer]) -> None:
        self._order = np.argsort(values).astype(np.int32)
        self._sorted = values[self._order]

    def __getitem__(self, value: int) -> Nodes:
        key = self._sorted.dtype.type(value)
        found = self._order[self._sorted.searchsorted(key) : self._sorted.searchsorted(key, "right")]
        return np.sort(found).astype(np.int64)

    def first(self, values: NDArray[np.integer]) -> Nodes:
        """A position for each value, or -1."""
        if not len(self._sorted):
            return np.full(len(values), -1)
        at = np.minimum(self._sorted.searchsorted(values), len(self._sorted) - 1)
        return np.where(self._sorted[at] == values, self._order[at], -1).astype(np.int64)
