"""The project's routes or tables, for a question such as "which endpoints are there for users?"."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from doclea.files.roles import Role, migrations_folder
from doclea.graph.languages.conventions import is_stored
from doclea.graph.relations.listings import Listing, Report
from doclea.graph.relations.reports import Reporter
from doclea.graph.relations.subjects import located, named, some
from doclea.graph.store.code_graph import CodeGraph, Node
from doclea.graph.store.routes import route_nodes
from doclea.graph.store.units import KINDS
from doclea.query import Listed
from doclea.text.markdown import counted, one_line
from doclea.text.terms import terms

_FILES_NAMED, _COLUMNS_NAMED = 4, 8
_UNKNOWN = {"route": " Any that a loop, a plug-in or an unknown framework adds are missing.", "table": ""}


class Inventory(NamedTuple):
    report: Report
    first: Node
    is_all: bool
    """The question asks for nothing else."""


def inventory(reporter: Reporter, asked: Listed) -> Inventory | None:
    """Those whose names hold the terms. With several terms that no name holds, the question is about something else."""
    graph = reporter.graph
    nodes = map(graph.node, route_nodes(graph)) if asked.kind == "route" else tables_of(graph)
    own = [node for node in nodes if node.role == Role.SOURCE and reporter.allowed(node.path)]
    held = [asked.terms & {*terms(node.label)} for node in own]
    known = set[str]().union(*held)
    chosen = [node for node, each in zip(own, held, strict=True) if each == known]
    if not chosen or len(asked.terms - known) > 1:
        return None
    files = some([one_line(path, 200) for path in dict.fromkeys(node.path for node in chosen)], _FILES_NAMED)
    share = f" of {len(own):,}" * (len(chosen) < len(own))
    summary = f"{counted(len(chosen), asked.kind)}{share}, in {files}.{_UNKNOWN[asked.kind]}"
    title = f"{asked.kind.capitalize()}s"
    listing = Listing(title, len(chosen), (_line(graph, node) for node in chosen))
    return Inventory(Report(title, summary, [listing]), chosen[0], asked.terms <= known)


def tables_of(graph: CodeGraph) -> Iterator[Node]:
    """Of the schemas as they stand. Migrations also hold tables that are gone."""
    structs = np.flatnonzero(graph.kinds == KINDS.index("struct"))
    for number in np.unique(graph.file_of[structs]).tolist():
        if is_stored(graph.language(path := graph.files[number].path), "struct") and not migrations_folder(path):
            yield from map(graph.node, structs[graph.file_of[structs] == number].tolist())


def _line(graph: CodeGraph, node: Node) -> str:
    if handlers := graph.outgoing(node.index, ["routes"]):
        return f"- {named(node)} {named(graph.node(handlers[0].other))}"
    members = map(graph.node, graph.children(node.index))
    columns = [one_line(each.symbol.name, 60) for each in members if each.kind == "field"]
    return f"- {located(node)}" + f": {some(columns, _COLUMNS_NAMED)}" * bool(columns)
