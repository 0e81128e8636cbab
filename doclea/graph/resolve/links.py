"""Turns a file's calls, imports and mentions into edges."""

from doclea.files.roles import Role, role_of
from doclea.graph.extract import facts as f
from doclea.graph.extract import listings
from doclea.graph.extract.facts import Decl, Expr, Use
from doclea.graph.languages.rules import COMPONENT
from doclea.graph.model import CALLABLE_KINDS, FILE_KEY, TYPE_KINDS, VALUE_KINDS, Edge, EdgeKind, OpenCall, Resolution
from doclea.graph.resolve.arguments import parameter_types
from doclea.graph.resolve.evaluate import Evaluator
from doclea.graph.resolve.overloads import choose
from doclea.graph.resolve.values import (
    AS_CALLEE,
    AS_TYPE,
    AS_VALUE,
    Ancestors,
    Class,
    Instance,
    Library,
    LibraryMember,
    Module,
    Named,
    Namespace,
    Several,
    Value,
    with_arity,
)
from doclea.graph.resolve.visibility import variants

BY_SCOPE = 1.0  # The language's own rules for names and imports say so.
BY_TYPE = 0.9  # The receiver's type is written down, though a subclass may take the call.
BY_INFERENCE = 0.8  # The receiver's type follows from assignments and results.
AMONG_ALTERNATIVES = 0.65  # The receiver has one of several types. The call stays open for the others.

# An import of a package links to its files only while that still says something.
_MAX_PACKAGE_FILES = 40


