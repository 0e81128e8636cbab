import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from doclea.files.tree import FileTree
from doclea.graph.store import scan
from doclea.graph.store.index import CodeIndex

VERSIONS = {
    "pkg/base.py": [
        "class Base:\n    def run(self):\n        pass\n",
        "\n\nclass Base:\n    def walk(self):\n        pass\n",
        "from pkg.core import Core as Base\n",
    ],
    "pkg/core.py": ["class Core:\n    def run(self):\n        pass\n", "def Core():\n    pass\n", "def (:"],
    "pkg/__init__.py": ["from .base import *\n", "from .core import Core as Base\n"],
    "app.py": [
        "from pkg import Base\n\nclass App(Base):\n    def go(self):\n        self.run()\n",
        "from pkg.base import Base\nBase().run()\n",
    ],
    "web/lib.ts": ["export function run() {}\n", "export { run } from './lib/index';\n"],
    "web/lib/index.ts": ["\nexport function run() {}\n", "export const walk = () => 1;\n"],
    "web/main.ts": ["import { run } from './lib';\nrun();\n", "import * as lib from './lib';\n\nlib.run();\n"],
}
EDITS = st.sampled_from([(path, text) for path, texts in VERSIONS.items() for text in (*texts, None)])


def contents(index):
    for _ in index.update():
        pass
    snapshot = index.snapshot()
    graph = snapshot.graph
    ids = [graph.node(node).id for node in range(len(graph))]
    edges = [
        (ids[source], name, link.kind, ids[link.other], link.line, link.confidence)
        for file in graph.files
        for source, name, link in graph.named_edges(file.path)
    ]
    holders = sorted(ids[node] for node in snapshot.postings.nodes_with("run"))
    return ids, edges, holders, graph.open_calls("run")


def from_nothing(root):
    with tempfile.TemporaryDirectory() as folder:
        index = CodeIndex(FileTree(root), Path(folder))
        try:
            return contents(index)
        finally:
            index.close()


@settings(max_examples=25)
@given(st.lists(st.lists(EDITS, min_size=1, max_size=3), min_size=2, max_size=6))
def test_any_sequence_of_edits_gives_the_graph_of_a_scan_from_nothing(rounds):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder) / "project"
        (root / "pkg").mkdir(parents=True)
        (root / "web/lib").mkdir(parents=True)
        index = CodeIndex(FileTree(root), Path(folder) / "index")
        for edits in [[(path, texts[0]) for path, texts in VERSIONS.items()], *rounds]:
            for path, text in edits:
                (root / path).unlink(missing_ok=True)
                if text is not None:
                    (root / path).write_text(text, encoding="utf-8")
            assert contents(index) == from_nothing(root)
        index.close()


def test_worker_processes_give_the_same_index(shop, monkeypatch):
    alone = from_nothing(shop.root)
    monkeypatch.setattr(scan, "_PARALLEL_BYTES", 0)
    monkeypatch.setattr(scan, "_BATCH_FILES", 2)
    assert alone[1]
    assert from_nothing(shop.root) == alone


def test_large_files_that_lie_side_by_side_go_to_different_workers():
    files = {name: (size, 0, 0, 0) for name, size in zip("abcde", (10, 900_000, 900_000, 10, 10), strict=True)}
    assert list(scan._batches(files, files)) == [["a", "b"], ["c"], ["d", "e"]]


def test_a_scan_that_is_stopped_anywhere_resumes(shop, tmp_path, monkeypatch):
    monkeypatch.setattr(scan, "_BATCH_FILES", 2)
    index = CodeIndex(FileTree(shop.root), tmp_path / "index")
    for _ in range(6):
        steps = index.update()
        next(steps, None)
        steps.close()
    assert contents(index) == from_nothing(shop.root)
    index.close()


def test_postings_kept_from_before_an_edit_leave_out_the_old_file(shop, tmp_path, monkeypatch):
    monkeypatch.setattr("doclea.graph.store.postings._SMALL_SEGMENT_PASSAGES", 0)
    shop.write({"a.py": "def run():\n    pass\n"})
    index = CodeIndex(FileTree(shop.root), tmp_path / "index")
    assert contents(index)[2] == ["a.py::run"]
    shop.write({"a.py": "def walk():\n    pass\n", "z.py": "def run():\n    pass\n"})
    assert contents(index)[2] == ["z.py::run"]
    index.close()
