"""Works out one file's sites with the help of the files that it names. What needs all files is left to `join`."""

import re
from collections.abc import Callable, Iterator
from posixpath import dirname, normpath

from msgspec.structs import replace

from doclea.graph.extract.facts import Decl
from doclea.graph.links import sites as s
from doclea.graph.links.clients import Clients
from doclea.graph.links.evaluate import Meanings
from doclea.graph.links.frameworks import FRAMEWORKS
from doclea.graph.links.model import CERTAIN, POSSIBLE, Declared, Render, Route, Used
from doclea.graph.links.routing import Routing
from doclea.graph.links.sites import Site, Term
from doclea.graph.links.strings import Frame, Strings
from doclea.graph.links.urls import HOLE
from doclea.graph.model import FILE_KEY, Edge, EdgeKind, Resolution
from doclea.graph.resolve.evaluate import Evaluator
from doclea.graph.resolve.values import Module


class SiteBinder:
    def __init__(self, evaluator: Evaluator, stored: Callable[[str], bytes | None]) -> None:
        self._meanings = Meanings(evaluator, stored)
        self._strings = Strings(self._meanings)

    def bind(self, path: str, resolution: Resolution) -> tuple[Declared, Used]:
        """Adds to the resolution the edges that need no other site, and all that the results depend on."""
        self._meanings.evaluator.memo.consulted = resolution.consulted
        sites, declared, used = self._meanings.found(path).sites, Declared(), Used()
        routing = Routing(self._meanings, self._strings, path)
        routed, referred = set(), list[Edge]()
        for site in sites:
            if site.role in ("router", "mount", "passing"):
                declared.mounts += routing.mounts(site)
            elif site.role in ("route", "resource") and (routes := list(routing.routes(site))):
                declared.routes += routes
                routed.add(site.span)
            elif site.role == "render":
                used.renders += self._renders(site, path)
            elif site.role == "template":
                declared.templates.append(site.slots["name"].text)
            elif site.role == "reference":
                referred += self._references(site, path)
        _add_new(referred, resolution)
        clients = Clients(self._meanings, self._strings, path)
        written = (site for site in sites if site.role == "request" and site.span not in routed)
        requests = [
            *(request for site in written for request in clients.requests(site)),
            *clients.inherited(resolution),
        ]
        # A route's name that is passed to a wrapper is no second request.
        sent = {(request.source, request.url.partition("?")[0].lstrip(HOLE)) for request in requests if request.method}
        used.requests = [each for each in dict.fromkeys(requests) if each.method or (each.source, each.url) not in sent]
        declared.routes = _with_own_edges(declared.routes, resolution)
        return declared, used

    def _renders(self, site: Site, path: str) -> Iterator[Render]:
        pattern = FRAMEWORKS[site.framework].view_folder
        own = re.search(pattern, path) if pattern else None
        here = next(filter(None, own.groups()), "") if own else ""
        names = self._strings.of(site.slots.get("template"), Frame(path))
        for name in names or [site.source.rpartition(".")[2].partition("#")[0]] * ("implicit" in site.options):
            if HOLE in name or not name.strip("?") or " " in name:
                continue
            written = (name.replace(".", "/") if "dotted" in site.options else name).removeprefix("~").lstrip("/")
            folder, _, base = written.rpartition("/")
            words = {"name": written, "folder": folder or here, "base": base, "here": here}
            words["beside"] = normpath(f"/{dirname(path)}/{written}")[1:]
            candidates = [candidate.format_map(words) for candidate in site.options["finds"].split()]
            yield Render(site.source, site.line, name, candidates, POSSIBLE if "guess" in site.options else CERTAIN)

    def _references(self, site: Site, path: str) -> Iterator[Edge]:
        """Code that is named by a string, or reached through a container or a facade."""
        meanings, name = self._meanings, site.slots["name"].text
        target: Decl | Module | None
        if language := site.options.get("language"):
            target = meanings.dotted(name, language, path)
        elif "file" in site.options:
            file = normpath(f"/{dirname(path)}/{name}")[1:]
            target = Module(file) if meanings.files.exists(file) else None
        else:
            owner = self._class_of(site.slots.get("owner"), path)
            if through := site.options.get("through"):
                accessor = None if meanings.member(owner, name) else meanings.member(owner, through)
                owner = accessor and self._class_of(meanings.value(accessor.path, accessor.key), accessor.path)
            target = meanings.member(owner, name)
        kind: EdgeKind = (
            "overrides" if "defines" in site.options else "calls" if "calls" in site.options else "references"
        )
        if isinstance(target, Module):
            yield Edge(kind, site.source, site.line, name, target.path, FILE_KEY, CERTAIN)
        elif target is not None and target.is_symbol:
            yield Edge(kind, site.source, site.line, target.name, target.path, target.key, CERTAIN)

    def _class_of(self, value: Term | None, path: str) -> Decl | None:
        """A class that is named itself, or by its key in the container."""
        meanings = self._meanings
        if value is None or value.op != s.TEXT:
            return meanings.declaration(value, path) if value else None
        key = s.by_binding(value.text)
        made = ((meanings.value(home, key), home) for home in meanings.files.listed(key))
        return next((meanings.declaration(term, home) for term, home in made if term), None)


def _add_new(edges: list[Edge], resolution: Resolution) -> None:
    """Those that the code does not give already. A call that one of them binds is no longer open."""
    known = {(edge.line, edge.target_path, edge.target) for edge in resolution.edges} if edges else set()
    bound = set()
    for edge in edges:
        if (place := (edge.line, edge.target_path, edge.target)) not in known:
            known.add(place)
            bound.add((edge.line, edge.name))
            resolution.edges.append(edge)
    if bound:
        resolution.open_calls[:] = [call for call in resolution.open_calls if (call.line, call.name) not in bound]


def _with_own_edges(routes: list[Route], resolution: Resolution) -> list[Route]:
    """Move to each route the edges of its declaration: its middleware, and the calls of a handler written in place."""
    if not routes:
        return routes
    by_line: dict[int, list[Edge]] = {}
    for edge in resolution.edges:
        by_line.setdefault(edge.line, []).append(edge)
    # A route can share its line with others, whose handlers are not its own.
    handled = {(route.line, edge.target_path, edge.target) for route in routes for edge in route.edges}
    moved: set[Edge] = set()
    completed = []
    for route in routes:
        kinds = ("references", "calls") if route.is_inline else ("references",)
        is_decorator = any(edge.target == route.source and edge.target for edge in route.edges)
        lines = () if is_decorator or route.needs_mount else range(route.line, route.end_line + 1)
        own = [e for line in lines for e in by_line.get(line, ()) if e.source == route.source and e.kind in kinds]
        moved.update(own)
        named = {(edge.target_path, edge.target): edge for edge in own}
        handlers = [
            replace(edge, line=written.line, name=written.name)
            if (written := named.pop((edge.target_path, edge.target), None))
            else edge
            for edge in route.edges
        ]
        others = {place for place in named if (route.line, *place) not in handled}
        rest = [edge for edge in own if (edge.target_path, edge.target) in others]
        completed.append(replace(route, edges=handlers + rest))
    resolution.edges[:] = [edge for edge in resolution.edges if edge not in moved]
    return completed
