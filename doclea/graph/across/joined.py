"""One graph of several projects, in which each path starts with its project's name."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from doclea.graph.across.crossings import Crossing, Member, crossings
from doclea.graph.store.code_graph import CodeGraph, FileLinks
from doclea.graph.store.rows import EDGE, EDGE_KINDS, OPEN_CALL, pack_names, unpack_names
from doclea.graph.store.units import UNIT, node_id
from doclea.graph.store.words import TextFiles
from doclea.text.keys import text_key


class JoinedGraph(CodeGraph):
    """Two projects may have the same path, so each id is XORed with its project's number."""

    def __init__(self, members: Sequence[Member]) -> None:
        self._numbers = {member.name: number for number, member in enumerate(members)}
        self.crossings = [
            crossing
            for member in members
            for crossing in crossings(member, [other for other in members if other is not member])
        ]
        leaving: dict[tuple[str, str], list[Crossing]] = {}
        for crossing in self.crossings:
            leaving.setdefault((crossing.source, crossing.path), []).append(crossing)
        files, links = [], {}
        for number, member in enumerate(members):
            for file in member.graph.files:
                path = f"{member.name}/{file.path}"
                files.append(replace(file, path=path, units=_renumbered(file.units, UNIT, number, "id")))
                if own := member.graph.links.get(file.path):
                    links[path] = self._links_of(own, number, leaving.get((member.name, file.path), []))
        super().__init__(files, links)

    def split(self, path: str) -> tuple[str, str]:
        """The project's name, and the path within it."""
        name = max((name for name in self._numbers if path.startswith(f"{name}/")), key=len, default="")
        return name, path.removeprefix(f"{name}/")

    def find(self, id: str) -> int | None:
        name, own = self.split(id)
        found = self._ids[text_key(own) ^ self._numbers.get(name, 0)]
        return int(found[0]) if len(found) else None

    def linked_with(self, names: Iterable[str]) -> set[str]:
        """These projects, and those that any chain of crossings leads to or comes from."""
        linked, pairs = set(names), {frozenset((each.source, each.target)) for each in self.crossings}
        while more := {name for pair in pairs if pair & linked for name in pair} - linked:
            linked |= more
        return linked

    def _links_of(self, own: FileLinks, number: int, leaving: Sequence[Crossing]) -> FileLinks:
        rows = [
            (
                text_key(node_id(path, edge.source)) ^ number,
                text_key(node_id(edge.target_path, edge.target)) ^ self._numbers[target],
                *(edge.line, EDGE_KINDS.index(edge.kind), round(100 * edge.confidence)),
            )
            for _, path, target, edge in leaving
        ]
        names = [*unpack_names(own.edge_names), *(each.edge.name for each in leaving)] if leaving else []
        return replace(
            own,
            edges=_renumbered(own.edges, EDGE, number, "source", "target") + np.array(rows, EDGE).tobytes(),
            edge_names=pack_names(names) if leaving else own.edge_names,
            open_calls=_renumbered(own.open_calls, OPEN_CALL, number, "source"),
        )


def _renumbered(data: bytes, dtype: np.dtype[np.void], number: int, *columns: str) -> bytes:
    rows = np.frombuffer(data, dtype).copy()
    for column in columns:
        rows[column] ^= number
    return rows.tobytes()


@cached(LRUCache(4), key=lambda members: tuple((each.name, each.graph) for each in members), lock=Lock())
def joined_graph(members: Sequence[Member]) -> JoinedGraph:
    return JoinedGraph(members)


@dataclass(frozen=True)
class JoinedTexts(TextFiles):
    graph: JoinedGraph
    members: dict[str, Member]

    @classmethod
    def of(cls, members: Sequence[Member]) -> "JoinedTexts":
        first = members[0].texts
        return cls(first.index, first.listing, joined_graph(members), {each.name: each for each in members})

    def lines(self, path: str) -> list[str] | None:
        name, own = self.graph.split(path)
        return self.members[name].lines(own)

    def text(self, path: str) -> str:
        name, own = self.graph.split(path)
        return self.members[name].texts.text(own)

    def that_may_hold(self, text: str) -> list[str]:
        members = self.members.values()
        return sorted(f"{each.name}/{path}" for each in members for path in each.texts.that_may_hold(text))

    @cached_property
    def too_large(self) -> list[str]:
        return sorted(f"{each.name}/{path}" for each in self.members.values() for path in each.texts.too_large)
