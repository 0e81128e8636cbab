"""Scoring by words: BM25F over each passage's fields, and BM25 over whole files."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from doclea.arrays import Nodes, Scores
from doclea.graph.store.code_graph import CodeGraph
from doclea.graph.store.passages import NAME, SIGNATURE
from doclea.graph.store.postings import Postings
from doclea.graph.store.units import FILE

# What a word counts in a name, a signature, a docstring and a body. The body holds the first two again.
_FIELD_WEIGHTS = np.array([3.0, 1.0, 1.0, 1.0], np.float32)
# How much length counts against a match in each of those fields.
_LENGTH_PENALTY = np.array([0.4, 0.5, 0.6, 0.5], np.float32)
_SATURATION = 1.2
# A file repeats its subject many times, so its counts saturate later.
_FILE_SATURATION = 4.0
_FILE_LENGTH_PENALTY = 0.6
# A report's less telling terms add time and noise.
_MAX_TERMS = 48
_MAX_LOOKUPS = 400


@dataclass(frozen=True)
class TermMatches:
    """Where the code holds some terms. The private arrays are parallel, with a row for each term of each passage."""

    graph: CodeGraph
    terms: list[str]
    """Those that the code holds, the most telling first."""
    weights: Scores
    importance: Scores
    """Of each term: its weight times its rarity. These sum to 1."""
    known: float
    """The part of all the importance that is in terms that the code holds."""
    _term: Nodes
    _passage: Nodes
    _counts: NDArray[np.uint8]

    @property
    def importance_by_term(self) -> dict[str, float]:
        return dict(zip(self.terms, self.importance.tolist(), strict=True))

    @cached_property
    def passages(self) -> Scores:
        """From 0 to 1, which no passage quite reaches."""
        gain = self.importance[self._term] * saturated(self.graph, self._passage, self._counts)
        return np.bincount(self._passage, gain, len(self.graph.passages)).astype(np.float32)

    @cached_property
    def files(self) -> Scores:
        shape = len(self.terms), len(self.graph.files)
        frequency = np.einsum("ij,j->i", self._counts.astype(np.float32), _FIELD_WEIGHTS)
        counts = np.bincount(self._cells, frequency, shape[0] * shape[1]).reshape(shape)
        gain = counts / (counts + _FILE_SATURATION * _length_norms(self.graph)[1])
        return np.asarray((self.weights * rarity(np.count_nonzero(counts, axis=1), shape[1])) @ gain, np.float32)

    def held(self, pool: Nodes) -> NDArray[np.bool_]:
        """Passages by terms by fields. The file's path counts as part of every signature."""
        passages = self.graph.passages
        place = np.full(len(passages), -1, np.int32)
        place[pool] = np.arange(len(pool))
        inside = np.flatnonzero((places := place[self._passage]) >= 0)
        held = np.zeros((len(pool), len(self.terms), 4), bool)
        held[places[inside], self._term[inside]] = self._counts[inside]
        of_files = np.flatnonzero(self.graph.kinds[passages.node[self._passage]] == FILE)
        in_path = np.zeros((len(self.terms), len(self.graph.files)), bool)
        in_path.ravel()[self._cells[of_files]] = self._counts[of_files][:, [NAME, SIGNATURE]].any(axis=1)
        held[:, :, SIGNATURE] |= in_path.T[passages.file[pool]]
        return held

    def by_symbol(self, nodes: Nodes) -> Scores:
        """For each of these nodes, how much of the importance is in any of its passages."""
        held = np.zeros((len(self.terms), len(self.graph)), bool)
        held[self._term, self.graph.passages.node[self._passage]] = True
        return np.asarray(self.importance @ held[:, nodes], np.float32)

    @cached_property
    def _cells(self) -> Nodes:
        return self._term * len(self.graph.files) + self.graph.passages.file[self._passage]


def match_terms(graph: CodeGraph, postings: Postings, weighted: Mapping[str, float]) -> TermMatches:
    asked = sorted(weighted, key=lambda term: -weighted[term])[:_MAX_LOOKUPS]
    holders = postings.holders(asked)
    weights = np.array([weighted[term] for term in asked], np.float32)
    importance = weights * rarity(holders, len(graph.passages))
    kept = [at for at in np.argsort(-importance, kind="stable").tolist() if holders[at]][:_MAX_TERMS]
    terms, known = [asked[at] for at in kept], max(float(importance[holders > 0].sum()), 1e-6)
    share = known / max(float(importance.sum()), known)
    return TermMatches(graph, terms, weights[kept], importance[kept] / known, share, *postings.lookup(terms))


def saturated(graph: CodeGraph, passages: Nodes, counts: NDArray[np.uint8]) -> Scores:
    """BM25's term frequency, from 0 to 1, for rows of postings."""
    frequency = np.einsum("ij,ij->i", counts.astype(np.float32), _length_norms(graph)[0].take(passages, axis=0))
    return np.asarray(frequency / (frequency + _SATURATION), np.float32)


def rarity(holders: NDArray[np.integer], total: int) -> Scores:
    """BM25's inverse document frequency."""
    return np.log1p((total - holders + 0.5) / (holders + 0.5)).astype(np.float32)


@lru_cache(maxsize=1)
def _length_norms(graph: CodeGraph) -> tuple[Scores, Scores]:
    lengths = graph.passages.rows["lengths"].astype(np.float32)
    usual = lengths.sum(axis=0) / np.maximum(1, np.count_nonzero(lengths, axis=0)) + 1e-6
    norms = _FIELD_WEIGHTS / (1 - _LENGTH_PENALTY + _LENGTH_PENALTY * lengths / usual)
    sizes = np.bincount(graph.passages.file, lengths.sum(axis=1), len(graph.files))
    file_norms = 1 - _FILE_LENGTH_PENALTY + _FILE_LENGTH_PENALTY * sizes / (sizes.mean() + 1e-6)
    return norms.astype(np.float32), file_norms.astype(np.float32)
