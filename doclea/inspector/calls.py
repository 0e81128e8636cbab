"""A symbol between its callers and its callees, among which are routes, requests and templates."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from pydantic import Field

from doclea.arguments import Arguments
from doclea.files.roles import Role
from doclea.graph.model import CALLABLE_KINDS
from doclea.graph.relations import neighbours
from doclea.graph.relations.subjects import Subject, subjects_of, unknown_symbol
from doclea.graph.store.code_graph import CodeGraph, Node
from doclea.graph.store.units import KINDS
from doclea.indexing.snapshot import Snapshot
from doclea.project import Project
from doclea.text.markdown import one_line, printable

_NEIGHBOURS = 40
_CHOICES = 24
_SOURCE_LINES = 200
_LINE_CHARACTERS = 300


class Lookup(Arguments):
    symbol: str = Field("", max_length=1000)
    most: int = Field(_NEIGHBOURS, ge=1, le=10_000)
    """Of the neighbours on each side."""


def calls(project: Project, given: Mapping[str, Any]) -> dict[str, Any]:
    """With no symbol, or one that names several, the answer is a list to choose from."""
    lookup = Lookup.read(given)
    snapshot, symbol = project.snapshot(), lookup.symbol.strip()
    graph = snapshot.graph
    if not symbol:
        return _choices(snapshot, [_subject_at(graph, index) for index in _busiest(graph)])
    index = graph.find(symbol)
    subjects = subjects_of(graph, symbol)[0] if index is None else [_subject_at(graph, index)]
    # A renamed symbol may also have left its file.
    subjects = subjects or subjects_of(graph, symbol.rpartition("::")[2])[0]
    if not subjects:
        raise unknown_symbol(graph, symbol)
    return _choices(snapshot, subjects) if len(subjects) > 1 else _picture(snapshot, subjects[0], lookup.most)


def _subject_at(graph: CodeGraph, index: int) -> Subject:
    """A node with its overloads and other parts."""
    node = graph.node(index)
    return next((each for each in subjects_of(graph, node.id)[0] if index in each.indexes), Subject((node,)))


def _busiest(graph: CodeGraph) -> list[int]:
    """The functions with the most paths through them, which make the best places to start."""
    sources, targets = graph.pairs()
    paths = np.bincount(sources, minlength=len(graph)) * np.bincount(targets, minlength=len(graph))
    is_callable = np.isin(graph.kinds, [KINDS.index(kind) for kind in CALLABLE_KINDS])
    own = np.flatnonzero(is_callable & (graph.roles == Role.SOURCE))
    return [int(index) for index in own[np.argsort(-paths[own], kind="stable")[:_CHOICES]]]


def _choices(snapshot: Snapshot, subjects: Sequence[Subject]) -> dict[str, Any]:
    """Each is counted as it will be when it is opened."""
    opened = (_subject_at(snapshot.graph, subject.main.index) for subject in subjects[:_CHOICES])
    listed = [
        _symbol(each.main) | {"callers": len(_callers(snapshot, each)), "callees": len(_callees(snapshot.graph, each))}
        for each in opened
    ]
    return {"choices": listed, "total": len(subjects)}


def _callers(snapshot: Snapshot, subject: Subject) -> dict[int, str]:
    ways: dict[int, str] = {}
    for use in neighbours.callers(snapshot.graph, snapshot.lines, subject):
        ways.setdefault(use.source, "indirect" if use.is_indirect and use.kind == "calls" else use.kind)
    for use in neighbours.possible_callers(snapshot.graph, subject.main):
        ways.setdefault(use.source, "possible")
    return ways


def _callees(graph: CodeGraph, subject: Subject) -> dict[int, str]:
    return {
        use.target: next(link.kind for link in graph.outgoing(use.source, neighbours.RUNS) if link.other == use.target)
        for use in neighbours.callees(graph, subject)
    }


def _picture(snapshot: Snapshot, subject: Subject, most: int) -> dict[str, Any]:
    graph, node = snapshot.graph, subject.main
    lines = (snapshot.lines(node.path) or [])[node.symbol.start_line - 1 : node.symbol.end_line]
    # Go and Rust declare a type's methods beside it.
    beside = set(neighbours.members(graph, node)) - set(neighbours.extent(graph, node.index))
    parent = int(graph.parents[node.index])
    return {
        "subject": _symbol(node),
        "owner": None if graph.is_file(node.index) else _symbol(graph.node(parent)),
        "members": [_symbol(graph.node(index)) for index in sorted({*graph.children(node.index), *beside})],
        "callers": _side(graph, _callers(snapshot, subject), most),
        "callees": _side(graph, _callees(graph, subject), most),
        "source": {
            "firstLine": node.symbol.start_line,
            "lines": [_cut(line) for line in lines[:_SOURCE_LINES]],
            "total": len(lines),
        },
    }


def _side(graph: CodeGraph, ways: Mapping[int, str], most: int) -> dict[str, Any]:
    listed = [_symbol(graph.node(index)) | {"way": ways[index]} for index in list(ways)[:most]]
    return {"listed": listed, "total": len(ways)}


def _symbol(node: Node) -> dict[str, Any]:
    return {
        "id": node.id,
        "name": one_line(node.label, 200),
        "kind": node.kind,
        "place": f"{one_line(node.path, 300)}:{node.symbol.start_line}",
    }


def _cut(line: str) -> str:
    return printable(line if len(line) <= _LINE_CHARACTERS else f"{line[:_LINE_CHARACTERS]}…")
