"""The code index in memory, as it was at one moment. A node is a row number: a file, a symbol or a window of lines."""

import zlib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import msgspec
import numpy as np
from numpy.typing import NDArray

from doclea.arrays import Lookup, Nodes, Scores, distinct, sorted_with_order
from doclea.files.roles import Role
from doclea.graph.languages import language_of
from doclea.graph.model import FACT_CONFIDENCE, TYPE_KINDS, EdgeKind, Symbol
from doclea.graph.store.passages import PASSAGE
from doclea.graph.store.rows import EDGE, EDGE_KINDS, OPEN_CALL, unpack_names
from doclea.graph.store.units import FILE, KINDS, LINES, UNIT, UNIT_LANGUAGES, name_hash, node_id
from doclea.text.keys import text_key
from doclea.text.terms import term_hash

_split_symbols = msgspec.msgpack.Decoder(list[msgspec.Raw]).decode
_decode_symbol = msgspec.msgpack.Decoder(Symbol).decode
_CALLS: tuple[EdgeKind, ...] = ("calls",)
_TYPES = [KINDS.index(kind) for kind in (*TYPE_KINDS, "type")]
_PAGERANK_DAMPING = 0.85
_PAGERANK_STEPS = 12


@dataclass(frozen=True)
class IndexedFile:
    row: int
    path: str
    digest: int
    role: Role
    symbols: bytes
    """Compressed, or they would be a third of the index in memory."""
    units: bytes
    passages: bytes
    vocabulary: str


@dataclass(frozen=True)
class FileLinks:
    row: int
    edges: bytes
    edge_names: bytes
    open_calls: bytes
    packages: list[str]
    requests: bytes | None = None
    """See `http.requests_of`."""


@dataclass(frozen=True)
class Node:
    index: int
    path: str
    role: Role
    kind: str
    """A `SymbolKind`, "file" or "lines"."""
    symbol: Symbol
    language: str | None
    """None for the markup of a component or a template, whose code has its `CodeGraph.language`."""

    @property
    def id(self) -> str:
        """Unlike `index`, this outlives edits."""
        return node_id(self.path, self.symbol.key)

    @property
    def is_symbol(self) -> bool:
        return self.kind not in ("file", "lines")

    @property
    def label(self) -> str:
        return self.symbol.qualified_name if self.is_symbol else self.path


@dataclass(frozen=True)
class Link:
    """An edge as seen from one end. `line` is in the file of the edge's source."""

    kind: EdgeKind
    other: int
    line: int
    confidence: float


@dataclass(frozen=True)
class Edges:
    """Parallel arrays. `kind` counts in `EDGE_KINDS`."""

    source: Nodes
    target: Nodes
    kind: NDArray[np.uint8]
    line: NDArray[np.int32]
    percent: NDArray[np.uint8]

    @cached_property
    def is_fact(self) -> NDArray[np.bool_]:
        return self.percent >= round(100 * FACT_CONFIDENCE)


@dataclass(frozen=True)
class Passages:
    """Parallel arrays, in the order of the nodes."""

    rows: NDArray[np.void]
    node: Nodes
    file: Nodes
    offsets: Nodes
    """The first passage of each node, and after them the number of passages."""

    def __len__(self) -> int:
        return len(self.rows)

    def of(self, node: int) -> range:
        return range(self.offsets[node], self.offsets[node + 1])

    def lines(self, passage: int) -> range:
        return range(self.rows["start"][passage], self.rows["end"][passage] + 1)


class _Ends:
    """The edges by the node at one of their ends. They are most of a graph, so each takes only four bytes here."""

    def __init__(self, ends: Nodes, node_count: int) -> None:
        self._rows = sorted_with_order(ends)[1].copy()
        self._starts = np.concatenate([[0], np.cumsum(np.bincount(ends, minlength=node_count))], dtype=np.int32)

    def __getitem__(self, node: int) -> Nodes:
        return self.within(range(node, node + 1))

    def within(self, nodes: range) -> Nodes:
        return self._rows[self._starts[nodes.start] : self._starts[nodes.stop]].astype(np.int64)


