"""What is one step from a symbol: its callers, its other uses and its callees."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace

import numpy as np

from doclea.graph import Lines
from doclea.graph.languages.conventions import ALLOCATOR, calls_base_method, can_call, is_default_export
from doclea.graph.model import CALLABLE_KINDS, TYPE_KINDS, EdgeKind
from doclea.graph.relations.subjects import Subject, parts_of
from doclea.graph.store.code_graph import CodeGraph, Node
from doclea.graph.store.rows import EDGE_KINDS
from doclea.graph.store.units import LINES

# How the graph's answers step from code to what it runs.
RUNS: tuple[EdgeKind, ...] = ("calls", "routes", "requests", "renders")


@dataclass(frozen=True)
class Use:
    """All the places where one symbol uses another in one way."""

    source: int
    target: int
    kind: EdgeKind
    lines: tuple[int, ...]
    """In the source's file."""
    is_indirect: bool = False
    """The target is the subject's route, or a method that it overrides, from which a call may or may not arrive."""


def extent(graph: CodeGraph, index: int) -> range:
    """A node and all the nodes inside it."""
    end = int(graph.offsets[graph.file_of[index] + 1])
    if graph.is_file(index):
        return range(index, end)
    outside = np.flatnonzero(graph.parents[index + 1 : end] < index)
    return range(index, index + 1 + int(outside[0]) if len(outside) else end)


def members(graph: CodeGraph, node: Node) -> list[int]:
    """A node with what it holds, also the methods that Go and Rust declare beside their type."""
    inside = [index for index in extent(graph, node.index) if graph.kinds[index] != LINES]
    if node.kind not in TYPE_KINDS:
        return inside
    beside = (index for index in graph.nodes_in(node.path) if graph.node(index).label.startswith(f"{node.label}."))
    return sorted({*inside, *beside})


def overridden(graph: CodeGraph, indexes: Iterable[int]) -> list[int]:
    """The base and interface methods that these methods stand in for."""
    found = [index for index in indexes if not is_constructor(graph.node(index))]
    own = len(found)
    for known in found:
        found += [base for base in {link.other for link in graph.outgoing(known, ["overrides"])} if base not in found]
    return found[own:]


def is_constructor(node: Node) -> bool:
    """No call of a base's constructor arrives at a subclass's."""
    return node.kind == "constructor" or (node.kind == "method" and node.symbol.name == ALLOCATOR)


def constructed(graph: CodeGraph, node: Node) -> list[int]:
    """The type that a constructor makes: calls of a constructor are bound to it."""
    if not is_constructor(node) or (owner := graph.node(graph.parents[node.index])).kind not in TYPE_KINDS:
        return []
    return [part.index for part in parts_of(graph, owner)]


def routes_to(graph: CodeGraph, handlers: Iterable[int]) -> list[int]:
    return list(dict.fromkeys(link.other for index in handlers for link in graph.incoming(index, ["routes"])))


def callers(graph: CodeGraph, lines: Lines, subject: Subject) -> list[Use]:
    """Direct calls, then those through a base method or a route; the product's own code before tests."""
    targets = [*subject.indexes, *constructed(graph, subject.main)]
    direct = uses_of(graph, targets, RUNS)
    indirect = [
        Use(use.source, use.target, use.kind, sites, is_indirect=True)
        for use in uses_of(graph, overridden(graph, subject.indexes), ["calls"])
        if (sites := _dispatched(graph, lines, use, subject.main.symbol.name))
    ]
    indirect += [replace(use, is_indirect=True) for use in uses_of(graph, routes_to(graph, targets), ["requests"])]
    return sorted([*direct, *indirect], key=lambda use: (graph.roles[use.source], use.is_indirect))


def other_uses(graph: CodeGraph, subject: Subject) -> list[Use]:
    """Where the subject is extended, passed, read or imported rather than called."""
    if not subject.main.is_symbol:
        return _uses_of_file(graph, subject.main)
    uses = uses_of(graph, subject.indexes, ("extends", "implements", "references", "imports"))
    # `Pot pot = new Pot()` is listed as a call.
    called = {(use.source, line) for use in uses_of(graph, subject.indexes, ["calls"]) for line in use.lines}
    uses = [use for use in uses if any((use.source, line) not in called for line in use.lines)]
    if not uses and is_default_export(subject.main.symbol):  # As with `lazy(() => import(…))`.
        uses = uses_of(graph, [graph.nodes_in(subject.main.path).start], ["imports"])
    once = {use.source: use for use in sorted(uses, key=lambda use: use.kind != "imports")}
    return sorted(
        once.values(), key=lambda use: (use.kind == "imports", graph.roles[use.source], -graph.centrality[use.source])
    )


