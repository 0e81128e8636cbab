"""Query expansion: the project's own words for those of the question, such as "image" for "picture"."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from doclea.arrays import Scores, maximum_by
from doclea.embeddings.models import Vector
from doclea.query import Query
from doclea.search.bm25 import rarity, saturated
from doclea.search.corpus import Corpus
from doclea.text.terms import stem, words_in

_WORDS, _NEIGHBOURS = 10, 16
# Any two words have about this cosine.
_CHANCE = 0.3
_LEAST_WEIGHT = 0.05


@dataclass(frozen=True)
class Expansion:
    passages: Scores
    """For each word of the question its best stand-in's BM25, summed. From 0 to 1."""
    words: dict[str, float]
    """The stand-ins, and how much each says."""
    unmatched: float
    """The part of the question, from 0 to 1, for which the project has no near word."""


def expanded_words(query: Query) -> list[str]:
    words = [word for word in dict.fromkeys(words_in(query.summary.lower())) if query.terms.get(stem(word), 0) >= 1]
    return [] if query.is_name else words[:_WORDS]


def expand(corpus: Corpus, query: Query, vector: Vector | None) -> Expansion:
    graph = corpus.graph
    scores, offered = np.zeros(len(graph.passages), np.float32), dict[str, float]()
    if vector is None:
        return Expansion(scores, offered, 0.0)
    total = missed = 0.0
    rarest = float(rarity(np.array(0), len(scores)))
    meanings = [meaning for word in expanded_words(query) if (meaning := _meaning_of(corpus, word)) is not None]
    for meaning, neighbours in zip(meanings, corpus.vectors.nearest_words(graph, meanings, _NEIGHBOURS), strict=True):
        # A word that the whole question's vector follows is its subject.
        weight = max(_LEAST_WEIGHT, float(meaning @ vector))
        stand_ins: dict[str, tuple[str, float]] = {}
        for other, cosine in neighbours.items():
            if cosine > _CHANCE:
                stand_ins.setdefault(stem(other), (other, (cosine - _CHANCE) / (1 - _CHANCE)))
        which, passages, counts = corpus.postings.lookup(list(stand_ins))
        holders = np.bincount(which, minlength=len(stand_ins))
        worths = np.array([each[1] for each in stand_ins.values()], np.float32) * rarity(holders, len(scores)) / rarest
        best, nearest = maximum_by(passages, worths[which] * saturated(graph, passages, counts), len(scores)), 0.0
        for (other, likeness), worth in compress(zip(stand_ins.values(), worths.tolist(), strict=True), holders):
            offered[other] = max(offered.get(other, 0.0), weight * likeness * worth)
            nearest = max(nearest, likeness)
        scores += weight * best
        total, missed = total + weight, missed + weight * (1 - nearest)
    return Expansion(scores / max(total, 1e-6), offered, missed / max(total, 1e-6))


def _meaning_of(corpus: Corpus, word: str) -> Vector | None:
    own = corpus.vectors.of_word(word)
    return corpus.embedder.embed_query(word) if own is None else own
