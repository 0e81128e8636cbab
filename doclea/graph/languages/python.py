"""Python."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from dataclasses import replace
from importlib import import_module
from inspect import cleandoc
from pathlib import PurePosixPath
from posixpath import commonprefix, dirname, join
from typing import TYPE_CHECKING

from doclea.graph.languages.rules import ARRAY, MAP, NULL, Import, InFile, Layout, Location, Outside, Rules, words

if TYPE_CHECKING:
    from tree_sitter import Node

_MODULE_FILES = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")
# More than any symbol's documentation keeps, even when deeply indented.
_DOCSTRING_BYTES = 4000


def _imports(found: Import, node: Node) -> Iterable[Import]:
    if found.name or found.alias or found.wildcard:
        return (found,)
    top = found.module.partition(".")[0]
    return (found, replace(found, module=top, alias=top, implied=True))


def _module_at(base: str, layout: Layout) -> str | None:
    return next((path for end in _MODULE_FILES if layout.exists(path := (base + end).lstrip("/"))), None)


def _locate(module: str, importer: str, layout: Layout) -> Location:
    name = module.lstrip(".")
    if name != module:
        folder = importer
        for _ in range(len(module) - len(name)):
            folder = dirname(folder)
        base = join(folder, *name.split(".")).rstrip("/")
        return InFile(_module_at(base, layout) or join(base, "__init__.py"))
    top, relative = name.partition(".")[0], name.replace(".", "/")
    if top in sys.stdlib_module_names and _module_at(top, layout) is None:
        return Outside()
    last = name.rpartition(".")[2]
    modules = {
        path: path.removesuffix(end)
        for path in layout.files_named(last)
        for end in _MODULE_FILES[::-1]
        if path.endswith(end)
    }
    path = _importable(modules, relative, importer, layout)
    if path is None:  # A package needs no __init__.py.
        folders = {
            join(dirname(path), "__init__.py"): dirname(path) for path in layout.files_in(last) if path.endswith(".py")
        }
        path = _importable(
            {path: base for path, base in folders.items() if base in (relative, f"src/{relative}")},
            relative,
            importer,
            layout,
        )
    return InFile(path) if path else Outside(top)


def _importable(modules: dict[str, str], relative: str, importer: str, layout: Layout) -> str | None:
    """The nearest module that has this name when seen from a folder that could be on the import path."""
    options = []
    for path, base in modules.items():
        if base != relative and not base.endswith("/" + relative):
            continue
        root = base.removesuffix(relative)
        if root and layout.exists(root + "__init__.py"):
            continue
        is_package = "/" in relative or base != path.rpartition(".")[0]
        if is_package or importer.startswith(root) or root.endswith(("src/", "lib/")):
            options.append((-commonprefix([root, importer]).count("/"), root.count("/"), path.endswith("i"), path))
    return min(options)[-1] if options else None


def _submodule(path: str, name: str, layout: Layout) -> str | None:
    folder, _, file = path.rpartition("/")
    return _module_at(f"{folder}/{name}", layout) if file.startswith("__init__.") else None


def _docstring(body: Node) -> str:
    first = body.named_child(0) if body.named_child_count else None
    while first is not None and first.type == "comment":
        first = first.next_named_sibling
    if first is not None and first.type == "expression_statement":
        first = first.child(0)
    if first is None or first.type != "string" or first.child_count < 3:
        return ""
    return cleandoc((first.children[1].text or b"")[:_DOCSTRING_BYTES].decode("utf-8", "ignore")).strip()


def _conftests(path: str) -> list[str]:
    return [str(folder / "conftest.py") for folder in PurePosixPath(path).parents]


RULES = Rules(
    family="python",
    grammar=lambda path: import_module("tree_sitter_python").language(),
    queries=lambda path: ("python.scm",),
    names=words("identifier"),
    literals={
        "none": NULL,
        **dict.fromkeys(("string", "concatenated_string"), "str"),
        **dict.fromkeys(("integer", "float", "true", "false"), "number"),
        **dict.fromkeys(("list", "set", "list_comprehension", "set_comprehension"), ARRAY),
        **dict.fromkeys(("dictionary", "dictionary_comprehension"), MAP),
    },
    quoted_types=words("string"),
    tuples=words("tuple expression_list pattern_list tuple_pattern list_pattern"),
    patterns=words("list_splat_pattern"),
    wrappers=words("decorated_definition"),
    self_names=frozenset(),
    self_types=words("Self"),
    inferred_types=words("Final ClassVar"),
    constructor_names=words("__init__"),
    call_method="__call__",
    index_method="__getitem__",
    iterator_method="__iter__",
    explicit_self=True,
    hoisting=True,
    imports_are_members=True,
    marks_structural=True,
    transparent_types=words("Optional Final ClassVar Annotated Required NotRequired"),
    empty_bases=words("Generic Protocol ABC"),
    union_types=words("Union"),
    class_types=words("type Type"),
    unknown_types=words("Any object"),
    map_types=words("dict Dict Mapping MutableMapping defaultdict DefaultDict OrderedDict"),
    element_methods=words("get pop popleft setdefault result __enter__ __aenter__"),
    awaited_types=words("Awaitable Future Task"),
    view_methods=words("values copy"),
    library_functions={
        **dict.fromkeys(words("list set frozenset sorted reversed iter copy deepcopy"), "same"),
        "next": "element",
        "enumerate": "numbered",
        **dict.fromkeys(words("get_object_or_404 ForeignKey OneToOneField"), "instance"),
    },
    model_bases=words("Model AbstractUser AbstractBaseUser"),
    querying={
        "objects": "manager",
        **dict.fromkeys(words("all filter exclude order_by distinct annotate only defer using iterator"), "query"),
        **dict.fromkeys(words("select_related prefetch_related select_for_update"), "query"),
        **dict.fromkeys(words("get create first last latest earliest"), "row"),
        **dict.fromkeys(words("get_or_create update_or_create"), "pair"),
    },
    imports=_imports,
    locate=_locate,
    submodule=_submodule,
    fixture_files=_conftests,
    docstring=_docstring,
)
