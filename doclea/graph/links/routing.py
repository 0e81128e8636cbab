"""Reads a file's routers, mounts, routes and resources."""

import re
from collections.abc import Iterator
from itertools import product

from msgspec.structs import replace

from doclea.graph.extract.facts import Decl
from doclea.graph.links import sites as s
from doclea.graph.links.evaluate import Meanings
from doclea.graph.links.frameworks import FRAMEWORKS
from doclea.graph.links.model import CERTAIN, Mount, Route
from doclea.graph.links.sites import Site, Term
from doclea.graph.links.strings import Frame, Strings
from doclea.graph.links.urls import ANY, HOLE, method_in, route_paths
from doclea.graph.model import TYPE_KINDS, Edge

_METHOD_AND_PATH = re.compile(r"([A-Z]+) +[^/]*(/.*)")


class Routing:
    def __init__(self, meanings: Meanings, strings: Strings, path: str) -> None:
        self._meanings, self._strings, self._path = meanings, strings, path
        self._frame = Frame(path)

    def mounts(self, site: Site) -> Iterator[Mount]:
        if site.role == "passing":
            yield from self._passed(site.slots["child"])
            return
        # A prefix that the code does not give is taken to be empty, as it is by default.
        paths = self._strings.of(site.slots.get("path"), self._frame) or [""]
        prefixes = [route_paths(path.strip(HOLE + "?"), "regex" in site.options)[-1] for path in paths]
        names = [self._text(site, "namespace").strip(HOLE)]
        if own := self._in_module(site.slots.get("child", s.NOTHING), site.options.get("module_namespace")):
            names.append(own[0].text)
        separator = FRAMEWORKS[site.framework].separator
        namespaces = [name.removesuffix(separator) + separator for name in dict.fromkeys(names) if name] or [""]
        parents = self._routers(site) or [""]
        if site.role == "router":
            yield Mount(site.router, None, prefixes[0], namespaces[0])
            yield from (Mount(site.router, parent, "", "") for parent in parents if parent)
        elif child := site.slots.get("child"):
            replaces = "replaces" in site.options and "path" in site.slots
            excepted = tuple(self._excepted(site.slots.get("except", s.NOTHING)))
            for each, parent, prefix, namespace in product(self._children(child, site), parents, prefixes, namespaces):
                yield Mount(each, parent, prefix, namespace, replaces, excepted)

    def routes(self, site: Site) -> Iterator[Route]:
        if site.role == "resource":
            yield from self._resource(site)
            return
        handler = site.slots.get("handler", s.NOTHING)
        if "verbs" in site.options:
            # Each call in a chain such as `get(show).post(update)` is a method and its handler.
            while handler.op == s.CALL:
                if handler.items and (method_in(handler.text) or handler.text == "any"):
                    slots = site.slots | {"method": s.text(handler.text), "handler": handler.items[0]}
                    yield from self.routes(replace(site, slots=slots, options={"certain": ""}))
                handler = handler.parts[0]
            return
        if self._is_delegated(handler):
            return
        if (beside := site.options.get("beside")) and not self._has_above(beside):
            return
        is_inline = "inline" in site.options or any(term.op == s.FUNCTION for term in handler.walk())
        handlers = [] if is_inline else list(dict.fromkeys(self._meanings.handlers(handler, self._path)))
        if handler.op == s.TEXT and (owner := site.slots.get("owner")):
            handlers = list(self._meanings.handlers(s.compose(s.LIST, "", [owner, handler]), self._path))
        methods = self._strings.methods(site.slots.get("method"), self._frame) or [""]
        for written in self._strings.of(site.slots.get("path"), self._frame) or [""]:
            if both := _METHOD_AND_PATH.fullmatch(written):
                methods, written = [both[1]], both[2]
            if written not in (HOLE, "?") and self._is_route(site, written, is_inline or bool(handlers)):
                written = site.options.get("format", "{}").replace("{}", written.lstrip(HOLE))
                for method in methods:
                    yield from self._declare(
                        site, method or ANY, written, self._text(site, "name"), handlers, is_inline
                    )

    def _excepted(self, listed: Term) -> Iterator[tuple[str, str]]:
        """Each item is a path, or a map with a path and a method."""
        for item in listed.items if listed.op == s.LIST else [listed]:
            methods = self._strings.methods(item.entry("method"), self._frame)
            for written in self._strings.of(item.entry("path") or item, self._frame):
                if HOLE not in written:
                    paths = route_paths(re.sub(r"\{(/?\*\w*)\}", r"(\1)", written.replace("(.*)", "*")))
                    yield from product([method or ANY for method in methods] or [ANY], paths)

    def _is_delegated(self, handler: Term) -> bool:
        """A router that handles a route declares the real routes itself."""
        return any("(" not in router for router in self._meanings.routers(handler, self._path))

    def _is_route(self, site: Site, path: str, is_handled: bool) -> bool:
        """`x.get(path, y)` is a route only on evidence."""
        on = site.slots.get("on")
        if on is None or "certain" in site.options or self._meanings.routers(on, self._path):
            return True
        return "needs_router" not in site.options and is_handled and path.lstrip(HOLE)[:1] in ("/", "")

    def _declare(
        self, site: Site, method: str, written: str, name: str, handlers: list[Decl], is_inline: bool = False
    ) -> Iterator[Route]:
        members = FRAMEWORKS[site.framework].class_handlers.split()
        for owner in [handler for handler in handlers if handler.kind in TYPE_KINDS and site.role == "route"]:
            handlers = [*handlers, *filter(None, (self._meanings.member(owner, member) for member in members))]
        edges = [Edge("routes", site.source, site.line, each.name, each.path, each.key, CERTAIN) for each in handlers]
        words = {key[1:]: value for key, value in site.options.items() if key.startswith("=")}
        routers = [""] if "absolute" in site.options else self._routers(site) or [""]
        for router in routers:
            for path in route_paths(written, "regex" in site.options):
                yield Route(
                    site.framework, router, method, path, name, site.line, site.end_line, site.source, edges,
                    is_inline, "needs_mount" in site.options, words,
                )  # fmt: skip

    def _resource(self, site: Site) -> Iterator[Route]:
        if not self._is_route(site, "", True):
            return
        framework = FRAMEWORKS[site.framework]
        owner = self._meanings.declaration(site.slots.get("handler", s.NOTHING), self._path)
        libraries = " ".join(base for base in self._meanings.lineage(owner) if isinstance(base, str)) if owner else ""
        only, left_out = (self._strings.of(site.slots.get(slot), self._frame) for slot in ("only", "except"))
        path, name = self._text(site, "path"), self._text(site, "name")
        for action in framework.actions:
            if action.name in (*left_out, *site.options.get("without", "").split()) or action.name not in (
                only or [action.name]
            ):
                continue
            handler = self._meanings.member(owner, action.name)
            if action.provided_by and handler is None:
                if not re.search(action.provided_by, libraries):
                    continue
                handler = owner
            written = f"{path}/{action.path}".replace("{}", f"{{{site.options.get('parameter', 'id')}}}")
            route_name = f"{name}{framework.separator}{action.route_name or action.name}"
            for method in action.methods.split():
                trimmed = written if framework.keeps_slash else written.rstrip("/")
                yield from self._declare(site, method, trimmed, route_name, [handler] if handler else [])

    def _routers(self, site: Site) -> list[str]:
        on = site.slots.get("on")
        if on is None:
            return []
        return self._meanings.routers(on, self._path) or self._meanings.stand_ins(on, self._path)[:1]

    def _children(self, child: Term, site: Site) -> list[str]:
        if found := self._in_module(child, site.options.get("module_router")):
            return self._meanings.routers(*found)
        last = child.items[-1] if child.op == s.LIST and child.items else child
        return self._meanings.routers(child, self._path) or self._meanings.stand_ins(last, self._path)

    def _in_module(self, child: Term, variable: str | None) -> tuple[Term, str] | None:
        """The value of a variable in a module that is mounted, itself or by its dotted name, and the module's path."""
        module = next(iter(child.items), child) if child.op == s.LIST else child
        if variable is None:
            return None
        if module.op == s.TEXT:
            decl = self._meanings.dotted(f"{module.text}.{variable}", "python", self._path)
        else:
            decl = self._meanings.declaration(s.member_of(module, variable), self._path)
        if isinstance(decl, Decl) and (value := self._meanings.value(decl.path, decl.key)):
            return value, decl.path
        return None

    def _passed(self, call: Term) -> Iterator[Mount]:
        """A router that is passed to a function gets the routes that the function puts on that parameter."""
        given = list(enumerate(call.items))
        if call.op != s.CALL or (callee := self._meanings.declaration(call, self._path)) is None:
            return
        if callee.receiver is not None and callee.path.endswith(".cs"):
            given = list(enumerate([call.parts[0], *call.items]))  # An extension method.
        for position, item in given:
            routers = self._meanings.routers(item, self._path)
            if not routers and s.may_be_router(item):
                routers = self._meanings.stand_ins(item, self._path)
            yield from (Mount(f"{callee.path}::{callee.key}({position})", router, "", "") for router in routers)

    def _has_above(self, name: str) -> bool:
        """Whether a file whose name starts so lies in a folder above this file."""
        paths = self._meanings.files.files_named(name.partition(".")[0])
        return any(self._path.startswith(path.rpartition(name)[0]) for path in paths if f"/{name}" in f"/{path}")

    def _text(self, site: Site, slot: str) -> str:
        return next(iter(self._strings.of(site.slots.get(slot), self._frame)), "")
