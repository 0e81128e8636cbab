"""A folder imports only from those below it."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import doclea

TOP_TO_BOTTOM = [
    "__main__", "cli", "inspector", "hosts", "tools", "__init__", "tuning", "group", "project", "operations", "context",
    "indexing", "requests", "arguments", "search", "graph.across", "graph.changes",
    "graph.entities", "graph.anchors", "graph.relations",
    "graph.store", "graph.links", "graph.resolve", "graph.extract", "graph.languages", "graph",
    "memory.library", "memory.snapshot", "memory.published",
    "memory.index", "memory.sources", "memory.files", "memory", "query",
    "budget", "results", "embeddings", "settings", "files", "arrays", "workers", "errors", "text",
]  # fmt: skip


def layer(module):
    return next(at for at, name in enumerate(TOP_TO_BOTTOM) if f"{module}.".startswith(f"{name}."))


def test_imports_point_downward():
    package = Path(doclea.__file__).parent
    upward = []
    for path in package.rglob("*.py"):
        module = ".".join(path.relative_to(package).with_suffix("").parts)
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("doclea."):
                imported = (f"{node.module.removeprefix('doclea.')}.{alias.name}" for alias in node.names)
                upward += [(module, name) for name in imported if layer(name) < layer(module)]
    assert upward == []


def test_no_files_import_each_other_in_a_circle():
    package = Path(doclea.__file__).parent
    modules = {".".join(path.relative_to(package.parent).with_suffix("").parts): path for path in package.rglob("*.py")}
    imports = {}
    for module, path in modules.items():
        nodes = [node for node in ast.parse(path.read_text(encoding="utf-8")).body if isinstance(node, ast.ImportFrom)]
        names = [f"{node.module}.{alias.name}" for node in nodes for alias in node.names]
        imports[module] = {name if name in modules else name.rpartition(".")[0] for name in names}
    assert len(list(TopologicalSorter(imports).static_order())) >= len(modules)


def test_one_project_imports_nothing_for_several_or_for_a_store():
    command = [sys.executable, "-c", "import sys, doclea.project, doclea.tools.server; print(*sys.modules)"]
    imported = subprocess.check_output(command, encoding="utf-8").split()
    unneeded = r"doclea\.(group|.*\.(across|http|publisher|collection|shared_table))\b"
    assert "doclea.memory.library" in imported and not [name for name in imported if re.match(unneeded, name)]
