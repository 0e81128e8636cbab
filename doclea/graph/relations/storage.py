"""The way from some code on a server to the database: to the query that a question is about."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from math import log2
from typing import NamedTuple

from doclea.files.roles import migrations_folder
from doclea.graph import Lines
from doclea.graph.languages.conventions import is_stored
from doclea.graph.model import EdgeKind
from doclea.graph.relations.actions import Action
from doclea.graph.relations.reach import Hop, paths_to
from doclea.graph.relations.subjects import Subject, subjects_of
from doclea.graph.store.code_graph import CodeGraph, Node
from doclea.text.database_queries import is_write, queries_in, repository_calls
from doclea.text.terms import WORD, terms

# A redirect, or a page that is rendered, is another story.
_ON_THE_SERVER: tuple[EdgeKind, ...] = "routes", "calls"
# The route, its handler and what that calls are named for the action.
_NAMING_STEPS = 3
_WAYS_COMPARED, _QUERIES, _TABLES = 40, 3, 2
# In matched words: what a step costs, and each doubling of the files that call the code with the query.
_STEP, _SHARED, _MOST_SHARED = 0.3, 0.4, 1.0
# What a write gains behind a request that may be for writing, and loses if it only follows from an earlier one.
_WRITTEN, _SIDE_EFFECT = 2.5, 1.5
# Words that chose a route say less about the queries behind it.
_IN_CODE = 0.3


@dataclass(frozen=True)
class Trace:
    start: Subject
    hops: list[Hop]
    end: Node
    lines: Sequence[int]
    """Of the queries in `end`. Without any, it is a route's handler."""
    tables: Sequence[Node]


class _Way(NamedTuple):
    start: Subject
    hops: list[Hop]
    end: Node


class _Queries:
    """Where the project's functions query a database."""

    def __init__(self, graph: CodeGraph, lines: Lines) -> None:
        self._graph, self._lines = graph, lines
        self._known: dict[int, dict[int, str]] = {}

    def source(self, node: Node) -> list[str]:
        return (self._lines(node.path) or [])[node.symbol.name_line - 1 : node.symbol.end_line]

    def of(self, index: int) -> dict[int, str]:
        """By line."""
        if index not in self._known:
            node = self._graph.node(index)
            self._known[index] = self._find(node) if node.kind in ("function", "method", "route") else {}
        return self._known[index]

    def writes(self, index: int) -> list[int]:
        return [line for line, text in self.of(index).items() if is_write(text)]

    def ways_from(self, start: Subject) -> Iterator[_Way]:
        if self.of(start.main.index):
            yield _Way(start, [], start.main)
        paths = paths_to(self._graph, start, lambda index: bool(self.of(index)), _ON_THE_SERVER)
        yield from (_Way(start, hops, self._graph.node(hops[-1].target)) for hops in islice(paths, _WAYS_COMPARED))

    def trace(self, way: _Way, lines: Sequence[int] = ()) -> Trace:
        """With these of its end's queries, or else with the first."""
        queries = self.of(way.end.index)
        shown = list(lines or queries)[:_QUERIES]
        return Trace(*way, shown, _tables(self._graph, " ".join(queries[line] for line in shown))[:_TABLES])

    def _find(self, node: Node) -> dict[int, str]:
        graph, first, text = self._graph, node.symbol.name_line, self.source(node)
        # A repository whose method the project writes out is one more step of the way.
        written = {link.line for link in graph.outgoing(node.index) if not graph.node(link.other).symbol.is_stub}
        calls = repository_calls("\n".join(self._lines(node.path) or ()), text)
        return {first + at: text[at] for at in queries_in(text) or [at for at in calls if first + at not in written]}


