"""The code graph in formats that other tools read."""

import json
import re
from collections.abc import Iterator
from functools import cache
from html import escape
from typing import Literal

import numpy as np

from doclea.graph.languages.conventions import family
from doclea.graph.model import CALLABLE_KINDS, FACT_CONFIDENCE, TYPE_KINDS
from doclea.graph.store.code_graph import CodeGraph, Link, Node
from doclea.graph.store.rows import OPEN_CALL
from doclea.graph.store.units import LINES
from doclea.text.terms import term_hash

NamedEdge = tuple[int, str, Link]

# Shared among a name's candidates, and under `FACT_CONFIDENCE` even when there is only one.
_GUESS_CONFIDENCE = 0.5
# A name with more definitions than this says nothing about which is meant.
_MAX_CANDIDATES = 5

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_GRAPHML_KEYS = {
    "node": {"type": "string", "name": "string", "file": "string", "startLine": "int", "endLine": "int"},
    "edge": {"kind": "string", "line": "int", "confidence": "double"},
}


def export_graph(graph: CodeGraph, format: Literal["jsonl", "graphml"], guesses: bool) -> Iterator[str]:
    """Chunks of text, to be written as they are."""
    edges = _edges_by_file(graph, guesses)
    return _json_lines(graph, edges) if format == "jsonl" else _graphml(graph, edges)


def _edges_by_file(graph: CodeGraph, guesses: bool) -> Iterator[list[NamedEdge]]:
    candidates: dict[tuple[int, str | None], list[tuple[int, str]]] = {}
    for node in _nodes(graph) if guesses else ():
        if node.kind in CALLABLE_KINDS | TYPE_KINDS and node.kind != "constructor":
            key = term_hash(node.symbol.name), family(node.language)
            candidates.setdefault(key, []).append((node.index, node.symbol.name))
    for file in graph.files:
        edges = [edge for edge in graph.named_edges(file.path) if guesses or edge[2].confidence >= FACT_CONFIDENCE]
        if guesses and file.path in graph.links:
            nodes = graph.nodes_in(file.path)
            language = family(graph.language(file.path))
            by_id = dict(zip(graph.units["id"][nodes.start : nodes.stop].tolist(), nodes, strict=True))
            for source, name_hash, line in np.frombuffer(graph.links[file.path].open_calls, OPEN_CALL).tolist():
                targets = candidates.get((name_hash, language), [])
                if source in by_id and len(targets) <= _MAX_CANDIDATES:
                    edges += [
                        (by_id[source], name, Link("calls", target, line, round(_GUESS_CONFIDENCE / len(targets), 2)))
                        for target, name in targets
                    ]
        yield sorted(edges, key=lambda edge: edge[2].line)


def _nodes(graph: CodeGraph) -> Iterator[Node]:
    return map(graph.node, np.flatnonzero(graph.kinds != LINES).tolist())


def _span(node: Node) -> dict[str, object]:
    return {"file": node.path, "startLine": node.symbol.start_line, "endLine": node.symbol.end_line}


def _json_lines(graph: CodeGraph, edges_by_file: Iterator[list[NamedEdge]]) -> Iterator[str]:
    node_at = cache(graph.node)
    for node in _nodes(graph):
        yield json.dumps({"kind": "node", "id": node.id, "type": node.kind, "name": node.label, **_span(node)}) + "\n"
    for edges in edges_by_file:
        rows = (
            {
                "kind": link.kind,
                "file": node_at(source).path,
                "line": link.line,
                "name": name,
                "confidence": link.confidence,
                "source": node_at(source).id,
                "target": {**_span(node_at(link.other)), "id": node_at(link.other).id},
            }
            for source, name, link in edges
        )
        yield "".join(f"{json.dumps(row)}\n" for row in rows)


def _graphml(graph: CodeGraph, edges_by_file: Iterator[list[NamedEdge]]) -> Iterator[str]:
    id_of = cache(lambda index: _xml(graph.node(index).id))
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, keys in _GRAPHML_KEYS.items():
        for key, kind in keys.items():
            yield f'<key id="{key}" for="{owner}" attr.name="{key}" attr.type="{kind}"/>\n'
    yield '<graph edgedefault="directed">\n'
    for node in _nodes(graph):
        yield f'<node id="{id_of(node.index)}">{_data(type=node.kind, name=node.label, **_span(node))}</node>\n'
    for edges in edges_by_file:
        yield "".join(
            f'<edge source="{id_of(source)}" target="{id_of(link.other)}">'
            f"{_data(kind=link.kind, line=link.line, confidence=link.confidence)}</edge>\n"
            for source, _, link in edges
        )
    yield "</graph>\n</graphml>\n"


def _data(**values: object) -> str:
    return "".join(f'<data key="{key}">{_xml(str(value))}</data>' for key, value in values.items())


def _xml(text: str) -> str:
    """In ASCII, so that the file is right in whatever encoding it is written."""
    return escape(_NOT_XML.sub("\ufffd", text)).encode("ascii", "xmlcharrefreplace").decode()
