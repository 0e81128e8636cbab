"""The way from some code to the database: across HTTP if need be, to the query that a question is about."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from math import log2

from doclea.graph import Lines
from doclea.graph.languages.conventions import is_stored
from doclea.graph.relations.reach import Hop, paths_to
from doclea.graph.relations.subjects import Subject, subjects_of
from doclea.graph.store.code_graph import CodeGraph, Node
from doclea.text.database_queries import queries_in, repository_calls
from doclea.text.terms import WORD, terms

_WAYS_COMPARED, _QUERIES, _TABLES = 30, 3, 2
# In matched words: what a step costs, and each doubling of the files that call the code with the query.
_STEP, _SHARED = 0.15, 0.4


@dataclass(frozen=True)
class Trace:
    start: Subject
    hops: list[Hop]
    end: Node
    lines: Sequence[int]
    """Of the queries in `end`."""
    tables: Sequence[Node]


def trace(graph: CodeGraph, lines: Lines, starts: Sequence[Subject], asked: Mapping[str, float]) -> Trace | None:
    """The nearest query is mostly the one that checks the session, so the question's terms choose among them."""

    def source(node: Node) -> list[str]:
        return (lines(node.path) or [])[node.symbol.name_line - 1 : node.symbol.end_line]

    @cache
    def queries(index: int) -> list[int]:
        node = graph.node(index)
        if node.kind not in ("function", "method", "route"):
            return []
        first, text = node.symbol.name_line, source(node)
        # A repository whose method the project writes out is one more step of the way.
        written = {link.line for link in graph.outgoing(index) if not graph.node(link.other).symbol.is_stub}
        supplied = [at for at in repository_calls("\n".join(lines(node.path) or ()), text) if first + at not in written]
        return [first + at for at in queries_in(text) or supplied]

    ways = [
        (start, hops, graph.node(hops[-1].target) if hops else start.main)
        for start in starts
        for hops in [
            *([[]] if queries(start.main.index) else []),
            *islice(paths_to(graph, start, lambda index: bool(queries(index))), _WAYS_COMPARED),
        ]
        # A second request is a link or a redirect, and what follows it is another story.
        if sum(hop.way == "is handled by" for hop in hops) <= 1
    ]
    words = {end.index: set(terms(" ".join(source(end)))) for _, _, end in ways}
    holders = Counter(term for each in words.values() for term in each & asked.keys())

    def worth(way: tuple[Subject, list[Hop], Node]) -> float:
        start, hops, end = way
        before = [set(terms(graph.node(hop.source).label)) for hop in hops]
        own = set(terms(end.label))
        in_code = sum(asked[term] / holders[term] ** 0.5 for term in words[end.index] & asked.keys())
        in_names = sum(asked.get(term, 0) for term in own.union(*before, terms(start.main.label)))
        # `useUpdateLink` leads to `updateLink` rather than to `deleteLink`, though one handler calls both.
        echo = len(own & set().union(*before[:-1])) / max(1, len(own))
        callers = {graph.file_of[link.other] for link in graph.incoming(end.index)}
        return in_code + in_names + echo - _STEP * len(hops) - _SHARED * log2(max(1, len(callers)))

    if not ways:
        return None
    start, hops, end = max(ways, key=worth)
    found = queries(end.index)[:_QUERIES]
    text = " ".join(line for at in found for line in (lines(end.path) or [])[at - 1 : at])
    if len(routes := graph.incoming(start.main.index, ["routes"])) == 1:
        hops = [Hop(routes[0].other, start.main.index, "is handled by", routes[0].line), *hops]
        start = Subject((graph.node(routes[0].other),))
    return Trace(start, hops, end, found, _tables(graph, text)[:_TABLES])


def _tables(graph: CodeGraph, text: str) -> list[Node]:
    nodes = (graph.node(index) for word in dict.fromkeys(WORD.findall(text)) for index in graph.named(word)[:20])
    first = {node.label: node for node in nodes if node.kind == "struct" and is_stored(node.language, node.kind)}
    return [subjects_of(graph, node.id)[0][0].main for node in first.values()]
