"""Works out the declarations, routers and handlers that terms stand for, across files."""

import re
from collections.abc import Callable, Iterator

from doclea.graph.extract import facts as f
from doclea.graph.extract.facts import Decl
from doclea.graph.extract.listings import stem_of
from doclea.graph.languages import rules_of
from doclea.graph.languages.rules import InFile
from doclea.graph.links import sites as s
from doclea.graph.links.nearness import shared_folders
from doclea.graph.links.sites import Found, Site, Term, decode_found
from doclea.graph.model import CALLABLE_KINDS, TYPE_KINDS
from doclea.graph.resolve.evaluate import Evaluator
from doclea.graph.resolve.values import (
    AS_CALLEE,
    AS_TYPE,
    AS_VALUE,
    THIS,
    Class,
    Instance,
    Library,
    Module,
    Named,
    Namespace,
    Value,
)

# Steps from one declaration to the next. It also ends cycles.
MAX_HOPS = 8
_MAX_NAMES = 20


class Meanings:
    """Other files are read through the resolver or `value`, so whatever a result rests on is recorded."""

    def __init__(self, evaluator: Evaluator, stored: Callable[[str], bytes | None]) -> None:
        self.evaluator = evaluator
        self.files = evaluator.files
        self._stored = stored
        self._found: dict[str, Found] = {}

    def found(self, path: str) -> Found:
        if path not in self._found:
            data = self._stored(path)
            self._found[path] = decode_found(data) if data else Found()
        return self._found[path]

    def value(self, path: str, key: str) -> Term | None:
        self.files.consult(s.by_value(path, key))
        return self.found(path).values.get(key)

    def wrapped(self, decl: Decl) -> list[Site]:
        self.files.consult(s.by_value(decl.path, decl.key))
        return self.found(decl.path).wrapped.get(decl.key, [])

    def declaration(self, term: Term, path: str, this: Decl | None = None) -> Decl | None:
        """What a name refers to, or what a call calls, seen through plain aliases."""
        if term.op == s.CLASS_IN:
            return self._class_in(term.text, path)
        if term.op == s.EXPORT:
            home = term.parts[0].text if term.parts else path
            is_there = home == path or self.files.exists(home)
            return _declared(self.evaluator.names.in_module(home, term.text, AS_VALUE)) if is_there else None
        if term.op == s.FIELD and term.parts[0].op == s.CLASS_IN:
            return self.member(self.declaration(term.parts[0], path), term.text)
        want = AS_CALLEE if term.op == s.CALL else AS_VALUE
        bound: dict[str, Value] = {THIS: Instance(this)} if this else {}
        decl = _declared(self.evaluator.refer(term.expr, path, want, bound))
        decl = decl or _declared(self.evaluator.refer(term.expr, path, AS_TYPE))
        for _ in range(MAX_HOPS):
            if decl is None or decl.kind in CALLABLE_KINDS or decl.type.op not in (f.NAME, f.MEMBER, f.DECLARED):
                break
            meant = _declared(self.evaluator.refer(decl.type, decl.path, AS_VALUE))
            if meant is None or (self.value(decl.path, decl.key) and not _is_code(meant)):
                break
            decl = meant
        return decl

    def meaning(self, term: Term, path: str, this: Decl | None = None) -> tuple[Term, str, Decl | None] | None:
        """The value of a name or the result of a call, with the file that it is written in."""
        if decl := self.declaration(term, path, this):
            value = self.value(decl.path, decl.key)
            return (value, decl.path, decl) if value else None
        # A module can export a value that has no declaration.
        expr = term.expr if term.op == s.NAME else None
        if expr is not None and expr.op == f.NAME:
            self.files.consult(expr.name)
            own = self.files[path].members.get(("", expr.name))
            expr = self.files[path].facts.imports.get(expr.name) or (own[0].type if own else None)
        if expr is not None and expr.op == f.MEMBER and expr.name in ("=", "default"):
            module = self.evaluator.refer(expr.base, path, AS_VALUE)
            if isinstance(module, Module) and (value := self.value(module.path, "=")):
                return value, module.path, None
        return None

    def member(self, owner: Decl | None, name: str) -> Decl | None:
        found = self.evaluator.members.declared_on(Instance(owner), name, AS_CALLEE, owner.path) if owner else None
        return _declared(found)

    def lineage(self, decl: Decl) -> list[Decl | str]:
        """A class and its ancestors, those of libraries by name."""
        bases = self.evaluator.members.lineage(Instance(decl))
        return [base.name if isinstance(base, Library) else base.decl for base in bases if base is not None]

    def dotted(self, written: str, language: str, path: str) -> Decl | Module | None:
        """What a string such as `package.module:name` or `com.example.Type.member` names."""
        names, rules = re.split(r"[.:$]", written), rules_of(language)
        if len(names) > _MAX_NAMES:
            return None
        found: Value = Namespace(rules.family, "") if rules.shared_namespace else None
        if found is None:
            for length in range(len(names), 0, -1):
                location = rules.locate(".".join(names[:length]), path, self.files)
                if isinstance(location, InFile) and self.files.exists(location.path):
                    found, names, path = Module(location.path), names[length:], location.path
                    break
        for name in names:
            if isinstance(found, Namespace):
                found = self.evaluator.names.in_namespace(found, name, AS_TYPE, f"{path}.{language}")
            elif isinstance(found, Module):
                found = self.evaluator.members.of(found, name, AS_VALUE, path)
            else:
                member = self.member(_declared(found), name)
                found = Named((member,)) if member else None
        return found if isinstance(found, Module) else _declared(found)

    def routers(self, term: Term, path: str, hops: int = 0) -> list[str]:
        """The ids of the routers that a term is known to be, or to hold or wrap."""
        if term.op == s.ROUTER:
            return [term.text]
        if term.op == s.PARAMETER:
            return [parameter_id(path, term)] if s.is_typed_router(term) else []
        if hops < MAX_HOPS and term.expr is not None and (meant := self.meaning(term, path)):
            value, home, _ = meant
            # A function that gives back the router that it was passed.
            if found := [each for each in self.routers(value, home, hops + 1) if term.op != s.CALL or "(" not in each]:
                return found
        if term.op == s.CALL:
            return self.routers(term.parts[0], path, hops) or self._among(term.items, path, hops)
        return self._among(list(term.parts), path, hops) if term.op in (s.LIST, s.JOIN, s.EITHER, s.FIELD) else []

    def _among(self, terms: list[Term], path: str, hops: int) -> list[str]:
        return list(dict.fromkeys(router for term in dict.fromkeys(terms) for router in self.routers(term, path, hops)))

    def stand_ins(self, term: Term, path: str) -> list[str]:
        """Ids for a router that is made out of sight: a parameter, a field, a class, or a function that fills one."""
        while term.op == s.CALL and self.declaration(term, path) is None and term.parts[0].op:
            term = term.parts[0]
        if term.op == s.PARAMETER:
            return [parameter_id(path, term)]
        decl = self.declaration(term, path)
        if decl is None:
            return []
        if decl.kind in TYPE_KINDS:
            return [f"{base.path}::{base.key}" for base in self.lineage(decl) if isinstance(base, Decl)]
        return [f"{decl.path}::{decl.key}" + "(0)" * (decl.kind in CALLABLE_KINDS)]

    def handlers(self, term: Term, path: str) -> Iterator[Decl]:
        """The functions or classes that a handler is, wraps or is made by."""
        items = term.items
        if term.op == s.LIST and len(items) == 2 and items[1].op == s.TEXT:
            if member := self.member(self.declaration(items[0], path), items[1].text):
                yield member
        elif term.op in (s.LIST, s.EITHER, s.FIRST):
            yield from (handler for item in items for handler in self.handlers(item, path))
        elif term.op == s.CALL:
            given = (list(filter(_is_code, self.handlers(item, path))) for item in reversed(items))
            wrapped = next(filter(None, given), [])
            maker = self.declaration(term, path)
            if wrapped or (maker and maker.is_symbol):
                yield from wrapped or ([maker] if maker else [])
            else:
                yield from filter(_is_code, self.handlers(term.parts[0], path))
        elif (decl := self.declaration(term, path)) and decl.is_symbol:
            yield decl

    def _class_in(self, ending: str, asker: str) -> Decl | None:
        stem = stem_of(ending)
        paths = [path for path in self.files.files_named(stem) if f"/{path}".endswith(f"/{ending}")]
        if not paths:
            return None
        path = min(paths, key=lambda path: (-shared_folders(path, asker), len(path)))
        name = stem.replace("_", "").casefold()
        self.files.consult("".join(word[:1].upper() + word[1:] for word in stem.split("_")))
        classes = (
            decl for decl in self.files[path].facts.decls if decl.kind == "class" and decl.name.casefold() == name
        )
        return next((self.files.declared(path, decl.key) for decl in classes), None)


def parameter_id(path: str, parameter: Term) -> str:
    return f"{path}::{parameter.parts[0].text}({parameter.parts[1].text})"


def _is_code(decl: Decl) -> bool:
    return decl.kind in CALLABLE_KINDS or decl.kind in TYPE_KINDS


def _declared(found: Value) -> Decl | None:
    if isinstance(found, Class):
        return found.decl
    if not isinstance(found, Named):
        return None
    return next((decl for decl in found.decls if not decl.is_stub), found.decls[0])
