"""All of a project's indexes. Words and graphs come first and are checked before every answer; vectors follow."""

import atexit
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from filelock import FileLock

from doclea.context.view import View, pending_note
from doclea.embeddings.cross_encoder import CrossEncoder
from doclea.embeddings.embedder import Embedder
from doclea.errors import DocleaError
from doclea.files.tree import FileTree, Listing
from doclea.graph.anchors import AnchorIndex
from doclea.graph.code.graph import CodeGraph
from doclea.graph.code.index import CodeIndex, Snapshot, unread_files
from doclea.graph.code.vectors import CodeVectors
from doclea.memory.library import Library
from doclea.memory.record import COMMITS, DOCS, MEMORIES
from doclea.settings import Settings
from doclea.text.markdown import one_line
from doclea.upkeep.chores import Chore
from doclea.upkeep.communities import Communities
from doclea.upkeep.location import index_folder, mark_in_use
from doclea.workers import usable_cores

Progress = Callable[[str, int, int], None]
"""Told the stage, how much of it is done, and how much there is."""

# How long a server's call waits for the index before it answers from what there is.
_PATIENCE_SECONDS = 4.0
# A call waits for vectors only if this few are missing: a few seconds' work without a server, less with one.
_FEW_VECTORS, _FEW_VECTORS_BEHIND = 1500, 300
_VECTOR_BATCH = 16
# Communities are rebuilt at once when this part of the project differs, and otherwise once it has been quiet.
_DRIFT = 0.1
_QUIET_SECONDS = 3.0
# A file that was written a moment ago has no settled stamp, and one that keeps changing never gets one.
_SCAN_PASSES = 3
_CLOSING_SECONDS = 10.0


