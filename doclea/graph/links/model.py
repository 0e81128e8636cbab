"""A file's sites once their names and strings are worked out. `join` makes edges of them."""

from msgspec import Struct, field

from doclea.graph.model import Edge, Resolution, Symbol

CERTAIN = 0.9  # The method and the whole path, or the name, fit one route or template.
UNDER_UNKNOWN_BASE = 0.7  # All that is known of the URL fits, and the code is one that talks to this project.
POSSIBLE = 0.5  # Below `FACT_CONFIDENCE`.


class Mount(Struct, frozen=True, array_like=True):
    """A router under another. Every router also has an entry for its own prefix, with no parent."""

    child: str
    parent: str | None
    path: str
    namespace: str
    replaces: bool = False
    """Its path stands in place of the child's own prefix."""
    excepted: tuple[tuple[str, str], ...] = ()
    """The methods and paths of the child's routes that do not get its path."""


class Route(Struct, frozen=True, array_like=True):
    framework: str
    router: str
    method: str
    path: str
    """Under its router, with parameters written `{name}`."""
    name: str
    line: int
    end_line: int
    source: str
    """The key of the symbol that it is declared in."""
    edges: list[Edge]
    """To its handlers, and whatever else its declaration uses."""
    is_inline: bool = False
    """Its handler is written in its declaration."""
    needs_mount: bool = False
    words: dict[str, str] = {}
    """What placeholders in its prefixes stand for. Under "", the path that it has if nothing else gives one."""


class Request(Struct, frozen=True, array_like=True):
    source: str
    line: int
    method: str
    """Empty if it is not known."""
    url: str
    """With `urls.HOLE` for what is not known, and a route's name between two `urls.NAMED`."""
    confidence: float = CERTAIN
    is_page: bool = False
    """A browser is sent there, by a link, a form or a redirect. No client adds a base to it."""


class Render(Struct, frozen=True, array_like=True):
    source: str
    line: int
    name: str
    candidates: list[str]
    """The ends of paths to try, in order. `.*` stands for a template's suffixes, and `#name` for a declared name."""
    confidence: float = CERTAIN


class Declared(Struct, array_like=True):
    """What other files' requests and renders can lead to."""

    mounts: list[Mount] = []
    routes: list[Route] = []
    templates: list[str] = []
    """The names that the file gives to templates inside it."""


class Used(Struct, array_like=True):
    requests: list[Request] = []
    renders: list[Render] = []


class Linked(Struct):
    """What one file gives once its names are resolved."""

    resolution: Resolution
    declared: Declared = field(default_factory=Declared)
    used: Used = field(default_factory=Used)


class HttpRequest(Struct, frozen=True, array_like=True):
    """A request that a file makes, whether or not a route of this project answers it."""

    source: str
    """The key of the symbol that makes it."""
    line: int
    method: str
    """Empty if it is not known."""
    origin: str
    """The host as written; `{}` if the base of the URL is not known; empty for a path alone."""
    path: str
    """Without its query, and with `{}` for each part that is not known."""
    is_matched: bool
    """A route of this project answers it, as a fact."""


class Joined(Struct, array_like=True):
    """What a file gets from all files together."""

    routes: list[Symbol] = []
    edges: list[Edge] = []
    requests: list[HttpRequest] = []
