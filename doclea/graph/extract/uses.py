"""Collects the places where a file calls, imports or mentions something."""

import re
from bisect import bisect_right
from collections import defaultdict

from tree_sitter import Node

from doclea.graph.extract import facts as f
from doclea.graph.extract.bindings import Binder
from doclea.graph.extract.callees import called
from doclea.graph.extract.expressions import argument_nodes
from doclea.graph.extract.facts import Expr, Use, compose
from doclea.graph.extract.matches import Captures, Matches, Pattern
from doclea.graph.extract.reads import find_reads

_NAMING = ("name", "callee", "type", "value")
# No plain name is longer, and copying long callees would make chains quadratic.
_LONGEST_SETTLED = 100
# A string or a comment, which is skipped, or a name before a bracket with what joins it to something before.
_TOKEN_CALL = re.compile(
    rb'"(?:[^"\\]|\\.)*+"?|//[^\n]*+|/\*.*?(?:\*/|\Z)|(\.|->|::|## ?|\$)?\b([A-Za-z_]\w*+)\(', re.DOTALL
)

Key = tuple[str, str, Expr]


def find_uses(binder: Binder) -> list[Use]:
    finder = _Finder(binder)
    for expr, name, offset in binder.imported:
        finder.offsets["imports", name, expr].append(offset)
    finder.find_calls()
    finder.find_calls_in_tokens()
    finder.find_references()
    for match in binder.roles["render"]:
        name = binder.source.text(match.node).rpartition(".")[2]
        finder.offsets["renders", name, binder.expressions.value(match.node)].append(match.node.start_byte)
    finder.find_fixtures()
    used = {offset for offsets in finder.offsets.values() for offset in offsets}
    used |= finder.find_types(used)
    for name, expr, offset in find_reads(binder, used, finder.is_open):
        finder.offsets["reads", name, expr].append(offset)
    nesting, line_starts = binder.outline.nesting, binder.source.line_starts
    starts, symbols = nesting.offsets, [-1, *(definition.symbol for definition in nesting.owners)]
    return [
        Use(
            *key,
            [symbols[bisect_right(starts, at)] for at in offsets],
            [bisect_right(line_starts, at) for at in offsets],
        )
        for key, offsets in finder.offsets.items()
    ]