class Linker:
    def __init__(self, evaluator: Evaluator, path: str, keys: list[str], resolution: Resolution) -> None:
        self.keys = [*keys, FILE_KEY]
        self.evaluator = evaluator
        self.path = path
        self.rules = evaluator.files[path].rules
        self.resolution = resolution

    def link(self, use: Use) -> None:
        if use.kind == "calls":
            self._call(use)
        elif use.kind == "imports":
            self._import(use)
        elif use.kind == "renders":
            self._render(use)
        elif use.kind in ("mentions", "may_call"):
            self._mention(use)
        elif use.kind == "fixtures":
            self._fixture(use)
        else:
            self._reference(use)

    def _reference(self, use: Use) -> None:
        """A function or a type that is passed on, or a type that is written down. Of the `reads`, only values count."""
        is_read = use.kind == "reads"
        is_method = self.rules.separate_methods and use.expr.op == f.MEMBER and not is_read
        way = AS_TYPE if use.kind == "types" else AS_CALLEE if is_method else AS_VALUE
        found = self.evaluator.refer(use.expr, self.path, way)
        if is_method and not isinstance(found, Named):
            found = self.evaluator.refer(use.expr, self.path, AS_VALUE)
        if isinstance(found, Named) and not found.decls[0].is_symbol and found.receiver is None:
            found = self.evaluator.refer(found.decls[0].type, found.decls[0].path, AS_VALUE)  # From `require`.
        if isinstance(found, Named):
            decl = self._written(_implementation(found.decls))
            is_passed = way == AS_TYPE or (not is_read and (decl.kind in CALLABLE_KINDS or decl.kind in TYPE_KINDS))
            if (decl.is_symbol or decl.is_assigned) and (is_passed or decl.is_getter or decl.kind in VALUE_KINDS):
                self._add("references", use, decl.path, decl.key, _confidence(use.expr, found))

    def _fixture(self, use: Use) -> None:
        """The nearest fixture of a parameter's name: in the test's class, its file, or a file of shared fixtures."""
        files, names = self.evaluator.files, self.evaluator.names
        file = files[self.path]
        taker = file.by_key[use.expr.name]
        owner = file.by_key.get(taker.parent)
        found: list[Value] = (
            [self.evaluator.members.declared_on(Instance(owner), use.name, AS_VALUE, self.path)] if owner else []
        )
        paths = filter(files.exists, (self.path, *self.rules.fixture_files(self.path)))
        found += [names.in_module(path, use.name, AS_VALUE) for path in paths]
        decls = (_implementation(each.decls) for each in found if isinstance(each, Named))
        if fixture := next((decl for decl in decls if decl.is_fixture and decl is not taker), None):
            self._add("references", use, fixture.path, fixture.key, BY_SCOPE)

    def _mention(self, use: Use) -> None:
        """A name in a template. Only a registered helper is sure, so a member stays open for other types."""
        is_helper, evaluator = use.expr.op == f.PROVIDED, self.evaluator
        found = evaluator.refer(use.expr, self.path, AS_CALLEE)
        if not isinstance(found, Named):
            found = evaluator.refer(use.expr, self.path, AS_VALUE)
        decl = self._written(_implementation(found.decls)) if isinstance(found, Named) else None
        if decl and (decl.is_symbol or decl.is_assigned):
            kind: EdgeKind = "calls" if decl.kind in CALLABLE_KINDS and not decl.is_getter else "references"
            self._add(kind, use, decl.path, decl.key, BY_INFERENCE if is_helper else AMONG_ALTERNATIVES)
        if use.kind == "may_call" and not (is_helper and found):
            self._leave_open(use)

    def _leave_open(self, use: Use) -> None:
        places = zip(use.sources, use.lines, strict=True)
        self.resolution.open_calls.extend([OpenCall(self.keys[source], line, use.name) for source, line in places])

    def _render(self, use: Use) -> None:
        """A component is a file, or a symbol if a script defines it."""
        evaluator, confidence = self.evaluator, BY_SCOPE
        found = evaluator.refer(use.expr, self.path, AS_VALUE)
        if (
            use.expr.op == f.NAME
            and found == Library(use.name)
            and use.name not in evaluator.files[self.path].facts.imports
        ):
            found, confidence = evaluator.names.provided(self.path, COMPONENT + use.name, AS_VALUE), BY_INFERENCE
        if isinstance(found, Named) and not found.decls[0].is_symbol:
            found = evaluator.refer(found.decls[0].type, found.decls[0].path, AS_VALUE)
        if isinstance(file := evaluator.settle(found), Module):
            if file.path != self.path:
                self._add("renders", use, file.path, FILE_KEY, confidence)
        elif isinstance(found, Named) and found.decls[0].is_symbol:
            self._add("renders", use, found.decls[0].path, found.decls[0].key, confidence)

    def _add(self, kind: EdgeKind, use: Use, path: str, key: str, confidence: float) -> None:
        name, keys = use.name, self.keys
        self.resolution.edges.extend(
            [
                Edge(kind, keys[source], line, name, path, key, confidence)
                for source, line in zip(use.sources, use.lines, strict=True)
            ]
        )

    def _call(self, use: Use) -> None:
        call, callee = use.expr, use.expr.base
        if callee is None or not callee.op:
            return  # A local variable.
        if call.op == f.CALL:
            found = self.evaluator.calls.callee(call, self.path, {})
        elif callee.op == f.INSTANCE:
            found = self.evaluator.refer(callee.base, self.path, AS_VALUE if callee.name else AS_TYPE)
            found = with_arity(found, len(callee.args)) if isinstance(found, Named) else found
        else:
            found = self.evaluator.value(callee, self.path)
            found = Class(found.decl) if isinstance(found, Instance) else found
        if self.rules.static_types and call.op == f.CALL and callee.op in (f.SELF, f.SUPER):
            found = self._constructed(found)
        elif isinstance(found, Ancestors):
            found = None if self.rules.explicit_self else self._constructed(found)
        if isinstance(found, Named) and (field := found.decls[0]).is_assigned:
            self._add("references", use, field.path, field.key, _confidence(callee, found))
        options = found.options if isinstance(found, Several) else (found,)
        targets = list(dict.fromkeys([self._target(option, call) for option in options]))
        target, is_alone = targets[0], len(targets) == 1
        if target is not None and target[1]:
            confidence = _confidence(callee, found) if is_alone else AMONG_ALTERNATIVES
            built = [target[0]]
            if self.rules.includes and isinstance(found, Named):
                types = parameter_types(target[0])
                alike = [d for d in found.decls if not self.rules.overloads or parameter_types(d) == types]
                built = variants(alike, target[0], self.path)
            for decl in built:
                self._add("calls", use, decl.path, decl.key, confidence if len(built) == 1 else BY_INFERENCE)
        is_open = not is_alone or None in options or (target is not None and not target[1])
        if isinstance(found, Library | LibraryMember) and self.rules.loose_holders:
            is_open = bool(self.evaluator.files.listed(listings.by_loose_function(self.rules.family, found.name)))
        if is_open and callee.op in (f.NAME, f.MEMBER, f.GENERIC):
            self._leave_open(use)

    def _constructed(self, found: Value) -> Value:
        """The class that `this(...)` or `super(...)` constructs."""
        if isinstance(found, Ancestors):
            found = next(iter(self.evaluator.members.lineage(found.of)[1:]), None)
        return Class(found.decl) if isinstance(found, Instance) else found

    def _target(self, found: Value, call: Expr) -> tuple[Decl, bool] | None:
        if isinstance(found, Named) and found.decls[0].kind not in CALLABLE_KINDS:
            variable = found.decls[0]
            found = self.evaluator.settle(found)
            is_alias = (
                isinstance(found, Library | LibraryMember)
                and not variable.is_typed
                and variable.type.op in (f.NAME, f.MEMBER)
            )
            if not isinstance(found, Class | Named):
                return (variable, True) if variable.is_symbol and not is_alias else None
        if isinstance(found, Class):
            return (found.decl, True) if found.decl.is_symbol else None
        if not isinstance(found, Named):
            return None
        if self.rules.overloads:
            decl, sure = choose(self.evaluator, found, call, self.path, {})
        else:
            decl, sure = _implementation(found.decls), True
            if decl.is_stub:
                decl = choose(self.evaluator, found, call, self.path, {})[0]
        decl = self._written(decl)
        return (decl, sure) if decl.is_symbol else None

    def _written(self, decl: Decl) -> Decl:
        return self.evaluator.files[decl.path].by_key[decl.stands_for] if decl.stands_for else decl

    def _import(self, use: Use) -> None:
        expr = use.expr
        module = self.evaluator.refer(expr.base or expr, self.path, AS_TYPE)
        if isinstance(module, Library):
            if module.package and module.package not in self.resolution.packages:
                self.resolution.packages.append(module.package)
            return
        found = self.evaluator.refer(expr, self.path, AS_VALUE)
        if isinstance(found, Named) and (decl := _implementation(found.decls)).is_symbol:
            self._add("imports", use, decl.path, decl.key, BY_SCOPE)
        elif isinstance(found, Namespace):
            files = self.evaluator.files
            paths = files.listed(listings.by_namespace(found.family, found.name))
            for path in paths if len(paths) <= _MAX_PACKAGE_FILES else ():
                files.consult(files[path].header)
                if files[path].facts.namespace == found.name and path != self.path and not _is_test(path):
                    self._add("imports", use, path, FILE_KEY, BY_INFERENCE)
        else:
            file = found if isinstance(found, Module) else module
            if isinstance(file, Module) and file.path != self.path and self.evaluator.files.exists(file.path):
                self._add("imports", use, file.path, FILE_KEY, BY_SCOPE)


def _is_test(path: str) -> bool:
    return role_of(path) == Role.TEST


def _implementation(decls: tuple[Decl, ...]) -> Decl:
    """Of the declarations of one name, the one that takes effect."""
    if len(decls) == 1:
        return decls[0]
    return next((decl for decl in reversed(decls) if not decl.is_stub and decl.path == decls[0].path), None) or next(
        (decl for decl in decls if not decl.is_stub), decls[0]
    )


def _confidence(callee: Expr, found: Value) -> float:
    if callee.op != f.MEMBER or callee.base is None or (isinstance(found, Named) and found.receiver is None):
        return BY_SCOPE
    return BY_TYPE if callee.base.op in (f.SELF, f.SUPER, f.INSTANCE, f.NEW, f.CLASS_OF) else BY_INFERENCE