def trace(graph: CodeGraph, lines: Lines, starts: Sequence[Subject], asked: Mapping[str, float]) -> Trace | None:
    """The nearest query is mostly the one that checks the session, so the question's terms choose among them."""
    queries = _Queries(graph, lines)
    if not (ways := [way for start in starts for way in queries.ways_from(start)]):
        return None
    in_code = _words_in_code(queries, ways, asked)
    start, hops, end = max(ways, key=lambda way: in_code[way.end.index] + _worth(graph, queries, way, [], asked))
    if len(routes := graph.incoming(start.main.index, ["routes"])) == 1:
        hops = [Hop(routes[0].other, start.main.index, "is handled by", routes[0].line), *hops]
        start = Subject((graph.node(routes[0].other),))
    return queries.trace(_Way(start, hops, end))


def trace_request(graph: CodeGraph, lines: Lines, action: Action, asked: Mapping[str, float]) -> Trace | None:
    """Behind a request that writes, a write is meant."""
    queries = _Queries(graph, lines)
    if not (ways := list(queries.ways_from(Subject((action.route,))))):
        return _to_handler(graph, action)
    if action.is_writing:
        ways = [way for way in ways if queries.writes(way.end.index)] or ways
    may_write, in_code = action.is_writing or action.method == "ANY", _words_in_code(queries, ways, asked)
    lead = [action.method, *(graph.node(hop.source).label for hop in action.hops)]

    def worth(way: _Way) -> float:
        written = _WRITTEN * bool(may_write and queries.writes(way.end.index))
        return written + _IN_CODE * in_code[way.end.index] + _worth(graph, queries, way, lead, asked)

    _, hops, end = max(ways, key=worth)
    return queries.trace(_Way(action.start, [*action.hops, *hops], end), queries.writes(end.index) * may_write)


def _words_in_code(queries: _Queries, ways: Sequence[_Way], asked: Mapping[str, float]) -> dict[int, float]:
    """For each end. A word counts less for each other end that holds it."""
    words = {way.end.index: asked.keys() & terms(" ".join(queries.source(way.end))) for way in ways}
    holders = Counter(term for each in words.values() for term in each)
    return {index: sum(asked[term] / holders[term] for term in each) for index, each in words.items()}


def _worth(graph: CodeGraph, queries: _Queries, way: _Way, lead: Sequence[str], asked: Mapping[str, float]) -> float:
    """By its names and its shape. `lead` has the names before its start."""
    before = [*lead, *(graph.node(hop.source).label for hop in way.hops)]
    in_names = sum(asked.get(term, 0) for term in {*terms(" ".join([*before, way.start.main.label, way.end.label]))})
    # `useUpdateLink` leads to `updateLink` rather than to `deleteLink`, though one handler calls both.
    own = set(terms(way.end.symbol.name))
    echo = len(own.intersection(terms(" ".join(before[: len(lead) + _NAMING_STEPS])))) / max(1, len(own))
    callers = {graph.file_of[link.other] for link in graph.incoming(way.end.index)}
    shared = min(_MOST_SHARED, _SHARED * log2(max(1, len(callers))))
    is_side_effect = any(queries.writes(hop.source) for hop in way.hops)
    return in_names + echo - _STEP * len(way.hops) - shared - _SIDE_EFFECT * is_side_effect


def _to_handler(graph: CodeGraph, action: Action) -> Trace | None:
    route = action.route.index
    last = [Hop(route, link.other, "is handled by", link.line) for link in graph.outgoing(route, ["routes"])[:1]]
    hops = [*action.hops, *last]
    return Trace(action.start, hops, graph.node(hops[-1].target), [], []) if hops else None


def _tables(graph: CodeGraph, text: str) -> list[Node]:
    nodes = (graph.node(index) for word in dict.fromkeys(WORD.findall(text)) for index in graph.named(word)[:20])
    tables = (node for node in nodes if node.kind == "struct" and is_stored(node.language, node.kind))
    first = {node.label.casefold(): node for node in sorted(tables, key=lambda node: not migrations_folder(node.path))}
    return [subjects_of(graph, node.id)[0][0].main for node in first.values()]