class _Finder:
    """Most uses are of a name that has one meaning in the whole file. Those are looked into once."""

    def __init__(self, binder: Binder) -> None:
        self.rules = binder.rules
        self.build = binder.expressions
        self.source = binder.source
        self.facts = binder.facts
        self.imported = binder.imported
        self.outline = binder.outline
        self.matches = binder.outline.matches
        self.offsets: defaultdict[Key, list[int]] = defaultdict(list)
        scopes = [scope for scope, _ in self.outline.scopes.pairs]
        self.has_contexts = any(scope.context for scope in scopes)
        self.is_open = bool(self.rules.shared_namespace or self.facts.wildcards or self.has_contexts)
        """A name that the file neither declares nor imports may still be the project's."""
        self.local_names = {*self.rules.self_names, *self.rules.super_names, *self.rules.self_types}
        for scope in (self.outline.file, *scopes):
            self.local_names.update(scope.bindings, scope.members if scope.parent else ())

    def find_calls(self) -> None:
        data = self.source.data
        settled: dict[bytes, list[int]] = {}
        inert = sorted(match.node.byte_range for match in self.matches.by_role["inert"])
        for pattern, captures in self.matches.shapes.values():
            role = pattern.role
            if inert and _is_within(captures[pattern.capture][0].start_byte, inert):
                continue
            if role == "call" and len(captures) == 2 and "callee" in captures and not pattern.settings:
                callee = captures["callee"][0]
                start, end = callee.byte_range
                text = data[start:end] if end - start < _LONGEST_SETTLED else b""
                if text in settled:
                    settled[text].append(start)
                elif (key := self._add_call(pattern, captures)) and text and self._is_settled(key[1], text):
                    settled[text] = self.offsets[key]
            elif role in ("call", "new"):
                self._add_call(pattern, captures)
            elif role == "require":
                module = self.source.name(captures["module"][0])
                self.offsets["imports", module, Expr(f.MODULE, module)].append(captures["module"][0].start_byte)

    def find_calls_in_tokens(self) -> None:
        for match in self.matches.by_role["tokens"]:
            for found in _TOKEN_CALL.finditer(self.source.data, *match.node.byte_range):
                if found[2]:
                    name = found[2].decode()
                    if match.has("in_scope") and not found[1]:
                        callee = self.build.name(name, found.start(2))
                    else:
                        callee = compose(f.MEMBER, name, f.NOTHING)
                    self.offsets["calls", name, compose(f.CALL, f.UNREAD, callee)].append(found.start(2))

    def find_references(self) -> None:
        data = self.source.data
        declared = {decl.name for decl in self.facts.decls}
        declared.update(self.facts.imports, (name for _, name, _ in self.imported))
        settled: dict[bytes, list[int]] = {}
        for node in self.matches.references:
            start, end = node.byte_range
            text = data[start:end] if end - start < _LONGEST_SETTLED else b""
            if text in settled:
                settled[text].append(start)
            elif text and (named := _name_node(node, self.matches)) is not None:
                name = self.source.text(named)
                if named is node and not self.is_open and name not in declared:
                    settled[text] = []
                    continue
                expr = self.build.value(node)
                if expr.op in (f.NAME, f.DECLARED) or (
                    expr.op == f.MEMBER and expr.name == name and expr.base != f.NOTHING
                ):
                    offsets = self.offsets["references", name, expr]
                    offsets.append(named.start_byte)
                    if self._is_settled(name, text):
                        settled[text] = offsets

    def find_types(self, used: set[int]) -> set[int]:
        """The types of parameters, results and fields. Returns their offsets. A base has an edge of its own kind."""
        declared = {decl.name for decl in self.facts.decls} | self.facts.imports.keys()
        heads = filter(None, (_name_node(node, self.matches) for node in self.build.headers))
        offsets = self.build.type_names.keys() - used - {head.start_byte for head in heads}
        for offset in sorted(offsets):
            name, expr = self.build.type_names[offset]
            if expr.op in (f.MEMBER, f.DECLARED) or (expr.op == f.NAME and (self.is_open or name in declared)):
                self.offsets["types", name, expr].append(offset)
        return offsets

    def find_fixtures(self) -> None:
        """The parameters that a test runner fills by their names."""
        for definition in self.outline.definitions:
            if definition.own and definition.match and definition.match.has("takes_fixtures"):
                for node in filter(None, (parameter.get("name") for parameter in definition.own.parameters)):
                    taker = Expr(f.DECLARED, definition.decl.key)
                    self.offsets["fixtures", self.source.text(node), taker].append(node.start_byte)

    def _is_settled(self, name: str, text: bytes) -> bool:
        return not self.has_contexts and name not in self.local_names and name.encode() == text

    def _add_call(self, pattern: Pattern, captures: Captures) -> Key | None:
        role = pattern.role
        named = _name_node((captures.get("name") or captures.get("callee") or captures["type"])[0], self.matches)
        if named is None:
            return None
        callee = self.build.made(captures) if role == "new" else called(self.build, pattern, captures)
        if not callee.op:
            return None  # A local variable.
        arguments: tuple[Expr, ...] = ()
        if self.rules.overloads:
            arguments = self.build.arguments(captures)
        elif self.rules.typed_arguments and callee.op == f.MEMBER:
            arguments = (f.NOTHING,) * len(argument_nodes(captures))
        name = self.source.name(named).removesuffix(self.rules.macro_mark)
        key = ("calls", name, compose(f.NEW if role == "new" else f.CALL, "", callee, arguments))
        self.offsets[key].append(named.start_byte)
        return key


def _is_within(offset: int, spans: list[tuple[int, int]]) -> bool:
    at = bisect_right(spans, offset, key=lambda span: span[0])
    return at > 0 and offset < spans[at - 1][1]


def _name_node(node: Node, matches: Matches) -> Node | None:
    """The last name in a callee, or None if it is computed."""
    while shape := matches.shapes.get(node.id):
        pattern, captures = shape
        if pattern.role not in ("member", "root", "inner", "generic") and captures.get("name") != [node]:
            return None
        outer, node = node, next((captures[part][0] for part in _NAMING if part in captures), node)
        if node == outer:
            break
    return None if node.named_child_count or node.is_missing else node
