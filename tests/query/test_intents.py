"""The queries and their labels are model-labelled, and few are among those that the model is fitted to."""

from itertools import product
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.fit_intents import read_examples, variants
from doclea.query import Intent, read_query
from doclea.query.intents import fitted_model, intents_of, route_of
from doclea.query.intents.features import words_of

QUERIES = {
    "memory": [
        "Why did we settle on RabbitMQ?",
        "what's our convention for naming queues",
        "Did anyone ever propose a rewrite in Zig?",
        "is it acceptable to merge without a review",
        "lessons from the storage outage",
        "poetry or uv",
        "waht was the ratoinale for two regions",
    ],
    "code": [
        "refresh_token",
        "who calls openLedger",
        "Where is the tile cache defined?",
        "which functions return a Span",
        "how the lexer tracks line numbers",
        "draining the queue before the pool closes",
        "wehre is the tile cache declared",
    ],
    "hybrid": [
        "How does the tile cache work?",
        "Add a retry to the ledger upload",
        "the ledger page keeps crashing after login",
        "why is the tile server so slow",
        "Does the ledger code still follow the ADR?",
        "refatcor the ledger service",
        "瓦片缓存是如何工作的",
    ],
}


@pytest.mark.parametrize(("route", "query"), [(route, query) for route in QUERIES for query in QUERIES[route]])
def test_route(route, query):
    assert read_query(query).route == route


@pytest.mark.parametrize(
    "query",
    [
        "session management",
        "request context",
        "decision tree pruning",
        "browser history",
        "redirect policy",
        "proposal parser",
        "why_not_cached",
        "DecisionHistory",
        "where is `rationale` set?",
    ],
)
def test_a_cue_word_in_a_name_or_a_description_of_code_is_no_cue(query):
    assert read_query(query).route == "code"


@pytest.mark.parametrize(
    "report",
    [
        'Why did we get this?\nTraceback (most recent call last):\n  File "a.py", line 3, in main',
        "Error: boom\n    at render (/srv/view.js:10:5)",
        "Why did we decide to drop rows?\n\n" + "The export is wrong for big accounts and I expected all rows. " * 4,
    ],
)
def test_a_pasted_report_is_about_code(report):
    assert read_query(report).route == "code"


@given(st.text())
def test_any_text_has_a_route_that_blank_space_does_not_change(query):
    assert read_query(f"  {query}\n").route == read_query(query).route in QUERIES


@pytest.mark.parametrize(
    "phrase", ["pool of objects for reuse", "epoll with a pipe or socket", "how Ledger posts an entry"]
)
def test_a_description_of_code_is_never_memory_whatever_the_weights(phrase):
    model = fitted_model() | {"routes": {feature: {"memory": 1} for feature in fitted_model()["routes"]}}
    assert route_of(words_of("why a tile cache"), {"why"}, model) == "memory"
    assert route_of(words_of(phrase), {"search"}, model) != "memory"


INTENTS = {
    "overview": [
        "what are the main parts of this project?",
        "Give me an overview of the architecture",
        "How is the codebase organised?",
        "I'm new here, where should I start?",
        "walk me through this repo",
        "key components and how they fit together",
        "could you give me a rough outline of the application",
        "what's this repository for?",
        "how is everything structured here",
        "这个项目的整体架构是什么",
    ],
    "build": [
        "how do I run the backend locally?",
        "what's the command for the unit tests",
        "how can I build and start it",
        "how to install everything for development",
        "how do I run only the API tests?",
    ],
    "changes": [
        "what did I change?",
        "review my branch",
        "please review my uncommitted edits",
        "summarise what I have changed on this branch",
        "does my diff break anything?",
    ],
    "briefing": [
        "what should I know before I start?",
        "house rules",
        "what did we decide recently?",
        "anything I need to know before working in this repo?",
        "what are the latest decisions",
    ],
    "flow": [
        "how does this button reach the database?",
        "what happens when I click the archive button?",
        "trace a vote from the page to the database",
        "how does the tag form get to the server",
    ],
    "why": ["why is open_ledger so long?", "who added the second lock?", "what's the reason for the tile cache"],
    "callers": ["who needs open_ledger", "which handlers still call open_ledger?", "is `draw` used by anything?"],
    "search": [
        "overview of session handling",
        "what are the main parts of a token?",
        "how does main work?",
        "main",
        "what is it?",
        "",
        "what did we decide recently about invoices?",
        "how do I change my avatar?",
        "my changes to a recipe get lost",
        "what happens when someone's karma changes",
        "is anything sent when my plan changes",
        "how do I run a report for last month",
        "how the branch picker sorts names",
        "what happens when a password is wrong?",
    ],
}


