"""Query expansion: the project's own words for those of the question, such as "image" for "picture"."""

from dataclasses import dataclass

import numpy as np

from doclea.arrays import Scores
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
    total = missed = 0.0
    rarest = float(rarity(np.array(0), len(scores)))
    for word in expanded_words(query):
        own = corpus.vectors.of_word(word)
        if vector is None or (meaning := corpus.embedder.embed_query(word) if own is None else own) is None:
            break
        # A word that the whole question's vector follows is its subject.
        weight = max(_LEAST_WEIGHT, float(meaning @ vector))
        best, nearest, seen = np.zeros_like(scores), 0.0, set()
        for other, cosine in corpus.vectors.nearest_words(graph, meaning, _NEIGHBOURS).items():
            if (term := stem(other)) in seen or (likeness := (cosine - _CHANCE) / (1 - _CHANCE)) <= 0:
                continue
            seen.add(term)
            passages, counts = corpus.postings.lookup(term)
            if len(passages):
                worth = likeness * float(rarity(np.array(len(passages)), len(scores))) / rarest
                best[passages] = np.maximum(best[passages], worth * saturated(graph, passages, counts))
                offered[other] = max(offered.get(other, 0.0), weight * likeness * worth)
                nearest = max(nearest, likeness)
        scores += weight * best
        total, missed = total + weight, missed + weight * (1 - nearest)
    return Expansion(scores / max(total, 1e-6), offered, missed / max(total, 1e-6))
