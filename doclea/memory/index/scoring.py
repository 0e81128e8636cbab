"""How much a candidate bears on a question, on a scale that means the same for every question."""

import heapq
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, compress, repeat

import numpy as np
from numpy.typing import NDArray

from doclea.embeddings.models import Vector
from doclea.memory.index.rows import Kind, Row
from doclea.memory.index.table import Table
from doclea.memory.record import RELEVANCE_FLOOR, MemoryWeights
from doclea.query import Query

# Each term costs a look-up of its frequency, and a pasted issue has thousands.
_MAX_TERMS, _MAX_KEYWORDS = 24, 12
# A caller's keyword is a guess, and counts this much of a word of the question.
_KEYWORD = 0.5
# How soon repeats of a word stop counting, and how much a long text is discounted.
_K1 = 1.2
_B = 0.4
# Holding a word at all is worth this much of a typical match, however long the text.
_PRESENCE = 0.3
# Rarity is judged as if there were this many more records, so that in a library of three no word is common.
_UNSEEN_RECORDS = 20
# No text holds all the words of a long question: past this many rare ones, each further word is needed less.
_FULL_MASS = 4.0
# Until a passage has its vector, this much of its share of the words stands in for its meaning.
_MEANING_PER_WORDS = 0.7
# The best score that chance gives a question grows with the passages it is tried on: so much for a handful, and so
# much more for each tenfold, up to a limit. A record bears on the question when it beats that.
_CHANCE = 0.35
_HANDFUL = 5
_CHANCE_PER_TENFOLD = 0.07
_MAX_CHANCE = 0.55
# The score of a text that answers the question in the question's own words, and the relevance that it is given.
_BULLS_EYE_SCORE = 1.3
_BULLS_EYE = 0.9
# In fewer passages than this, the absence of a name says little.
_TELLING_PASSAGES = 200
_SIGNALS = "meaning", "passage_words", "record_words", "title_words"


@dataclass(frozen=True)
class Scored:
    row: Row
    relevance: float
    passages: NDArray[np.float64]
    terms: set[str]
    signals: Mapping[str, float]


