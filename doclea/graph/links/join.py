"""Makes route symbols and edges of what all files declare and use. It reads no file and no facts."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count

from msgspec.structs import replace

from doclea.graph.links.model import Declared, HttpRequest, Joined, Used
from doclea.graph.links.requests import match_request
from doclea.graph.links.routes import FullRoute, RouteTable
from doclea.graph.links.templates import TemplateTable
from doclea.graph.links.urls import HOLE
from doclea.graph.model import FACT_CONFIDENCE, FILE_KEY, Edge, Symbol


class Joiner:
    def __init__(self, declared: Mapping[str, Declared], templates: Iterable[str]) -> None:
        self._routes = RouteTable(declared)
        self._templates = TemplateTable(templates, declared)

    @property
    def targets(self) -> object:
        """All that one file's result can take from other files. Moving a route to another line does not change it."""
        routes = [
            (
                route.file,
                route.key,
                route.names,
                route.declared.framework,
                route.declared.source,
                places[route.declared.line],
                route.handlers,
            )
            for routes in self._routes.by_file.values()
            if (places := dict(zip(dict.fromkeys(route.declared.line for route in routes), count(), strict=False)))
            for route in routes
        ]
        return routes, self._templates.by_stem

    def join(self, path: str, used: Used) -> Joined:
        routes = self._routes.by_file.get(path, [])
        joined = Joined([_symbol(route) for route in routes])
        joined.edges += (replace(edge, source=route.key) for route in routes for edge in route.declared.edges)
        inline = _inline_routes(routes)
        for request in used.requests:
            url, found, confidence = match_request(self._routes, path, request)
            for source in inline.get((request.source, request.line), [request.source]):
                joined.edges += (
                    Edge("requests", source, request.line, r.label, r.file, r.key, confidence) for r in found
                )
                if url is not None:
                    origin, written = (part.replace(HOLE, "{}") for part in url)
                    is_matched = bool(found) and confidence >= FACT_CONFIDENCE
                    joined.requests.append(
                        HttpRequest(source, request.line, request.method, origin, written, is_matched)
                    )
        for render in used.renders:
            for template, confidence in self._templates.find(path, render):
                joined.edges += (
                    Edge("renders", source, render.line, render.name, template, FILE_KEY, confidence)
                    for source in inline.get((render.source, render.line), [render.source])
                )
        # A place that leads to a target in several ways does so once, as surely as it can.
        surest = {(e.kind, e.source, e.line, e.target_path, e.target): e for e in sorted(joined.edges, key=_confidence)}
        joined.edges = sorted(surest.values(), key=lambda edge: edge.line)
        joined.requests = list(dict.fromkeys(joined.requests))
        return joined


def _confidence(edge: Edge) -> float:
    return edge.confidence


def _inline_routes(routes: Sequence[FullRoute]) -> dict[tuple[str, int], list[str]]:
    """By symbol and line. What a handler does is done by its route, if it is written in the route's declaration."""
    keys: dict[tuple[str, int], list[str]] = {}
    for route in (route for route in routes if route.declared.is_inline):
        for line in range(route.declared.line, route.declared.end_line + 1):
            keys.setdefault((route.declared.source, line), []).append(route.key)
    return keys


def _symbol(route: FullRoute) -> Symbol:
    declared = route.declared
    handlers = [key.partition("#")[0] for _, key in route.handlers]
    signature = route.label + "".join(f" -> {handler}" for handler in handlers[:1])
    signature += "".join(f", named {name}" for name in route.names[:1] if name not in handlers[:1])
    lines = declared.line, declared.end_line, declared.line
    return Symbol(route.key, route.label, route.label, "route", *lines, signature[:300], "", -1)