class CodeGraph:
    """Immutable. Files are in path order, and a file's nodes are consecutive, the file itself first."""

    def __init__(self, files: Iterable[IndexedFile] = (), links: Mapping[str, FileLinks] | None = None) -> None:
        self.files = sorted(files, key=lambda file: file.path)
        self.links = links or {}
        self.file_numbers = {file.path: number for number, file in enumerate(self.files)}
        units = np.frombuffer(b"".join(file.units for file in self.files), UNIT)
        sizes = np.array([len(file.units) // UNIT.itemsize for file in self.files], np.int64)
        self.offsets: Nodes = np.concatenate([[0], np.cumsum(sizes)])
        """The node of each file, and after them the number of nodes."""
        self.file_of: Nodes = np.repeat(np.arange(len(self.files)), sizes)
        self.units = units
        self.kinds: NDArray[np.uint8] = units["kind"].copy()
        self.parents: Nodes = np.where(units["parent"] < 0, -1, units["parent"] + self.offsets[self.file_of])
        self.file_roles = np.array([file.role for file in self.files], np.uint8)
        self.roles: NDArray[np.uint8] = self.file_roles[self.file_of]

    def __len__(self) -> int:
        return len(self.units)

    def node(self, index: int) -> Node:
        number = self.file_of[index]
        file = self.files[number]
        symbol = _decode_symbol(_symbol_splitter(file.path)(file.symbols)[index - self.offsets[number]])
        language = self.language(file.path) if self.kinds[index] > LINES else language_of(file.path)
        return Node(int(index), file.path, file.role, KINDS[self.kinds[index]], symbol, language)

    def language(self, path: str) -> str | None:
        """Of the code in a file, also where its name does not tell."""
        number = self.file_numbers.get(path)
        return None if number is None else UNIT_LANGUAGES[int(self.units["language"][self.offsets[number]])]

    def find(self, id: str) -> int | None:
        """The node with this `Node.id`, if there still is one."""
        found = self._ids[text_key(id)]
        return int(found[0]) if len(found) else None

    def nodes_in(self, path: str) -> range:
        number = self.file_numbers.get(path)
        return range(0) if number is None else range(self.offsets[number], self.offsets[number + 1])

    def children(self, index: int) -> list[int]:
        """The symbols directly inside a symbol or a file."""
        end = self.offsets[self.file_of[index] + 1]
        inside = (self.parents[index:end] == index) & (self.kinds[index:end] > LINES)
        return [index + int(step) for step in np.flatnonzero(inside)]

    def at_line(self, path: str, line: int) -> int | None:
        """The innermost symbol or window that holds a line, else the file; None if there is no such line."""
        nodes = self.nodes_in(path)
        units = self.units[nodes.start : nodes.stop]
        around = np.flatnonzero((units["start"] <= line) & (line <= units["end"]))
        symbols = around[units["kind"][around] > LINES]
        return nodes.start + int((symbols if len(symbols) else around)[-1]) if len(around) else None

    def named(self, name: str) -> Nodes:
        """The symbols with this last name, in any case."""
        return self._names[name_hash(name)] if name else np.zeros(0, np.int64)

    def paths_ending(self, suffix: str) -> list[str]:
        """The files that a path can mean, when it lacks their first folders or has more of its own."""
        parts = suffix.replace("\\", "/").split("/")[-40:]
        paths = self._paths_by_name.get(parts[-1], [])
        for start in range(len(parts)):
            tail = "/".join(parts[start:])
            if tail in self.file_numbers and (start or len(parts) > 1):
                return [tail]
            if found := [path for path in paths if f"/{path}".endswith(f"/{tail}")]:
                return found if start == 0 or start < len(parts) - 1 else []
        return []

    def outgoing(self, index: int, kinds: Collection[EdgeKind] = _CALLS, *, possible: bool = False) -> list[Link]:
        """The facts, or with `possible` the edges below `FACT_CONFIDENCE` instead."""
        return self._links(self._sure(self._sources[index], not possible), self.edges.target, kinds)

    def incoming(self, index: int, kinds: Collection[EdgeKind] = _CALLS, *, possible: bool = False) -> list[Link]:
        return self._links(self._sure(self._targets[index], not possible), self.edges.source, kinds)

    def neighbours(self, index: int, inward: bool) -> tuple[Nodes, NDArray[np.uint8]]:
        """The far end and the kind of each fact. For a hub, it is far quicker than `incoming`."""
        edges, rows = self.edges, self._sure((self._targets if inward else self._sources)[index], True)
        return (edges.source if inward else edges.target)[rows], edges.kind[rows]

    def edges_from(self, nodes: range) -> Nodes:
        """The rows of `edges` that leave these nodes, in no order."""
        return self._sources.within(nodes)

    def edges_into(self, nodes: range) -> Nodes:
        return self._targets.within(nodes)

    def call_counts(self, index: int) -> tuple[int, int]:
        """How many nodes call this one, and how many it calls."""
        ends, calls = (self.neighbours(index, inward) for inward in (True, False)), EDGE_KINDS.index("calls")
        callers, callees = (len(set(others[kinds == calls].tolist())) for others, kinds in ends)
        return callers, callees

    def open_call_count(self, name: str) -> int:
        return len(self._open_calls[1][term_hash(name)])

    def open_calls(self, name: str) -> list[tuple[int, int]]:
        """The node and line of each call of this name that could not be bound."""
        calls, lookup = self._open_calls
        found = calls[lookup[term_hash(name)]]
        return [
            (int(n), int(line))
            for n, line in zip(self._ids.first(found["source"]), found["line"], strict=True)
            if n >= 0
        ]

    def open_calls_in(self, nodes: Sequence[int]) -> int:
        """How many calls in these nodes could not be bound."""
        paths = {self.files[number].path for number in self.file_of[nodes]} & self.links.keys()
        calls = np.frombuffer(b"".join(self.links[path].open_calls for path in paths), OPEN_CALL)
        return int(np.count_nonzero(np.isin(calls["source"], self.units["id"][nodes])))

    def named_edges(self, path: str) -> list[tuple[int, str, Link]]:
        """The edges that leave a file: their source, the target's name as written there, and the link."""
        if (links := self.links.get(path)) is None:
            return []
        rows = np.frombuffer(links.edges, EDGE)
        ends = zip(self._ids.first(rows["source"]).tolist(), self._ids.first(rows["target"]).tolist(), strict=True)
        return [
            (source, name, Link(EDGE_KINDS[kind], target, line, percent / 100))
            for (source, target), name, (*_, line, kind, percent) in zip(
                ends, unpack_names(links.edge_names), rows.tolist(), strict=True
            )
            if source >= 0 and target >= 0
        ]

    @cached_property
    def passages(self) -> Passages:
        rows = np.frombuffer(b"".join(file.passages for file in self.files), PASSAGE)
        file = np.repeat(np.arange(len(self.files)), [len(each.passages) // PASSAGE.itemsize for each in self.files])
        node = rows["unit"] + self.offsets[file]
        return Passages(rows, node, file, node.searchsorted(np.arange(len(self) + 1)))

    @cached_property
    def edges(self) -> Edges:
        rows = np.frombuffer(b"".join(links.edges for links in self._links_in_order), EDGE)
        source, target = self._ids.first(rows["source"]), self._ids.first(rows["target"])
        whole = (source >= 0) & (target >= 0)
        return Edges(source[whole], target[whole], rows["kind"][whole], rows["line"][whole], rows["percent"][whole])

    @cached_property
    def ties(self) -> NDArray[np.bool_]:
        """The edges that say that two nodes work together. A type is named by much that has no part in its work."""
        edges = self.edges
        names_type = (edges.kind == EDGE_KINDS.index("references")) & np.isin(self.kinds[edges.target], _TYPES)
        return np.asarray((edges.source != edges.target) & ~names_type)

    def pairs(self) -> tuple[Nodes, Nodes]:
        """Sources and targets of the product's own ties, each pair once, sorted by source."""
        edges = self.edges
        kept = self.ties & (self.roles[edges.source] == Role.SOURCE)
        packed = distinct(edges.source[kept] << 32 | edges.target[kept])
        return packed >> 32, packed & (2**32 - 1)

    @cached_property
    def centrality(self) -> Scores:
        """PageRank, scaled so that a node that nothing uses has 1."""
        source, target = self.pairs()
        shares = _PAGERANK_DAMPING / np.bincount(source, minlength=len(self))[source]
        rank: NDArray[np.number] = np.ones(len(self))
        for _ in range(_PAGERANK_STEPS):
            rank = 1 + np.bincount(target, rank[source] * shares, len(self))
        return rank.astype(np.float32)

    @property
    def symbol_count(self) -> int:
        return int(np.count_nonzero(self.kinds > LINES))

    def is_file(self, index: int) -> bool:
        return bool(self.kinds[index] == FILE)

    def _sure(self, rows: Nodes, is_fact: bool) -> Nodes:
        kept: Nodes = rows[self.edges.is_fact[rows] == is_fact]
        return kept

    def _links(self, rows: Nodes, others: Nodes, kinds: Collection[EdgeKind]) -> list[Link]:
        edges = self.edges
        columns = (column[rows].tolist() for column in (edges.kind, others, edges.line, edges.percent))
        return [
            Link(EDGE_KINDS[kind], other, line, percent / 100)
            for kind, other, line, percent in zip(*columns, strict=True)
            if EDGE_KINDS[kind] in kinds
        ]

    @cached_property
    def _links_in_order(self) -> Sequence[FileLinks]:
        return [self.links[file.path] for file in self.files if file.path in self.links]

    @cached_property
    def _ids(self) -> Lookup:
        return Lookup(self.units["id"])

    @cached_property
    def _names(self) -> Lookup:
        return Lookup(self.units["name"])

    @cached_property
    def _sources(self) -> _Ends:
        return _Ends(self.edges.source, len(self))

    @cached_property
    def _targets(self) -> _Ends:
        return _Ends(self.edges.target, len(self))

    @cached_property
    def _open_calls(self) -> tuple[NDArray[np.void], Lookup]:
        calls = np.frombuffer(b"".join(links.open_calls for links in self._links_in_order), OPEN_CALL)
        return calls, Lookup(calls["name"])

    @cached_property
    def _paths_by_name(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for file in self.files:
            paths.setdefault(file.path.rpartition("/")[2], []).append(file.path)
        return paths


@lru_cache(128)
def _symbol_splitter(path: str) -> Callable[[bytes], list[msgspec.Raw]]:
    """It remembers one version of each file, so that edits do not fill the cache with old ones."""
    return lru_cache(1)(lambda packed: _split_symbols(zlib.decompress(packed)))
