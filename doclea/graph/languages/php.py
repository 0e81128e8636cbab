"""PHP."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING

from doclea.graph.languages.file_imports import file_ending_in, file_next_to
from doclea.graph.languages.rules import NULL, Import, InFile, InNamespace, Layout, Location, Rules, text_of, words

if TYPE_CHECKING:
    from tree_sitter import Node


def _imports(found: Import, node: Node) -> Iterator[Import]:
    if node.type != "namespace_use_clause":
        # Of `__DIR__ . '/a.php'`, the last string is the path. A slash tells it from a namespace.
        path = found.module.replace('"', "'").rstrip("') ").rpartition("'")[2]
        if path.endswith(".php"):
            yield Import("/" + path.lstrip("/"))
        return
    written = found.module
    if node.parent is not None and node.parent.type == "namespace_use_group":
        prefix = node.parent.prev_named_sibling
        written = f"{text_of(prefix)}\\{written}" if prefix else written
    namespace, _, name = written.strip("\\").replace("\\", ".").rpartition(".")
    yield Import(namespace, name, found.alias or name)


def _locate(module: str, importer: str, layout: Layout) -> Location:
    if not module.startswith("/"):
        return InNamespace(module, "\\".join(module.split(".")[:2]))
    path = file_next_to(importer, module[1:], layout) or file_ending_in(module[1:], importer, layout)
    return InFile(path) if path else None


RULES = Rules(
    family="php",
    grammar=lambda path: import_module("tree_sitter_php").language_php(),
    queries=lambda path: ("php.scm",),
    names=words("name variable_name relative_scope"),
    paths=words("qualified_name namespace_name"),
    literals={"null": NULL, "string": "string", "encapsed_string": "string", "array_creation_expression": "array"},
    patterns=words("list_literal"),
    self_names=words("$this"),
    super_names=words("parent"),
    self_types=words("self static"),
    constructor_names=words("__construct"),
    separate_methods=True,
    mixins_first=True,
    open_scopes=True,
    shared_namespace=True,
    model_bases=words("Model User"),
    querying={
        **dict.fromkeys(words("query all get where whereIn whereNull orderBy latest with withTrashed"), "query"),
        **dict.fromkeys(
            words("find findOrFail first firstOrFail create firstOrCreate firstOrNew updateOrCreate"), "row"
        ),
    },
    imports=_imports,
    locate=_locate,
)
