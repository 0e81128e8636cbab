"""How all of the code meets a question: by words, by meaning, by name and along the graph."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import compress

import numpy as np

from doclea.arrays import Scores, best, maximum_by, scaled
from doclea.files.roles import Role
from doclea.graph.store.code_graph import CodeGraph
from doclea.query import Query
from doclea.search.bm25 import TermMatches, match_terms
from doclea.search.corpus import Corpus
from doclea.search.expansion import Expansion, expand, expanded_words
from doclea.search.file_facts import file_facts
from doclea.search.file_names import file_name_fit
from doclea.search.mentions import Mentions, find_mentions
from doclea.search.spread import adjacency, spread
from doclea.search.translations import users_of_visible_text
from doclea.text.terms import split_identifier, terms, words_in

_COMPOUND_WEIGHT = 0.7
_SEEDS = 30
# In choosing the pool, how much a test or an example counts when none is asked for.
_ASIDE_DISCOUNT, _SETTINGS_ASIDE, _MIGRATIONS_ASIDE = 0.4, 0.3, 0.5
_OF_THE_SCHEMA = frozenset(terms("migration schema"))
# Cosines this far below the best one count for nothing.
_MEANING_RANGE = 0.4
# A passage with no vector is taken to mean this much of what its words say, or it would lose to all that have one.
_ASSUMED_MEANING = 0.75


@dataclass(frozen=True)
class Matches:
    words: TermMatches
    keywords: TermMatches
    mentions: Mentions
    expansion: Expansion
    visible_text: Mapping[int, float]
    # By passage. Except for the cosines, which are NaN without a vector, the best in the product's own code has 1.
    prior: Scores
    """That of its file."""
    cosines: Scores
    keyword_cosines: Scores
    by_words: Scores
    by_keywords: Scores
    by_near_words: Scores
    meaning: Scores
    keyword_meaning: Scores
    first_score: Scores
    """A rough sum of those, which chooses the pool and seeds the graph."""
    # By node.
    neighbours: Scores
    tested: Scores
    # By file.
    aside: Scores
    file_prior: Scores
    """0 for a file that the filters leave out."""
    file_words: Scores
    file_keywords: Scores
    file_name_fit: Scores

    @property
    def importance(self) -> dict[str, float]:
        """Of each term that the code holds, the keywords' among them."""
        words, keywords = self.words.importance_by_term, self.keywords.importance_by_term
        return {term: words.get(term, 0.0) + keywords.get(term, 0.0) for term in words | keywords}


def prepare_search(graph: CodeGraph) -> None:
    """Work out what every question needs of a graph. It is mostly sorting, which runs beside other threads."""
    if len(graph):
        file_facts(graph)
        adjacency(graph)
        graph.call_counts(0)


def match(corpus: Corpus, query: Query) -> Matches:
    graph, postings, passages = corpus.graph, corpus.postings, corpus.graph.passages
    spelled = ", ".join(" ".join(" ".join(split_identifier(w)) for w in words_in(k)) for k in query.keywords.written)
    # The model works on these, on another core, while the words are matched.
    for text in filter(None, [spelled, *(w for w in expanded_words(query) if corpus.vectors.of_word(w) is None)]):
        corpus.embedder.prepare_query(text)
    joined = sorted(query.compounds)
    compounds = dict.fromkeys(compress(joined, postings.holders(joined)), _COMPOUND_WEIGHT)
    words = match_terms(graph, postings, {**query.terms, **compounds})
    keywords = match_terms(graph, postings, query.keywords.terms)
    mentions = find_mentions(graph, postings, corpus.lines, query)
    vector, keyword_vector = (corpus.embedder.embed_query(text) if text else None for text in (query.summary, spelled))
    cosines, keyword_cosines = corpus.vectors.similarities(graph, [vector, keyword_vector])
    expansion = expand(corpus, query, vector)

    aside = _aside(graph, query, mentions)
    file_prior = np.where(aside > 0.5, _ASIDE_DISCOUNT, 1).astype(np.float32)
    if corpus.allowed:
        file_prior *= [corpus.allowed(file.path) for file in graph.files]
    prior = file_prior[passages.file]
    by_words, by_keywords, by_near_words = (_relative(each.passages, prior) for each in (words, keywords, expansion))
    meaning, keyword_meaning = _meaning(cosines, by_words, prior), _meaning(keyword_cosines, by_keywords, prior)
    by_text = by_words + 1.5 * by_keywords + 0.5 * by_near_words
    first_score = scaled((by_text + meaning + 0.5 * keyword_meaning) * prior)

    seeds = maximum_by(passages.node, first_score**4, len(graph))
    for named in (mentions.definitions, mentions.frames, mentions.messages):
        nodes = np.fromiter(named, np.int64)
        fit = file_prior[graph.file_of[nodes]] * (0.25 + seeds[nodes] ** 0.25)
        seeds[nodes] += np.fromiter(named.values(), np.float32) * fit
    # A test's title says in plain words what the code under it does.
    tests = best(by_text * (file_facts(graph).roles == Role.TEST)[passages.file], _SEEDS)
    test_seeds = maximum_by(passages.node[tests], by_text[tests] ** 3, len(graph))
    return Matches(
        words,
        keywords,
        mentions,
        expansion,
        {} if query.is_report or query.is_name else users_of_visible_text(corpus, words),
        prior,
        cosines,
        keyword_cosines,
        by_words,
        by_keywords,
        by_near_words,
        meaning,
        keyword_meaning,
        first_score,
        spread(graph, best(seeds, _SEEDS), seeds),
        spread(graph, best(test_seeds, _SEEDS), test_seeds) * (graph.roles == Role.SOURCE),
        aside,
        file_prior,
        _relative(words.files, file_prior),
        _relative(keywords.files, file_prior),
        file_name_fit(graph, words.importance_by_term),
    )


def _aside(graph: CodeGraph, query: Query, mentions: Mentions) -> Scores:
    """For each file: 1 if it is no part of the product, and -1 if it is of a kind that the question asks for."""
    roles = file_facts(graph).roles
    aside = (roles != Role.SOURCE).astype(np.float32)
    # Settings are part of an application, while a long table of data, such as translations, is not.
    starts = graph.passages.offsets[graph.offsets[:-1]]
    aside[(roles == Role.DATA) & (graph.passages.rows["vector_key"][starts] != 0)] = _SETTINGS_ASIDE
    # A migration tells how the tables came about, and not what the application does with them.
    if _OF_THE_SCHEMA.isdisjoint({*query.terms, *query.keywords.terms}):
        aside[file_facts(graph).is_migration & (roles == Role.SOURCE)] = _MIGRATIONS_ASIDE
    for role in query.roles:
        # "XML" or "CI" may ask for a file of settings, or only for code about them.
        aside[roles == role] = 0 if role == Role.DATA else -1
    if not query.is_report:
        aside[graph.file_of[list(mentions.files)]] = 0
    return np.asarray(aside, np.float32)


def _relative(scores: Scores, prior: Scores) -> Scores:
    return np.asarray(np.minimum(scaled(scores, scores * prior), 1.3), np.float32)


def _meaning(cosines: Scores, by_words: Scores, prior: Scores) -> Scores:
    known = np.fmax(cosines, 0)
    near = np.clip(1 + (known - (known * (prior == 1)).max()) / _MEANING_RANGE, 0, 1.1) * (known > 0)
    return np.where(np.isnan(cosines), _ASSUMED_MEANING * np.minimum(by_words, 1), near).astype(np.float32)
