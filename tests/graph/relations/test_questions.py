from dataclasses import replace

from doclea.graph.relations.questions import answer_question
from doclea.query import read_query

WORDINGS = {
    "Callers of place_order": [
        "who calls place_order?",
        "Who calls `place_order()`",
        "what calls the place_order function?",
        "which other functions call place_order",
        "where is place_order used?",
        "where does place_order get called from?",
        "where do we use place_order",
        "find all usages of place_order",
        "show me the call sites of orders.place_order",
        "is place_order still used anywhere?",
        "does anything call place_order?",
        "place_order callers",
        "what triggers place_order?",
        "what invokes place_order",
        "what fires place_order",
        "which code runs place_order",
        "what kicks off place_order",
        "what causes place_order to run?",
        "when does place_order fire?",
        "how is place_order triggered?",
        "where does place_order get executed",
        "what makes use of place_order",
        "functions calling place_order",
        "do we still call place_order anywhere?",
        "is place_order still in use?",
        "call hierarchy of place_order",
        "who's calling place_order",
        "who calls place order",
        "and who calls that? place_order",
        "where is it used? place_order",
        "who calls that function? shop/orders.py::place_order",
    ],
    "Callers of DiskStore.save": ["who calls save in DiskStore", "what calls DiskStore's save method?"],
    "Calls made by checkout": [
        "what does checkout call?",
        "which functions does checkout invoke",
        "callees of checkout",
        "what does checkout trigger?",
        "what is triggered by checkout",
        "dependencies of checkout",
        "what is called by checkout",
        "what does checkout depend on?",
        "and what does it call? `checkout`",
    ],
    "Implementations of Store": [
        "what implements Store?",
        "which classes extend the Store class",
        "subclasses of Store",
        "what inherits from Store",
        "list the classes implementing Store",
    ],
    "Implementations of Store.save": ["who overrides save", "where is Store.save overridden?"],
    "Impact of changing encode_order": [
        "what breaks if I change encode_order?",
        "what would be affected if we removed encode_order",
        "what will break if encode_order changes?",
        "if I rename encode_order, what breaks?",
        "is it safe to delete encode_order?",
        "impact of changing the signature of encode_order",
        "blast radius of encode_order",
        "what depends on encode_order",
        "what breaks if I change it? encode_order",
    ],
    "Tests that reach encode_order": [
        "which tests cover encode_order?",
        "is encode_order tested?",
        "are there any tests for encode_order",
        "does encode_order have tests?",
    ],
    "Path from checkout to encode_order": [
        "how does checkout reach encode_order?",
        "call path from checkout to encode_order",
        "how do we get from checkout to encode_order",
        "does checkout ever call encode_order?",
        "how is encode_order reached from checkout",
    ],
}


def ask(project, query, allowed=lambda path: True):
    return answer_question(replace(project, allowed=allowed), read_query(query))


def test_each_wording_gets_its_relation(reporter):
    expected = {query: title for title, queries in WORDINGS.items() for query in queries}
    assert {query: getattr(ask(reporter, query), "title", None) for query in expected} == expected


def test_other_questions_are_left_to_the_search(reporter):
    queries = [
        "place_order",
        "how does checkout work?",
        "why does checkout call place_order?",
        "what is checkout used for?",
        "who calls the customer after a failed checkout?",
        "what implements checkout?",
        "who uses Redis?",
        "what triggers a refund after a failed checkout?",
        "what runs before checkout?",
        "what fires after checkout",
        "what breaks if I change my mind?",
        "It crashes. " * 30 + "Who calls place_order?",
        "who " * 60,
    ]
    assert [query for query in queries if ask(reporter, query)] == []


def test_a_path_names_each_call_and_the_dispatch(reporter):
    answer = ask(reporter, "how does checkout reach encode_order")
    assert answer.lines[0].endswith("`checkout` -> `place_order` -> `Store.save` -> `DiskStore.save` -> `encode_order`")
    assert answer.lines[3] == "- `Store.save` dispatches to `DiskStore.save` shop/stores.py:15"
    assert reporter.graph.node(answer.related[-1]).label == "encode_order"
    assert ask(reporter, "how does encode_order reach checkout").lines[0].startswith("No chain of resolved calls")


def test_filters_hide_callers_and_say_so(reporter):
    answer = ask(reporter, "who calls checkout", lambda path: not path.startswith("tests/"))
    assert answer.related == ()
    assert "The filters hide 1 more" in answer.lines[0]


def test_a_hub_is_bounded_and_its_first_line_has_the_total(reported):
    project = reported({"a.py": "def hub(): pass\n" + "".join(f"def f{n}(): hub()\n" for n in range(200))})
    answer = ask(project, "who calls hub")
    assert "200 callers" in answer.lines[0]
    assert answer.lines[-1] == f"- ... and {202 - len(answer.lines)} more"
    assert len(answer.lines) < 50
