"""What is many steps from a symbol: all that depends on it, and the calls that lead from it to another."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from doclea.arrays import Nodes
from doclea.files.roles import Role
from doclea.graph.languages.conventions import ALLOCATOR
from doclea.graph.model import EdgeKind
from doclea.graph.relations.neighbours import RUNS, constructed, is_constructor, members, path_of
from doclea.graph.relations.subjects import Subject
from doclea.graph.store.code_graph import CodeGraph
from doclea.graph.store.rows import EDGE_KINDS
from doclea.graph.store.units import KINDS

Mask = NDArray[np.bool_]
Way = Literal["calls", "dispatches to", "runs", "defines", "refers to", "requests", "is handled by", "renders"]

# Each step passes over the edges once, and no reader follows a longer chain.
MAX_STEPS = 25
_FUNCTIONS = [KINDS.index(kind) for kind in ("function", "method", "constructor")]
_WAYS: dict[EdgeKind, Way] = {
    "calls": "calls",
    "references": "refers to",
    "requests": "requests",
    "routes": "is handled by",
    "renders": "renders",
}
_CONSTRUCTOR = KINDS.index("constructor")


@dataclass(frozen=True)
class Impact:
    """The dependents, nearest first, as parallel arrays."""

    nodes: Nodes
    steps: Nodes
    through: Nodes
    """What each one uses: the subject, a nearer dependent, or a method that one of them overrides."""
    lines: Nodes
    is_complete: bool
    possible: Nodes
    """The rows of the graph's edges that possibly request or render one of these, from code that is not among them."""


@dataclass(frozen=True)
class Hop:
    source: int
    target: int
    way: Way
    line: int


def impact(graph: CodeGraph, subject: Subject, depth: int | None = None) -> Impact:
    """Everything that calls, refers to, extends, routes to, requests or renders the subject, and so on from there."""
    changed = [index for node in subject.nodes for index in members(graph, node)]
    # What has no body can only change its signature, and its implementations must then change with it.
    return impact_of(graph, changed, subject.indexes, depth, subject.main.symbol.is_stub)


def impact_of(
    graph: CodeGraph, changed: Sequence[int], outermost: Sequence[int], depth: int | None, is_declaration: bool = False
) -> Impact:
    edges = graph.edges
    frontier = _mask(graph, changed)
    seen = frontier.copy()
    overrides = np.flatnonzero(_of_kind(graph, "overrides") & ~_is_constructor(graph)[edges.source])
    is_call, is_request = _of_kind(graph, "calls"), _of_kind(graph, "requests")
    is_serving = _of_kind(graph, "routes", "renders")
    is_use = _of_kind(graph, *RUNS, "references", "extends", "implements")
    made = _mask(graph, [index for each in outermost for index in constructed(graph, graph.node(each))])
    around = _mask(graph, [at for at in graph.parents[list(outermost)] if at >= 0 and graph.kinds[at] in _FUNCTIONS])
    # Every page links to others, so a change that has crossed HTTP once is not followed to further pages.
    is_client = _mask(graph, [])
    levels = [np.zeros(0, np.int64)]
    while len(levels) <= MAX_STEPS:
        # Calling the function around a closure only makes the closure, so that is a step further.
        entries = _entries(graph, frontier, overrides, closures=len(levels) > 1) | made
        is_followed_up = len(levels) == 1 and bool(around.any())
        # A changed signature breaks overrides and imports, but what they lead to is a matter of their own.
        follows = frontier[edges.target] & (is_use if len(levels) > 1 else edges.is_fact)
        rows = np.flatnonzero((follows | (entries[edges.target] & is_call)) & ~seen[edges.source])
        rows = rows[~(is_serving[rows] & is_client[edges.target[rows]])]
        if len(levels) > 2:  # A link to a page that only shows the change does not depend on it.
            rows = rows[~np.isin(rows, [row for row in rows[is_request[rows]] if _is_link_to_component(graph, row)])]
        rows = rows[np.unique(edges.source[rows], return_index=True)[1]]
        if len(levels) == 1:
            rows = _without_mere_imports(graph, rows)
        if not (len(rows) or is_followed_up) or len(levels) - 1 == depth:
            break
        levels.append(rows)
        seen[edges.source[rows]] = True
        is_client[edges.source[rows]] = is_request[rows] | is_client[edges.target[rows]]
        leads_on = is_use[rows] | (is_declaration & np.isin(rows, overrides))
        frontier = _mask(graph, edges.source[rows[leads_on]])
        frontier |= around if is_followed_up else False
    found = np.concatenate(levels)
    steps = np.repeat(np.arange(len(levels)), [len(level) for level in levels])
    uncertain = np.flatnonzero(~edges.is_fact)
    is_link = np.isin(edges.kind[uncertain], [EDGE_KINDS.index("requests"), EDGE_KINDS.index("renders")])
    possible = uncertain[is_link & seen[edges.target[uncertain]] & ~seen[edges.source[uncertain]]]
    lines = edges.line[found].astype(np.int64)
    return Impact(edges.source[found], steps, edges.target[found], lines, not len(rows), possible)


