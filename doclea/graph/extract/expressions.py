"""Turns syntax nodes into expressions, replacing local names by what they stand for."""

import re
from bisect import bisect_right
from collections.abc import Iterable

from tree_sitter import Node

from doclea.graph.extract import facts as f
from doclea.graph.extract.callees import called
from doclea.graph.extract.facts import NOTHING, Expr, compose
from doclea.graph.extract.matches import Captures, Matches, Pattern
from doclea.graph.extract.scopes import FUNCTION, TYPE, Binding, Nesting, Scope
from doclea.graph.extract.source import Source
from doclea.graph.extract.stores import of_store
from doclea.graph.languages.rules import ARRAY, MAP, NULL, TUPLE, WHOLE, Rules

# Keeps the recursion far below Python's limit.
_MAX_DEPTH = 60
# Beyond this many alternatives or parts, a value says little.
_MAX_PARTS = 8
# How many earlier assignments are tried for a variable's value.
_MAX_REBINDINGS = 16
_DOTTED = re.compile(r"[\w.]+")
_NULL = Expr(f.BUILTIN, NULL)
_ROOT = Expr(f.MODULE, "")
_SOME_FUNCTION = Expr(f.FUNCTION, "", NOTHING)
_BLOCK = compose(f.LABELLED, f.TRAILING, _SOME_FUNCTION)


def either(options: Iterable[Expr]) -> Expr:
    flat = (part for option in options for part in (option.args if option.op == f.EITHER else (option,)))
    known = tuple(dict.fromkeys(option for option in flat if option.op and option != _NULL))
    if len(known) == 1:
        return known[0]
    return compose(f.EITHER, args=known) if 0 < len(known) <= _MAX_PARTS else NOTHING


def parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra]


