"""The request that a control makes: of the routes near what a search found, the one that a question is about."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter

from doclea.files.roles import Role
from doclea.graph import Lines
from doclea.graph.extract.listings import stem_of
from doclea.graph.model import TYPE_KINDS, EdgeKind
from doclea.graph.relations.reach import Hop, impact, paths_to
from doclea.graph.relations.subjects import Subject
from doclea.graph.store.code_graph import CodeGraph, Node
from doclea.graph.store.routes import method_at, method_of
from doclea.graph.store.units import KINDS
from doclea.query import Way
from doclea.text.controls import labels_at
from doclea.text.terms import terms

_ROUTE = KINDS.index("route")
_WRITING_METHODS = ("POST", "PUT", "PATCH", "DELETE")
_BROWSER_LANGUAGES = ("javascript", "typescript", "tsx")
_ROUTES_OF_A_START, _STEPS_UP, _FILES_AROUND, _LINES_AROUND = 60, 3, 6, 8
# What a word of the question counts in the route or its handler's name, in a name on the way, and in the found text.
_IN_ROUTE, _ON_THE_WAY, _IN_TEXT = 1.0, 0.8, 0.4
# What the control's own label adds to those.
_LABEL = 1.0
# Beside a start's relevance, which is at most 1.
_ALL_WORDS, _WRITES, _STEP, _OTHER_WORD, _ONLY_A_PAGE = 3.0, 1.2, 0.15, 0.25, 0.4
# A route that meets less of the question is about something else. So is most of what a browser can merely open.
_LEAST_FIT, _LEAST_FIT_OF_A_PAGE = 0.35, 0.7


@dataclass(frozen=True)
class Action:
    start: Subject
    hops: list[Hop]
    """From the start to the route. Empty if the route is the start."""
    route: Node
    method: str

    @property
    def is_writing(self) -> bool:
        return self.method in _WRITING_METHODS

    @property
    def is_page(self) -> bool:
        return self.method == "GET" and not self.hops


def action_of(
    graph: CodeGraph, lines: Lines, starts: Mapping[Subject, float], way: Way, is_named: bool
) -> Action | None:
    """`starts` have their relevance. One that `is_named` must make the request itself, and need fit no word."""
    ranked, asked = [], way.terms
    for start, relevance in starts.items():
        for action, steps in _requests_from(graph, start) if is_named else _actions_near(graph, start):
            fit = _fit(graph, lines, start.main, action, asked) + _LABEL * _label_share(graph, lines, action, way)
            if is_named or fit >= (_LEAST_FIT_OF_A_PAGE if action.is_page else _LEAST_FIT):
                ranked.append((relevance + _ALL_WORDS * fit - _STEP * steps + _likelihood(action, asked), action))
    return max(ranked, key=itemgetter(0))[1] if ranked else None


def _fit(graph: CodeGraph, lines: Lines, found: Node, action: Action, asked: Mapping[str, float]) -> float:
    """How much of the question the action meets. A keyword weighs under 1, and can only add to that."""
    handlers = [graph.node(link.other).label for link in graph.outgoing(action.route.index, ["routes"])]
    names = [stem_of(found.path), found.label, *(graph.node(hop.source).label for hop in action.hops)]
    # A page makes many requests, and only the text around one tells of that one.
    is_own = action.hops and action.start.main == found and action.hops[0].line
    line = action.hops[0].line if is_own else found.symbol.start_line + _LINES_AROUND
    text = (lines(found.path) or [])[max(0, line - 1 - _LINES_AROUND) : line + _LINES_AROUND]
    places = ([action.route.label, action.method, *handlers], _IN_ROUTE), (names, _ON_THE_WAY), (text, _IN_TEXT)
    held = [(set(terms(" ".join(words))), part) for words, part in places]
    met = sum(weight * max(part * (term in each) for each, part in held) for term, weight in asked.items())
    return met / max(1, sum(weight for weight in asked.values() if weight >= 1)) if asked else 1


def _label_share(graph: CodeGraph, lines: Lines, action: Action, way: Way) -> float:
    """How much of the question is, word for word, the label of the control that makes the request."""
    if not action.hops or not action.hops[0].line:
        return 0
    labels = labels_at(lines(graph.node(action.hops[0].source).path) or [], action.hops[0].line)
    own = {term for term, weight in way.terms.items() if weight >= 1}
    said = (len(own.intersection(terms(label))) for label in labels if label in way.words)
    return max(said, default=0) / max(1, len(own))


def _likelihood(action: Action, asked: Mapping[str, float]) -> float:
    """Most controls write. Of a resource's routes, the one that says no more than the question is meant."""
    said = [part for part in action.route.label.split("/")[1:] if "{" not in part]
    others = set(terms(" ".join(said + ["delete"] * (action.method == "DELETE")))) - asked.keys()
    return _WRITES * action.is_writing - _OTHER_WORD * len(others) - _ONLY_A_PAGE * action.is_page


def _actions_near(graph: CodeGraph, start: Subject) -> Iterator[tuple[Action, int]]:
    """The requests that the code makes, those of the templates that include it, and the routes that lead to it."""
    yield from _requests_from(graph, start)
    above = [(index, steps) for index, steps in _leading_to(graph, start) if graph.roles[index] == Role.SOURCE]
    for index, steps in islice((each for each in above if graph.kinds[each[0]] == _ROUTE), _ROUTES_OF_A_START):
        route = graph.node(index)
        yield Action(Subject((route,)), [], route, method_of(route)), steps + 1
    if graph.is_file(start.main.index):
        for index, steps in islice((each for each in above[1:] if graph.is_file(each[0])), _FILES_AROUND):
            yield from ((action, steps + more) for action, more in _requests_from(graph, Subject((graph.node(index),))))


def _leading_to(graph: CodeGraph, start: Subject) -> Iterator[tuple[int, int]]:
    """With their steps. To use a class is not to run a method that its body names, unless a route is served by it."""
    yield start.main.index, 0
    users, by_a_class = impact(graph, start, _STEPS_UP), set[int]()
    for index, steps, used in zip(users.nodes.tolist(), users.steps.tolist(), users.through.tolist(), strict=True):
        uses_class = steps > 1 and KINDS[graph.kinds[used]] in TYPE_KINDS and graph.kinds[index] != _ROUTE
        if uses_class or used in by_a_class:
            by_a_class.add(index)
        else:
            yield index, steps


def _requests_from(graph: CodeGraph, start: Subject) -> Iterator[tuple[Action, int]]:
    kinds: tuple[EdgeKind, ...] = "calls", "references", "renders", "requests"
    for hops in islice(paths_to(graph, start, lambda index: graph.kinds[index] == _ROUTE, kinds), _ROUTES_OF_A_START):
        client, route, ways = graph.node(hops[-1].source), graph.node(hops[-1].target), [hop.way for hop in hops]
        action = Action(start, hops, route, method_at(graph, client.path, hops[-1].line) or method_of(route))
        # What a server asks of itself is a redirect, and what a page asks through its layout is the menu.
        is_server = client.is_symbol and client.language == route.language and route.language not in _BROWSER_LANGUAGES
        is_menu = action.method == "GET" and ways.count("renders") > 1
        if ways.count("requests") == 1 and not is_server and not is_menu:
            yield action, len(hops) - 1
