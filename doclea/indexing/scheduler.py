"""Decides when each index is updated. Words and graphs are checked before every answer; vectors follow."""

import atexit
import time
from functools import partial
from pathlib import Path

from doclea.embeddings.cross_encoder import CrossEncoder
from doclea.embeddings.embedder import Embedder
from doclea.errors import DocleaError
from doclea.files.stamps import let_stamps_settle
from doclea.files.tree import Listing
from doclea.graph.anchors import AnchorIndex
from doclea.graph.store.code_graph import CodeGraph
from doclea.graph.store.index import CodeSnapshot, unread_files
from doclea.indexing.code import CodeUpdater, Progress, pending_note
from doclea.indexing.communities import Communities
from doclea.indexing.location import mark_in_use
from doclea.indexing.snapshot import Snapshot
from doclea.indexing.tasks import BackgroundTask
from doclea.indexing.vectors import Vectors
from doclea.memory.files.memory_file import CONFLICTED
from doclea.memory.index.catalog import seconds_left
from doclea.memory.library import Library
from doclea.memory.record import COMMITS, DOCS, MEMORIES
from doclea.memory.snapshot import LibrarySnapshot
from doclea.search.matches import prepare_search
from doclea.settings import Settings
from doclea.text.markdown import counted, one_line

# How long a server's call waits for the index before it answers from what there is.
_PATIENCE_SECONDS = 4.0
# A call waits for vectors only if this few are missing: a few seconds' work without a server, less with one.
_FEW_VECTORS, _FEW_VECTORS_IN_SERVER = 1500, 300
_LIBRARY_SECONDS = 0.2
# Communities are rebuilt at once when this part of the project differs, and otherwise once it has been quiet.
_DRIFT = 0.1
_QUIET_SECONDS = 3.0
# With fewer symbols and records than this, that takes about a moment.
_SMALL_PROJECT, _MOMENT_SECONDS = 2000, 0.05
_CLOSING_SECONDS = 10.0


