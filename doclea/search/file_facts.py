"""What is known of each file whatever the question."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from doclea.arrays import Nodes, Scores, distinct, scaled
from doclea.files.roles import Role, is_migration
from doclea.graph.model import CALLABLE_KINDS
from doclea.graph.store.code_graph import CodeGraph
from doclea.graph.store.units import KINDS

_CALLABLE = [KINDS.index(kind) for kind in CALLABLE_KINDS]
_DEEP = 4
# A file that uses the matching one is less often the answer than a file that the matching one uses.
_BACKWARD = 0.5


@dataclass(frozen=True)
class FileFacts:
    roles: np.ndarray
    centrality: Scores
    depth: Scores
    is_inert: np.ndarray
    is_migration: np.ndarray
    _users: Nodes
    _used: Nodes
    _link_weights: Scores

    def from_neighbours(self, scores: Scores) -> Scores:
        """What reaches each file from those that it uses or is used by."""
        forward = np.bincount(self._used, scores[self._users] * self._link_weights, len(scores))
        backward = np.bincount(self._users, scores[self._used] * self._link_weights, len(scores))
        return scaled(forward + _BACKWARD * backward)


@lru_cache(maxsize=1)
def file_facts(graph: CodeGraph) -> FileFacts:
    count = len(graph.files)
    source, target = (graph.file_of[nodes] for nodes in graph.pairs())
    links = distinct((source << 32 | target)[source != target])
    users, used = links >> 32, links & (2**32 - 1)
    uses = np.bincount(used, minlength=count)
    degree = 1 + uses + np.bincount(users, minlength=count)
    has_body = np.isin(graph.kinds, _CALLABLE) & ~graph.units["is_stub"]
    depth = np.array([file.path.count("/") for file in graph.files], np.float32)
    return FileFacts(
        # A test client or runner that the product itself uses is part of the product.
        roles=np.where((graph.file_roles == Role.TEST) & (uses > 0), Role.SOURCE, graph.file_roles),
        centrality=scaled(np.log1p(uses)),
        depth=np.clip((depth - np.median(depth)) / _DEEP, -0.5, 0.5) + 0.5,
        is_inert=np.bincount(graph.file_of, has_body, count) == 0,
        is_migration=np.array([is_migration(file.path) for file in graph.files]),
        _users=users,
        _used=used,
        _link_weights=(1 / np.sqrt(degree[users] * degree[used])).astype(np.float32),
    )
