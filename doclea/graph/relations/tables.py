"""The tables of the project's database: in a schema, as an ORM's models, or as its migrations leave them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from doclea.files.roles import Role, migrations_folder
from doclea.graph.languages.conventions import is_stored
from doclea.graph.relations.migrations import migrated
from doclea.graph.relations.occurrences import role_in, symbols_named
from doclea.graph.relations.reports import Reporter
from doclea.graph.store.code_graph import CodeGraph, Node
from doclea.graph.store.units import KINDS

# Words that a file must hold, and what then marks a model in it. A group names a class that is declared elsewhere.
_MODELS = {
    "django Model": r"\bclass \w+\([^)]{0,300}(?:\bmodels\.|(?<![\w.]))Model\b",
    "django AbstractUser": r"\bclass \w+\([^)]{0,300}\bAbstractUser\b",
    "db Model": r"\bclass \w+\([^)]{0,300}\bdb\.Model\b",
    "__tablename__": r"\b__tablename__\b[^=\n]{0,40}= *[\"']",
    "table True": r"\bclass \w+\([^)]{0,300}\btable=True",
    "ActiveRecord Base": r"\bclass [\w:]+ *< *ActiveRecord::Base",
    "Illuminate Model": r"\bclass \w+ extends (?:Eloquent)?Model\b",
    "Illuminate Authenticatable": r"\bclass \w+ extends Authenticatable\b",
    "Entity": r"(?m)^[ \t]*+(?:@Entity\b|#\[ORM\\Entity\b)",
    "DbSet": r"\bDbSet<(\w+)>\?? \w+ *(?:\{|=>)",
    "sequelize": r"\bclass \w+ extends Model\b|\.define\(",
    "mongoose model": r"= *(?:mongoose\.)?model(?:<.{0,200}>)?\(",
    "drizzle": r"\b(?:pg|mysql|sqlite)Table\(",
    "gorm": r"(?m)^[ \t]*+gorm\.Model$|`gorm:\"[^\"]{0,200}(?i:primary_?key)",
    "Ecto Schema": r"(?m)^[ \t]*+schema \"",
}
_ABSTRACT = re.compile(r"\babstract class\b|\b_*abstract(?:_class)?_* *= *[Tt]rue|primary_abstract_class")
# An ORM's own settings, constants, and what a method sets.
_NO_COLUMN = re.compile(r"^(?:__|[A-Z_\d]+ *[:=]|self\.|this\.)|\b(?:static|const) ")
_BASE = re.compile(r"(?:Base|App)?Model")
_RAILS_SCHEMA = "db/schema.rb"
_RAILS_TABLE = re.compile(r'create_table "(\w+)".{0,300}+\n((?: +t\..*\n)+)')
_RAILS_COLUMN = re.compile(r"(?m)^ +t\.(?!index|\w+_constraint)(.+)")


class Table(NamedTuple):
    name: str
    node: Node
    """Its declaration, or the code around that."""
    line: int
    migrated_columns: Mapping[str, str] | None = None
    """If it is known only from migrations: the declaration of each."""


class Tables(NamedTuple):
    source: Literal["schema", "models", "migrations"]
    found: list[Table]

    @property
    def noun(self) -> str:
        return "database model" if self.source == "models" else "table"


def tables_of(reporter: Reporter) -> Tables:
    """From whichever source knows most. Migrations are the least sure, so they must know far more than a schema."""
    schema = Tables("schema", _once(_declared(reporter)))
    best = max(schema, Tables("models", _models(reporter)), key=lambda each: len(each.found))
    if best is schema and len(replayed := _migrated(reporter)) > 2 * len(schema.found):
        return Tables("migrations", replayed)
    return best


def columns_of(reporter: Reporter, is_meant: Callable[[str], bool]) -> tuple[Table, list[str]] | None:
    """The first table whose name passes, and the declarations of its columns."""
    for table in (each for each in tables_of(reporter).found if is_meant(each.name)):
        if table.migrated_columns is None and (fields := fields_of(reporter.graph, table)):
            return table, [each.symbol.signature for each in fields]
    for path in filter(reporter.allowed, reporter.graph.paths_ending(_RAILS_SCHEMA)):
        text = "\n".join(reporter.lines(path) or ())
        for found in (each for each in _RAILS_TABLE.finditer(text) if is_meant(each[1])):
            file, line = reporter.graph.node(reporter.graph.nodes_in(path).start), text.count("\n", 0, found.start())
            return Table(found[1], file, line + 1), _RAILS_COLUMN.findall(found[2])
    for table in _migrated(reporter):
        if is_meant(table.name) and table.migrated_columns:
            return table, list(table.migrated_columns.values())
    return None


def fields_of(graph: CodeGraph, table: Table) -> list[Node]:
    """With those of its bases. Active Record and Eloquent declare none: they ask the database."""
    if table.node.kind not in ("class", "struct") or table.node.language in ("ruby", "php"):
        return []
    owners, fields = [table.node.index], dict[str, Node]()
    for owner in owners:
        owners += [link.other for link in graph.outgoing(owner, ["extends"]) if link.other not in owners]
        for node in map(graph.node, graph.children(owner)):
            if node.kind == "field" and not _NO_COLUMN.search(node.symbol.signature):
                fields.setdefault(node.symbol.name, node)
    return list(fields.values())


def _once(tables: Iterable[Table]) -> list[Table]:
    """A project may have a schema for each database that it runs on."""
    first: dict[str, Table] = {}
    for table in tables:
        first.setdefault(table.name.casefold(), table)
    return list(first.values())


def _is_own(reporter: Reporter, path: str) -> bool:
    return role_in(reporter.graph, path) == Role.SOURCE and reporter.allowed(path)


def _declared(reporter: Reporter) -> Iterator[Table]:
    graph = reporter.graph
    structs = np.flatnonzero(graph.kinds == KINDS.index("struct"))
    for number in np.unique(graph.file_of[structs]).tolist():
        path = graph.files[number].path
        if is_stored(graph.language(path), "struct") and _is_own(reporter, path) and not migrations_folder(path):
            yield from (_table(graph.node(each)) for each in structs[graph.file_of[structs] == number].tolist())


def _migrated(reporter: Reporter) -> list[Table]:
    graph = reporter.graph
    return [
        Table(each.name, graph.node(index), each.line, each.columns)
        for each in migrated(reporter.texts, partial(_is_own, reporter))
        if (index := graph.at_line(each.path, each.line)) is not None
    ]


def _models(reporter: Reporter) -> list[Table]:
    """The marked classes and their subclasses."""
    graph, marked = reporter.graph, list[Node]()
    for name, node in _marks(reporter):
        if name:
            used = graph.file_of[graph.edges.target[graph.edges_from(graph.nodes_in(node.path))]]
            classes = [each for each in symbols_named(graph, name) if each.kind == "class"]
            marked += sorted(classes, key=lambda each: graph.file_of[each.index] not in used)[:1]
        else:
            marked.append(graph.node(graph.parents[node.index]) if node.kind == "field" else node)
    models = {node.index: node for node in marked}
    for model in marked:
        subclasses = {link.other for link in graph.incoming(model.index, ["extends"])} - models.keys()
        models |= {index: graph.node(index) for index in subclasses}
        marked += map(models.__getitem__, subclasses)
    return [_table(models[index]) for index in sorted(models) if _is_model(reporter, models[index])]


def _is_model(reporter: Reporter, node: Node) -> bool:
    """Not a base that is only there to be extended, nor the stand-in that a migration declares within itself."""
    graph, symbol = reporter.graph, node.symbol
    if node.kind not in ("class", "struct", "module", "constant", "variable") or not _is_own(reporter, node.path):
        return False
    is_inner = graph.node(graph.parents[node.index]).kind in ("class", "function", "method")
    source = "\n".join((reporter.lines(node.path) or [])[symbol.start_line - 1 : symbol.end_line])
    return not (is_inner or migrations_folder(node.path) or _BASE.fullmatch(symbol.name) or _ABSTRACT.search(source))


def _marks(reporter: Reporter) -> Iterator[tuple[str, Node]]:
    """For each mark of a model: its group if it has one, and the code around it."""
    for words, pattern in _MODELS.items():
        for path in filter(lambda path: _is_own(reporter, path), reporter.texts.that_may_hold(words)):
            text, line, counted = "\n".join(reporter.lines(path) or ()), 1, 0
            for found in re.finditer(pattern, text):
                line, counted = line + text.count("\n", counted, found.end()), found.end()
                if (index := reporter.graph.at_line(path, line)) is not None:
                    yield found[1] if found.lastindex else "", reporter.graph.node(index)


def _table(node: Node) -> Table:
    return Table(node.label, node, node.symbol.name_line)