class Expressions:
    def __init__(
        self, rules: Rules, source: Source, matches: Matches, scopes: Nesting[Scope], anonymous: dict[int, Scope]
    ) -> None:
        self.rules = rules
        self.source = source
        self.shapes = matches.shapes
        self.scopes = scopes
        self.anonymous = anonymous
        """The scopes of function and object literals, by node."""
        self.type_names: dict[int, tuple[str, Expr]] = {}
        """The names that were read as types, with their meanings, by offset."""
        self.headers: list[Node] = []
        self._built: dict[int, Expr] = {}
        self._depth = 0

    def value(self, node: Node | None) -> Expr:
        if node is None:
            return NOTHING
        node_id = node.id
        if node_id not in self.shapes and node.type in self.rules.names and node_id not in self.anonymous:
            return self.name(self.source.text(node), node.start_byte)
        expr = self._built.get(node_id)
        if expr is None:
            if self._depth > _MAX_DEPTH:
                return NOTHING
            self._depth += 1
            shape = self.shapes.get(node_id)
            expr = self._built[node_id] = self._shaped_value(node, *shape) if shape else self._plain_value(node)
            self._depth -= 1
        return expr

    def type(self, node: Node | None) -> Expr:
        """A value of the type that the node names."""
        if node is None or self._depth > _MAX_DEPTH:
            return NOTHING
        self._depth += 1
        shape = self.shapes.get(node.id)
        expr = self._shaped_type(node, *shape) if shape else self._plain_type(node)
        self._depth -= 1
        return expr

    def header_type(self, node: Node, scope: Scope) -> Expr:
        """A base, a bound or a receiver. The members of the declaration that it heads are not yet in scope."""
        body, mixin = scope.match.get("body") if scope.match else None, scope.members.get(self.source.text(node))
        if mixin and mixin.kind == "module" and body and node.start_byte >= body.start_byte:
            return compose(f.INSTANCE, base=Expr(f.DECLARED, mixin.key))  # Declared and included in the body.
        context = scope.context
        if scope.parent is not None:
            scope.context = scope.parent.context
        self.headers.append(node)
        expr = self.type(node)
        scope.context = context
        return expr

    def name(self, name: str, offset: int, *, as_type: bool = False) -> Expr:
        start = self.scopes.at(offset)
        if not as_type and (known := start.free.get(name)):
            return known
        rules = self.rules
        scope: Scope | None = start
        constant = not as_type
        while scope is not None:
            if bindings := scope.bindings.get(name):
                constant = False
                if (expr := self._bound(bindings, offset, as_type, scope is start)) is not None:
                    return expr
            if scope.kind == TYPE and name in scope.members:
                if rules.implicit_self:
                    break
                if scope is start and rules.explicit_self and scope.members[name].kind != "field":
                    return Expr(f.DECLARED, scope.members[name].key)
            scope = scope.parent
        if name in rules.self_names or (as_type and name in rules.self_types):
            expr = self.receiver(start)
        elif name in rules.self_types:
            expr = compose(f.CLASS_OF, base=self.receiver(start))
        elif name in rules.super_names:
            expr = compose(f.SUPER, base=self.receiver(start))
        else:
            expr = Expr(f.NAME, name, start.context)
        if constant:
            start.free[name] = expr
        return expr

    def receiver(self, start: Scope) -> Expr:
        scope: Scope | None = start
        while scope is not None:
            if scope.receiver is not None:
                return scope.receiver
            scope = scope.parent
        return NOTHING

    def unwrapped(self, node: Node) -> Node:
        """An argument without its label."""
        while (shape := self.shapes.get(node.id)) and shape[0].role in ("inner", "labelled") and "value" in shape[1]:
            node = shape[1]["value"][0]
        return node

    def callee(self, captures: Captures) -> Expr:
        if "callee" in captures:
            node = captures["callee"][0]
            if not (self.rules.separate_methods and node.type in self.rules.names):
                return self.value(node)
        else:
            node = captures["name"][0]
        name = self.source.text(node)
        if "receiver" in captures:
            return compose(f.MEMBER, name, self.value(captures["receiver"][0]))
        if self.rules.separate_methods and name not in self.rules.self_names and name not in self.rules.super_names:
            return Expr(f.NAME, name, self.scopes.at(node.start_byte).context)
        return self.name(name, node.start_byte)

    def arguments(self, captures: Captures) -> tuple[Expr, ...]:
        if not self.rules.typed_arguments:
            return ()
        trailing = captures.get("trailing", ())
        return tuple([_BLOCK if node in trailing else self._argument(node) for node in argument_nodes(captures)])

    def result(self, scope: Scope) -> Expr:
        """What a function gives: its declared type, or else what it returns, if all of that is known."""
        if scope.match and (declared := scope.match.get("type")):
            return self.type(declared)
        if len(scope.returns) > _MAX_PARTS:
            return NOTHING
        options = []
        for node in scope.returns:
            options.append(self.value(node))
            if not options[-1].op:
                return NOTHING
        return either(options)

    def of_binding(self, binding: Binding) -> Expr:
        if binding.expr is None:
            if self._depth > _MAX_DEPTH:
                return NOTHING
            self._depth += 1
            binding.expr = NOTHING  # Seen by a value that mentions its own variable.
            expr = self.type(binding.type)
            steps = binding.steps
            if expr.op:
                steps = tuple(step for step in steps if step[0] != f.ELEMENT)
            else:
                expr = self.value(binding.value)
            for op, name in steps:
                expr = step(op, name, expr)
            binding.expr = expr
            self._depth -= 1
        return binding.expr

    def _bound(self, bindings: list[Binding], offset: int, as_type: bool, innermost: bool) -> Expr | None:
        """The meaning of a name at an offset: its latest assignment, unless it has a declared type."""
        if len(bindings) > _MAX_REBINDINGS:
            bindings = _latest(bindings, offset)
        usable = [b for b in bindings if (b.is_type if as_type else b.is_value) and (b.end is None or offset < b.end)]
        earlier = [binding for binding in usable if binding.start <= offset]
        if not earlier:
            if self.rules.hoisting and (later := [binding for binding in usable if binding.end is None]):
                return NOTHING if innermost and later[0].expr is None else self.of_binding(later[0])
            return None
        for binding in reversed(earlier):
            if binding.type is not None and (expr := self.of_binding(binding)).op:
                return expr
        for binding in reversed(earlier):
            if (expr := self.of_binding(binding)) != _NULL:
                return expr
        return _NULL if self.rules.static_types else NOTHING

    def _argument(self, node: Node) -> Expr:
        scope = self.anonymous.get(self.unwrapped(node).id)
        if scope is None or scope.kind != FUNCTION:
            return self.value(node)
        pattern, captures = self.shapes.get(node.id, (None, {}))
        if pattern is not None and pattern.role == "labelled":
            return compose(f.LABELLED, self.source.text(captures["name"][0]), _SOME_FUNCTION)
        return _SOME_FUNCTION

    def _plain_value(self, node: Node) -> Expr:
        if scope := self.anonymous.get(node.id):
            if scope.decl is not None:
                return Expr(f.DECLARED, scope.decl.key)
            return compose(f.FUNCTION, base=self.result(scope)) if scope.kind == FUNCTION else NOTHING
        kind = node.type
        if kind in self.rules.literals:
            return Expr(f.BUILTIN, self.rules.literals[kind])
        if kind in self.rules.tuples and node.named_child_count <= _MAX_PARTS:
            return _tuple([self.value(child) for child in parts(node)])
        return NOTHING

    def _shaped_value(self, node: Node, pattern: Pattern, captures: Captures) -> Expr:
        role = pattern.role
        if role == "call":
            callee = called(self, pattern, captures)
            if not callee.op and "or_variable" in pattern.settings:
                return self.name(self.source.text(node), node.start_byte)
            if callee.op == f.SUPER or not callee.op:
                return callee
            if callee.name in self.rules.library_functions and not self.rules.typed_arguments:
                listed = node.child_by_field_name("arguments")
                return compose(f.CALL, "", callee, tuple(map(self.value, parts(listed)[:1] if listed else ())))
            call = compose(f.CALL, "", callee, self.arguments(captures))
            return of_store(self, call, captures) if "maker" in captures or "selected" in captures else call
        if role == "member":
            return compose(f.MEMBER, self.source.text(captures["name"][0]), self._holder(pattern, captures))
        if role == "root":
            return compose(f.MEMBER, self.source.text(node), _ROOT)
        if role == "new":
            if (body := captures.get("body")) and (scope := self.anonymous.get(body[0].id)) and scope.decl:
                return Expr(f.DECLARED, scope.decl.key)
            return compose(f.NEW, "", self.made(captures), self.arguments(captures))
        if role == "cast":
            declared = self.type(captures["type"][0])
            return declared if declared.op or "value" not in captures else self.value(captures["value"][0])
        if role == "builtin":
            return compose(f.BUILTIN, pattern.settings.get("name") or "", args=self.type_arguments(captures))
        if role == "require":
            return compose(f.MEMBER, WHOLE, Expr(f.MODULE, self.source.name(captures["module"][0])))
        values = [self.value(child) for child in captures.get("value", ())]
        if role == "either":
            return either(values)
        if role == "array":
            return compose(f.BUILTIN, ARRAY, args=tuple(values[:1]))
        if not values:
            return NOTHING
        if role == "labelled":
            return compose(f.LABELLED, self.source.text(captures["name"][0]), values[0])
        if role == "generic":
            return compose(f.GENERIC, "", values[0], self.type_arguments(captures))
        if role in ("index", "unwrap"):
            return step(f.INDEX if role == "index" else f.UNWRAP, "", values[0])
        return values[0] if role == "inner" else NOTHING

    def _holder(self, pattern: Pattern, captures: Captures) -> Expr:
        """What stands before `::` is a type or a module, even if a variable has its name."""
        if "on_self" in pattern.settings:
            return self.receiver(self.scopes.at(captures["name"][0].start_byte))
        receiver = captures["receiver"][0]
        return compose(f.CLASS_OF, base=self.type(receiver)) if "static" in pattern.settings else self.value(receiver)

    def made(self, captures: Captures) -> Expr:
        """What a `@new` makes: of a `@type`, or of a `@callee` that is a value."""
        if "type" in captures:
            return self.type(captures["type"][0])
        return compose(f.INSTANCE, "value", self.value(captures["callee"][0]), self.type_arguments(captures))

    def type_arguments(self, captures: Captures) -> tuple[Expr, ...]:
        """The types in `@argument`: a list of them, or several captures."""
        nodes = captures.get("argument", [])
        if len(nodes) == 1 and nodes[0].type.endswith(("arguments", "argument_list", "type_parameter")):
            nodes = parts(nodes[0])
        return tuple([self.type(node) for node in nodes[:_MAX_PARTS]])

    def _plain_type(self, node: Node) -> Expr:
        if scope := self.anonymous.get(node.id):
            if scope.kind != FUNCTION:
                return Expr(f.DECLARED, scope.decl.key) if scope.decl else NOTHING
            taken = tuple([self.type(parameter.get("type")) for parameter in scope.parameters])
            if scope.match is not None and (this := scope.match.get("this")) is not None:
                return compose(f.FUNCTION, "this", self.result(scope), (*taken, self.type(this)))
            return compose(f.FUNCTION, "", self.result(scope), taken)
        kind = node.type
        if kind in self.rules.names:
            name = self.source.text(node)
            if name in self.rules.inferred_types:
                return NOTHING
            return self._named_type(node, name, self.name(name, node.start_byte, as_type=True))
        if kind in self.rules.quoted_types:
            return self._quoted_type(node)
        if kind in self.rules.tuples:
            return _tuple([self.type(child) for child in parts(node)[:_MAX_PARTS]])
        return self._plain_value(node)

    def _shaped_type(self, node: Node, pattern: Pattern, captures: Captures) -> Expr:
        role = pattern.role
        if role == "member":
            name = self.source.text(captures["name"][0])
            if name in self.rules.self_types:
                return self.receiver(self.scopes.at(node.start_byte))
            if "receiver" not in captures:
                return NOTHING  # A field that holds a type.
            owner = self.type(captures["receiver"][0])
            member = compose(f.MEMBER, name, owner.base if owner.op == f.INSTANCE else owner)
            return self._named_type(captures["name"][0], name, member)
        if role == "builtin":
            name = pattern.settings.get("name") or self.source.text(node)
            return compose(f.BUILTIN, name, args=self.type_arguments(captures))
        if role == "root":
            return _instance(compose(f.MEMBER, self.source.text(node), _ROOT))
        if role == "typeof":
            return self.value(captures["value"][0])
        types = [self.type(child) for child in captures.get("value", ())]
        if role == "either":
            return either(types)
        if role == "all" and not types:
            types = [bound for child in parts(node)[:_MAX_PARTS] if (bound := self.type(child)).op]
            role = "inner" if len(types) == 1 else role
        if not types:
            return NOTHING
        if role == "generic" and self.source.text(captures["value"][0]) in self.rules.inferred_types:
            return next(iter(self.type_arguments(captures)), NOTHING)
        if role in ("generic", "index") and types[0].op == f.INSTANCE:
            if role == "index":  # Where types are written as expressions.
                captures = {"argument": parts(node)[1:]}
            return compose(f.INSTANCE, "", types[0].base, self.type_arguments(captures))
        if role in ("array", "map"):
            return compose(f.BUILTIN, ARRAY if role == "array" else MAP, args=tuple(types))
        if role == "all":
            return compose(f.ALL, args=tuple(types))
        if role == "destructure" and (key := captures.get("key")):
            return compose(f.MEMBER, self.source.name(key[0]), types[0])
        return types[0] if role == "inner" else NOTHING

    def _named_type(self, node: Node, name: str, meaning: Expr) -> Expr:
        self.type_names.setdefault(node.start_byte, (name, meaning))
        return _instance(meaning)

    def _quoted_type(self, node: Node) -> Expr:
        text = self.source.name(node).removesuffix(" | None")
        if not _DOTTED.fullmatch(dotted := text.partition("[")[0]):
            return NOTHING
        first, *rest = dotted.split(".")
        expr = self.name(first, node.start_byte, as_type=True)
        for name in rest:
            expr = compose(f.MEMBER, name, expr)
        return _instance(expr) if text == dotted or not text.startswith(("Optional", "Union")) else NOTHING


def argument_nodes(captures: Captures) -> list[Node]:
    """The children of `@arguments`, or the `@operand` of an infix call, then any `@trailing` block."""
    listed = parts(captures["arguments"][0]) if "arguments" in captures else []
    return listed + captures.get("operand", []) + captures.get("trailing", [])


def step(op: int, name: str, base: Expr) -> Expr:
    if op == f.ITEM and base.op == f.BUILTIN and base.name == TUPLE:
        return base.args[int(name)] if int(name) < len(base.args) else NOTHING
    return compose(op, name, base) if base.op else NOTHING


def _instance(named: Expr) -> Expr:
    return compose(f.INSTANCE, "", named) if named.op in (f.NAME, f.MEMBER, f.DECLARED, f.MODULE) else named


def _tuple(items: list[Expr]) -> Expr:
    return items[0] if len(items) == 1 else compose(f.BUILTIN, TUPLE, args=tuple(items))


def _latest(bindings: list[Binding], offset: int) -> list[Binding]:
    """The first binding, which may declare the type, and the last few before an offset."""
    end = max(bisect_right(bindings, offset, key=lambda binding: binding.start), 1)
    return [bindings[0], *bindings[max(end - _MAX_REBINDINGS, 1) : end]]
