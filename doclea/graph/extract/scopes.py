"""A file's lexical scopes, and the names that are bound in them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Generic, Protocol, TypeVar

from tree_sitter import Node

from doclea.graph.extract.facts import Decl, Expr
from doclea.graph.extract.matches import Match

FILE, NAMESPACE, MODULE, TYPE, FUNCTION, BLOCK = range(6)

# How a part of a pattern is reached from the whole value: an operation and its name.
Steps = tuple[tuple[int, str], ...]


class Binding:
    """One meaning of a local name, from `start` on. Its expression is built on first use."""

    __slots__ = ("end", "expr", "is_type", "is_value", "start", "steps", "type", "value")

    def __init__(
        self,
        start: int,
        *,
        expr: Expr | None = None,
        type: Node | None = None,
        value: Node | None = None,
        steps: Steps = (),
        is_type: bool = False,
        is_value: bool = True,
    ) -> None:
        self.start = start
        self.end: int | None = None
        self.expr = expr
        self.type = type
        self.value = value
        self.steps = steps
        self.is_type = is_type
        self.is_value = is_value


class Scope:
    __slots__ = (
        "bindings", "context", "decl", "end", "free", "implied", "kind", "match", "members", "namespace", "parameters",
        "parent", "receiver", "returns", "start", "type_parameters",
    )  # fmt: skip

    def __init__(self, kind: int, start: int, end: int, match: Match | None = None) -> None:
        self.kind = kind
        self.start = start
        self.end = end
        self.match = match
        self.parent: Scope | None = None
        self.decl: Decl | None = None
        self.implied: Decl | None = None
        """Holds the receiver that a function literal may get from the function that it is passed to."""
        self.namespace = ""
        self.context: Expr | None = None
        """The innermost declaration whose members are in scope."""
        self.receiver: Expr | None = None
        """What `this` means, if this scope changes it."""
        self.bindings: dict[str, list[Binding]] = {}
        self.members: dict[str, Decl] = {}
        self.free: dict[str, Expr] = {}
        """The names that were found to have one meaning throughout the scope."""
        self.parameters: list[Match] = []
        self.type_parameters: list[str] = []
        self.returns: list[Node] = []

    def bind(self, name: str, binding: Binding) -> None:
        self.bindings.setdefault(name, []).append(binding)

    def enclosing(self, kind: int) -> Scope | None:
        scope: Scope | None = self
        while scope is not None and scope.kind != kind:
            scope = scope.parent
        return scope


class Span(Protocol):
    start: int
    end: int


S = TypeVar("S", bound=Span)


class Nesting(Generic[S]):
    """Finds the innermost of some nested spans at a byte offset."""

    def __init__(self, outermost: S, spans: Iterable[S]) -> None:
        self.offsets = [-1]
        self.owners = [outermost]
        self.pairs: list[tuple[S, S]] = []
        """Each span with its parent, in source order."""
        stack = [outermost]
        for span in sorted(spans, key=lambda span: (span.start, -span.end)):
            self._close(stack, span.start)
            self.pairs.append((span, stack[-1]))
            stack.append(span)
            self.offsets.append(span.start)
            self.owners.append(span)
        self._close(stack, outermost.end)

    def _close(self, stack: list[S], offset: int) -> None:
        while len(stack) > 1 and stack[-1].end <= offset:
            self.offsets.append(max(stack.pop().end, self.offsets[-1]))
            self.owners.append(stack[-1])

    def at(self, offset: int) -> S:
        return self.owners[bisect_right(self.offsets, offset) - 1]

    def around(self, offset: int) -> Iterator[S]:
        """From the innermost outward, without the outermost."""
        span = self.at(offset)
        while parent := self._parents.get(id(span)):
            yield span
            span = parent

    @cached_property
    def _parents(self) -> dict[int, S]:
        return {id(span): parent for span, parent in self.pairs}
