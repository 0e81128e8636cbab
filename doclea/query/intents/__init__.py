"""What a question is after, by a linear model that `benchmarks.fit_intents` fits.

The model gives the whole question a route, each of its clauses an intent, and each word of a question about the call
graph a part: the subject, the goal of a path, or neither.
"""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import TypedDict, cast, get_args

from doclea.query.intents.features import (
    Word,
    clauses_of,
    features_of,
    novelty_features,
    plain,
    topic_terms,
    word_features,
)
from doclea.query.intents.vocabulary import GRAMMAR, NAME, kind_of
from doclea.query.model import Intent, Relation, RelationAsked
from doclea.settings import Route

MODEL_FILE = Path(__file__).with_name("model.json")

Weights = Mapping[str, Mapping[str, int]]
"""For each feature, what it adds to the score of each label."""

_QUESTION_KINDS = frozenset({"WH", "WHERE", "WHEN", "WHY", "HOW", "IS", "WAS", "MAY"})
_TOPIC_KINDS = frozenset({"_", "NAME", "PART", "SCREEN", "STACK"})
_MEMORY_KINDS = frozenset({"RECORD", "ABOUT", "DECIDE", "PERMIT", "PEOPLE", "PAST", "OCCASION", "WE", "I"})


class Model(TypedDict):
    routes: Weights
    intents: Weights
    parts: Weights
    known_terms: Mapping[str, list[str]]
    """For each intent but `search`, the terms of its examples."""


@cache
def fitted_model() -> Model:
    return cast(Model, json.loads(MODEL_FILE.read_text(encoding="utf-8")))


def route_of(words: list[Word], intents: frozenset[Intent], model: Model) -> Route:
    """What was decided (`memory`), a place in the code (`code`), or both (`hybrid`)."""
    said = plain(words)
    if "recent" in intents:
        return "memory"
    if intents.isdisjoint(("search", "why")):
        return "code" if intents <= set(get_args(Relation)) else "memory" if intents == {"briefing"} else "hybrid"
    if NAME not in said and 2 * sum(word.isascii() for word in said) <= len(said):
        return "hybrid"  # The model knows only English.
    routes = ("hybrid", "code") if _describes_a_thing(said) else get_args(Route)
    return cast(Route, _best(model["routes"], features_of(said), routes))


def intents_of(words: list[Word], model: Model) -> tuple[frozenset[Intent], list[RelationAsked]]:
    intents, relations, known = set[Intent](), [], model["known_terms"]
    for clause in clauses_of(words):
        said = plain(clause)
        features = features_of(said) | novelty_features(topic_terms(said), known)
        intent = cast(Intent, _best(model["intents"], features, ("search", *known)))
        if _asks_for_history(said):
            intents |= {"search", "recent"}
            continue
        kinds, has_topic = set(map(kind_of, said)), bool(topic_terms(said).difference(known.get(intent, ())))
        if intent in get_args(Relation):
            asked = _relation_asked(cast(Relation, intent), clause, words, model)
            relations += [asked] if asked else []
            intent = intent if asked else "flow" if intent == "path" else "search"
        elif intent in ("overview", "briefing") and (NAME in said or has_topic):
            intent = "search"  # "An overview of caching" is not about the whole project.
        elif intent == "changes" and has_topic and "WHEN" in kinds:
            intent = "search"  # "When my plan changes" tells of the application at work.
        elif intent == "build" and has_topic and len(topic_terms(said).intersection(known[intent])) < 2:
            intents.add("search")  # With only its verb to go by, "how do I run a backup?" may be about a feature.
        # In "the components and how they fit together", the second clause has no subject of its own.
        goes_on = NAME not in said and any(topic_terms(said) <= set(known[each]) for each in known.keys() & intents)
        if intent != "search" or not goes_on:
            intents.add(intent)
        if intent == "briefing" and "RECENT" in kinds and kinds.isdisjoint(("DECIDE", "RECORD")):
            intents.add("recent")
    if len(words) <= 1:  # "architecture" may as well be a name.
        intents.add("search")
    return frozenset(intents or ["search"]), relations


