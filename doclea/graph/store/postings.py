"""Which passages hold a term, and how often in each field.

FTS5 scores a row at a time, which is too slow for a pasted issue of a hundred terms; arrays score them all at once.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from doclea.arrays import Nodes, distinct, ranges, run_starts, sorted_with_order
from doclea.graph.store.code_graph import CodeGraph, IndexedFile
from doclea.graph.store.passages import COUNT_LIMITS, COUNT_SHIFTS, PASSAGE, POSTING
from doclea.text.terms import term_hash

# Postings are sorted a segment at a time, which bounds the memory that sorting takes and numbers in 16 bits.
_SEGMENT_PASSAGES = 60_000
# A segment this small is sorted again with the next change, so that edits do not pile up segments.
_SMALL_SEGMENT_PASSAGES = 5_000


@dataclass(frozen=True)
class _Segment:
    """The postings of some files, sorted by term. `passages` count through those files in order."""

    files: list[tuple[int, int]]
    """The row and the number of passages of each."""
    terms: NDArray[np.uint32]
    starts: Nodes
    passages: NDArray[np.unsignedinteger]
    counts: NDArray[np.uint16]

    @classmethod
    def of(cls, files: list[IndexedFile], read: Callable[[int], bytes]) -> "_Segment":
        sizes = [len(file.passages) // PASSAGE.itemsize for file in files]
        blobs = [read(file.row) for file in files]
        postings = np.frombuffer(b"".join(blobs), POSTING)
        firsts = np.cumsum([0, *sizes[:-1]], dtype=np.uint32)
        passages = postings["passage"] + np.repeat(firsts, [len(blob) // POSTING.itemsize for blob in blobs])
        terms, order = sorted_with_order(postings["term"])
        starts = np.flatnonzero(run_starts(terms))
        return cls(
            [(file.row, size) for file, size in zip(files, sizes, strict=True)],
            terms[starts],
            np.append(starts, len(terms)),
            passages.take(order).astype(np.min_scalar_type(sum(sizes))),
            postings["counts"].take(order),
        )

    def spans(self, terms: Sequence[str]) -> tuple[Nodes, Nodes]:
        """Where the postings of each term start, and how many they are."""
        keys = np.fromiter(map(term_hash, terms), np.uint32)
        starts = self.starts[self.terms.searchsorted(keys)]
        return starts, self.starts[self.terms.searchsorted(keys, "right")] - starts


class Postings:
    """Immutable, and tied to one graph."""

    def __init__(self, graph: CodeGraph, segments: Iterable[_Segment] = ()) -> None:
        self._graph = graph
        self._segments = list(segments)

    def following(self, graph: CodeGraph, read: Callable[[int], bytes]) -> "Postings":
        """The postings of a later graph. `read` gives the stored postings of a file's row."""
        rows = {file.row for file in graph.files}
        segments = []
        for segment in self._segments:
            alive = sum(size for row, size in segment.files if row in rows)
            if alive > max(_SMALL_SEGMENT_PASSAGES, sum(size for _, size in segment.files) / 2):
                segments.append(segment)
        covered = {row for segment in segments for row, _ in segment.files}
        groups: dict[int, list[IndexedFile]] = {}
        passages = 0
        for file in graph.files:
            if file.row not in covered:
                groups.setdefault(passages // _SEGMENT_PASSAGES, []).append(file)
                passages += len(file.passages) // PASSAGE.itemsize
        return Postings(graph, segments + [_Segment.of(files, read) for files in groups.values()])

    def holders(self, terms: Sequence[str]) -> Nodes:
        """How many passages hold each term."""
        counts = np.zeros(len(terms), np.int64)
        for segment, (numbers, has_gaps) in zip(self._segments, self._numberings, strict=True):
            starts, sizes = segment.spans(terms)
            if has_gaps:
                alive = (
                    numbers[segment.passages[start : start + size]] >= 0
                    for start, size in zip(starts, sizes, strict=True)
                )
                sizes = np.fromiter(map(np.count_nonzero, alive), np.int64)
            counts += sizes
        return counts

    def passages_with(self, term: str) -> Nodes:
        return self.lookup([term])[1]

    def nodes_with(self, term: str) -> Nodes:
        return distinct(self._graph.passages.node[self.passages_with(term)])

    def lookup(self, terms: Sequence[str]) -> tuple[Nodes, Nodes, NDArray[np.uint8]]:
        """A row for each passage that holds one of the terms: which term, which passage, and four counts."""
        found = [(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0, np.uint16))]
        for segment, (numbers, has_gaps) in zip(self._segments, self._numberings, strict=True):
            starts, sizes = segment.spans(terms)
            rows = ranges(starts, sizes)
            passages = numbers.take(segment.passages.take(rows))
            alive = passages >= 0 if has_gaps else slice(None)
            found.append(
                (np.repeat(np.arange(len(terms)), sizes)[alive], passages[alive], segment.counts.take(rows)[alive])
            )
        which, passages, counts = map(np.concatenate, zip(*found, strict=True))
        return which, passages, _unpacked_counts().take(counts).view(np.uint8).reshape(-1, 4)

    @cached_property
    def _numberings(self) -> list[tuple[Nodes, bool]]:
        """For each segment, the number in the graph of each of its passages (negative once the file has changed)."""
        graph = self._graph
        firsts = graph.passages.offsets[graph.offsets[:-1]].tolist()
        offsets = dict(zip((file.row for file in graph.files), firsts, strict=True))
        maps = []
        for segment in self._segments:
            sizes = np.array([size for _, size in segment.files])
            targets = np.array([offsets.get(row, -(2**40)) for row, _ in segment.files])
            numbers = ranges(targets, sizes)
            maps.append((numbers, bool(targets.min() < 0)))
        return maps


@cache
def _unpacked_counts() -> NDArray[np.uint32]:
    """For each packed value, a byte for each field. They move far faster as one number."""
    fields = np.asarray(np.arange(2**16)[:, None] >> COUNT_SHIFTS & COUNT_LIMITS, np.uint8)
    return fields.view(np.uint32).ravel()