class Scheduler:
    """With `background`, the work is done on other threads and a caller waits only a few seconds for it."""

    def __init__(self, root: Path, settings: Settings, background: bool, progress: Progress | None = None) -> None:
        self._root, self._background = root, background
        self.progress = progress or (lambda stage, done, total: None)
        self._updater = CodeUpdater(root, settings, self.progress)
        self._folder, self._tree, self._code = self._updater.folder, self._updater.tree, self._updater.index
        self._embedder = Embedder(settings.embedding_model, settings.cache_dir)
        self._cross_encoder = CrossEncoder(settings.reranker_model) if settings.reranker_model else None
        self.library = Library(root, self._folder, settings, self._embedder)
        self._collections = (MEMORIES, DOCS, COMMITS, *settings.collections)
        self._vectors = Vectors(self._embedder, self.library, self._code, self._folder)
        self._communities = Communities(self._folder)
        self._anchors: tuple[object, AnchorIndex] = None, AnchorIndex({})
        self._closed = self._updater.closed
        self._last_call = 0.0
        self._grouped: tuple[CodeGraph, int] | None = None
        """The code and the library's generation that the communities were last compared with."""
        self._scanning = BackgroundTask("code index", self._updater.update)
        self._reading = BackgroundTask("library", self._update_library)
        self._warming = BackgroundTask("graph", lambda: prepare_search(self._code.snapshot().graph))
        self._grouping = BackgroundTask("communities", self._group_when_indexed)
        self._embedding = BackgroundTask("vectors", self._embed_in_background, low_priority=True)
        self._maintenance = BackgroundTask("indexes", self._maintain_when_idle, low_priority=True)
        # A thread that is in native code when the interpreter ends aborts the process.
        atexit.register(self.close)
        if background:
            self._embedder.load(wait=0)
            for task in (self._scanning, self._warming, self._reading, self._grouping):
                task.request()

    def snapshot(self, vectors: bool = True, wait: bool = True, count_vectors: bool = False) -> Snapshot:
        """Catch up with the disk, and return what is then indexed. Only a search needs `vectors`, and LanceDB."""
        self._last_call = time.monotonic()
        deadline = self._last_call + _PATIENCE_SECONDS * wait if self._background else None
        if vectors:
            self._embedder.load(wait=0)
        listing, code = self._tree.poll(), self._code.snapshot()
        if self._code.pending(code, listing):
            if self._background:
                self._scanning.request(wait=seconds_left(deadline))
            elif wait:
                self._updater.update()
            listing, code = self._tree.poll(), self._code.snapshot()
        # What a caller has just written must show even if the code took all the time.
        self.library.refresh(listing, _extended(deadline))
        if vectors or count_vectors:
            self.library.update_index(_extended(deadline))
        if self._background and ((library := self.library.snapshot()).pending or library.unindexed):
            self._reading.request()
        if wait or self._background:
            self._regroup(code.graph, deadline)
        else:
            self._communities.load()
        if vectors:
            self._finish_few_vectors(code.graph, deadline)
            if self._cross_encoder:
                self._cross_encoder.load(seconds_left(deadline))
        return self._snapshot(listing, code)

    def prepare(self, question: str) -> None:
        """Start on a new question's vector, on another core, while the disk is checked."""
        self._embedder.prepare_query(question)

    def scan(self, vectors: bool, rebuild: bool) -> None:
        """Bring everything up to date, however long it takes. It leaves nothing for the next start to read again."""
        let_stamps_settle()
        if rebuild:
            self.library.rebuild()
            self._communities.discard()
        # Documents are read meanwhile, or one core would wait for them at the end. A failure comes again below.
        self._updater.update(rebuild, meanwhile=self._reading.request)
        self._reading.join()
        self.purge()
        graph = self._code.snapshot().graph
        self._communities.update(graph, self.library.records())
        if vectors and self._vectors.missing(graph):
            self.progress("Loading the model", 0, 0)
            if not self._embedder.load():
                raise DocleaError(
                    f"Words and graphs are indexed, but the embedding model did not load: {self._embedder.failure}. "
                    "Check the network and the embedding_model setting, or scan with --no-vectors."
                )
            self._vectors.embed_all(graph, partial(self.progress, "Embedding"))
        self.library.maintain()

    def purge(self) -> None:
        """Remove the text of deleted documents and memories from the library's index files."""
        self._update_library()
        self.library.purge()

    def failures(self) -> list[str]:
        failures = {
            "Indexing": self._indexing_failure,
            "Embedding": self._embedding.failure,
            "Loading the embedding model": self._embedder.failure,
            "Loading the reranker model": self._cross_encoder.failure if self._cross_encoder else None,
        }
        failed = [f"{name} failed: {failure}" for name, failure in failures.items() if failure]
        return failed + self.library.snapshot().published.notes

    def close(self) -> None:
        self._closed.set()
        atexit.unregister(self.close)
        # A server's work is taken up by its next start. Nothing else would finish a command's.
        if not self._background:
            self._grouping.join()
        deadline = time.monotonic() + _CLOSING_SECONDS
        self._embedder.settle(_CLOSING_SECONDS)
        for task in (self._reading, self._scanning, self._warming, self._grouping, self._embedding, self._maintenance):
            task.join(seconds_left(deadline))
        for store in (self.library, self._code, self._embedder):
            store.close()

    @property
    def _indexing_failure(self) -> str | None:
        return self._scanning.failure or self._reading.failure or self._grouping.failure

    def _update_library(self) -> None:
        self.library.refresh(self._tree.poll())
        self.library.update_index()

    def _regroup(self, graph: CodeGraph, deadline: float | None) -> None:
        """A caller waits for the first communities, and for later ones only if they take no time."""
        state = graph, self.library.snapshot().generation
        self._communities.load()
        if state == self._grouped and self._communities.is_built:
            return
        self._grouped = state
        if not self._communities.is_built:
            self._grouping.request(wait=seconds_left(deadline))
        elif len(graph) + len(self.library.records()) < _SMALL_PROJECT:
            self._grouping.request(wait=_MOMENT_SECONDS if self._background else None)
        else:
            self._grouping.request()

    def _group_when_indexed(self) -> None:
        self._scanning.join()
        self._reading.join()
        if self._closed.is_set() and self._background:
            return
        self._communities.update(self._code.snapshot().graph, self.library.records(), _DRIFT)
        if self._background:
            self._embedding.request()
            self._maintenance.request()

    def _maintain_when_idle(self) -> None:
        while not self._closed.wait(seconds_left(self._last_call + _QUIET_SECONDS)):
            if time.monotonic() >= self._last_call + _QUIET_SECONDS:
                mark_in_use(self._folder, self._root)
                self._communities.update(self._code.snapshot().graph, self.library.records())
                self.library.maintain()
                return

    def _embed_in_background(self) -> None:
        while not self._closed.is_set() and self._embedder.load():
            if not self._vectors.embed_in_turn(self._code.snapshot().graph):
                break
        self._maintenance.request()

    def _finish_few_vectors(self, graph: CodeGraph, deadline: float | None) -> None:
        missing = self._vectors.missing(graph)
        if not self._embedder.load(seconds_left(deadline)) or not missing:
            return
        if self._background:
            self._embedding.request(wait=seconds_left(deadline) if missing <= _FEW_VECTORS_IN_SERVER else 0)
        elif missing <= _FEW_VECTORS:
            self._vectors.embed_all(graph, partial(self.progress, "Embedding"))

    def _snapshot(self, listing: Listing, code: CodeSnapshot) -> Snapshot:
        library = self.library.snapshot()
        records = library.records()
        if (anchors := self._anchors)[0] is not records:
            anchors = self._anchors = records, AnchorIndex(records)
        view = self._updater.view(listing, code, library.pending_files)
        pending, coverage = view.pending_files, self._vectors.coverage(code.graph)
        return Snapshot(
            **vars(view),
            postings=code.postings,
            workspace=self._code.workspace,
            code_vectors=self._vectors.code,
            library=library,
            collections=self._collections,
            anchors=anchors[1],
            entities=self._communities.graph,
            embedder=self._embedder,
            cross_encoder=self._cross_encoder,
            vector_coverage=coverage,
            is_complete=not pending and not library.pending and coverage == 1 and self._communities.is_built,
            index_notes=tuple(self._notes(library, pending, unread_files(code, listing) if pending else 0, coverage)),
        )

    def _notes(self, library: LibrarySnapshot, pending: int, unread: int, coverage: float) -> list[str]:
        notes = []
        if failure := self._indexing_failure:
            notes.append(f"Indexing failed: {one_line(failure)}")
        if pending:
            notes.append(pending_note(pending) + f" {unread:,} of them are not read yet." * (0 < unread < pending))
        elif library.pending:
            notes.append("Still indexing: commit messages are pending.")
        elif library.unindexed:
            notes.append(f"Still indexing: {counted(library.unindexed, 'record')} pending, so this may be incomplete.")
        elif not self._communities.is_built:
            notes.append("Still indexing: the communities are pending.")
        if conflicted := [path for path, why in library.memory_problems.items() if why == CONFLICTED]:
            memories = counted(len(conflicted), "memory", "memories")
            notes.append(f"Left out for a merge conflict: {memories}, as in {one_line(conflicted[0], 200)}.")
        if self._embedder.failure:
            notes.append("The embedding model did not load, so this is from words and graphs only. Run doclea doctor.")
        elif coverage < 1 and not pending:
            notes.append(f"Vectors are {int(coverage * 100)}% ready; the rest is found by words and graphs.")
        elif not self._embedder.is_loaded and not pending:
            notes.append("The embedding model is still loading, so this is from words and graphs only.")
        if self._cross_encoder and not self._cross_encoder.is_loaded:
            state = f"did not load ({one_line(failure)})" if (failure := self._cross_encoder.failure) else "is loading"
            notes.append(f"The reranker model {state}, so it had no say in this.")
        return notes


def _extended(deadline: float | None) -> float | None:
    return deadline and max(deadline, time.monotonic() + _LIBRARY_SECONDS)
