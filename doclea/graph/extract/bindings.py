"""Binds parameters, variables and imports in their scopes."""

from collections.abc import Iterator

from tree_sitter import Node

from doclea.graph.extract import facts as f
from doclea.graph.extract.expressions import Expressions, argument_nodes, parts
from doclea.graph.extract.facts import NOTHING, Decl, Expr, Facts, compose
from doclea.graph.extract.matches import Match
from doclea.graph.extract.outline import Outline
from doclea.graph.extract.scopes import BLOCK, FILE, FUNCTION, MODULE, NAMESPACE, TYPE, Binding, Scope, Steps
from doclea.graph.languages.rules import ARRAY, Import

# Patterns nest no deeper in code that people write.
_MAX_PATTERN_DEPTH = 8


class Binder:
    def __init__(self, outline: Outline, expressions: Expressions, facts: Facts) -> None:
        self.outline = outline
        self.expressions = expressions
        self.facts = facts
        self.rules = outline.rules
        self.source = outline.source
        self.roles = outline.matches.by_role
        self.scope_at = outline.scopes.at
        self.imported: list[tuple[Expr, str, int]] = []
        """What is imported, under which name, and where."""
        self.extra_decls: list[Decl] = []
        self.members: list[tuple[Scope, str, Binding]] = []
        """Values given to variables outside functions."""
        self._untyped: dict[int, list[tuple[int, Steps, Binding]]] = {}

    def bind_all(self) -> None:
        for match in self.roles["import"]:
            self._bind_import(match)
        bounds = [self._bind_type_parameter(match) for match in self.roles["type_parameter"]]
        for match in self.roles["parameter"]:
            self._bind_parameter(match)
        for match in self.roles["variable"]:
            self._bind_variable(match, self.scope_at(match.node.start_byte))
        for match in self.roles["assign"]:
            if not (match.has("receiver") or match.has("on_self")):
                self._bind_assignment(match)
        for match in self.roles["markup"]:
            self._bind_shown(self.scope_at(match.node.start_byte))
        for match in self.roles["narrow"]:
            self._bind_narrowing(match)
        for match in self.roles["return"]:
            function = self.scope_at(match.node.start_byte).enclosing(FUNCTION)
            if function is not None and (value := match.get("value")):
                function.returns.append(value)
        for scope in (self.outline.file, *(scope for scope, _ in self.outline.scopes.pairs)):
            for bindings in scope.bindings.values():
                if len(bindings) > 1:
                    bindings.sort(key=lambda binding: binding.start)
        for binding, bound in bounds:
            if binding.expr is not None and bound is not None:
                limit = self.expressions.header_type(bound, self.scope_at(bound.start_byte))
                binding.expr = compose(f.TYPE_PARAMETER, binding.expr.name, limit)

    def type_callbacks(self) -> None:
        """Give the untyped parameters of a function literal the types that its callee passes."""
        if not self._untyped:
            return
        expected = {
            value.id: declared
            for match in self.roles["variable"]
            if (declared := match.get("type")) and (value := match.get("value"))
        }
        for node_id, declared in expected.items():
            for index, steps, binding in self._untyped.get(node_id, ()):
                binding.expr = _passed(f"- {index}", self.expressions.type(declared), NOTHING, steps)
        for node_id, (pattern, captures) in self.outline.matches.shapes.items():
            if pattern.role != "call":
                continue
            for position, written in enumerate(argument_nodes(captures)):
                argument = self.expressions.unwrapped(written)
                if (scope := self.outline.anonymous.get(argument.id)) and scope.implied:
                    call = self.expressions.value(captures[pattern.capture][0])
                    if call.op == f.CALL:
                        scope.implied.receiver = _passed(f"{position} {f.RECEIVER}", call, NOTHING, ())
                for index, steps, binding in self._untyped.get(argument.id, ()):
                    call = self.expressions.value(captures[pattern.capture][0])
                    if call.op == f.CALL:
                        wanted = self.expressions.type(expected.get(node_id))
                        binding.expr = _passed(f"{position} {index}", call, wanted, steps)

    def _bind_import(self, match: Match) -> None:
        module, name, alias = (
            self.source.name(node) if (node := match.get(part)) else match.settings.get(part) or ""
            for part in ("module", "name", "alias")
        )
        written = Import(module, name, alias or name, match.has("wildcard"), match.has("reexport"))
        offset = (match.get("name") or match.get("module") or match.node).start_byte
        scope = self.scope_at(match.node.start_byte)
        for found in self.rules.imports(written, match.node):
            expr = Expr(f.MODULE, found.module)
            if found.name:
                expr = compose(f.MEMBER, found.name, expr)
            if not found.implied:
                self.imported.append((expr, found.name or found.module, offset))
            if found.wildcard:
                if not found.reexport:
                    self.facts.wildcards.append(expr)
                if found.reexport or (self.rules.imports_are_members and scope.kind == FILE):
                    self.facts.reexports.append(expr)
            elif found.alias and found.reexport:
                self.facts.exports[found.alias] = expr
            elif found.alias and scope.kind in (FILE, NAMESPACE):
                self.facts.imports.setdefault(found.alias, expr)
            elif found.alias:
                scope.bind(found.alias, Binding(scope.start, expr=expr, is_type=True))
                if scope.kind == MODULE and scope.decl is not None and self.rules.imports_are_members:
                    key = self.outline.unique(f"~{scope.decl.key}.{found.alias}")
                    self.extra_decls.append(
                        Decl(key, found.alias, "import", scope.decl.key, type=expr, is_symbol=False)
                    )

    def _bind_type_parameter(self, match: Match) -> tuple[Binding, Node | None]:
        name = self.source.text(match.get("name") or match.node)
        scope = self.scope_at(match.node.start_byte)
        binding = Binding(scope.start, expr=Expr(f.TYPE_PARAMETER, name), is_type=True, is_value=False)
        if name not in scope.type_parameters:
            scope.type_parameters.append(name)
        scope.bind(name, binding)
        return binding, match.get("type") or match.get("value")

    def _bind_parameter(self, match: Match) -> None:
        scope = self.scope_at(match.node.start_byte)
        if scope.kind < TYPE:
            return
        scope.parameters.append(match)
        target, implied = match.get("name"), match.settings.get("name")
        declared = match.get("type")
        for name, steps in self._targets(target, ()) if target else [(implied, ())] if implied else ():
            if match.has("variadic"):
                binding = Binding(scope.start, expr=Expr(f.BUILTIN, ARRAY))
            else:
                binding = Binding(scope.start, type=declared, steps=steps)
            scope.bind(name, binding)
            if self.rules.typed_arguments and declared is None and scope.match and scope.match.role == "lambda":
                self._untyped.setdefault(scope.match.node.id, []).append((len(scope.parameters) - 1, steps, binding))

    def _bind_variable(self, match: Match, scope: Scope) -> None:
        target = match.get("name")
        if target is None or (scope.kind >= FUNCTION and self.outline.is_definition(target)):
            return
        if match.role == "variable" and match.has("receiver"):
            return
        if match.has("global"):
            name = self.source.text(target)
            scope.bind(name, Binding(scope.start, expr=Expr(f.NAME, name), is_type=True))
            return
        if match.has("function_scoped"):
            while scope.kind == BLOCK and scope.parent is not None:
                scope = scope.parent
        declared, value = match.get("type"), match.get("value")
        first: Steps = ((f.ELEMENT, ""),) if match.has("element") else ()
        if method := match.settings.get("through"):
            first = ((f.MEMBER, method), (f.CALL, ""))
        start = scope.start if match.has("whole_scope") else max(target.end_byte, value.end_byte if value else 0)
        for name, steps in self._targets(target, first):
            binding = Binding(start, type=declared, value=value, steps=steps)
            if scope.kind >= FUNCTION:
                scope.bind(name, binding)
            else:
                self.members.append((scope, name, binding))

    def _bind_assignment(self, match: Match) -> None:
        target = match.get("name")
        if target is None:
            return
        name = self.source.text(target)
        scope: Scope | None = self.scope_at(match.node.start_byte)
        while scope is not None and name not in scope.bindings and name not in scope.members:
            scope = scope.parent
        if scope is not None:
            self._bind_variable(match, scope)

    def _bind_shown(self, markup: Scope) -> None:
        """A component's markup sees the members of some of its options as variables."""
        for match in self.roles["shown"]:
            holder = self.outline.anonymous.get(match.node.id)
            for name, decl in holder.members.items() if holder else ():
                markup.bind(name, Binding(markup.start, expr=Expr(f.DECLARED, decl.key)))

    def _bind_narrowing(self, match: Match) -> None:
        name, body = match.get("name"), match.get("body")
        if name is not None and body is not None:
            binding = Binding(body.start_byte, type=match.get("type"))
            binding.end = body.end_byte
            self.scope_at(body.start_byte).bind(self.source.text(name), binding)

    def _targets(self, node: Node, steps: Steps, depth: int = 0) -> Iterator[tuple[str, Steps]]:
        """The names in a pattern, each with the way to its part of the value."""
        kind = node.type
        if depth > _MAX_PATTERN_DEPTH:
            return
        pattern, captures = self.outline.matches.shapes.get(node.id, (None, {}))
        if pattern is not None and pattern.role == "destructure" and "name" in captures:
            key = ((f.MEMBER, self.source.name(captures["key"][0])),) if "key" in captures else ()
            if "unwrap" in pattern.settings or "unknown" in pattern.settings:
                key = ((f.UNWRAP if "unwrap" in pattern.settings else NOTHING.op, ""),)
            inner = captures["name"][0]
            if inner == node:
                yield self.source.text(node), steps + key
            else:
                yield from self._targets(inner, steps + key, depth + 1)
        elif kind in self.rules.tuples:
            children = parts(node)
            for position, child in enumerate(children):
                alone = len(children) == 1 and steps[-1:] != ((f.ELEMENT, ""),) and node.child_count == 1
                yield from self._targets(child, steps if alone else (*steps, (f.ITEM, str(position))), depth + 1)
        elif kind in self.rules.patterns:
            for child in parts(node):
                shape = self.outline.matches.shapes.get(child.id)
                known = shape is not None and shape[0].role == "destructure"
                yield from self._targets(child, steps if known else (*steps, (NOTHING.op, "")), depth + 1)
        elif kind in self.rules.names or not node.named_child_count:
            name = self.source.text(node)
            if not (self.rules.capitals_match and name[:1].isupper()):
                yield name, steps


def _passed(place: str, call: Expr, wanted: Expr, steps: Steps) -> Expr:
    expr = compose(f.CALLBACK_PARAMETER, place, call, (wanted,))
    for op, name in steps:
        expr = compose(op, name, expr)
    return expr