def _uses_of_file(graph: CodeGraph, file: Node) -> list[Use]:
    """Its imports, and the uses in files that need none, as within a package or in C."""
    uses = uses_of(graph, members(graph, file), EDGE_KINDS)
    uses = [use for use in uses if use.target != file.index or use.kind not in RUNS]
    imports = [use for use in uses if use.kind == "imports" and path_of(graph, use.source) != file.path]
    covered = {file.path, *(path_of(graph, use.source) for use in imports)}
    return [*imports, *(use for use in uses if path_of(graph, use.source) not in covered)]


def callees(graph: CodeGraph, subject: Subject) -> list[Use]:
    """In the order of the source. For a type or a file, the calls that leave it."""
    inside = dict.fromkeys(index for node in subject.nodes for index in members(graph, node))
    sites: dict[int, tuple[int, list[int]]] = {}
    for source in inside:
        for link in graph.outgoing(source, RUNS):
            if link.other not in inside or (subject.main.kind in CALLABLE_KINDS and link.other in subject.indexes):
                first, found = sites.setdefault(link.other, (source, []))
                if graph.file_of[source] == graph.file_of[first]:  # A symbol can have a body in several files.
                    found.append(link.line)
    uses = [Use(source, target, "calls", tuple(sorted(set(found)))) for target, (source, found) in sites.items()]
    return sorted(uses, key=lambda use: (graph.file_of[use.source], use.lines[0]))


def possible_callers(graph: CodeGraph, node: Node) -> list[Use]:
    """Calls of the node's name, in its language, that could not be bound, and the uncertain edges that lead to it."""
    name = graph.node(made[0]).symbol.name if (made := constructed(graph, node)) else node.symbol.name
    sites: dict[int, list[int]] = {}
    # A call that is bound to the likeliest of several types stays open for the others alone.
    bound = {(link.other, link.line) for link in graph.incoming(node.index, ["calls", "references"])}
    for source, line in graph.open_calls(name) if node.is_symbol else ():
        if (source, line) not in bound:
            sites.setdefault(source, []).append(line)
    sources = [source for source in sorted(sites) if can_call(graph.language(path_of(graph, source)), node.language)]
    uses = [Use(source, node.index, "calls", tuple(sorted(set(sites[source])))) for source in sources]
    fitted = [link.other for link in graph.outgoing(node.index, ["overrides"], possible=True)]
    uses += [replace(use, is_indirect=True) for use in uses_of(graph, fitted, ["calls"])]
    uses += uses_of(graph, [node.index], (*RUNS, "references"), possible=True)
    requests = uses_of(graph, routes_to(graph, [node.index]), ["requests"], possible=True)
    uses += [replace(use, is_indirect=True) for use in requests]
    return sorted(uses, key=lambda use: graph.roles[use.source])


def has_calls(graph: CodeGraph, language: str | None) -> bool:
    """Whether any file of a language has a call. Of some languages only the definitions are read."""
    for file in graph.files:
        if (links := graph.links.get(file.path)) and graph.language(file.path) == language:
            kinds = graph.edges.kind[graph.edges_from(graph.nodes_in(file.path))]
            if links.open_calls or (kinds == EDGE_KINDS.index("calls")).any():
                return True
    return False


def only(graph: CodeGraph, uses: list[Use], allowed: Callable[[str], bool]) -> list[Use]:
    return [use for use in uses if allowed(path_of(graph, use.source))]


def path_of(graph: CodeGraph, index: int) -> str:
    return graph.files[int(graph.file_of[index])].path


def uses_of(graph: CodeGraph, targets: Iterable[int], kinds: Collection[EdgeKind], possible: bool = False) -> list[Use]:
    sites: dict[tuple[int, EdgeKind], tuple[int, set[int]]] = {}
    for target in targets:
        for link in graph.incoming(target, kinds, possible=possible):
            sites.setdefault((link.other, link.kind), (target, set()))[1].add(link.line)
    uses = [Use(source, target, kind, tuple(sorted(found))) for (source, kind), (target, found) in sites.items()]
    return sorted(uses, key=lambda use: (graph.roles[use.source], -graph.centrality[use.source], use.source))


def _dispatched(graph: CodeGraph, lines: Lines, use: Use, name: str) -> tuple[int, ...]:
    """The lines that can arrive at an override. An override's call of its own base method cannot."""
    source = graph.node(use.source)
    if source.symbol.name != name or (text := lines(source.path)) is None:
        return use.lines
    base = graph.node(use.target).label
    return tuple(number for number in use.lines if not calls_base_method("".join(text[number - 1 : number]), base))
