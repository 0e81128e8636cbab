"""Runs the frameworks' queries over a parsed file, and reads each match as a site.

A query names a node's role by a capture, and says where its slots are with `#set!`. docs/frameworks.md has the syntax.
"""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from itertools import accumulate

from tree_sitter import Language, Node, Query, QueryCursor

from doclea.graph.extract import facts as f
from doclea.graph.extract.bindings import Binder
from doclea.graph.extract.matches import Captures
from doclea.graph.extract.outline import Definition
from doclea.graph.extract.scopes import FUNCTION, Nesting
from doclea.graph.links import sites as s
from doclea.graph.links.framework import ROLES, SLOTS, Framework
from doclea.graph.links.sites import NOTHING, Site, Term, compose, text
from doclea.graph.links.terms import Terms, argument_list
from doclea.graph.model import TYPE_KINDS, VALUE_KINDS

# As for the languages' own queries: these bound the work on generated files.
_MAX_DEPTH, _MAX_PENDING = 400, 400
_MAX_CHAIN = 12


@dataclass
class _Match:
    role: str
    framework: Framework
    node: Node
    captures: Captures
    settings: Mapping[str, str]
    place: str = ""
    written: Term | None = None
    """The node as a term, once a selector has needed it."""


@dataclass
class _Router:
    start: int
    end: int
    match: _Match | None


@cache
def _query(language: Language, name: str) -> Query:
    return Query(language, (files("doclea.graph.links.frameworks") / name).read_text(encoding="utf-8"))


@cache
def _settings(query: Query, pattern: int) -> Mapping[str, str]:
    return {key: value or "" for key, value in query.pattern_settings(pattern).items()}


