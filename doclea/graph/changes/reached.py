"""The code and tests that depend on what a change touches, by the work tree's graph."""

from collections.abc import Sequence
from functools import cached_property

from doclea.graph.changes.diffs import Diff
from doclea.graph.changes.symbols import SymbolChange
from doclea.graph.model import VALUE_KINDS
from doclea.graph.relations.neighbours import path_of
from doclea.graph.relations.reach import impact_of
from doclea.graph.relations.subjects import name_of, named
from doclea.graph.relations.testing import name_at
from doclea.graph.store.code_graph import CodeGraph
from doclea.graph.store.units import node_id
from doclea.text.markdown import code_span

# What a dependent counts for, of the one that it depends on.
_EACH_STEP = 0.5


class Reached:
    def __init__(self, diff: Diff, changes: Sequence[SymbolChange]) -> None:
        self._diff = diff
        self._graph = graph = diff.after.indexed.graph
        self.changed = list(dict.fromkeys(node for each in changes for node in _nodes(graph, each)))
        found = impact_of(graph, self.changed, self.changed, None)
        rows = zip(*(each.tolist() for each in (found.nodes, found.steps, found.through, found.lines)), strict=True)
        self._rows: dict[int, tuple[int, int, int]] = {
            node: (steps, through, line) for node, steps, through, line in rows
        }

    @cached_property
    def files(self) -> dict[str, tuple[int, float]]:
        """For each untouched file, the nearest first: its fewest steps, and how much of it depends on the change."""
        files: dict[str, tuple[int, float]] = {}
        for path, nodes in self.nodes.items():
            steps = [self._rows[node][0] for node in nodes]
            files[path] = steps[0], sum(_EACH_STEP ** (each - 1) for each in steps)
        return files

    @cached_property
    def nodes(self) -> dict[str, list[int]]:
        by_file: dict[str, list[int]] = {}
        for node in self._rows:
            if (path := path_of(self._graph, node)) not in self._diff.touched:
                by_file.setdefault(path, []).append(node)
        return by_file

    def line(self, path: str) -> int:
        """Of its nearest use, in the work tree."""
        return self._rows[self.nodes[path][0]][2]

    def way(self, path: str) -> str:
        """Such as "`test_copy` requests `POST /copies`, which leads to `copy`"."""
        graph, first = self._graph, self.nodes[path][0]
        chain = [first]
        while chain[-1] in self._rows and self._rows[chain[-1]][1] not in chain:
            chain.append(self._rows[chain[-1]][1])
        start, *rest = map(graph.node, chain)
        who = name_at(lambda path: self._diff.after.indexed.texts.text(path).split("\n"), start, self.line(path))
        who = code_span(start.symbol.name) if start.is_symbol else "it" if who == name_of(start) else who
        others = len(self.nodes[path]) - 1
        end = named(rest[-1]) if rest else "the change"
        if route := next((node for node in rest if node.kind == "route"), None):
            way = f"requests {named(route)}" if route is rest[0] else f"reaches {named(route)}"
            way += f", which leads to {end}" * (route is not rest[-1])
        else:
            way = f"reaches {end} through {named(rest[0])}" if len(rest) > 1 else f"uses {end}"
        return f"{who} {way}" + f" (+{others:,} in the file)" * bool(others)


def _nodes(graph: CodeGraph, change: SymbolChange) -> list[int]:
    """A new field changes its type. A file counts for itself only if it is rendered: importing it uses no code."""
    is_same = change.status == "reformatted" or change.follows_rename
    if change.new is None or is_same or (change.status == "moved" and change.is_implied):
        return []
    new = change.new
    keys = [new.name] if new.kind == "route" else list(new.keys)
    if change.status == "added" and new.kind in VALUE_KINDS and "." in new.name:
        keys.append(new.name.rpartition(".")[0])
    found = [index for key in keys if (index := graph.find(node_id(new.path, key))) is not None]
    return [index for index in found if not graph.is_file(index) or graph.incoming(index, ["renders"])]
