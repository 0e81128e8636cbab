"""JavaScript."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING

from doclea.graph.languages.auto_imports import provided, reaches
from doclea.graph.languages.node_modules import locate
from doclea.graph.languages.rules import ARRAY, NULL, Import, Rules, text_of, words

if TYPE_CHECKING:
    from tree_sitter import Node


def _imports(found: Import, node: Node) -> Iterable[Import]:
    statement: Node | None = node
    while statement is not None and not statement.type.endswith("statement"):
        statement = statement.parent
    source = statement.child_by_field_name("source") if statement is not None else None
    if source is None:
        return (found,) if found.module else ()
    return (replace(found, module=text_of(source).strip("\"'")),)


RULES = Rules(
    family="javascript",
    grammar=lambda path: import_module("tree_sitter_javascript").language(),
    queries=lambda path: ("ecmascript.scm", "javascript.scm", "jsx.scm", "require.scm", "component.scm"),
    names=words("identifier type_identifier shorthand_property_identifier this this_type super"),
    literals={
        **dict.fromkeys(("null", "undefined"), NULL),
        **dict.fromkeys(("string", "template_string"), "string"),
        **dict.fromkeys(("true", "false"), "boolean"),
        "number": "number",
        "regex": "RegExp",
        "array": ARRAY,
    },
    tuples=words("array_pattern tuple_type"),
    patterns=words("object_pattern rest_pattern"),
    wrappers=words("export_statement lexical_declaration variable_declaration ambient_declaration"),
    constructor_names=words("constructor"),
    call_method="()",
    index_method="[]",
    known_globals=words(
        "Array BigInt Boolean Date Error Function Number Object RangeError RegExp String Symbol TypeError alert atob "
        "btoa clearImmediate clearInterval clearTimeout decodeURI decodeURIComponent encodeURI encodeURIComponent eval "
        "fetch isFinite isNaN parseFloat parseInt queueMicrotask require setImmediate setInterval setTimeout "
        "structuredClone describe it test expect before beforeAll beforeEach after afterAll afterEach import"
    ),
    iterator_method="[Symbol.iterator]",
    own_module="exports",
    export_wrapper="export_statement",
    awaited_types=words("Promise PromiseLike"),
    hoisting=True,
    marks_structural=True,
    typed_arguments=True,
    transparent_types=words("Readonly Partial Required NonNullable Omit Pick Awaited NoInfer"),
    map_types=words("Map WeakMap ReadonlyMap Record"),
    element_methods=words("get at pop shift find findLast"),
    view_methods=words("filter slice concat sort reverse toSorted values"),
    callback_methods=words("forEach map flatMap filter find findLast findIndex some every sort then"),
    library_functions={
        **dict.fromkeys(words("from freeze structuredClone memo forwardRef useCallback storeToRefs toRefs"), "same"),
        "values": "values",
        "inject": "instance",
    },
    imports=_imports,
    locate=locate,
    provided=provided,
    reaches=reaches,
)
