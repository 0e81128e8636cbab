"""The routes, tables, columns, variables or files that a question such as "which endpoints are there?" asks for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from posixpath import splitext
from typing import NamedTuple

from doclea.files.roles import Role, migrations_folder
from doclea.graph.languages.conventions import is_stored
from doclea.graph.relations.listings import Listing, Report
from doclea.graph.relations.reports import Reporter
from doclea.graph.relations.subjects import located, named, place, some
from doclea.graph.relations.tables import Table, columns_of, fields_of, tables_of
from doclea.graph.relations.variables import variables_read
from doclea.graph.store.code_graph import CodeGraph, Node
from doclea.graph.store.routes import method_of, route_nodes
from doclea.query import Listed
from doclea.text.markdown import code_span, counted, one_line
from doclea.text.terms import WORD, split_identifier, terms

_FILES_NAMED, _COLUMNS_NAMED = 4, 8
# Even a project whose settings come through a library reads so many by itself.
_STRAY_VARIABLES = 8
_SUFFIXES = frozenset(terms("model entity"))
_CAVEATS = {
    "routes": " Any that a loop, a plug-in or an unknown framework adds are missing.",
    "files": " These go by the names of files and folders.",
    "variables": " Any whose name the code puts together, as a library for settings does, are missing.",
    "models": " Tables with no model of their own, such as a library's, are missing.",
    "migrations": " These are what the migrations leave, in the order of their names.",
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
    if asked.kind == "column":
        return _columns(reporter, asked)
    if asked.kind == "file":
        return _chosen(asked, list(_files(reporter, asked.folder)), "file", "files")
    if asked.kind == "variable":
        found = _variables(reporter)
        asked = replace(asked, is_sure=len(found) > _STRAY_VARIABLES)
        return _chosen(asked, found, "environment variable", "variables")
    if asked.kind == "table":
        tables = tables_of(reporter)
        return _chosen(asked, [_table_entry(reporter.graph, each) for each in tables.found], tables.noun, tables.source)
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
    # Any other entry has its place in its own line.
    where = f", in {some(files, _FILES_NAMED)}" if source == "routes" or len(files) == 1 else ""
    share = f" of {len(entries):,}" * (len(chosen) < len(entries))
    summary = f"{counted(len(chosen), noun)}{share}{where}.{_CAVEATS.get(source, '')}"
    summary += " They are chosen by their names alone." * bool(known and not asked.is_sure and source != "files")
    summary += " They are not narrowed down by the rest of the question." * bool(asked.terms - known)
    title = f"{noun.capitalize()}s"
    listing = Listing(title, len(chosen), (f"- {entry.line}" for entry in chosen))
    return Inventory(Report(title, summary, [listing]), chosen[0].node, asked.is_sure and asked.terms <= known)


def _columns(reporter: Reporter, asked: Listed) -> Inventory | None:
    def is_meant(name: str) -> bool:
        return asked.terms == set(terms(" ".join(split_identifier(name)))) - _SUFFIXES

    if (found := columns_of(reporter, is_meant)) is None:
        return None
    table, columns = found
    is_model = not table.migrated_columns and (table.node.kind == "class" or table.node.language == "prisma")
    noun = "field" if is_model else "column"
    summary = f"{code_span(table.name)} {place(table.node.path, table.line)} "
    if table.migrated_columns:
        summary += f"has {counted(len(columns), 'declaration')} of columns.{_CAVEATS['migrations']}"
    else:
        summary += f"declares {counted(len(columns), noun)}."
        summary += " Any that its library adds, such as a key, are missing." * (table.node.kind != "struct")
    title = f"{noun.capitalize()}s of {table.name}"
    lines = (f"- {code_span(one_line(each, 100))}" for each in columns)
    return Inventory(Report(title, summary, [Listing(title, len(columns), lines)]), table.node, True)


def _files(reporter: Reporter, folder: str) -> Iterator[_Entry]:
    """Those that are not empty, and are below a folder of that name or have it at the end of their own."""
    graph, is_named = reporter.graph, cache(lambda name: " ".join(terms(name)) == folder)
    for file in graph.files:
        *folders, name = splitext(file.path)[0].split("/")
        endings = [part for word in WORD.findall(name) for part in split_identifier(word)][1:][-1:]
        # Settings are named for what they set, and a migration for what it changes.
        endings *= bool(graph.language(file.path)) and not migrations_folder(file.path)
        if folder and file.role == Role.SOURCE and any(map(is_named, folders + endings)):
            node = graph.node((nodes := graph.nodes_in(file.path)).start)
            if len(nodes) > 1 and reporter.allowed(file.path):
                yield _Entry(file.path, node, one_line(file.path, 300))


def _variables(reporter: Reporter) -> list[_Entry]:
    """Each at the read that is nearest the heart of the project, and those of its scripts last."""
    graph, entries = reporter.graph, dict[str, _Entry]()
    reads = list(variables_read(reporter))
    uses = {path: len(graph.edges_into(graph.nodes_in(path))) for _, path, _ in reads}
    for name, path, line in sorted(reads, key=lambda read: -uses[read[1]]):
        file = graph.node(graph.nodes_in(path).start)
        entries.setdefault(name, _Entry(name, file, f"{code_span(name)} {place(path, line)}"))
    return list(entries.values())


def _route_entry(graph: CodeGraph, route: Node) -> _Entry:
    """Where a file is the route, its handler has the name of all others."""
    handler = next((graph.node(link.other) for link in graph.outgoing(route.index, ["routes"])), None)
    is_telling = handler and handler.label not in ("default", method_of(route))
    return _Entry(route.label, route, f"{named(route)} {named(handler)}" if handler and is_telling else located(route))


def _table_entry(graph: CodeGraph, table: Table) -> _Entry:
    fields = fields_of(graph, table) if is_stored(table.node.language, table.node.kind) else []
    names = [one_line(name, 60) for name in table.migrated_columns or (each.symbol.name for each in fields)]
    columns = f": {some(names, _COLUMNS_NAMED)}" if names else ""
    return _Entry(table.name, table.node, f"{code_span(table.name)} {place(table.node.path, table.line)}{columns}")
