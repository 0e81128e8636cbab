"""Parses a file, and finds beside its symbols what it says in the terms of frameworks."""

import re
from collections.abc import Iterator
from zlib import crc32

from msgspec import msgpack
from msgspec.structs import replace
from tree_sitter import Node

from doclea.files.roles import Role, role_of
from doclea.graph.extract import facts as f
from doclea.graph.extract import parse
from doclea.graph.extract.bindings import Binder
from doclea.graph.extract.expressions import parts
from doclea.graph.extract.scopes import FUNCTION, MODULE, TYPE
from doclea.graph.links import sites as s
from doclea.graph.links.frameworks import FRAMEWORKS, frameworks_for
from doclea.graph.links.markup import Markup
from doclea.graph.links.queries import SiteReader
from doclea.graph.links.sites import Found, Site, Term
from doclea.graph.links.terms import STRINGS, Terms
from doclea.graph.model import VALUE_KINDS, ParsedFile, Symbol

_TAKES_URL = re.compile(r"ur[il]|path|endpoint|route|href|resource", re.IGNORECASE)
_PATH = re.compile(r"(?:https?:|/|api/)\S*")
_HAS_SLASH = re.compile(r"[^\s/]*+/\S*")
_URL_CODE = re.compile(rb"""["'`}]/|\w/[\w{$%-]*+["'`}]|[rR]oute|U[rR][lL]|url|reverse|_path\b|\.html|Accessor""")
# Among the tests' data, it is a page of another site.
_SAVED_PAGE = re.compile(r"(?!.*(?:templates|views)/).*\.html?")
_MAX_ALIAS_BYTES = 60
# A function that builds a URL or a router in its last lines can be long, but then its file has sites.
_MAX_BUILDER_BYTES = 1500
# Longer text without code is data.
_MAX_MARKUP = 200_000
_MAX_NAME = 100
_MAX_SIGNATURE = 300


def parse_with_sites(path: str, text: str) -> tuple[ParsedFile | None, bytes | None]:
    """`extract.parse`, and the file's encoded `Found` if it has anything."""
    found = Found()
    parsed = parse(path, text, lambda binder: _read_code(binder, text, found))
    if parsed is None and len(text) > _MAX_MARKUP:
        return None, None
    is_saved_page = role_of(path) == Role.TEST and _SAVED_PAGE.fullmatch(path)
    if not is_saved_page and (phrased := frameworks_for(path, text)):
        found.sites += Markup(path, text, parsed.symbols if parsed else (), phrased).sites()
    for name in dict.fromkeys(site.framework for site in found.sites):
        if rewrite := FRAMEWORKS[name].rewrite:
            own = [site for site in found.sites if site.framework == name]
            found.sites = [site for site in found.sites if site.framework != name] + rewrite(path, own)
    if not (found.sites or found.values):
        return parsed, None

    parsed = parsed or ParsedFile([], "", msgpack.encode(f.Facts("")), {}, [])
    bound = [site for site in found.sites if site.role == "binding" and {"name", "handler"} <= site.slots.keys()]
    found.values |= {s.by_binding(site.slots["name"].text): site.slots["handler"] for site in bound}
    listed = dict.fromkeys((s.by_binding(site.slots["name"].text) for site in bound), 0)
    exposed = {
        s.by_value(path, key): crc32(msgpack.encode((found.values.get(key), found.wrapped.get(key))))
        for key in found.values | found.wrapped
    }
    if found.inheritable:
        listed[s.INHERITABLE] = crc32(msgpack.encode(found.inheritable))
    symbols = parsed.symbols or list(_statements(found.sites, text))
    parsed = replace(
        parsed, symbols=symbols, exposed=parsed.exposed | exposed | listed, defined=[*parsed.defined, *listed]
    )
    return parsed, msgpack.encode(found)


def _read_code(binder: Binder, text: str, found: Found) -> None:
    reader = SiteReader(binder, frameworks_for(binder.outline.path, text, binder.facts.language))
    sites = reader.sites()
    found.sites += sites
    found.values |= {key: term for key, term in _values(binder, reader.terms, sites) if _matters(key, term)}
    for site in (site for site in sites if site.role == "request"):
        url = site.slots.get("url")
        # A function that is named like a library's may be the project's own, and take its URL elsewhere.
        if url is None or (url.op == s.TEXT and "/" not in url.text):
            url = site.slots.get("call") or s.NOTHING
        # Without its lines, so that moving a function does not touch its callers.
        moved = replace(site, line=0, end_line=0, span=(0, 0))
        for owner in dict.fromkeys(_takers(url)):
            found.wrapped.setdefault(owner, []).append(moved)
        if (
            site.source
            and _starts_with_member(site.slots.get("url", s.NOTHING))
            and role_of(binder.outline.path) != Role.TEST
        ):
            found.inheritable.append(moved)
    del reader.terms  # The two refer to each other, which would keep the syntax tree until a collection.


