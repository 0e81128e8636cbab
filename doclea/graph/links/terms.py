"""Turns syntax nodes into terms, replacing local names by their values."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping
from functools import cached_property

from tree_sitter import Node

from doclea.graph.extract import facts as f
from doclea.graph.extract.bindings import Binder
from doclea.graph.extract.expressions import parts
from doclea.graph.extract.matches import Captures
from doclea.graph.extract.scopes import FUNCTION, Binding, Scope
from doclea.graph.languages.rules import words
from doclea.graph.links import sites as s
from doclea.graph.links.sites import NOTHING, Term, compose, text

_MAX_DEPTH = 30
_MAX_TEXT = 300
_MAX_ITEMS = 200
_MAX_BRANCHES = 4

# The node types of all grammars together. None of them means one thing in one grammar and another in the next.
STRINGS = words(
    "string template_string concatenated_string string_literal interpreted_string_literal raw_string_literal "
    "verbatim_string_literal interpolated_string_expression encapsed_string bare_symbol bare_string delimited_symbol"
)
_CONTENT = re.compile(r"content|fragment|escape_sequence")
_PUNCTUATION = words("string_start string_end interpolation_start interpolation_brace interpolation_quote")
_SYMBOLS = words("simple_symbol hash_key_symbol")
_LISTS = words(
    "list tuple set dictionary array object hash symbol_array string_array array_creation_expression literal_value "
    "element_value_array_initializer collection_literal initializer_expression array_expression"
)
_PAIRS = words(
    "pair keyword_argument keyed_element element_value_pair array_element_initializer argument attribute_argument "
    "value_argument"
)
_BINARY = words("binary_operator binary_expression binary")
_FIRST_CHILD = words(
    "interpolation template_substitution parenthesized_expression spread_element list_splat dictionary_splat "
    "as_expression literal_element arrow_expression_clause expression_statement return_statement try_expression"
)
_LAST_CHILD = words("reference_expression composite_literal cast_expression")
_ANNOTATIONS = words("annotation marker_annotation attribute constructor_invocation")
_RECEIVERS = words("self cls this")
_BRANCH = re.compile(r"(?:if|unless|case|when|match|(?:expression_)?switch)(?:_|$)")
_ADDS_PATH = re.compile(rb"[+.]=\s*\w?[\"'`]/")
# A URL that passes this test is left as it is, and goes to another host.
_IS_ABSOLUTE = re.compile(rb"""(?:["'`]|/\^)http""")
_NOT_IN_A_NAME = re.compile(r"[^\w$]")
_KOTLIN_VARIABLE = re.compile(r"\$(\w+)")


def argument_list(node: Node) -> Node | None:
    listed = node.child_by_field_name("arguments")
    kinds = ("arguments", "argument_list", "token_tree")
    return listed or next((c for c in node.children if c.type.endswith(kinds) and not c.type.startswith("type")), None)


class Terms:
    def __init__(
        self, binder: Binder, matched: Mapping[int, Container[str]], made_by: Callable[[Node], Term | None]
    ) -> None:
        self.expressions = binder.expressions
        self.source = binder.source
        self.outline = binder.outline
        self._shapes = binder.outline.matches.shapes
        self._matched = matched
        """The roles of the nodes that a query matched."""
        self._made_by = made_by
        """Gives the router, client or route name that a framework says a node is."""
        self._built: dict[int, Term] = {}
        self._depth = 0
        self._globals: defaultdict[str, list[Binding]] = defaultdict(list)
        for scope, name, binding in binder.members:
            if scope is self.outline.file and binding.value is not None:
                self._globals[name].append(binding)

    def of(self, node: Node | None) -> Term:
        if node is None or self._depth > _MAX_DEPTH:
            return NOTHING
        if (term := self._built.get(node.id)) is None:
            self._built[node.id] = NOTHING  # Seen by a value that mentions its own variable.
            self._depth += 1
            term = self._built[node.id] = self._made_by(node) or self.as_written(node)
            self._depth -= 1
        return term

    def as_written(self, node: Node) -> Term:
        kind = node.type
        if kind in STRINGS:
            return self._string(node)
        if kind in _SYMBOLS:
            return text(self.source.name(node))
        if kind in _LISTS:
            return compose(s.LIST, "", [self._item(child) for child in parts(node)[:_MAX_ITEMS]])
        if (scope := self.outline.anonymous.get(node.id)) and scope.kind == FUNCTION:
            return Term(s.FUNCTION)
        pattern, captures = self._shapes.get(node.id, (None, {}))
        role = pattern.role if pattern else ""
        if kind in _BINARY and role != "either":
            return self._binary(node)
        if kind in self.outline.rules.names and (not role or self._binding(node)):
            return self._name(node)
        if role in ("call", "new") or (kind in _ANNOTATIONS and role != "member"):
            return self._call(node, captures)
        if role == "member" and "receiver" in captures:
            name, base = self.source.text(captures["name"][0]), self.of(captures["receiver"][0])
            if name == "class":
                return base
            return (base.op == s.LIST and base.entry(name)) or compose(s.FIELD, name, [base], self._expr(node))
        if role in ("member", "root", "require"):
            return Term(s.NAME, self.source.text(node)[:_MAX_TEXT], expr=self._expr(node))
        if role == "either":
            options = [self.of(option) for option in captures.get("value", ())]
            condition = node.child_by_field_name("condition")
            if condition is not None and _IS_ABSOLUTE.search(self.source.data, *condition.byte_range):
                options = [option for option in options if option.op != s.PARAMETER] or options
            return compose(s.EITHER, "", options)
        children = parts(node)
        if kind in _PAIRS:
            return self._pair(children)
        if "value" in captures and role in ("inner", "unwrap", "generic", "cast"):
            return self.of(captures["value"][0])
        if children and (kind in _FIRST_CHILD or (kind == "expression_list" and len(children) == 1)):
            return self.of(children[0])
        return self.of(children[-1]) if children and kind in _LAST_CHILD else NOTHING

    def result(self, scope: Scope) -> Term:
        """What a function returns."""
        nodes = scope.returns
        if not nodes and scope.match is not None:
            body = scope.match.get("body") or scope.match.node.child_by_field_name("body")
            while body is not None and body.type.endswith(("block", "statement_list", "compound_statement")):
                body = next(reversed(parts(body)), None)
            nodes = [body] if body is not None and body.type != "expression_statement" else []
        options = [self.of(node) for node in nodes[:_MAX_ITEMS]]
        return options[0] if len(options) == 1 else compose(s.EITHER, "", options)

    def _expr(self, node: Node) -> f.Expr | None:
        expr = self.expressions.value(node)
        return expr if expr.op else None

    def _string(self, node: Node) -> Term:
        if node.end_byte - node.start_byte > _MAX_TEXT:
            return NOTHING
        if self.outline.path.endswith(".kt"):
            return self._dollar_string(node)
        pieces = [
            text(self.source.text(child)) if _CONTENT.search(child.type) else self.of(child)
            for child in parts(node)
            if child.type not in _PUNCTUATION
        ]
        if all(piece.op == s.TEXT for piece in pieces):
            return text("".join(piece.text for piece in pieces))
        return compose(s.JOIN, "", pieces)

    def _dollar_string(self, node: Node) -> Term:
        """Kotlin's grammar has no node for `$name`."""
        written = self.source.text(node).strip('"')
        if "$" not in written:
            return text(written)
        pieces = _KOTLIN_VARIABLE.split(re.sub(r"\$\{[^}]*\}", "$_", written))
        named = (Term(s.NAME, name, expr=self.expressions.name(name, node.start_byte)) for name in pieces[1::2])
        return compose(s.JOIN, "", [next(named) if at % 2 else text(piece) for at, piece in enumerate(pieces)])

    def _item(self, node: Node) -> Term:
        if node.type == "shorthand_property_identifier":
            return compose(s.PAIR, self.source.text(node), [self.of(node)])
        return self.of(node)

    def _pair(self, children: list[Node]) -> Term:
        if len(children) < 2:
            return self.of(children[0]) if children else NOTHING
        key = self.source.name(children[0])[:_MAX_TEXT].removesuffix(":")
        return compose(s.PAIR, key, [self.of(children[-1])])

    def _binary(self, node: Node) -> Term:
        operator = node.child_by_field_name("operator")
        sign = self.source.text(operator) if operator else ""
        if sign not in ("+", ".", "%"):
            return NOTHING
        children = parts(node)
        left, right = self.of(children[0]), self.of(children[-1])
        if sign == "%":
            return compose(s.CALL, "format", [left, *(right.parts if right.op == s.LIST else [right])])
        return compose(s.JOIN, "", [*(left.parts if left.op == s.JOIN else [left]), right])

    def _call(self, node: Node, captures: Captures) -> Term:
        callee = next((captures[part][0] for part in ("callee", "type", "name") if part in captures), None)
        callee = callee or node.child_by_field_name("name") or next(iter(parts(node)), node)
        inner = captures
        if "name" not in captures:
            while (shape := self._shapes.get(callee.id)) and shape[0].role in ("inner", "generic", "unwrap"):
                callee = shape[1].get("value", [node])[0]
                if callee == node:
                    break
            inner = shape[1] if shape and shape[0].role == "member" else {}
        receiver = self.of(inner["receiver"][0]) if "receiver" in inner else NOTHING
        if receiver.op == s.ROUTER and node.id not in self._matched:
            return receiver  # A router's own methods give it back, to be chained.
        name = self.source.text(inner["name"][0] if "name" in inner else callee)[-_MAX_TEXT:]
        listed = argument_list(node)
        arguments = [self.of(child) for child in parts(listed)[:_MAX_ITEMS]] if listed else []
        called = self.expressions.value(node)
        expr = called.base if called.op in (f.CALL, f.NEW) else None
        return compose(s.CALL, name, [receiver, *arguments], expr.base if expr and called.op == f.NEW else expr)

    def _binding(self, node: Node) -> tuple[Scope, Binding] | None:
        name, offset = self.source.text(node), node.start_byte
        scope: Scope | None = self.outline.scopes.at(offset)
        while scope is not None:
            if earlier := [binding for binding in scope.bindings.get(name, ()) if binding.start <= offset]:
                return scope, earlier[-1]
            scope = scope.parent
        return None

    def _name(self, node: Node) -> Term:
        name = self.source.text(node)
        if bound := self._binding(node):
            scope, binding = bound
            if binding.value is not None and not self._is_extended(name, binding.start, node.start_byte):
                options = [_through(self.of(each.value), each, name) for each in _reaching(scope.bindings[name], node)]
                return options[0] if len(options) == 1 else compose(s.EITHER, "", options)
            if binding.value is None and name not in _RECEIVERS and (parameter := self._parameter(scope, name)):
                return _through(parameter, binding, name)
        elif bindings := self._globals.get(name):
            earlier = [binding for binding in bindings if binding.start <= node.start_byte] or bindings
            value = _through(self.of(earlier[-1].value), earlier[-1], name)
            if value.op in (s.ROUTER, s.EITHER) or (
                len(bindings) > 1 and self.outline.scopes.at(node.start_byte).parent is None
            ):
                return value
        return Term(s.NAME, name, expr=self._expr(node))

    def _is_extended(self, name: str, start: int, end: int) -> bool:
        """Whether more of a path is added to a variable between two offsets."""
        offsets = self._extensions.get(name, ())
        return bisect_left(offsets, start) < bisect_left(offsets, end)

    @cached_property
    def _extensions(self) -> dict[str, list[int]]:
        """By a variable's name, the offsets at which a path is added to it."""
        offsets = defaultdict(list)
        for added in _ADDS_PATH.finditer(self.source.data):
            before = self.source.between(max(0, added.start() - _MAX_TEXT), added.start())
            offsets[_NOT_IN_A_NAME.split(before.rstrip())[-1]].append(added.start())
        return offsets

    def _parameter(self, scope: Scope, name: str) -> Term | None:
        if scope.match is None:
            return None
        named = scope.match.get("name")
        declared = [
            (self.source.text(match.get("name") or match.node), match.node)
            for match in scope.parameters
            if named is None or match.node.start_byte > named.start_byte
        ]
        for position, (written, node) in enumerate(pair for pair in declared if pair[0] not in _RECEIVERS):
            if name in re.findall(r"[$\w]+", written):
                listed = scope.match.node.parent
                call = listed.parent if listed is not None and not position else None
                if call is not None and "router" in self._matched.get(call.id, ()):
                    return self._made_by(call)  # A function that a new router is passed to.
                owner = scope.decl.key if scope.decl else ""
                details = owner, str(position), self.source.text(node)[:_MAX_TEXT]
                return compose(s.PARAMETER, name, list(map(text, details)))
        return None


def _reaching(bindings: list[Binding], use: Node) -> Iterator[Binding]:
    """The assignments whose value a use can see: the last one, and those before it while that one is in a branch."""
    for binding in [binding for binding in bindings if binding.start <= use.start_byte][: -_MAX_BRANCHES - 1 : -1]:
        yield binding
        around = binding.value
        while around is not None and around.end_byte <= use.start_byte and not _BRANCH.match(around.type):
            around = around.parent
        if around is None or around.end_byte > use.start_byte:
            return


def _through(whole: Term, binding: Binding, name: str) -> Term:
    """The part of a value that a pattern gives to a name. Of several results, Go's first is the value."""
    for op, key in binding.steps:
        if op == f.MEMBER:
            whole = compose(s.FIELD, key, [whole])
        elif op == f.ELEMENT and whole.op in (s.LIST, s.NAME):
            whole = compose(s.EITHER, "", [whole])
        elif (op, key) != (f.ITEM, "0") or whole.op == s.LIST:
            return Term(s.UNKNOWN, name)
    return whole if whole.op else Term(s.UNKNOWN, name)
