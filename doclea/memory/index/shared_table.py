"""A table that many projects write to and that is read across a network, where each request counts."""

import base64
import zlib
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from functools import cached_property, partial
from itertools import chain
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from doclea.embeddings.models import Vector
from doclea.memory.index.rows import Row
from doclea.memory.index.table import VECTOR_TRAINING, Table, rows_in, translated_errors
from doclea.memory.index.threads import on_a_thread
from doclea.memory.record import RecordFilter

# A table with more records than this is large, and this many of them stand for it in its statistics.
_SAMPLE = 5000
# A term that fewer records of the sample hold is rare, and cheap to count exactly.
_COMMON = 4
# A question fetches whole partitions of the vector index, so they have few passages and those have few bits.
# Larger partitions also lose recall, since LanceDB probes those of mixed subjects last.
_PARTITION, _BITS = 250, 5
# A new reader needs a few requests for each fragment that it takes a row from.
_FRAGMENT_ROWS = 50_000
# Every search reads all the rows that are not indexed yet.
_UNINDEXED_ROWS, _FURTHER_FRAGMENTS = 200, 5


class _Statistics(msgspec.Struct):
    """What scores rest on, as of the last `optimize`. A large table has them in its schema, so no reader scans it."""

    totals: list[list[float]]
    frequencies: dict[str, int]


class SharedTable(Table):
    @property
    def edition(self) -> str:
        """The version, and what tells this table from one that is published anew in its place."""
        return f"{self.labels.get('id')} {self.version}"

    @cached_property
    def totals(self) -> NDArray[np.float64]:
        return np.array(self._statistics.totals) if self._statistics else super().totals

    def frequency(self, term: str) -> int:
        return (self._statistics and self._statistics.frequencies.get(term)) or super().frequency(term)

    @translated_errors()
    def prepare(self) -> None:
        """Load the parts of the indexes that every search needs."""
        searches = [self._matching(["\0"]).select(["_score"])]
        if self._width:
            searches.append(self._nearest(np.ones(self._width, np.float32)).nprobes(1))
        self._results([search.limit(1) for search in searches])

    def candidates(self, terms: Sequence[str], vector: Vector | None, wanted: RecordFilter, count: int) -> list[Row]:
        """The rare terms are counted meanwhile, since scoring will ask for each."""
        rare = [term for term in terms if self._statistics and term not in self._statistics.frequencies]
        counting = [on_a_thread(partial(self.frequency, term)) for term in rare]
        rows = super().candidates(terms, vector, wanted, count)
        for each in counting:
            each.result()
        return rows

    @translated_errors()
    def projects(self) -> set[str]:
        return set(self._select(["project"])["project"].to_pylist())

    @translated_errors()
    def of_project(self, project: str) -> list[Row]:
        from lancedb.expr import col

        return rows_in(self._select(self._read, col("project") == project))

    @translated_errors()
    def is_worth_optimizing(self) -> bool:
        """That may rewrite whole indexes, so a large table waits until its new rows slow its readers down."""
        if not self._statistics:
            return True
        fragments = self._table.stats()["fragment_stats"]["num_fragments"]
        usual = self._table.count_rows() / _FRAGMENT_ROWS
        return self.unindexed()[0] > _UNINDEXED_ROWS or fragments > usual + _FURTHER_FRAGMENTS

    @translated_errors()
    def optimize(self, keep: timedelta, purge: bool = False) -> None:
        """Others may be writing meanwhile. A large table keeps deleted rows in its files, unless told to `purge`."""
        from lancedb.index import Bitmap, BTree

        totals, table = self._count(), self._database.open_table(self._name)
        is_large = totals[0].sum() > _SAMPLE
        compaction: dict[str, float] = {"target_rows_per_fragment": _FRAGMENT_ROWS}
        if purge or not is_large:
            compaction["materialize_deletions_threshold"] = 0.0
        table.optimize(cleanup_older_than=keep, compaction_options=compaction)
        # Filters get indexes too, since a scan would cross the network.
        names = {index.name for index in table.list_indices()}
        for column in ("kind", "project", "is_replaced", "type", "name", "path"):
            if f"{column}_idx" not in names:
                table.create_index(column, config=BTree() if column in ("name", "path") else Bitmap())
        self._index_vectors(table, totals)
        if is_large or self._statistics:
            saved = _encoded(_Statistics(totals.tolist(), _common_terms(table))) if is_large else None
            table.update_field_metadata({"path": "terms", "metadata": {"statistics": saved}})

    @cached_property
    @translated_errors()
    def _statistics(self) -> _Statistics | None:
        saved = (self._schema.field("terms").metadata or {}).get(b"statistics")
        return msgspec.json.decode(zlib.decompress(base64.b64decode(saved)), type=_Statistics) if saved else None

    def _vector_index(self, passages: int) -> Any:
        """LanceDB would count partitions by rows and then split them by passages, at a request for each vector."""
        from lancedb.index import IvfRq

        partitions = {"num_partitions": passages // _PARTITION, "target_partition_size": _PARTITION * 3 // 2}
        return IvfRq(num_bits=_BITS, **partitions, **VECTOR_TRAINING)

    def _results(self, searches: Sequence[Any]) -> list[Any]:
        return [each.result() for each in [on_a_thread(search.to_arrow) for search in searches]]


def _common_terms(table: Any) -> dict[str, int]:
    """About how many records hold each."""
    records = table.count_rows()
    places = np.random.default_rng(0).choice(records, min(records, _SAMPLE), replace=False)
    sample = table.take_offsets(sorted(places.tolist())).select(["terms"]).to_arrow()["terms"].to_pylist()
    counts = Counter(chain.from_iterable(set(each.split()) for each in sample))
    return {term: count * records // len(sample) for term, count in sorted(counts.items()) if count >= _COMMON}


def _encoded(statistics: _Statistics) -> str:
    return base64.b64encode(zlib.compress(msgspec.json.encode(statistics))).decode()