class SiteReader:
    def __init__(self, binder: Binder, frameworks: list[Framework]) -> None:
        self.outline = binder.outline
        self.source = binder.source
        # Inner nodes first, so that a long chain of calls is read without recursion.
        self._matches = sorted(self._run(frameworks), key=lambda m: (m.node.end_byte, -m.node.start_byte))
        self._by_node: dict[int, dict[str, _Match]] = {}
        for match in self._matches:
            self._by_node.setdefault(match.node.id, {})[match.role] = match
        routers: list[_Router] = []
        for match in (match for match in self._matches if match.role == "router"):
            span = match.node.byte_range
            match.place = f"{self.outline.path}@{len(routers)}"
            if "decorator" in match.settings and (owner := self._decorated(match.node)):
                match.place, span = f"{self.outline.path}::{owner.decl.key}", (owner.start, owner.end)
            routers.append(_Router(*span, match))
        self._routers = Nesting(_Router(0, self.outline.file.end, None), routers)
        self.terms = Terms(binder, self._by_node, self._made_by)

    def sites(self) -> list[Site]:
        read = [(match, self._site(match)) for match in self._matches if match.role != "client"]
        # A route's name inside a request is no request of its own. Equal terms can stand in several places.
        used = {id(term) for match, site in read if match.role == "request" for term in _terms_of(site, "url")}
        sites = [site for match, site in read if match.role != "named" or id(self.terms.of(match.node)) not in used]
        sites = [
            site for site in sites if site.role != "passing" or any(map(s.may_be_router, site.slots["child"].parts))
        ]
        return sorted(sites, key=lambda site: site.line)

    def _run(self, frameworks: list[Framework]) -> Iterator[_Match]:
        root = self.outline.matches.root
        for framework in frameworks:
            query = _query(self.outline.matches.language, framework.query)
            cursor = QueryCursor(query, match_limit=_MAX_PENDING)
            cursor.set_max_start_depth(_MAX_DEPTH)
            found: dict[tuple[str, int], _Match] = {}
            for index, captures in sorted(cursor.matches(root), key=lambda match: match[0]):
                if role := next((name for name in captures if name in ROLES), None):
                    node = captures[role][0]
                    found.setdefault((role, node.id), _Match(role, framework, node, captures, _settings(query, index)))
            yield from found.values()

    def _made_by(self, node: Node) -> Term | None:
        roles = self._by_node.get(node.id, {})
        if match := roles.get("router"):
            return Term(s.ROUTER, match.place)
        if match := roles.get("client"):
            return compose(s.CLIENT, "", [self._slot(match, "url") or text("")])
        if match := roles.get("named"):
            return compose(s.ROUTE_NAME, match.settings.get("suffix", ""), [self._slot(match, "name") or NOTHING])
        match = roles.get("route") or roles.get("mount")
        return self._slot(match, "on") if match and "request" not in roles else None

    def _site(self, match: _Match) -> Site:
        node, role = match.node, match.role
        given = (name for name in SLOTS if name in match.captures or name in match.settings)
        slots = {name: term for name in given if (term := self._slot(match, name)) is not None}
        options = {key: value for key, value in match.settings.items() if key not in SLOTS}
        if role == "named":
            role, slots = "request", {"url": self.terms.of(node)}
            options["mention"] = ""
        elif role == "request" and (call := self.terms.as_written(node)).expr is not None:
            slots["call"] = call
        elif role == "binding" and (made := match.captures.get("maker")):
            scope = self.outline.anonymous.get(made[0].id)
            slots["handler"] = self.terms.result(scope) if scope and scope.kind == FUNCTION else self.terms.of(made[0])
        if "nested" in options:
            self._inherit(match, slots)
        self.terms.of(node)
        # In a chain of calls, the site is the last call alone.
        listed = argument_list(node) if role != "router" else None
        start = listed.start_byte if listed is not None else node.start_byte
        lines = self.source.line(start), self.source.line(max(node.end_byte - 1, start))
        if "implicit" in options:
            lines = lines[0], lines[0]
        return Site(
            role, match.framework.name, slots, options, *lines, self._source(start), node.byte_range, match.place
        )

    def _inherit(self, match: _Match, slots: dict[str, Term]) -> None:
        """Put a site on the router that it is written in."""
        start, end = match.node.byte_range
        routers = (each for each in self._routers.around(start) if end <= each.end)
        around = [each.match for each in routers if each.match and each.match is not match]
        if around:
            slots["on"] = Term(s.ROUTER, around[0].place)
        if owner := next(filter(None, (self._slot(each, "owner") for each in around)), None):
            slots.setdefault("owner", owner)

    def _source(self, offset: int) -> str:
        """A field that names a template does so for its class."""
        for definition in self.outline.nesting.around(offset):
            if definition.decl.is_symbol and definition.decl.kind != "field":
                return definition.decl.key
        return ""

    def _decorated(self, node: Node) -> Definition | None:
        named, starts = self._named
        at = bisect_left(starts, node.end_byte)
        return named[at] if at < len(named) else None

    @cached_property
    def _named(self) -> tuple[list[Definition], list[int]]:
        """What can be decorated, and for each where the furthest name up to it starts."""
        decorable = (each for each in self.outline.definitions if each.decl.kind not in VALUE_KINDS)
        starts = {each: name.start_byte for each in decorable if each.match and (name := each.match.get("name"))}
        return list(starts), list(accumulate(starts.values(), max))

    def _slot(self, match: _Match, name: str) -> Term | None:
        """The first of a slot's selectors that finds something. Whether an option is given can be known only later."""
        if name in match.captures:
            return self.terms.of(match.captures[name][0])
        found: list[Term] = []
        for selector in match.settings.get(name, "").split():
            if (term := self._select(match, selector)) is not None:
                found.append(term)
                if term.op != s.FIELD or term.expr is not None:
                    break
        return compose(s.FIRST, "", found) if len(found) > 1 else next(iter(found), None)

    def _select(self, match: _Match, selector: str) -> Term | None:
        if selector[0] == "=":
            return text(selector[1:])
        if selector[0] == "*":
            return Term(s.ROUTER, selector.replace("{file}", self.outline.path.rpartition("/")[2]))
        first, *steps = selector.split(".")
        term: Term | None
        if not first:
            term = self._chained(match.node, steps.pop(0))
        elif first in ("decorated", "class"):
            types = (
                each for each in self.outline.nesting.around(match.node.start_byte) if each.decl.kind in TYPE_KINDS
            )
            owner = self._decorated(match.node) if first == "decorated" else next(types, None)
            term = Term(s.NAME, owner.decl.name, expr=f.Expr(f.DECLARED, owner.decl.key)) if owner else None
        else:
            term = match.written = match.written or self.terms.as_written(match.node)
            steps = [first, *steps]
        for step in steps:
            term = _step(term, step) if term is not None else None
        return term

    def _chained(self, node: Node, name: str) -> Term | None:
        """The call of this name in the same chain of calls, or the attribute of this name on the same declaration."""
        if node.type == "attribute" and node.parent is not None and node.parent.parent is not None:
            lists = (child for child in node.parent.parent.children if child.type == node.parent.type)
            calls = [each for listed in lists for each in listed.named_children]
        else:
            calls = [node]
            while len(calls) < _MAX_CHAIN and (outer := calls[-1].parent) and outer.start_byte == node.start_byte:
                calls.append(outer)
            calls.reverse()
            while len(calls) < 2 * _MAX_CHAIN and calls[-1].named_child_count:
                calls.append(calls[-1].named_children[0])
        for call in calls:
            listed = argument_list(call)
            if listed is not None and self.source.data.endswith(name.encode(), 0, listed.start_byte):
                before = self.source.data[listed.start_byte - len(name) - 1 : listed.start_byte - len(name)]
                if not before.isalnum():
                    return compose(s.LIST, "", [self.terms.of(child) for child in listed.named_children])
        return None


def _terms_of(site: Site, slot: str) -> Iterator[Term]:
    return site.slots[slot].walk() if slot in site.slots else iter(())


def _step(term: Term, step: str) -> Term | None:
    if step == "called":
        return text(term.text)
    if step == "itself":
        return term
    if step == "receiver":
        return term.parts[0] if term.op in (s.CALL, s.FIELD) else None
    if term.op not in (s.CALL, s.LIST):
        is_open = term.op in (s.NAME, s.FIELD, s.PARAMETER, s.EITHER, s.UNKNOWN) and step.isidentifier()
        return compose(s.FIELD, step, [term]) if is_open and step != "all" else None
    items = term.items
    if step == "all":
        return compose(s.LIST, "", items) if items else None
    if step.lstrip("-").isdigit():
        return items[int(step)] if -len(items) <= int(step) < len(items) else None
    is_spread = term.op == s.LIST and any(item.op in (s.NAME, s.FIELD, s.PARAMETER) for item in items)
    return compose(s.FIELD, step, [term]) if is_spread else term.entry(step)
