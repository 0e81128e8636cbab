"""The code graph seen from afar: source files, their sizes, and which of them use which."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property

import numpy as np

from doclea.arrays import distinct
from doclea.files.roles import Role
from doclea.graph.model import CALLABLE_KINDS, TYPE_KINDS
from doclea.graph.store.code_graph import CodeGraph, Node
from doclea.graph.store.rows import EDGE_KINDS
from doclea.graph.store.units import KINDS, LINES

# In a module's weight, this many lines count as much as a symbol that nothing uses.
_LINES_PER_SYMBOL = 10
# Past this a module is a table or generated, and its size says no more.
_MAX_WEIGHT = 500
_SYMBOLS_WEIGHED = 40
# Hidden files, and the scripts that Maven and Gradle put into every project.
_HIDDEN = re.compile(r"(^|/)(\.|(mvnw|gradlew)$)")
_TYPING_ONLY = ("_typeshed", "typing_extensions")
# In Go, a type fits interfaces that it knows nothing of. Elsewhere it imports them too.
_UNAWARE = [EDGE_KINDS.index("implements"), EDGE_KINDS.index("overrides")]
_NAMED_KINDS = [KINDS.index(kind) for kind in CALLABLE_KINDS | TYPE_KINDS]


class Modules:
    """Only edges that are bound on evidence count."""

    def __init__(self, graph: CodeGraph) -> None:
        self.graph = graph

    @cached_property
    def weights(self) -> dict[str, float]:
        """The product's own source files, by size and use; or, in a project of only examples or tests, those."""
        graph = self.graph
        use = np.bincount(graph.file_of, np.sqrt(graph.centrality) * (graph.kinds > LINES), len(graph.files))
        sizes = use + graph.units["end"][graph.offsets[:-1]] / _LINES_PER_SYMBOL
        weights = np.minimum(sizes, _MAX_WEIGHT + np.log2(1 + use)).tolist()
        is_linked = np.zeros(len(graph), np.bool_)
        is_linked[graph.edges.source] = is_linked[graph.edges.target] = True
        linked = set(graph.file_of[is_linked].tolist())
        code = [
            (file, weights[number])
            for number, file in enumerate(graph.files)
            if (number in linked or use[number] or graph.language(file.path)) and not _HIDDEN.search(file.path)
        ]
        own = {file.path: weight for file, weight in code if file.role == Role.SOURCE}
        return own or {file.path: weight for file, weight in code}

    @cached_property
    def uses(self) -> dict[str, Counter[str]]:
        """For each module the others that it uses, and by how many pairs of symbols."""
        graph, edges = self.graph, self.graph.edges
        kept = edges.is_fact & ~np.isin(edges.kind, _UNAWARE)
        pairs = distinct(edges.source[kept] << 32 | edges.target[kept])
        files = graph.file_of[pairs >> 32] << 32 | graph.file_of[pairs & (2**32 - 1)]
        uses: dict[str, Counter[str]] = {path: Counter() for path in self.weights}
        for pair, count in zip(*(each.tolist() for each in np.unique(files, return_counts=True)), strict=True):
            user, used = graph.files[pair >> 32].path, graph.files[pair & (2**32 - 1)].path
            if user != used and user in uses and used in uses:
                uses[user][used] = count
        return uses

    @cached_property
    def only_requested(self) -> set[tuple[str, str]]:
        """The pairs in `uses` that HTTP alone ties."""
        graph, edges = self.graph, self.graph.edges
        is_request = edges.kind == EDGE_KINDS.index("requests")
        if not is_request.any():
            return set()
        pairs = graph.file_of[edges.source] << 32 | graph.file_of[edges.target]
        alone = np.setdiff1d(pairs[is_request], pairs[~is_request & edges.is_fact]).tolist()
        return {(graph.files[pair >> 32].path, graph.files[pair & (2**32 - 1)].path) for pair in alone}

    @cached_property
    def importers(self) -> dict[str, list[str]]:
        """For each third-party package the modules that import it, the weightiest first."""
        importers: dict[str, list[str]] = {}
        for path in self.by_weight(self.weights):
            for package in self.packages(path):
                importers.setdefault(package, []).append(path)
        return importers

    def by_weight(self, paths: Iterable[str]) -> list[str]:
        return sorted(paths, key=lambda path: (-self.weights[path], path))

    def packages(self, path: str) -> list[str]:
        links = self.graph.links.get(path)
        return [name for name in links.packages if name not in _TYPING_ONLY] if links else []

    def most_used(self, paths: Collection[str], limit: int) -> list[Node]:
        """The types and functions of these modules that most other modules use. A method counts for its type."""
        if not paths:
            return []
        graph, edges = self.graph, self.graph.edges
        inside = np.zeros(len(graph.files), np.bool_)
        inside[[graph.file_numbers[path] for path in paths]] = True
        rows = np.concatenate([graph.edges_into(graph.nodes_in(path)) for path in paths])
        rows = rows[edges.is_fact[rows] & np.isin(graph.kinds[edges.target[rows]], _NAMED_KINDS)]
        users = graph.file_of[edges.source[rows]]
        kept = ~inside[users] & (graph.file_roles[users] == Role.SOURCE)
        targets = distinct(edges.target[rows[kept]] << 32 | users[kept]) >> 32
        counts: Counter[int] = Counter()
        for index, count in Counter(targets.tolist()).most_common(_SYMBOLS_WEIGHED):
            node = graph.node(index)
            owner = graph.find(node.id.rpartition(".")[0]) if "." in node.label else None
            counts[index if owner is None or graph.kinds[owner] not in _NAMED_KINDS else owner] += count
        return [graph.node(index) for index, _ in counts.most_common(limit)]


def folder_of(path: str) -> str:
    """With its closing `/`; the project's own folder is `/`."""
    return f"{path.removesuffix('/').rpartition('/')[0]}/"