class Scorer:
    """A score depends on the row and on the table as a whole, and never on the other candidates or on a filter."""

    def __init__(self, table: Table, query: Query, vector: Vector | None, weights: MemoryWeights) -> None:
        self._vector, self._weights = vector, weights
        records, passages, length = table.totals
        self._mean_record, self._mean_passage = (max(1, length.sum() / max(1, n.sum())) for n in (records, passages))

        asked, guessed = _heaviest(query.terms, _MAX_TERMS), _heaviest(query.keywords.terms, _MAX_KEYWORDS)
        holders = {term: table.frequency(term) for term in asked | guessed}
        population = records.sum() + _UNSEEN_RECORDS
        rarity = np.array([math.log(population / max(1, count), population) for count in holders.values()])
        with_keywords = {term: _KEYWORD * weight for term, weight in guessed.items() if holders[term]} | asked
        # A text is scored with and without the keywords, and keeps the better score: a wrong guess does no harm.
        worth = np.array([[each.get(term, 0) for term in holders] for each in (asked, with_keywords)]) * rarity
        mass = worth.sum(axis=1, keepdims=True)
        whole = np.maximum(np.minimum(mass, np.sqrt(mass * _FULL_MASS)), 1e-9)
        self._shares = (worth / whole)[:, [count > 0 for count in holders.values()]].T
        self._columns = {term: at for at, term in enumerate(filter(holders.get, holders))}

        absent = [sum(holders.get(term) == 0 for term in name) / len(name) for name in query.proper_names]
        unknown = min(1, sum(absent) / math.sqrt(len(absent) or 1)) * min(1, passages.sum() / _TELLING_PASSAGES)
        # A few memories are not held to the standard that thousands of passages of documents set.
        tenfolds = np.log10(np.maximum(1, np.cumsum(passages) / _HANDFUL))
        chance = np.minimum(_MAX_CHANCE, _CHANCE + _CHANCE_PER_TENFOLD * tenfolds)
        self._chance: list[float] = (chance + weights.unknown_names * unknown).tolist()

    def scores(self, rows: Sequence[Row]) -> list[Scored]:
        if not rows:
            return []
        sizes = np.array([len(row.spans) for row in rows])
        starts = np.cumsum(sizes) - sizes
        titles, bodies = zip(*(row.terms.split("\n", 1) for row in rows), strict=True)
        counts, lengths = self._counts("\n".join(bodies).split("\n"))
        in_titles = np.minimum(self._counts(titles)[0], 1)
        in_records = np.add.reduceat(counts, starts) + in_titles
        # The share of the question's words, by rarity, in each passage, each whole record and each title.
        words = self._share(_strength(counts, lengths / self._mean_passage))
        record_words = self._share(_strength(in_records, np.add.reduceat(lengths, starts) / self._mean_record))
        title_words = self._share(in_titles)
        meaning = _MEANING_PER_WORDS * np.minimum(words, 1)
        for row, start in zip(rows, starts.tolist(), strict=True):
            if self._vector is not None and row.vectors is not None and row.vectors.shape[1] == len(self._vector):
                meaning[start : start + len(row.vectors)] = np.vecdot(row.vectors.astype(np.float32), self._vector)

        weights = self._weights
        passages = weights.meaning * meaning + weights.passage_words * words
        totals = np.maximum.reduceat(passages, starts) + weights.record_words * record_words
        totals += weights.title_words * title_words
        parts = np.maximum.reduceat(meaning, starts), np.maximum.reduceat(words, starts), record_words, title_words
        kept = {Kind.COMMIT: weights.commit, Kind.BOILERPLATE: weights.boilerplate}
        columns = starts.tolist(), totals.tolist(), in_records.tolist(), np.stack(parts, axis=1).tolist()
        return [
            Scored(
                row,
                _relevance(total * kept.get(row.kind, 1), self._chance[row.kind]),
                passages[start : start + len(row.spans)],
                set(compress(self._columns, held)),
                dict(zip(_SIGNALS, signals, strict=True)),
            )
            for row, start, total, held, signals in zip(rows, *columns, strict=True)
        ]

    def _counts(self, lines: Sequence[str]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """How often each line holds each term, and how long it is."""
        split, width = list(map(str.split, lines)), len(self._columns) + 1
        lengths = np.fromiter(map(len, split), np.int64)
        columns = np.fromiter(map(self._columns.get, chain.from_iterable(split), repeat(width - 1)), np.int64)
        cells = np.repeat(np.arange(len(lines)) * width, lengths) + columns
        return np.bincount(cells, minlength=len(lines) * width).reshape(-1, width)[:, :-1], lengths

    def _share(self, strengths: NDArray[np.number]) -> NDArray[np.float64]:
        return np.asarray((strengths @ self._shares).max(axis=1))


def searched_terms(query: Query) -> list[str]:
    return list(_heaviest(query.terms, _MAX_TERMS) | _heaviest(query.keywords.terms, _MAX_KEYWORDS))


def _heaviest(terms: Mapping[str, float], count: int) -> dict[str, float]:
    return dict(heapq.nlargest(count, terms.items(), key=lambda item: item[1]))


def _strength(counts: NDArray[np.int64], relative_lengths: NDArray[np.float64]) -> NDArray[np.float64]:
    """1 for a word that occurs once in a text of the usual length."""
    saturated = counts * (_K1 + 1) / (counts + _K1 * (1 - _B + _B * relative_lengths[:, None]))
    return np.asarray(_PRESENCE * (counts > 0) + (1 - _PRESENCE) * saturated)


def _relevance(score: float, chance: float) -> float:
    """Chance becomes the floor and a bull's-eye 0.9, with straight lines between; what is better still nears 1."""
    if score <= chance:
        return RELEVANCE_FLOOR * max(score, 0) / chance
    way = (score - chance) / max(_BULLS_EYE_SCORE - chance, _CHANCE)
    return RELEVANCE_FLOOR + (_BULLS_EYE - RELEVANCE_FLOOR) * way if way <= 1 else 1 - (1 - _BULLS_EYE) / way**2
