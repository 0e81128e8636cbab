"""One question's reads of the published collections, which never wait long for a store."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from doclea.embeddings.models import Vector
from doclea.memory.index.search import search
from doclea.memory.index.table import TableError
from doclea.memory.published.naming import as_read
from doclea.memory.record import DOCS, Hit, MemoryWeights, Record, RecordFilter
from doclea.query import Query

if TYPE_CHECKING:
    from doclea.memory.index.shared_table import SharedTable
    from doclea.memory.published.collection import PublishedCollection

Found = TypeVar("Found")

# Each candidate costs two requests, so each index is asked for fewer than a local one is.
CANDIDATES = 22


class PublishedReads:
    """All the reads see one version of each table, and together wait for it no longer than its timeout."""

    def __init__(self, collections: Sequence[PublishedCollection], own_projects: Sequence[str]) -> None:
        """The reader's `own_projects` are left out, since their files are newer than what they published."""
        self.collections, self.own_projects = collections, tuple(own_projects)
        self._failures = {each.name: each.failure for each in collections}
        self._patience = {each.name: each.timeout for each in collections}
        self._tables: dict[str, SharedTable] = {}

    @property
    def notes(self) -> list[str]:
        """On what the last read went without."""
        return [
            f"The collection {name} was not searched, so this may be incomplete: {why}"
            for name, why in self._failures.items()
            if why
        ]

    @property
    def versions(self) -> dict[str, str]:
        """Of the tables that have been read."""
        return {name: table.edition for name, table in self._tables.copy().items()}

    def are_at(self, versions: Mapping[str, str]) -> bool:
        """It asks the stores."""
        return not versions or versions == dict(
            self._beside(list, lambda name, table: [(name, table.edition)], [*versions])
        )

    def search(
        self,
        local: Callable[[], list[Hit]],
        query: Query,
        vector: Vector | None,
        wanted: RecordFilter,
        limit: int,
        weights: MemoryWeights,
    ) -> list[Hit]:
        """What `local` finds, and what the collections find meanwhile."""

        def in_table(name: str, table: SharedTable) -> list[Hit]:
            count = max(CANDIDATES, limit // 2)
            hits = search(table, query, vector, self._narrowed(wanted), limit, weights, candidates=count)
            return [replace(hit, record=as_read(hit.record, name)) for hit in hits]

        return self._beside(local, in_table, wanted.collections)

    def select(self, wanted: RecordFilter, limit: int) -> list[Record]:
        def in_table(name: str, table: SharedTable) -> list[Record]:
            return [as_read(row.record, name) for row in table.passing(self._narrowed(wanted), limit)]

        return self._beside(list, in_table, wanted.collections)

    def get(self, id: str, names: Sequence[str]) -> list[Record]:
        def in_table(name: str, table: SharedTable) -> list[Record]:
            project, _, own = id.removeprefix(f"{name}:").partition(":")
            rows = table.named([(project, own), (project, f"{DOCS}:{own}")], [(project, own.rpartition("#")[0])])
            return [record for row in rows if (record := as_read(row.record, name)).id == id]

        return self._beside(list, in_table, names)

    def _narrowed(self, wanted: RecordFilter) -> RecordFilter:
        """Paths are the reader's own, and say nothing of other projects."""
        return RecordFilter(wanted.type, wanted.tags, wanted.min_importance, exclude_projects=self.own_projects)

    def _beside(
        self, local: Callable[[], list[Found]], read: Callable[[str, SharedTable], list[Found]], names: Sequence[str]
    ) -> list[Found]:
        """What `local` finds, and what `read` finds meanwhile in the collections with these `names`, or else in all."""

        def pinned(name: str, table: SharedTable) -> list[Found]:
            return read(name, self._tables.setdefault(name, table))

        chosen = [each for each in self.collections if not names or each.name in names]
        failures = {each.name: self._failures.get(each.name) for each in chosen}
        asked = [
            (each, each.read(partial(pinned, each.name), self._tables.get(each.name)))
            for each in chosen
            if self._patience[each.name] > 0
        ]
        found, started = local(), time.monotonic()
        for collection, future in asked:
            name, why = collection.name, None
            try:
                found += future.result(max(0, started + self._patience[name] - time.monotonic()))
            except TimeoutError:
                why = f"its store did not answer within {collection.timeout:g} s."
            except TableError as error:
                why = "nothing is published at its URI." if "was not found" in str(error) else error.cause
            self._patience[name] = 0 if why else max(1e-3, self._patience[name] - (time.monotonic() - started))
            failures[name] = collection.failure = why
        self._failures = failures
        return found
