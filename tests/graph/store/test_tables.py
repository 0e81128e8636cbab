import ast

import pytest

from doclea.graph.store import tables

index_version = tables.index_version.__wrapped__


@pytest.mark.parametrize("library", ["tree_sitter", "tree_sitter_c_sharp", "chardet", "PyStemmer", "numpy"])
def test_an_upgraded_grammar_or_reader_gets_an_index_of_its_own(library, monkeypatch, tmp_path):
    before = index_version()
    (tmp_path / f"{library}-99.dist-info").mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    assert (index_version() == before) == (library == "numpy")


def test_the_version_covers_every_module_that_a_scan_runs():
    package = tables._PACKAGE
    reached, waiting = set(), [package / "graph/store/scan.py"]
    while waiting:
        reached.add(path := waiting.pop())
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("doclea."):
                module = package.parent.joinpath(*node.module.split("."))
                names = [module.with_suffix(".py"), module / "__init__.py"]
                names += [module / f"{alias.name}.py" for alias in node.names]
                # The embedder gives a scan only its hash of a text.
                waiting += [
                    name for name in names if name.exists() and name not in reached and "embed" not in path.name
                ]
    hashed = {path for pattern in tables._SHAPED_BY for path in package.glob(pattern)}
    assert {path.name for path in reached - hashed} == {"errors.py", "workers.py"}
