import random
from contextlib import closing

import pytest

from doclea.files.tree import FileTree
from doclea.graph.relations.lookup import find_symbols
from doclea.graph.relations.subjects import unknown_symbol
from doclea.graph.store import joining
from doclea.graph.store.index import CodeIndex
from doclea.graph.store.routes import requests_of

ROUTER = "from fastapi import APIRouter\nrouter = APIRouter(prefix='/teas')\n"
VERSIONS = {
    "teas.py": [
        f"{ROUTER}@router.get('/{{id}}')\ndef show(id):\n    render('tea.html')\n@router.get('/new')\ndef new(): ...\n"
        "@router.delete('/{id}')\ndef drop(id): ...\n",
        f"\n\n{ROUTER}@router.get('/{{id}}')\ndef view(id): ...\n",
        "def show(id): ...\n",
    ],
    "main.py": [
        "import config, teas\napp = FastAPI()\napp.include_router(teas.router, prefix=config.API)\n",
        "import teas\napp = FastAPI()\napp.include_router(teas.router)\n",
    ],
    "config.py": ["API = '/api'\n", "API = '/v2'\n"],
    "templates/tea.html": ["<p></p>", "<a href='/api/teas/1'>"],
    "web/base.ts": [
        "export const ROOT = '/api';\nexport class Base { one(id) { fetch(`${this.root}/${id}`); } }\n",
        "export const ROOT = '/v2';\nexport class Base { one(id) { fetch(`${this.root}/${id}`); } }\n",
        "export const ROOT = '/api';\nexport class Base { one(id) { fetch(`${this.root}/new`); } }\n",
    ],
    "web/teas.ts": [
        "import { Base, ROOT } from './base';\nexport class Teas extends Base { root = `${ROOT}/teas`; }\n",
        "import { ROOT } from './base';\nfetch(`${ROOT}/teas/new`);\n",
    ],
    "web/page.ts": ["import { Teas } from './teas';\nnew Teas().one(1);\nfetch('/api/cups');\n"],
}
FIRST = {path: texts[0] for path, texts in VERSIONS.items()}


def contents(graph):
    ids = [graph.node(node).id for node in range(len(graph))]
    edges = [
        (ids[source], link.kind, ids[link.other], link.line, link.confidence)
        for file in graph.files
        for source, _, link in graph.named_edges(file.path)
    ]
    return [graph.node(node).symbol for node in range(len(graph))], edges, list(requests_of(graph))


def test_edits_give_the_routes_and_edges_of_a_scan_from_nothing(scanned, repo, tmp_path):
    rng, files = random.Random(0), dict(FIRST)
    scanned(files)
    for turn in range(30):
        edits = {path: rng.choice([*VERSIONS[path], None]) for path in rng.sample(list(VERSIONS), 2)}
        graph, _ = scanned({path: text for path, text in edits.items() if text or files[path]})
        files |= edits
        with closing(CodeIndex(FileTree(repo.root), tmp_path / str(turn))) as fresh:
            list(fresh.update())
            assert contents(graph) == contents(fresh.snapshot().graph), turn


def test_a_route_is_found_by_its_pattern_or_by_a_url(scanned):
    graph, _ = scanned(FIRST)
    for text, expected in {
        "GET /api/teas/7": ["GET /api/teas/{id}"],
        "delete /api/teas/:number": ["DELETE /api/teas/{id}"],
        "GET /api/teas/<int:pk>/": ["GET /api/teas/{id}"],
        "GET http://localhost:8000/api/teas/new?page=2": ["GET /api/teas/new"],
        "/api/teas/{id}": ["DELETE /api/teas/{id}", "GET /api/teas/{id}"],
        "POST /api/teas/7": [],
        "GET /teas/7": [],
    }.items():
        assert sorted(graph.node(node).label for node in find_symbols(graph, text)) == expected, text
    assert "The nearest: GET /api/teas/new" in str(unknown_symbol(graph, "GET /api/tea/new"))


def test_a_byte_order_mark_and_windows_line_ends_change_nothing(scanned, repo):
    clean = contents(scanned(FIRST)[0])
    for path, text in FIRST.items():
        (repo.root / path).write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert contents(scanned({})[0]) == clean


def test_requests_that_no_route_answers_are_kept(scanned):
    graph, _ = scanned(FIRST)
    requests = {(r.method, r.path, r.is_matched) for path, r in requests_of(graph) if path == "web/page.ts"}
    assert requests == {("GET", "/api/teas/{}", True), ("GET", "/api/cups", False)}


def test_an_edit_reads_no_other_file_of_routes_again(scanned, monkeypatch):
    scanned(FIRST)
    monkeypatch.setattr(joining, "with_routes", lambda *arguments: pytest.fail(f"{arguments[1].path} was read again"))
    graph, _ = scanned({"web/page.ts": "fetch('/api/teas/new');\n"})
    assert [graph.node(link.other).label for *_, link in graph.named_edges("web/page.ts")] == ["GET /api/teas/new"]
