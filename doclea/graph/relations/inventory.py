"""The project's routes or tables, for a question such as "which endpoints are there for users?"."""

from collections.abc import Sequence
from typing import NamedTuple

from doclea.files.roles import Role
from doclea.graph.relations.listings import Listing, Report
from doclea.graph.relations.reports import Reporter
from doclea.graph.relations.subjects import located, named, place, some
from doclea.graph.relations.tables import Table, tables_of
from doclea.graph.store.code_graph import CodeGraph, Node
from doclea.graph.store.routes import route_nodes
from doclea.query import Listed
from doclea.text.markdown import code_span, counted, one_line
from doclea.text.terms import terms

_FILES_NAMED, _COLUMNS_NAMED = 4, 8
_CAVEATS = {
    "routes": " Any that a loop, a plug-in or an unknown framework adds are missing.",
    "models": " Tables with no model of their own, such as a library's, are missing.",
    "statements": " These are all that are ever created; a later migration may drop or rename one.",
}


class Inventory(NamedTuple):
    report: Report
    first: Node
    is_all: bool
    """The question asks for nothing else."""


class _Entry(NamedTuple):
    name: str
    node: Node
    line: str


def inventory(reporter: Reporter, asked: Listed) -> Inventory | None:
    if asked.kind == "table":
        tables = tables_of(reporter)
        return _chosen(asked, list(map(_table_entry, tables.found)), tables.noun, tables.source)
    nodes = map(reporter.graph.node, route_nodes(reporter.graph))
    own = (node for node in nodes if node.role == Role.SOURCE and reporter.allowed(node.path))
    return _chosen(asked, [_route_entry(reporter.graph, node) for node in own], "route", "routes")


def _chosen(asked: Listed, entries: Sequence[_Entry], noun: str, source: str) -> Inventory | None:
    """Those whose names hold the terms. With several terms that no name holds, the question is about something else."""
    held = [asked.terms & {*terms(entry.name)} for entry in entries]
    known = set[str]().union(*held)
    chosen = [entry for entry, each in zip(entries, held, strict=True) if each == known]
    if not chosen or len(asked.terms - known) > 1:
        return None
    files = [one_line(path, 200) for path in dict.fromkeys(entry.node.path for entry in chosen)]
    # A table's own line has its place.
    where = f", in {some(files, _FILES_NAMED)}" if source == "routes" or len(files) == 1 else ""
    share = f" of {len(entries):,}" * (len(chosen) < len(entries))
    summary = f"{counted(len(chosen), noun)}{share}{where}.{_CAVEATS.get(source, '')}"
    title = f"{noun.capitalize()}s"
    listing = Listing(title, len(chosen), (f"- {entry.line}" for entry in chosen))
    return Inventory(Report(title, summary, [listing]), chosen[0].node, asked.terms <= known)


def _route_entry(graph: CodeGraph, route: Node) -> _Entry:
    handlers = graph.outgoing(route.index, ["routes"])
    line = f"{named(route)} {named(graph.node(handlers[0].other))}" if handlers else located(route)
    return _Entry(route.label, route, line)


def _table_entry(table: Table) -> _Entry:
    columns = f": {some([one_line(each, 60) for each in table.columns], _COLUMNS_NAMED)}" if table.columns else ""
    return _Entry(table.name, table.node, f"{code_span(table.name)} {place(table.node.path, table.line)}{columns}")