def _takers(url: Term) -> Iterator[str]:
    """The keys of the functions whose parameters hold the URL's path."""
    is_all_given = url.op in (s.PARAMETER, s.JOIN) and not any("/" in term.text for term in url.walk())
    for term in url.walk():
        holder = term.parts[0] if term.op == s.FIELD else term
        if holder.op == s.PARAMETER and holder.parts[0].text and (is_all_given or _TAKES_URL.search(term.text)):
            yield holder.parts[0].text


def _starts_with_member(url: Term) -> bool:
    """Whether a URL begins with a member of the object that requests it, which a subclass may set."""
    holder = url.expr.base if url.expr is not None and url.expr.op == f.MEMBER else None
    if holder is not None and holder.op == f.SELF:
        return True
    if url.op == s.FIRST:
        return any(map(_starts_with_member, url.parts))
    return url.op in (s.JOIN, s.CALL) and any(map(_starts_with_member, url.items[:1]))


def _values(binder: Binder, terms: Terms, sites: list[Site]) -> Iterator[tuple[str, Term]]:
    """The values of variables and the results of functions, by key. A later one replaces an earlier one."""
    has_routers = any(site.role in ("router", "route") for site in sites)

    def of(node: Node | None) -> Term:
        """Most values are plainly of no use, and reading them would slow every project's scan."""
        is_plain = node is not None and (node.type in STRINGS or node.end_byte - node.start_byte < _MAX_ALIAS_BYTES)
        return (
            terms.of(node)
            if node and (is_plain or has_routers or _URL_CODE.search(binder.source.data, *node.byte_range))
            else s.NOTHING
        )

    keys = {(decl.parent, decl.name): decl.key for decl in reversed(binder.facts.decls)}
    for match in binder.roles["assign"]:
        name, receiver = match.get("name"), match.get("receiver")
        if name is not None and (receiver is not None or match.has("on_self")):
            owner = binder.expressions.receiver(binder.outline.scopes.at(name.start_byte)).base
            if owner is not None and (key := keys.get((owner.name, binder.source.text(name)))):
                yield key, of(match.get("value"))
    for definition in binder.outline.definitions:
        named = definition.match.get("name") if definition.match else None
        if definition.own is not None and definition.own.kind == FUNCTION:
            is_short = definition.end - definition.start < _MAX_BUILDER_BYTES
            if has_routers or (is_short and _URL_CODE.search(binder.source.data, definition.start, definition.end)):
                yield definition.decl.key, terms.result(definition.own)
        elif definition.decl.kind in VALUE_KINDS and named is not None and named.parent is not None:
            whole = (named.parent.type == "variable_name" and named.parent.parent) or named.parent
            last = whole.child_by_field_name("value") or parts(whole)[-1]
            if last.start_byte > named.start_byte and last != whole.child_by_field_name("tag"):
                yield definition.decl.key, of(last)
    for scope, written, binding in binder.members:
        parent = scope.decl.key if scope.decl is not None and scope.kind in (TYPE, MODULE) else ""
        if binding.value is not None and not binding.steps and (key := keys.get((parent, written))):
            yield key, of(binding.value)
    for match in binder.roles["export"]:
        if match.settings.get("name") and (value := match.get("value")) is not None:
            yield "=", of(value)


def _matters(key: str, term: Term) -> bool:
    """Whether a URL, a router, a template's name or a facade can rest on a value."""
    if term.op == s.TEXT:
        return len(term.text) < _MAX_NAME and " " not in term.text
    if key.endswith("FacadeAccessor"):
        return True
    if term.op == s.FIELD and term.parts[0].op == s.NAME:
        return True
    if term.op == s.JOIN and all(part.op in (s.NAME, s.FIELD, s.PARAMETER) for part in term.parts):
        return True
    # A table matters if it holds paths, and not for a slash in one of its words.
    shape = _PATH if term.op == s.LIST else _HAS_SLASH
    made = (s.ROUTER, s.CLIENT, s.ROUTE_NAME)
    return any(part.op in made or (part.op == s.TEXT and shape.fullmatch(part.text)) for part in term.walk())


def _statements(sites: list[Site], text: str) -> Iterator[Symbol]:
    """The symbols of a file that implements methods in another language, as a MyBatis mapper does in SQL."""
    lines, keys = text.split("\n"), set[str]()
    for site in sites:
        if "defines" in site.options:
            qualified_name = ".".join(site.slots["name"].text.split(".")[-2:])
            site.source = key = qualified_name if qualified_name not in keys else f"{qualified_name}#{len(keys)}"
            keys.add(key)
            signature = " ".join(" ".join(lines[site.line - 1 : site.end_line]).split())[:_MAX_SIGNATURE]
            name = qualified_name.rpartition(".")[2]
            yield Symbol(key, name, qualified_name, "method", site.line, site.end_line, site.line, signature, "", -1)
