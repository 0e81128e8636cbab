"""A graph's routes and requests, looked up by URL."""

import re
from collections.abc import Iterator
from weakref import WeakKeyDictionary

import msgspec
import numpy as np

from doclea.graph.links.model import HttpRequest
from doclea.graph.links.urls import METHODS, Fit, PathTree, answers, segments_of, split_url
from doclea.graph.store.code_graph import CodeGraph, Node
from doclea.graph.store.units import KINDS

_REQUEST = re.compile(rf"(?:((?i:{'|'.join(METHODS)}|ANY)) +)?((?:/|https?://)\S*)")
_decode_requests = msgspec.msgpack.Decoder(list[HttpRequest]).decode
_trees: WeakKeyDictionary[CodeGraph, PathTree[tuple[int, str, str]]] = WeakKeyDictionary()


def is_request(text: str) -> bool:
    """Whether a text is a URL, or a method and a path. A path alone may be a file's."""
    written = _REQUEST.fullmatch(text.strip())
    return written is not None and (written[1] is not None or "." not in text or "://" in text)


def route_nodes(graph: CodeGraph) -> list[int]:
    return [int(node) for node in np.flatnonzero(graph.kinds == KINDS.index("route"))]


def routes_at(graph: CodeGraph, text: str) -> list[int]:
    """The routes that best fit a URL, or a pattern in any framework's spelling. A method may stand before it."""
    written = _REQUEST.fullmatch(text.strip())
    url = split_url(written[2]) if written else None
    if written is None or url is None:
        return []
    method, tree = (written[1] or "").upper().removeprefix("ANY"), _routes(graph)
    # Some frameworks take a suffix for the format, and some take any case.
    for path in dict.fromkeys((url.path, re.sub(r"\.[a-z]+$", "", url.path))):
        found: list[tuple[Fit, bool, bool, int]] = [
            (fit, own == method, pattern.endswith("/") == path.endswith("/"), node)
            for fit, (node, own, pattern) in tree.matches(segments_of(path.lower()))
            if fit.is_sure and answers(own, method)
        ]
        if found:
            best = max(found)[:3]
            return sorted({each[3] for each in found if each[:3] == best})
    return []


def requests_of(graph: CodeGraph) -> Iterator[tuple[str, HttpRequest]]:
    """Every request with its file, whether or not a route of this project answers it."""
    for file in graph.files:
        if (links := graph.links.get(file.path)) and links.requests:
            yield from ((file.path, request) for request in _decode_requests(links.requests))


def method_of(route: Node) -> str:
    return route.label.partition(" ")[0]


def method_at(graph: CodeGraph, path: str, line: int) -> str:
    """Of the request on a line; empty if it is not known."""
    packed = links.requests if (links := graph.links.get(path)) else None
    return next((each.method for each in _decode_requests(packed) if each.line == line), "") if packed else ""


def _routes(graph: CodeGraph) -> PathTree[tuple[int, str, str]]:
    if (tree := _trees.get(graph)) is None:
        tree = PathTree()
        for node in route_nodes(graph):
            method, _, path = graph.node(node).symbol.name.partition(" ")
            tree.add(path.lower(), (node, method, path))
        _trees[graph] = tree
    return tree
