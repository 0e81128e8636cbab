"""Ruby. Constants are shared by all files, and any file can reopen a class."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING

from doclea.graph.languages.file_imports import file_ending_in, file_next_to
from doclea.graph.languages.rules import NULL, Import, InFile, InNamespace, Layout, Location, Outside, Rules, words

if TYPE_CHECKING:
    from tree_sitter import Node

_STANDARD = words(
    "base64 benchmark cgi csv date delegate digest erb etc fileutils forwardable io ipaddr json logger monitor net "
    "open3 openssl optparse ostruct pathname pp rbconfig securerandom set shellwords singleton socket stringio strscan "
    "tempfile thread time timeout tmpdir uri yaml zlib"
)


def _imports(found: Import, node: Node) -> Iterator[Import]:
    method = node.child_by_field_name("method")
    yield Import(f"./{found.module}" if method and method.text == b"require_relative" else found.module)


def _locate(module: str, importer: str, layout: Layout) -> Location:
    if not module:
        return InNamespace("")
    written, package = f"{module.removesuffix('.rb')}.rb", module.partition("/")[0]
    if module.startswith("."):
        path = file_next_to(importer, written, layout)
        return InFile(path) if path else None
    roots = ("lib",) if package in _STANDARD else ("lib", "test", "spec", "app")
    path = next(filter(None, (file_ending_in(f"{root}/{written}", importer, layout) for root in roots)), None)
    return InFile(path) if path else Outside("" if package in _STANDARD else package)


RULES = Rules(
    family="ruby",
    grammar=lambda path: import_module("tree_sitter_ruby").language(),
    queries=lambda path: ("ruby.scm",),
    names=words("identifier constant self"),
    paths=words("scope_resolution"),
    literals={"nil": NULL, "string": "String", "array": "Array", "hash": "Hash", "integer": "Integer"},
    self_names=words("self"),
    super_names=frozenset(),
    constructor_names=words("initialize"),
    new_method="new",
    implicit_self=True,
    separate_methods=True,
    separate_statics=True,
    mixins_first=True,
    open_scopes=True,
    loose_holders=frozenset({""}),
    shared_namespace=True,
    open_types=True,
    same_methods=words("dup clone freeze tap"),
    model_bases=words("Base"),
    querying={
        **dict.fromkeys(words("all where not order limit joins includes preload distinct lock unscoped"), "query"),
        **dict.fromkeys(words("find find_by find_by! first first! last take create create!"), "row"),
        **dict.fromkeys(words("find_or_create_by find_or_create_by! find_or_initialize_by"), "row"),
    },
    imports=_imports,
    locate=_locate,
    reaches=lambda provider, user, layout: user.endswith(".erb"),
)