def call_path(graph: CodeGraph, start: Subject, goal: Subject) -> list[Hop]:
    """A shortest chain of calls; failing that, one across HTTP or templates, or in which a function is passed on."""
    starts = [index for node in start.nodes for index in members(graph, node)]
    goals = [index for node in goal.nodes for index in members(graph, node)]
    starts = sorted(set(starts) - set(goals)) or starts
    goals = sorted(set(goals) - set(starts))
    role, is_goal = int(graph.roles[starts + goals].max()), set(goals).__contains__
    tried: tuple[Sequence[EdgeKind], ...] = ("calls",), RUNS, (*RUNS, "references")
    return next((path for kinds in tried for path in _search(graph, starts, is_goal, role, kinds)), [])


def paths_to(
    graph: CodeGraph, start: Subject, is_goal: Callable[[int], bool], kinds: Sequence[EdgeKind]
) -> Iterator[list[Hop]]:
    """A shortest chain to each node that passes a test, the nearest first."""
    starts = sorted({index for node in start.nodes for index in members(graph, node)})
    return _search(graph, starts, is_goal, int(graph.roles[start.indexes].max()), kinds)


def _search(
    graph: CodeGraph, starts: list[int], is_goal: Callable[[int], bool], role: int, kinds: Sequence[EdgeKind]
) -> Iterator[list[Hop]]:
    edges = graph.edges
    uses = np.flatnonzero(_of_kind(graph, *kinds))
    overrides = np.flatnonzero(_of_kind(graph, "overrides") & ~_is_constructor(graph)[edges.source])
    inner = np.flatnonzero(_is_constructor(graph) | _is_closure(graph))
    sources = np.concatenate([edges.source[uses], edges.target[overrides], graph.parents[inner]])
    targets = np.concatenate([edges.target[uses], edges.source[overrides], inner])

    def hop(row: int) -> Hop:
        source, target = int(sources[row]), int(targets[row])
        if row < len(uses):
            return Hop(source, target, _WAYS[EDGE_KINDS[edges.kind[uses[row]]]], int(edges.line[uses[row]]))
        if row < len(uses) + len(overrides):
            return Hop(source, target, "dispatches to", 0)
        return Hop(source, target, "runs" if is_constructor(graph.node(target)) else "defines", 0)

    frontier = _mask(graph, starts)
    # The product's code does not reach one part of itself from another by way of a test's subclass.
    # It does through a generated client.
    seen = frontier | ((graph.roles > role) & (graph.roles != Role.GENERATED))
    arrived_by = np.full(len(graph), -1)
    for _ in range(MAX_STEPS):
        rows = np.flatnonzero(frontier[sources] & ~seen[targets])[::-1]
        if not len(rows):
            break
        arrived_by[targets[rows]] = rows
        frontier = _mask(graph, targets[rows])
        seen |= frontier
        for reached in filter(is_goal, np.flatnonzero(frontier).tolist()):
            path = [hop(arrived_by[reached])]
            while arrived_by[path[-1].source] >= 0:
                path.append(hop(arrived_by[path[-1].source]))
            yield path[::-1]


def _is_link_to_component(graph: CodeGraph, row: int) -> bool:
    """A test that visits the page does run it."""
    page = path_of(graph, int(graph.edges.target[row]))
    return page.endswith((".jsx", ".tsx")) and graph.roles[graph.edges.source[row]] != Role.TEST


def _entries(graph: CodeGraph, reached: Mask, overrides: Nodes, closures: bool) -> Mask:
    """The other nodes whose calls run the reached ones: base methods, constructed types, functions around closures."""
    inside = np.flatnonzero(reached)
    outer = graph.parents[inside]
    is_inner = _is_constructor(graph)[inside] | (np.isin(graph.kinds[outer], _FUNCTIONS) & closures)
    entries = reached | _mask(graph, outer[is_inner & (outer >= 0)])
    sources, targets = graph.edges.source[overrides], graph.edges.target[overrides]
    while len(bases := targets[entries[sources] & ~entries[targets]]):
        entries[bases] = True
    return entries


def _without_mere_imports(graph: CodeGraph, rows: Nodes) -> Nodes:
    """An import is worth naming only in a file that shows no other use."""
    files = graph.file_of[graph.edges.source[rows]]
    is_import = graph.edges.kind[rows] == EDGE_KINDS.index("imports")
    kept: Nodes = rows[~is_import | ~np.isin(files, files[~is_import])]
    return kept


def _is_constructor(graph: CodeGraph) -> Mask:
    mask: Mask = graph.kinds == _CONSTRUCTOR
    mask[graph.named(ALLOCATOR)] = True
    return mask


def _is_closure(graph: CodeGraph) -> Mask:
    is_function = np.isin(graph.kinds, _FUNCTIONS)
    inside: Mask = is_function & is_function[graph.parents]
    return inside


def _of_kind(graph: CodeGraph, *kinds: EdgeKind) -> Mask:
    wanted: Mask = np.array([kind in kinds for kind in EDGE_KINDS])[graph.edges.kind] & graph.edges.is_fact
    return wanted


def _mask(graph: CodeGraph, indexes: Sequence[int] | Nodes) -> Mask:
    mask = np.zeros(len(graph), np.bool_)
    mask[indexes] = True
    return mask
