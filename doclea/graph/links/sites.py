"""What one file says in the terms of frameworks: its sites, and the values that they are written with."""

import re
from collections.abc import Iterator
from typing import Final

from msgspec import Struct, msgpack

from doclea.graph.extract.facts import MEMBER, Expr

# Operations of a term, with the fields that they use.
UNKNOWN: Final = 0  # text is the variable's name, if it is one
TEXT: Final = 1
JOIN: Final = 2  # parts, concatenated
EITHER: Final = 3  # one of parts
FIRST: Final = 4  # the first of parts that is given at all
LIST: Final = 5  # a list or a map; the entries of a map are PAIRs
PAIR: Final = 6  # text is the key, and parts holds the value
NAME: Final = 7  # text, which means expr
FIELD: Final = 8  # parts[0].text, which means expr
PARAMETER: Final = 9  # text; parts are the TEXT of its function's key, its position and its declaration
CALL: Final = 10  # text is the name called and expr the callee; parts are the receiver and then the arguments
FUNCTION: Final = 11  # a function literal; parts are what it returns
ROUTER: Final = 12  # text is its id
CLIENT: Final = 13  # an HTTP client, with the base URL in parts
ROUTE_NAME: Final = 14  # the URL of the route that parts[0] names
CLASS_IN: Final = 15  # the class of the nearest file whose path ends in text
EXPORT: Final = 16  # what this file, or the one in parts if there is such a file, exports as text

# Replacing variables by their values could otherwise grow a term without limit.
_MAX_SIZE: Final = 800
_SMALL: Final = 12


class Term(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """An expression as far as URLs, routers and handlers depend on it. Unlike an `Expr`, it keeps its strings."""

    op: int
    text: str = ""
    parts: "tuple[Term, ...]" = ()
    expr: Expr | None = None
    size: int = 1

    @property
    def items(self) -> "list[Term]":
        """The positional arguments of a call, or the elements of a list."""
        return [part for part in self.parts[self.op == CALL :] if part.op != PAIR]

    def entry(self, key: str) -> "Term | None":
        """A keyword argument of a call, or an entry of a map."""
        return next((part.parts[0] for part in reversed(self.parts) if part.op == PAIR and part.text == key), None)

    def walk(self) -> "Iterator[Term]":
        yield self
        for part in self.parts:
            yield from part.walk()


NOTHING: Final = Term(UNKNOWN)


def text(value: str) -> Term:
    return Term(TEXT, value)


def compose(op: int, name: str, parts: list[Term], expr: Expr | None = None) -> Term:
    """A term of bounded size: past the bound, its larger parts become unknown."""
    if sum(part.size for part in parts) > _MAX_SIZE:
        parts = [part if part.size <= _SMALL else _without_value(part) for part in parts[: _MAX_SIZE // 4]]
    return Term(op, name, tuple(parts), expr, 1 + sum(part.size for part in parts))


def member_of(holder: Term, name: str) -> Term:
    return compose(FIELD, name, [holder], Expr(MEMBER, name, holder.expr) if holder.expr else None)


def _without_value(part: Term) -> Term:
    return Term(PAIR, part.text, (NOTHING,), size=2) if part.op == PAIR else NOTHING


_ROUTER_TYPE = re.compile(
    r"Router|Engine|\bGroup\b|Mux|Echo|Express|Fastify|Hono|Flask|FastAPI|Blueprint|(?:Route|Group)Builder|WebApplication"
)


def is_typed_router(term: Term) -> bool:
    """Whether a term is a parameter that is declared to be a router."""
    return term.op == PARAMETER and bool(_ROUTER_TYPE.search(term.parts[2].text))


def may_be_router(term: Term) -> bool:
    is_named = term.op in (NAME, FIELD, PARAMETER) and re.fullmatch(r"(?i)app|api|\w*(?:router|mux|group)", term.text)
    return term.op == ROUTER or is_typed_router(term) or bool(is_named)


class Site(Struct, array_like=True):
    """One match of a framework's query."""

    role: str
    framework: str
    slots: dict[str, Term]
    options: dict[str, str]
    line: int
    end_line: int
    source: str = ""
    """The key of the symbol around it."""
    span: tuple[int, int] = (0, 0)
    """The offsets of its syntax node."""
    router: str = ""
    """The id of the router that it makes."""


class Found(Struct, array_like=True):
    sites: list[Site] = []
    values: dict[str, Term] = {}
    """By the key of a declaration: a value or a function's result on which a URL or a router may rest."""
    wrapped: dict[str, list[Site]] = {}
    """By key: the requests whose URL a function takes from its callers."""
    inheritable: list[Site] = []
    """The requests whose URL a method takes from its object."""


decode_found = msgpack.Decoder(Found).decode


# The name under which a file is listed that has `inheritable` requests.
INHERITABLE: Final = "=> "


def by_value(path: str, key: str) -> str:
    """The name under which `values` and `wrapped` are watched for change."""
    return f"= {path} {key}"


def by_binding(key: str) -> str:
    """The name under which a file is listed that binds a key in a service container."""
    return f"=> ({key})"