def test_each_query_has_its_intent():
    expected = {query: {intent} for intent, queries in INTENTS.items() for query in queries}
    assert {query: read_query(query).intents for query in expected} == expected


@pytest.mark.parametrize(
    ("query", "intents"),
    [
        ("what are the main parts of this project and how do I run the tests?", {"overview", "build"}),
        ("What does this project do? Where are invoices numbered?", {"overview", "search"}),
        ("how do I run a backup", {"build", "search"}),
        ("who calls open_ledger and why is it so slow", {"callers", "why"}),
        ("what does open_ledger call, and which tests cover it?", {"callees", "tests"}),
    ],
)
def test_each_clause_adds_its_intent(query, intents):
    read = read_query(query)
    assert read.intents == intents
    assert all(asked.subject[0] == "open_ledger" for asked in read.relations)


@pytest.mark.parametrize("name", ["run", "use", "update", "get user", "a.py:12", "$emit", "Change"])
def test_a_subject_may_be_a_word_that_frames_other_questions(name):
    for question in (f"who calls {name}?", f"where is {name} used", f"what breaks if I rename {name}"):
        assert name.replace(" ", "_") in read_query(question).relations[0].subject


def test_the_project_may_be_asked_about_by_its_name():
    assert read_query("what does Atlas do?", own_names=["atlas"]).intents == {"overview"}
    assert "overview" not in read_query("what does Atlas do?", own_names=["ledger"]).intents


def test_the_stored_model_was_fitted_to_these_examples_and_features():
    examples, model = read_examples(), fitted_model()
    fitted = set(get_args(Intent)) - {"recent"}
    assert {*model["known_terms"], "search"} == {example.intent for example in examples} == fitted
    read = [(example, next(variants(example))[0]) for example in examples[::4]]
    found = [(example, words, intents_of(words, model)[0]) for example, words in read]
    assert sum(example.intent in intents for example, _, intents in found) > 0.97 * len(found)
    routed = [example.route == route_of(words, intents, model) for example, words, intents in found]
    assert sum(routed) > 0.94 * len(found)


@pytest.mark.parametrize("word", ["import", "provider", "event", "information"])
def test_no_filler_word_shares_its_stem_with_a_common_subject(word):
    assert set(read_query(f"where is the {word} page?").terms.values()) == {1}


def test_questions_of_any_two_kinds_can_be_asked_at_once():
    kinds = {example.intent: example.text for example in read_examples()}
    questions = [*kinds.values(), "what changed recently in billing", "where is the tax computed"]
    for first, second in product(questions, repeat=2):
        assert read_query(f"{first}? {second}?").intents
    assert read_query("What changed recently in billing? Where is the tax computed?").intents == {"recent", "search"}


@pytest.mark.parametrize("quotes", ['""', "''", "“”", "‘’"])
def test_a_message_is_quoted_in_any_way(quotes):
    question = "where's {}Your comment was posted{} shown, if it isn't a mail?".format(*quotes)
    assert read_query(question).literals == ["Your comment was posted"]


def test_the_words_of_a_trace_are_searched_for_only_where_they_are_its_subject():
    assert set(read_query("trace the Pay button to the database").terms) == {"pay"}
    assert "databas" in read_query("how does a request reach the database?").terms
    assert "button" in read_query("walk me through how the button keeps its focus").terms
