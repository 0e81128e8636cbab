"""A project's memories, documents and commits: keeping them read and indexed, and changing the memories."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from doclea.embeddings.embedder import Embedder
from doclea.errors import DocleaError
from doclea.files.git import git_folders
from doclea.files.tree import Listing
from doclea.memory.files.store import MemoryStore
from doclea.memory.index.catalog import Catalog
from doclea.memory.index.indexer import Indexer
from doclea.memory.index.search import similar_memories
from doclea.memory.index.succession import is_decision_record, link_name
from doclea.memory.published.naming import project_name
from doclea.memory.published.reading import PublishedReads
from doclea.memory.record import COMMITS, DOCS, MEMORIES, Record, Stored
from doclea.memory.snapshot import LibrarySnapshot
from doclea.memory.sources.base import Source
from doclea.memory.sources.commits import CommitSource
from doclea.memory.sources.folders import CollectionSource, DocumentSource, MemorySource
from doclea.settings import Settings, project_key

_TABLES = "library"
# Each batch of vectors is a commit to the table, which costs as much as embedding a dozen passages.
_PASSAGES_PER_COMMIT = 200
# How long storing a memory waits for the table, in which it looks for similar ones.
_STORE_SECONDS = 4.0


class Library:
    """Safe to share between threads, and to open in several processes at once. Only its index needs LanceDB."""

    def __init__(self, root: Path, index_dir: Path, settings: Settings, embedder: Embedder) -> None:
        self.files = MemoryStore(root, settings)
        self._memories = [MemorySource(folder) for folder in self.files.folders.values()]
        self._documents = DocumentSource(root)
        self._sources: list[Source] = [
            *self._memories,
            self._documents,
            *(
                CollectionSource(folder, name)
                for name, folder in settings.collections.items()
                if isinstance(folder, Path)
            ),
            CommitSource(root, settings.max_commits),
        ]
        uris = {name: uri for name, uri in settings.collections.items() if isinstance(uri, str)}
        if taken := uris.keys() & {MEMORIES, DOCS, COMMITS}:
            raise DocleaError(f"Rename the collection {min(taken)} in your settings, since that name is Doclea's own.")
        self._published, self._published_as = [], []
        if uris:
            from doclea.memory.published.collection import PublishedCollection

            key, timeout = embedder.model_key, settings.collection_timeout
            self._published = [PublishedCollection.shared(name, uri, key, timeout) for name, uri in uris.items()]
            self._published_as = [project_name(root)]
        self._catalog = Catalog(self._sources, index_dir / "records.msgpack")
        self._indexer = Indexer(self._catalog, index_dir / _TABLES, embedder, _main_tables(root, index_dir))

    def refresh(self, listing: Listing, deadline: float | None = None) -> None:
        """Read what has changed. What is not done by `deadline`, a `time.monotonic()`, is left out and pending."""
        self._documents.listing = listing
        self._catalog.refresh(self._sources, deadline)
        self.files.remove_unfinished()

    def update_index(self, deadline: float | None = None) -> None:
        """Make what has been read searchable."""
        for collection in self._published:
            collection.prepare()
        self._indexer.update(deadline)

    def snapshot(self) -> LibrarySnapshot:
        published = PublishedReads(self._published, self._published_as)
        return LibrarySnapshot(self.files, published, self._catalog.contents, self._indexer.latest, self._indexer)

    def records(self) -> Mapping[str, Record]:
        return self._catalog.contents.records

    def get(self, id: str) -> Record:
        return self.snapshot().get(id)

    def vector_counts(self) -> tuple[int, int]:
        return self._indexer.latest.vector_counts

    def embed_pending(self) -> int:
        """Give vectors to a batch of passages, the most valuable first. Returns 0 when there are no more."""
        return self._indexer.embed(_PASSAGES_PER_COMMIT)

    def maintain(self) -> None:
        """Save and compact the index. It costs nothing when there is nothing to do."""
        self._catalog.save()
        self._indexer.optimize()

    def purge(self) -> None:
        """Leave no text on disk that the sources no longer hold."""
        self._catalog.save()
        self._indexer.purge()

    def store(self, **fields: Any) -> Stored:
        """See `MemoryStore.store`."""
        self._refuse_document(fields.get("id"))
        written, created = self.files.store(**fields, link_to=self._link_to)
        records = self._catalog.refresh(self._memories, None).records
        record = records.get(written.id, written)
        indexed = self._indexer.update(time.monotonic() + _STORE_SECONDS)
        similar = self._indexer.read(indexed, lambda table: similar_memories(table, record)) or []
        return Stored(record, [each for each in similar if records.get(each[0].id) == each[0]], created)

    def delete(self, id: str, forever: bool = False) -> None:
        self._refuse_document(id)
        self.files.delete(id, forever)
        self._catalog.refresh(self._memories, None)

    def rebuild(self) -> None:
        """Throw the index away. The next `refresh` reads every file again."""
        self._catalog.clear()
        self._indexer.clear()

    def close(self) -> None:
        self._catalog.save()

    def _refuse_document(self, id: str | None) -> None:
        if id and any(id.startswith(f"{each.name}:") for each in self._published):
            raise DocleaError(f"{id[:200]} is published by another project. Change it there, and publish that again.")
        if (record := self.records().get(id or "")) and record.collection != MEMORIES:
            raise DocleaError(f"{id} is read where it lies and is not a memory. Change {record.path or 'git'} itself.")

    def _link_to(self, reference: str) -> str | None:
        """A memory may supersede a decision record, named by its id or its path."""
        by_path = (each for each in self.records().values() if each.path == reference and is_decision_record(each))
        target = self.records().get(reference) or next(by_path, None)
        if target is None or target.collection == MEMORIES:
            return None
        if not is_decision_record(target):
            raise DocleaError(f"Take {reference!r} out of supersedes: name another memory or a decision record.")
        return link_name(target)


def _main_tables(root: Path, index_dir: Path) -> Path | None:
    """For a linked work tree, where the tables of the main one are."""
    top, own, shared = git_folders(root) or (root, root, root)
    return None if own == shared else index_dir.parent / project_key(shared.parent / root.relative_to(top)) / _TABLES