class Indexes:
    """With `background`, the work is done on other threads and a caller waits only a few seconds for it."""

    def __init__(self, root: Path, settings: Settings, background: bool, progress: Progress | None = None) -> None:
        self._root, self._background = root, background
        self._progress = progress or (lambda stage, done, total: None)
        self._folder = index_folder(settings.cache_dir, root)
        self.tree = FileTree(root, settings.ignore, [settings.cache_dir, settings.data_dir])
        self.embedder = Embedder(settings.embedding_model, settings.cache_dir)
        self._cross_encoder = CrossEncoder(settings.reranker_model) if settings.reranker_model else None
        self.code = CodeIndex(self.tree, self._folder)
        self.library = Library(root, self._folder, settings, self.embedder)
        self._collections = (MEMORIES, DOCS, COMMITS, *settings.collections)
        self._code_vectors = CodeVectors(self.embedder)
        self._communities = Communities(self._folder)
        self._anchors = -1, AnchorIndex({})
        self._closed = threading.Event()
        self._last_call = 0.0
        self._settled: tuple[CodeGraph, int] | None = None
        self._words = Chore("index", self._keep_up)
        self._vectors = Chore("vectors", self._embed_behind, low_priority=True)
        self._tidying = Chore("communities", self._tidy_when_quiet, low_priority=True)
        self._opening = Chore("library", lambda: self.library.refresh(self.tree.poll()))
        # A thread that is in native code when the interpreter ends aborts the process.
        atexit.register(self.close)
        if background:
            # Opening the library is mostly importing, and opening the code index mostly sorting, so they overlap.
            self._opening.request()
            self._words.request()

    def current(self, vectors: bool = True, wait: bool = True) -> View:
        """Catch up with the disk. A caller that needs no `vectors` does not wait for the model."""
        self._last_call = time.monotonic()
        deadline = self._last_call + _PATIENCE_SECONDS * wait
        if vectors:
            self.embedder.load(wait=0)
        listing, snapshot = self.tree.poll(), self.code.snapshot()
        if self.code.pending(snapshot, listing) or not self._communities.is_built:
            if self._background:
                self._words.request(wait=_left(deadline))
            elif wait:
                self._update_words()
            listing, snapshot = self.tree.poll(), self.code.snapshot()
        # What a caller has just written must show even if the code took all the time.
        self.library.refresh(listing, max(deadline, time.monotonic() + 0.2) if self._background else None)
        if vectors:
            self._finish_few_vectors(snapshot.graph, deadline if self._background else None)
            if self._cross_encoder:
                self._cross_encoder.load(_left(deadline) if self._background else None)
        if self._settled != (snapshot.graph, self.library.generation) and wait:
            self._settled = snapshot.graph, self.library.generation
            if self._background:
                self._words.request(wait=0.05 if len(snapshot.graph) < 2000 else 0)
            else:
                self._communities.update(snapshot.graph, self.library.records(), _DRIFT)
        if not (wait or self._background):
            self._communities.load()
        return self._view(listing, snapshot)

    def prepare(self, question: str) -> None:
        """Start on a new question's vector and its cosines, on another core, while the disk is checked."""
        if (vector := self.embedder.prepare_query(question)) and not vector.done():
            vector.add_done_callback(lambda done: self._code_vectors.prepare(done.result()))

    def scan(self, vectors: bool, rebuild: bool) -> None:
        """Bring everything up to date, however long it takes."""
        if rebuild:
            self.library.rebuild()
            self._communities.discard()
        self._update_words(rebuild)
        self._communities.update(self.code.snapshot().graph, self.library.records())
        if vectors and self._missing_vectors(self.code.snapshot().graph):
            self._progress("Loading the model", 0, 0)
            if not self.embedder.load():
                raise DocleaError(
                    f"Words and graphs are indexed, but the embedding model did not load: {self.embedder.failure}. "
                    "Check the network and the embedding_model setting, or scan with --no-vectors."
                )
            self._embed_all(self.code.snapshot().graph)
        self.library.maintain()

    def is_complete(self, view: View) -> bool:
        return not view.pending_files and view.vector_coverage == 1 and self._communities.is_built

    def failures(self) -> list[str]:
        failures = {
            "Indexing": self._words.failure,
            "Embedding": self._vectors.failure,
            "Loading the embedding model": self.embedder.failure,
            "Loading the reranker model": self._cross_encoder.failure if self._cross_encoder else None,
        }
        return [f"{name} failed: {failure}" for name, failure in failures.items() if failure]

    def close(self) -> None:
        self._closed.set()
        atexit.unregister(self.close)
        deadline = time.monotonic() + _CLOSING_SECONDS
        self.embedder.settle(_left(deadline))
        for chore in (self._opening, self._words, self._vectors, self._tidying):
            chore.join(_left(deadline))
        for store in (self.library, self.code, self.embedder):
            store.close()

    def _update_words(self, rebuild: bool = False) -> None:
        for attempt in range(_SCAN_PASSES):
            if not (rebuild and attempt == 0) and not self.code.pending(self.code.snapshot(), self.tree.poll()):
                break
            time.sleep(0.025 * attempt)
            for step in self.code.update(rebuild and attempt == 0):
                self._progress(*step)
                if self._closed.is_set():
                    return
        self.library.refresh(self.tree.poll())
        self._communities.update(self.code.snapshot().graph, self.library.records(), _DRIFT)

    def _keep_up(self) -> None:
        self.embedder.load(wait=0)
        mark_in_use(self._folder, self._root)
        self._update_words()
        self._vectors.request()
        self._tidying.request()

    def _tidy_when_quiet(self) -> None:
        while not self._closed.wait(_left(self._last_call + _QUIET_SECONDS)):
            if time.monotonic() >= self._last_call + _QUIET_SECONDS:
                self._communities.update(self.code.snapshot().graph, self.library.records())
                self.library.maintain()
                return

    def _embed_behind(self) -> None:
        """Servers on one project take turns, a batch each, and find each other's vectors in the shared cache."""
        while not self._closed.is_set() and self.embedder.load():
            self._folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self._folder / "vectors.lock"):
                if not self._embed_batch(self.code.snapshot().graph):
                    break
        self._tidying.request()

    def _embed_batch(self, graph: CodeGraph) -> int:
        return self.library.embed_pending(_VECTOR_BATCH) or self._code_vectors.embed_pending(graph, _VECTOR_BATCH)

    def _embed_all(self, graph: CodeGraph) -> None:
        stop = threading.Event()

        def embed() -> None:
            while not stop.is_set() and self._embed_batch(graph):
                self._progress("Embedding", *self._vector_counts(graph))

        with ThreadPoolExecutor(usable_cores()) as threads:
            try:
                for thread in [threads.submit(embed) for _ in range(usable_cores())]:
                    thread.result()
            finally:
                stop.set()

    def _finish_few_vectors(self, graph: CodeGraph, deadline: float | None) -> None:
        is_loaded = self.embedder.load(None if deadline is None else _left(deadline))
        if not is_loaded or not (missing := self._missing_vectors(graph)):
            return
        if deadline is not None:
            self._vectors.request(wait=_left(deadline) if missing <= _FEW_VECTORS_BEHIND else 0)
        elif missing <= _FEW_VECTORS:
            self._embed_all(graph)

    def _vector_counts(self, graph: CodeGraph) -> tuple[int, int]:
        code, prose = self._code_vectors.counts(graph), self.library.vector_counts()
        return code[0] + prose[0], code[1] + prose[1]

    def _missing_vectors(self, graph: CodeGraph) -> int:
        done, total = self._vector_counts(graph)
        return total - done

    def _view(self, listing: Listing, snapshot: Snapshot) -> View:
        generation = self.library.generation
        if self._anchors[0] != generation:
            self._anchors = generation, AnchorIndex(self.library.records())
        pending = self.code.pending(snapshot, listing) + self.library.pending
        done, total = self._vector_counts(snapshot.graph)
        coverage = 1.0 if done >= total else min(0.999, round(done / total, 3))
        return View(
            root=self._root,
            graph=snapshot.graph,
            postings=snapshot.postings,
            lines=partial(self.code.lines, snapshot.graph),
            code_vectors=self._code_vectors,
            library=self.library,
            collections=self._collections,
            generation=generation,
            anchors=self._anchors[1],
            entities=self._communities.graph,
            embedder=self.embedder,
            cross_encoder=self._cross_encoder,
            pending_files=pending,
            vector_coverage=coverage,
            notes=tuple(self._notes(pending, unread_files(snapshot, listing) if pending else 0, coverage)),
        )

    def _notes(self, pending: int, unread: int, coverage: float) -> list[str]:
        notes = []
        if self._words.failure:
            notes.append(f"Indexing failed: {one_line(self._words.failure)}")
        if pending:
            notes.append(pending_note(pending) + f" {unread:,} of them are not read yet." * (0 < unread < pending))
        elif not self._communities.is_built:
            notes.append("Still indexing: the communities are pending.")
        if self.embedder.failure:
            notes.append("The embedding model did not load, so this is from words and graphs only. Run doclea doctor.")
        elif coverage < 1 and not pending:
            notes.append(f"Vectors are {int(coverage * 100)}% ready; the rest is found by words and graphs.")
        elif not self.embedder.is_loaded and not pending:
            notes.append("The embedding model is still loading, so this is from words and graphs only.")
        if self._cross_encoder and not self._cross_encoder.is_loaded:
            notes.append("The reranker model is not loaded, so it had no say in this. See status.")
        return notes


def _left(deadline: float) -> float:
    return max(0.0, deadline - time.monotonic())
