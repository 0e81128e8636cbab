"""Whether the code holds an answer at all. Some passage always scores best, so the ranking cannot tell."""

import math
from dataclasses import astuple, dataclass
from typing import Literal

import numpy as np

from doclea.arrays import Scores
from doclea.query import Query
from doclea.search.bm25 import TermMatches
from doclea.search.matches import Matches
from doclea.search.signals import Pool
from doclea.search.weights import ConfidenceWeights

_WEAK_BELOW = 0.65
# The best hit's relevance, at no chance, at the line between weak and sure, and at certainty.
_RELEVANCE = (0.0, _WEAK_BELOW, 0.95), (0.4, 0.7, 1.0)
_ROOM = 0.5, 0.98
_OFF_TOPIC_BELOW, _OFF_TOPIC_RELEVANCE = 0.14, 0.1
_WORDS_BY_CHANCE, _PINPOINTED_FILES = 2, 3
# The best words and the best cosine add up to the first for a question in everyday words, and to the second for one in
# the code's own.
_LITERAL = 0.7, 1.1
# Keywords that score this are found about as well as chance would have it.
_KEYWORDS_BY_CHANCE = 0.42
# One or two wrong guesses say nothing, while four that all miss say that the thing is not there.
_KEYWORDS_TO_MISS, _MOST_MISSED = (2, 4), 0.12
_NAMING = "definition", "exact_name", "frame", "cited", "file_named", "anchored"


@dataclass(frozen=True)
class Confidence:
    verdict: Literal["sure", "weak", "off topic"]
    relevance: float
    """Of the best hit. It compares across questions and projects."""
    room: float = 0.0
    """How much room the hits are worth, from 0 for a brief look at the best to 1 for all that they need."""
    log_odds: float = -math.inf
    """That the code holds an answer. Unlike relevance, these tell a likely project from a far likelier one."""


def judge(query: Query, pool: Pool, weights: ConfidenceWeights) -> Confidence:
    signals = confidence_signals(query, pool.matches)
    named = max(float(pool.signal(name).max(initial=0)) for name in _NAMING)
    naming = math.inf if named >= 1 else math.log(named / (1 - named)) if named > 0 else -math.inf
    log_odds = max(float(signals @ astuple(weights)), naming)
    chance = (1 + math.tanh(log_odds / 2)) / 2
    meaning, _, _, unmatched, _ = signals.tolist()
    topic = meaning + unmatched / 2 + _best_score(pool.matches, pool.matches.keywords)
    # A filter that leaves a few files has said where the answer is, and any word will do.
    is_pinpointed = np.count_nonzero(pool.matches.file_prior) <= _PINPOINTED_FILES < len(pool.matches.file_prior)
    shared = np.sum([*pool.held.values()], axis=0).max(initial=0)
    # Nor is it chance if a passage holds all that a short question is about.
    telling = [pool.held.get(term) for term, weight in query.terms.items() if weight >= 1]
    held = [holders for holders in telling if holders is not None]
    holds_all = 0 < len(held) == len(telling) and np.all(held, axis=0).any()
    is_chance = shared <= (0 if is_pinpointed else _WORDS_BY_CHANCE) and not holds_all
    if topic < _OFF_TOPIC_BELOW and not named and is_chance:
        return Confidence("off topic", _OFF_TOPIC_RELEVANCE)
    # Much of a report is about other things than the code, and asking again would not change that.
    room = 1.0 if query.is_report else float(np.interp(chance, _ROOM, (0, 1)))
    relevance = float(np.interp(chance, *_RELEVANCE))
    return Confidence("weak" if chance < _WEAK_BELOW else "sure", relevance, room, log_odds)


def confidence_signals(query: Query, matches: Matches) -> Scores:
    """One for each of `ConfidenceWeights`."""
    unmatched = matches.expansion.unmatched if matches.expansion.words else 1 - matches.words.known
    meaning, words = _best_cosine(matches, matches.words, matches.cosines), _best_score(matches, matches.words)
    keywords = (
        _best_score(matches, matches.keywords) + _best_cosine(matches, matches.keywords, matches.keyword_cosines) / 2
    )
    missed = np.interp(len(query.keywords.written), _KEYWORDS_TO_MISS, (0, _MOST_MISSED))
    found = max(keywords - _KEYWORDS_BY_CHANCE, -float(missed)) * bool(query.keywords.terms)
    return np.array([meaning, words, found, -unmatched, -1], np.float32)


def literalness(matches: Matches) -> float:
    """From 0 for a question in everyday words to 1 for one in the code's own."""
    return float(
        np.interp(
            _best_score(matches, matches.words) + _best_cosine(matches, matches.words, matches.cosines),
            _LITERAL,
            (0, 1),
        )
    )


def _best_score(matches: Matches, terms: TermMatches) -> float:
    return float((terms.passages * matches.prior).max(initial=0)) * terms.known


def _best_cosine(matches: Matches, terms: TermMatches, cosines: Scores) -> float:
    """Tests have no vectors, nor has any code at first. What the cosine would be then follows from the words."""
    has_vector = ~np.isnan(cosines)
    words = terms.passages * terms.known * matches.prior
    assumed = np.interp(words[~has_vector].max(initial=0), (0, 0.18, 1), (0, 0.4, 0.85))
    return max(float(cosines[has_vector & (matches.prior > 0)].max(initial=0)), float(assumed))