def _scores(weights: Weights, features: Iterable[str]) -> Counter[str]:
    scores: Counter[str] = Counter()
    for feature in features:
        scores.update(weights.get(feature, {}))
    return scores


def _best(weights: Weights, features: Iterable[str], labels: Iterable[str]) -> str:
    return max(labels, key=_scores(weights, features).__getitem__)


def _relation_asked(relation: Relation, clause: list[Word], question: list[Word], model: Model) -> RelationAsked | None:
    labels = ("frame", "subject", "goal") if relation == "path" else ("frame", "subject")
    parts: dict[str, list[Word]] = {"frame": [], "subject": [], "goal": []}
    scored = [(word, _scores(model["parts"], word_features(clause, at, relation))) for at, word in enumerate(clause)]
    for word, scores in scored:
        parts[max(labels, key=scores.__getitem__)].append(word)
    # In "what does `parse` do, and who calls it?" the subject stands in another clause.
    subject = parts["subject"] or [word for word in (*clause, *question) if word.plain == NAME][:1]
    if not subject:  # In "who calls run?" it looks like a part of the question.
        likeliest = max(scored, key=lambda pair: pair[1]["subject"] - pair[1]["frame"])
        subject = [likeliest[0]] if likeliest[1]["subject"] > 0 and likeliest[0].plain not in GRAMMAR else []
    is_code = any(word.plain == NAME or word.written[0].isupper() for word in subject)
    if len(subject) == 1 and relation != "implementations":  # As in "the hotness column".
        is_code |= any(word is subject[0] and kind_of(after.plain) == "PART" for word, after in pairwise(clause))
    asked = RelationAsked(relation, _spellings(subject), _spellings(parts["goal"]), is_code)
    return asked if asked.subject and (asked.goal or relation != "path") else None


def _spellings(words: list[Word]) -> list[str]:
    """The symbols that some words may name: "run in Flask", "Flask's run", "validate token"."""
    written = [word.written for word in words]
    as_code = [word.written for word in words[:2] if word.plain == NAME or word.written[0].isupper()][:1]
    match written:
        case [name]:  # In Ruby and Elixir a mark at the end may belong to the name.
            return [name, f"{name}?", f"{name}!"]
        case [a, b]:
            return [f"{b}.{a}", f"{a}.{b}", f"{b}:{a}", *as_code, f"{a}_{b}", a + b]
        case [_, _, _] if not as_code:
            return ["_".join(written), "".join(written)]
    return as_code


def _asks_for_history(words: list[str]) -> bool:
    """As "what changed recently in billing?" does, but not "what did I change recently?"."""
    kinds = [kind_of(word) for word in words]
    has_topic = not _TOPIC_KINDS.isdisjoint(kinds[kinds.index("OF") :]) if "OF" in kinds else False
    return has_topic and {"RECENT", "DIFF"} <= set(kinds) and {"I", "WHY", "HOW", "WHERE"}.isdisjoint(kinds)


def _describes_a_thing(words: list[str]) -> bool:
    """A phrase that asks nothing, and either speaks of no record or ends in a part of a program: "proposal parser"."""
    kinds = [kind_of(word) for word in words]
    is_clause = kinds[:1] == ["HOW"] and {"IS", "WAS", "MAY", "MUCH"}.isdisjoint(kinds[1:2])
    asks = not _QUESTION_KINDS.isdisjoint(kinds[:1]) and not is_clause
    if asks or kinds[1:2] == ["OR"]:
        return False
    is_bare = GRAMMAR.keys().isdisjoint(words)
    is_norm = "NORM" in kinds and (not is_bare or "PRACTICE" in kinds)  # "release policy", but not "eviction policy"
    return (is_bare and kinds[-1:] == ["PART"]) or not (is_norm or _MEMORY_KINDS.intersection(kinds))
