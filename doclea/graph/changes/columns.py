"""What a change to a stored field needs in the database: a migration, or a column in each schema."""

from collections import Counter
from collections.abc import Iterator, Sequence
from posixpath import basename

from doclea.files.roles import is_migration, migrations_folder
from doclea.graph.changes.diffs import Diff
from doclea.graph.changes.history import commits_before
from doclea.graph.changes.symbols import Item, SymbolChange
from doclea.graph.languages.conventions import is_stored
from doclea.graph.relations.occurrences import symbols_named
from doclea.graph.store.code_graph import CodeGraph, Node
from doclea.graph.store.units import node_id
from doclea.text.markdown import code_span, counted
from doclea.text.terms import split_identifier, words_in

# Of a file's commits, so many and this share came with a migration if its fields are a database's columns.
_LEAST_COMMITS, _LEAST_SHARE = 2, 0.5
_MAX_FIELDS, _MAX_SUBCLASSES, _MIGRATIONS_READ = 20, 10, 10


def other_schemas(diff: Diff, changes: Sequence[SymbolChange]) -> dict[str, str]:
    """The untouched files that declare a table whose columns changed, as there is one for each database."""
    graph, found = diff.after.indexed.graph, {}
    for item in (each.item for each in changes if each.item.kind == "field" and each.status != "reformatted"):
        if is_stored(item.language, item.kind) and not migrations_folder(item.path):
            for node in symbols_named(graph, item.name.rpartition(".")[0]):
                if is_stored(node.language, node.kind) and not (
                    node.path in diff.touched or migrations_folder(node.path)
                ):
                    found[node.path] = f"also declares {code_span(node.label)}, whose columns changed"
    return found


def missing_columns(diff: Diff, changes: Sequence[SymbolChange]) -> dict[str, str]:
    """By schema or folder of migrations, what it lacks."""
    altered = [each for each in changes if _alters_a_column(each)][:_MAX_FIELDS]
    needed: dict[str, str] = {}
    for change in altered[::-1]:
        needed.update(_by_table(diff, change))
    needed.update(_by_history(diff, [each.item for each in altered]))
    has_migration = any(map(migrations_folder, diff.touched))
    return {path: why for path, why in needed.items() if not (has_migration or path in diff.touched)}


def _alters_a_column(change: SymbolChange) -> bool:
    item = change.item
    if is_stored(item.language, item.kind):
        return item.kind == "field" and change.status in ("added", "removed", "renamed", "changed")
    is_declared = not item.last_name.isupper() and not item.text.lstrip().startswith(("self.", "this."))
    return item.kind == "field" and is_declared and change.status in ("added", "removed", "renamed")


def _by_table(diff: Diff, change: SymbolChange) -> Iterator[tuple[str, str]]:
    """A class is stored if a table has its name, or a subclass's, and a column for another of its fields."""
    graph, texts, field = diff.after.indexed.graph, diff.after.indexed.texts, change.item
    index = graph.find(node_id(field.path, field.name.rpartition(".")[0]))
    if index is None or is_stored(field.language, field.kind) or (owner := graph.node(index)).kind == "interface":
        return
    column, others = _column(field.last_name), _fields_of(graph, owner) - {field.last_name, "id"}
    subclasses = (graph.node(link.other) for link in graph.incoming(index, ["extends"])[:_MAX_SUBCLASSES])
    spellings = {spelling for model in (owner, *subclasses) for spelling in _table_names(model.symbol.name)}
    for table in (graph.node(each) for spelling in sorted(spellings) for each in graph.named(spelling).tolist()):
        if table.kind == "struct" and is_stored(table.language, table.kind) and not migrations_folder(table.path):
            columns, is_gone = set(map(_column, _fields_of(graph, table))), change.status == "removed"
            if (column in columns) == is_gone and not columns.isdisjoint(map(_column, others)):
                state = "still has the" if is_gone else "has no"
                yield table.path, f"{code_span(table.label)} {state} column {code_span(column)}"
    others |= set(map(_column, others))
    naming = {path for spelling in spellings for path in texts.that_may_hold(spelling) if is_migration(path)}
    for path in sorted(naming)[:_MIGRATIONS_READ]:
        if (words := set(words_in(texts.text(path)))) & spellings and (held := words & others):
            has = f"{code_span(basename(path))} has {code_span(min(held))}"
            yield migrations_folder(path), f"has no new migration for {code_span(field.name)}; {has}"
            break


def _table_names(model: str) -> set[str]:
    name = _column(model).removesuffix("_model").removesuffix("_entity")
    return {model, name, f"{name}s", f"{name}es", f"{name[:-1]}ies"}


def _fields_of(graph: CodeGraph, owner: Node) -> set[str]:
    return {each.symbol.name for each in map(graph.node, graph.children(owner.index)) if each.kind == "field"}


def _column(name: str) -> str:
    return "_".join(split_identifier(name))


def _by_history(diff: Diff, fields: Sequence[Item]) -> Iterator[tuple[str, str]]:
    indexed = diff.after.indexed
    commits = (
        commits_before(indexed.root, diff.span.start or "HEAD", indexed.texts.listing.files.keys()) if fields else []
    )
    for path, field in {each.path: each for each in fields[::-1]}.items():
        own = [paths for paths in commits if path in paths]
        folders = Counter(folder for paths in own for folder in set(map(migrations_folder, paths)) - {""})
        for folder, count in folders.most_common(1):
            if count >= max(_LEAST_COMMITS, _LEAST_SHARE * len(own)):
                often = f"{count} of {counted(len(own), 'commit')} to {code_span(basename(path))}"
                yield folder, f"has no new migration for {code_span(field.name)}; one came with {often}"
