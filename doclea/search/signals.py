"""The passages that may answer a question, and every signal for each. `weights.py` says what each signal means."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from doclea.arrays import Nodes, Scores, best, distinct, maximum_by, scaled, spread_out
from doclea.graph.model import CALLABLE_KINDS, TYPE_KINDS
from doclea.graph.store.code_graph import CodeGraph
from doclea.graph.store.passages import BODY, DOC, NAME, SIGNATURE
from doclea.graph.store.units import FILE, KINDS
from doclea.query import Query
from doclea.search.file_facts import file_facts
from doclea.search.matches import Matches
from doclea.search.weights import SIGNALS

Signals = dict[str, NDArray[Any]]

# How many passages join the pool by each route, and how many files bring how many of their own best passages.
_BY_FIRST_SCORE, _BY_EACH_MATCH, _OF_A_NAMED_SYMBOL = 250, 60, 8
_MATCHING_FILES, _PASSAGES_OF_EACH, _BEST_FILES, _PASSAGES_OF_THE_BEST = 20, 4, 5, 30
# A mention stronger than this was written as code, and fits few other symbols.
_WRITTEN_AS_CODE = 0.6
_LONG_DOCSTRING_TERMS = 80
_CALLABLE, _TYPE, _VALUE = (
    np.isin(KINDS, [*kinds]) for kinds in (CALLABLE_KINDS, TYPE_KINDS, ("variable", "field", "constant"))
)


@dataclass(frozen=True)
class Pool:
    matches: Matches
    passages: Nodes
    signals: Scores
    """Passages by `SIGNALS`. Most run from 0 to 1; those that count against a passage are negative."""
    held: Mapping[str, NDArray[np.bool_]]
    """For each term of the question and the keywords, which passages hold it."""

    def signal(self, name: str) -> Scores:
        return self.signals[:, SIGNALS.index(name)]


def pool_of(graph: CodeGraph, query: Query, matches: Matches, anchored: Mapping[int, float]) -> Pool:
    """`anchored` has, by node, the relevance of a memory that is about it."""
    pool = _choose(graph, matches, anchored)
    words, keywords = matches.words.held(pool), matches.keywords.held(pool)
    signals = {
        **_text_signals(graph, matches, pool, words, keywords),
        **_symbol_signals(graph, query, matches, anchored, pool),
        **{name: values[graph.passages.file[pool]] for name, values in _file_signals(graph, matches, pool).items()},
    }
    terms, holders = matches.words.terms + matches.keywords.terms, list(np.hstack([words, keywords]).max(axis=2).T)
    matrix = np.stack([signals[name] for name in SIGNALS], axis=1).astype(np.float32)
    return Pool(matches, pool, matrix, dict(zip(terms, holders, strict=True)))


def _choose(graph: CodeGraph, matches: Matches, anchored: Mapping[int, float]) -> Nodes:
    passages, mentions, first = graph.passages, matches.mentions, matches.first_score
    by_text = (matches.file_words + matches.file_keywords) * matches.file_prior
    by_name = matches.file_name_fit * matches.file_prior
    matching = [*best(by_text, _MATCHING_FILES), *best(by_name, _MATCHING_FILES), *graph.file_of[list(mentions.files)]]
    wanted = dict.fromkeys(matching, _PASSAGES_OF_EACH) | dict.fromkeys(
        best(by_text, _BEST_FILES), _PASSAGES_OF_THE_BEST
    )
    starts, prior = passages.offsets[graph.offsets], matches.prior
    parts = [starts[file] + best(first[starts[file] : starts[file + 1]], count) for file, count in wanted.items()]
    near = matches.neighbours[passages.node] * (0.2 + first)
    parts += [
        best(each * prior, _BY_EACH_MATCH) for each in (matches.by_words, matches.by_keywords, matches.meaning, near)
    ]
    named = {*mentions.definitions, *mentions.frames, *mentions.messages, *mentions.files, *anchored}
    parts += [np.array(passages.of(node)[:_OF_A_NAMED_SYMBOL], np.int64) for node in named]
    parts += [best(first, _BY_FIRST_SCORE), np.array([*matches.visible_text, *mentions.passages], np.int64)]
    pool = distinct(np.concatenate(parts))
    return pool[prior[pool] > 0]


def _text_signals(
    graph: CodeGraph, matches: Matches, pool: Nodes, words: NDArray[np.bool_], keywords: NDArray[np.bool_]
) -> Signals:
    nodes, lengths = graph.passages.node[pool], graph.passages.rows["lengths"][pool].astype(np.float32)
    coverage = words.any(axis=2) @ matches.words.importance
    in_name = words[:, :, NAME].sum(axis=1) * (graph.kinds[nodes] != FILE)
    return {
        "words": 2 * matches.words.known * matches.words.passages[pool],
        "coverage": scaled(coverage),
        "all_words": (matches.words.known * coverage) ** 2,
        "symbol_coverage": scaled(matches.words.by_symbol(nodes)),
        "name_fit": np.minimum(1, in_name / np.maximum(1, lengths[:, NAME])),
        "near_words": matches.by_near_words[pool],
        "meaning": matches.meaning[pool] ** 2,
        "symbol_meaning": matches.meaning[graph.passages.offsets[nodes]],
        "visible_text": spread_out(matches.visible_text, len(graph.passages))[pool],
        "keywords": matches.by_keywords[pool],
        "keyword_coverage": scaled(keywords.any(axis=2) @ matches.keywords.importance),
        "keyword_name": keywords[:, :, [NAME, SIGNATURE]].any(axis=2) @ matches.keywords.importance,
        "keyword_meaning": matches.keyword_meaning[pool],
        "size": np.log1p(lengths[:, BODY]) / 5,
        "documented": -np.minimum(1, lengths[:, DOC] / _LONG_DOCSTRING_TERMS),
    }


def _symbol_signals(
    graph: CodeGraph, query: Query, matches: Matches, of_memories: Mapping[int, float], pool: Nodes
) -> Signals:
    nodes, mentions = graph.passages.node[pool], matches.mentions
    kinds, offsets = graph.kinds[nodes], graph.passages.offsets
    defined, frame, file_named, anchored = (
        spread_out(found, len(graph)) for found in (mentions.definitions, mentions.frames, mentions.files, of_memories)
    )
    is_head = offsets[nodes] == pool
    return {
        "definition": defined[nodes] * (defined[nodes] > _WRITTEN_AS_CODE),
        "exact_name": np.maximum(defined[nodes], 2 * file_named[nodes]) * query.is_name * is_head,
        "frame": frame[nodes],
        "cited": spread_out(mentions.passages, len(graph.passages))[pool],
        "anchored": anchored[nodes] / (offsets[nodes + 1] - offsets[nodes]) ** 0.2,
        "neighbours": np.sqrt(scaled(matches.neighbours[nodes])),
        "tested": np.sqrt(scaled(matches.tested[nodes])),
        "centrality": np.log(graph.centrality[nodes]) / 3,
        "function": _CALLABLE[kinds],
        "long_symbol": -np.log(offsets[nodes + 1] - offsets[nodes]) / 3,
        "declaration": -1.0 * (_TYPE[kinds] | _VALUE[kinds] | (kinds == FILE)) - graph.units["is_stub"][nodes],
    }


def _file_signals(graph: CodeGraph, matches: Matches, pool: Nodes) -> Signals:
    facts, count, file_of = file_facts(graph), len(graph.files), graph.passages.file[pool]
    starts, first = graph.passages.offsets[graph.offsets], matches.first_score[pool]
    # A first guess at the odds of each file, for its neighbours to draw on.
    guess = 2 * maximum_by(file_of, first, count) + matches.file_words + matches.file_keywords
    guess -= 2 * np.maximum(0, matches.aside)
    odds = np.exp(2 * (guess - guess.max())) * (np.bincount(file_of, minlength=count) > 0)
    named = {int(graph.file_of[node]): strength for node, strength in matches.mentions.files.items()}
    return {
        "file_words": matches.file_words,
        "file_keywords": matches.file_keywords,
        "file_meaning": matches.meaning[starts[:-1]],
        "file_best_meaning": maximum_by(file_of, matches.meaning[pool], count),
        "file_support": scaled(np.log1p(2 * np.bincount(file_of, first**4, count))),
        "file_name_fit": matches.file_name_fit,
        "file_named": spread_out(named, count),
        "file_centrality": facts.centrality,
        "file_neighbours": facts.from_neighbours(odds),
        "file_size": -np.log(np.diff(starts)) / 5,
        "depth": -facts.depth,
        "inert": -1.0 * facts.is_inert,
        "aside": -matches.aside,
    }
