"""What code search reads."""

from collections.abc import Callable
from dataclasses import dataclass

from doclea.embeddings.embedder import Embedder
from doclea.graph import Lines
from doclea.graph.store.code_graph import CodeGraph
from doclea.graph.store.postings import Postings
from doclea.search.vectors import CodeVectors


@dataclass(frozen=True)
class Corpus:
    graph: CodeGraph
    postings: Postings
    lines: Lines
    vectors: CodeVectors
    embedder: Embedder
    allowed: Callable[[str], bool] | None = None
    """Tests a path against the request's filters; None if there are none."""
