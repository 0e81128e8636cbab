"""The code behind visible text: where a question repeats a translated string, the passages that use its key."""

import re
from functools import reduce

import numpy as np

from doclea.arrays import best
from doclea.files.roles import Role
from doclea.search.bm25 import TermMatches
from doclea.search.corpus import Corpus
from doclea.text.terms import terms

# `"save": "Save recipe"` in JSON, `save: Save recipe` in YAML, `recipe.save=Save recipe`, and PHP's `'save' => '...'`.
_ENTRY = re.compile(r"""\s*["']?([\w.-]{3,80})["']?\s*(?::|=>?)\s*["'\[]*([^\W\d].{3,300})""")
_PASSAGES_READ, _ENTRIES, _MAX_USES = 6, 4, 40
_LEAST_FIT = 0.25


def users_of_visible_text(corpus: Corpus, words: TermMatches) -> dict[int, float]:
    """By passage, from 0 to 1."""
    graph, passages, importance = corpus.graph, corpus.graph.passages, words.importance_by_term
    is_data = graph.file_roles[passages.file] == Role.DATA
    fits: dict[str, float] = {}
    for passage in best(words.passages * is_data, _PASSAGES_READ).tolist():
        span = passages.lines(passage)
        for line in (corpus.lines(graph.files[passages.file[passage]].path) or [])[span.start - 1 : span.stop - 1]:
            if (entry := _ENTRY.match(line)) and len(shown := set(terms(entry[2]))) > 1:
                asked = shown & importance.keys()
                fit = (sum(importance[term] for term in asked) * len(asked) / len(shown)) ** 0.5
                fits[entry[1]] = max(fits.get(entry[1], 0.0), fit * (len(asked) > 1))
    users: dict[int, float] = {}
    for key in sorted((key for key in fits if fits[key] >= _LEAST_FIT and terms(key)), key=lambda k: -fits[k])[
        :_ENTRIES
    ]:
        holders = reduce(np.intersect1d, map(corpus.postings.passages_with, terms(key)))
        quoted = re.compile(rf"""["'`.]{re.escape(key)}["'`]""")
        found = []
        for passage in holders[~is_data[holders]][: _MAX_USES * 4].tolist():
            span, text = passages.lines(passage), corpus.lines(graph.files[passages.file[passage]].path) or []
            if any(map(quoted.search, text[span.start - 1 : span.stop - 1])):
                found.append(passage)
        for passage in found[:_MAX_USES]:
            users[passage] = max(users.get(passage, 0.0), fits[key] / len(found) ** 0.25)
    return users
