"""The way from some code on a server to the database: to the query that a question is about."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from math import log2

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


def trace(
    graph: CodeGraph, lines: Lines, starts: Sequence[Subject], asked: Mapping[str, float], action: Action | None = None
) -> Trace | None:
    """The nearest query is mostly the one that checks the session, so the question's terms choose among them.

    With an `action`, the way begins with its request.
    """
    lead = action.hops if action else []

    def source(node: Node) -> list[str]:
        return (lines(node.path) or [])[node.symbol.name_line - 1 : node.symbol.end_line]

    @cache
    def queries(index: int) -> dict[int, str]:
        """By line."""
        node = graph.node(index)
        if node.kind not in ("function", "method", "route"):
            return {}
        first, text = node.symbol.name_line, source(node)
        # A repository whose method the project writes out is one more step of the way.
        written = {link.line for link in graph.outgoing(index) if not graph.node(link.other).symbol.is_stub}
        supplied = [at for at in repository_calls("\n".join(lines(node.path) or ()), text) if first + at not in written]
        return {first + at: text[at] for at in queries_in(text) or supplied}

    def writes(index: int) -> list[int]:
        return [line for line, text in queries(index).items() if is_write(text)] if is_writing else []

    ways = [
        (start, hops, graph.node(hops[-1].target) if hops else start.main)
        for start in starts
        for hops in [
            *([[]] if queries(start.main.index) else []),
            *islice(paths_to(graph, start, lambda index: bool(queries(index)), _ON_THE_SERVER), _WAYS_COMPARED),
        ]
    ]
    if not ways:
        return _to_handler(graph, action) if action else None
    is_writing = not action or action.is_writing or action.method == "ANY"
    if action and action.is_writing:
        ways = [way for way in ways if writes(way[2].index)] or ways
    words = {end.index: set(terms(" ".join(source(end)))) for _, _, end in ways}
    holders = Counter(term for each in words.values() for term in each & asked.keys())

    def worth(way: tuple[Subject, list[Hop], Node]) -> float:
        start, hops, end = way
        before = [set(terms(graph.node(hop.source).label)) for hop in (*lead, *hops)]
        own = set(terms(end.symbol.name))
        in_code = sum(asked[term] / holders[term] for term in words[end.index] & asked.keys())
        in_names = sum(asked.get(term, 0) for term in own.union(*before, terms(f"{start.main.label} {end.label}")))
        # `useUpdateLink` leads to `updateLink` rather than to `deleteLink`, though one handler calls both.
        said = set(terms(action.method if action else "")).union(*before[: len(lead) + _NAMING_STEPS])
        echo = len(own & said) / max(1, len(own))
        callers = {graph.file_of[link.other] for link in graph.incoming(end.index)}
        shared = min(_MOST_SHARED, _SHARED * log2(max(1, len(callers))))
        is_later = any(writes(hop.source) for hop in hops)
        written = _WRITTEN * bool(action and writes(end.index)) - _SIDE_EFFECT * is_later
        return in_code * (_IN_CODE if action else 1) + in_names + echo + written - _STEP * len(hops) - shared

    start, hops, end = max(ways, key=worth)
    found = ((writes(end.index) if action else []) or list(queries(end.index)))[:_QUERIES]
    if action:
        start = action.start
    elif len(routes := graph.incoming(start.main.index, ["routes"])) == 1:
        lead = [Hop(routes[0].other, start.main.index, "is handled by", routes[0].line)]
        start = Subject((graph.node(routes[0].other),))
    tables = _tables(graph, " ".join(queries(end.index)[line] for line in found))
    return Trace(start, [*lead, *hops], end, found, tables[:_TABLES])


def _to_handler(graph: CodeGraph, action: Action) -> Trace | None:
    route = action.route.index
    last = [Hop(route, link.other, "is handled by", link.line) for link in graph.outgoing(route, ["routes"])[:1]]
    hops = [*action.hops, *last]
    return Trace(action.start, hops, graph.node(hops[-1].target), [], []) if hops else None


def _tables(graph: CodeGraph, text: str) -> list[Node]:
    nodes = (graph.node(index) for word in dict.fromkeys(WORD.findall(text)) for index in graph.named(word)[:20])
    first = {node.label: node for node in nodes if node.kind == "struct" and is_stored(node.language, node.kind)}
    return [subjects_of(graph, node.id)[0][0].main for node in first.values()]
