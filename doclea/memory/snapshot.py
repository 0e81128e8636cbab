"""The library at one moment."""

import heapq
from collections.abc import Mapping
from dataclasses import dataclass, replace

from doclea.embeddings.models import Vector
from doclea.errors import DocleaError
from doclea.memory.files.fields import seconds_of
from doclea.memory.files.store import MemoryStore
from doclea.memory.index.catalog import Contents
from doclea.memory.index.filters import record_test
from doclea.memory.index.indexer import Indexed, Indexer
from doclea.memory.index.rows import Row
from doclea.memory.index.search import search
from doclea.memory.index.table import Table
from doclea.memory.published.reading import PublishedReads
from doclea.memory.record import MEMORIES, Hit, MemoryWeights, Record, RecordFilter
from doclea.query import Query

_EVERYTHING = RecordFilter()
_DEFAULT_WEIGHTS = MemoryWeights()


@dataclass(frozen=True)
class LibrarySnapshot:
    """Any number of threads may read one, with no lock."""

    files: MemoryStore
    published: PublishedReads
    _contents: Contents
    _indexed: Indexed
    _indexer: Indexer

    @property
    def generation(self) -> int:
        """It changes whenever a record does."""
        return self._contents.generation

    @property
    def pending(self) -> int:
        """Files and commits that are not read yet."""
        return self._contents.pending

    @property
    def pending_files(self) -> int:
        return self._contents.pending_files

    @property
    def unindexed(self) -> int:
        """Records that are read, and that a search does not find yet."""
        return len(self._indexed.unwritten)

    @property
    def problems(self) -> dict[str, str]:
        """By path, what is wrong with each file that could not be read in full."""
        return dict(self._contents.problems.values())

    @property
    def memory_problems(self) -> dict[str, str]:
        """Those of the `problems` that are in a memory's file."""
        return dict(problem for key, problem in self._contents.problems.items() if key.startswith(f"{MEMORIES}:"))

    def vector_counts(self) -> tuple[int, int]:
        """About how many passages have a vector, and how many there are."""
        return self._indexed.vector_counts

    def records(self) -> Mapping[str, Record]:
        return self._contents.records

    def get(self, id: str) -> Record:
        if record := self.records().get(id):
            return record
        if not (names := [each.name for each in self.published.collections if id.startswith(f"{each.name}:")]):
            return self.files.get(id)
        if found := self.published.get(id, names):
            return found[0]
        raise DocleaError(" ".join(self.published.notes) or f"Nothing is published as {id[:200]!r}. Search to find it.")

    def select(self, filter: RecordFilter = _EVERYTHING, limit: int = 30) -> list[Record]:
        """Newest first. A published collection is listed only if the filter names it."""
        chosen = self._passing(filter)
        if filter.collections:
            chosen += self.published.select(filter, limit)
        return heapq.nsmallest(limit, chosen, lambda each: (-seconds_of(each.updated), each.path, each.start_line))

    def search(
        self,
        query: Query,
        vector: Vector | None,
        filter: RecordFilter = _EVERYTHING,
        limit: int = 30,
        weights: MemoryWeights = _DEFAULT_WEIGHTS,
    ) -> list[Hit]:
        """Best first. A filter chooses among the records and never changes their relevance."""
        own = filter
        if filter.paths or filter.exclude_paths:
            own = replace(filter, ids=frozenset(each.id for each in self._passing(filter)))

        def in_table(table: Table) -> list[Hit]:
            return search(table, query, vector, own, limit, weights, self._is_current)

        def local() -> list[Hit]:
            return self._indexer.read(self._indexed, in_table) or []

        if filter.ids is not None:  # They are among the project's own records.
            return local()
        hits = self.published.search(local, query, vector, filter, limit, weights)
        return sorted(hits, key=lambda hit: -hit.relevance)[:limit]

    def _passing(self, wanted: RecordFilter) -> list[Record]:
        return list(filter(record_test(wanted), self.records().values()))

    def _is_current(self, row: Row) -> bool:
        """The table may lag behind the files, and old text is never served."""
        return self.records().get(row.record.id) == row.record
