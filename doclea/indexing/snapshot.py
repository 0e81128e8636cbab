"""What a question is answered from."""

from dataclasses import dataclass

from doclea.embeddings.cross_encoder import CrossEncoder
from doclea.embeddings.embedder import Embedder
from doclea.graph.anchors import AnchorIndex
from doclea.graph.entities import EntityGraph
from doclea.graph.store.postings import Postings
from doclea.graph.store.tables import StoredWorkspace
from doclea.indexing.code import CodeView
from doclea.memory.snapshot import LibrarySnapshot
from doclea.search.vectors import CodeVectors


@dataclass(frozen=True)
class Snapshot(CodeView):
    """The indexes, just checked against the disk. Any number of threads may read one, with no lock."""

    postings: Postings
    workspace: StoredWorkspace
    """For resolving other versions of files. It may be newer than the graph."""
    code_vectors: CodeVectors
    library: LibrarySnapshot
    collections: tuple[str, ...]
    anchors: AnchorIndex
    entities: EntityGraph
    embedder: Embedder
    cross_encoder: CrossEncoder | None
    vector_coverage: float
    is_complete: bool
    index_notes: tuple[str, ...]

    @property
    def notes(self) -> tuple[str, ...]:
        """What the reader must know of an unfinished index and, after a search, of collections that did not answer."""
        return *self.index_notes, *self.library.published.notes
