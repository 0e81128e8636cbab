"""A LanceDB table of records, on the local disk or on object storage. Only it and `SharedTable` know the columns.

A row is a record, with a vector for each of its passages. LanceDB ranks a row by the best of them.
"""

import math
import operator
import os
import re
import threading
import zlib
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta
from functools import cached_property, reduce
from itertools import chain
from typing import Any, Self

import msgspec
import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from doclea.embeddings.models import Vector
from doclea.memory.index.catalog import code_version
from doclea.memory.index.filters import filter_expressions, tag_text
from doclea.memory.index.rows import Kind, Row, Vectors
from doclea.memory.index.succession import link_name
from doclea.memory.record import Record, RecordFilter
from doclea.text.markdown import one_line
from doclea.text.sentences import Span

FORMAT = 1
"""Published tables outlive a release. Raise this when their columns change, or the way that text becomes terms."""

Named = tuple[str, str]
"""A project, and a name or path in it."""

_KEY = ["project", "id"]
_COLUMNS = {
    # What tells whether the row and its vectors are up to date.
    **{"version": "uint64", "text_key": "int64", "is_embedded": "bool"},
    # For filters.
    **{"collection": "string", "type": "string", "tags": "string", "importance": "double", "is_replaced": "bool"},
    **{"name": "string", "path": "string"},
    # For the statistics that scores rest on.
    **{"kind": "int8", "passages": "int32", "length": "int32"},
    # `terms` is for the full-text index. `body` is all of the row but its vectors, since each column costs a request.
    **{"terms": "string", "body": "binary"},
}
_BODY = msgspec.msgpack.Decoder(tuple[Record, tuple[Span, ...], str])
# With fewer passages than this, comparing all the vectors is as quick as an index.
_INDEXED_PASSAGES = 2000
# The vector index is trained again each time the table has grown so many times.
_GROWTH = 4
VECTOR_TRAINING = {"distance_type": "cosine", "sample_rate": 40, "max_iterations": 15}
# Compaction leaves fragments of this many rows alone, so that its cost does not grow with the table.
_FRAGMENT_ROWS = 5000
_INNERMOST = re.compile(r'<Message>([^<]+)|message: "([^"]+)')
_CACHE_BYTES = 128 * 2**20
_REMEMBERED_TERMS, _REMEMBERED_PASSAGES = 10_000, 5000
# Counting this many terms once takes about as long as asking the index for those of a dozen questions.
_COUNTED_TERMS = 600_000


class TableError(Exception):
    """The table is missing or damaged, or cannot be written."""

    @property
    def cause(self) -> str:
        """In a few words. Lance nests what the store or the system said deep inside a dump of its own errors."""
        said = _INNERMOST.findall(str(self))
        return one_line("".join(said[-1]) if said else str(self), 300).rstrip(".") + "."


@contextmanager
def translated_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Lance and Arrow report damage under many names.
        raise TableError(str(error)) from error


def import_lancedb() -> Any:
    """As late as can be, since it takes as long as all the rest of a start."""
    os.environ.setdefault("LANCEDB_LOG", "off")
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # Arrow's own keeps what is freed.
    import lancedb

    return lancedb


@translated_errors()
def connect(uri: str, options: Mapping[str, str] | None = None) -> Any:
    lancedb = import_lancedb()
    if uri.startswith("file://"):  # LanceDB would take `%20` in it for part of a name.
        from urllib.request import url2pathname

        uri = url2pathname(uri.removeprefix("file://"))
    return lancedb.connect(uri, storage_options=options, session=lancedb.Session(_CACHE_BYTES, _CACHE_BYTES // 4))


def row_version(record: Record) -> int:
    return int(record.version, 16) ^ code_version("text/terms.py", "text/sentences.py", "memory/index/rows.py")


class Table:
    """One version of a table, for any number of threads. A write leaves it as it is, and makes the next version."""

    @translated_errors()
    def __init__(self, database: Any, name: str, model: str) -> None:
        """`model` is the reader's key. A table with another model's vectors is searched by words alone."""
        self._database, self._name = database, name
        self._table = database.open_table(name)
        self.version: int = self._table.version
        schema = self._table.schema
        self.labels = {key.decode(): value.decode() for key, value in (schema.metadata or {}).items()}
        if (found := self.labels.get("format")) != str(FORMAT):
            raise ValueError(f"it is in format {found}, and this release of Doclea reads format {FORMAT}")
        has_vectors = "vectors" in schema.names and self.labels["model_key"] == model
        self._width: int | None = schema.field("vectors").type.value_type.list_size if has_vectors else None
        self._schema = schema
        self._read = ["body", *["vectors"] * has_vectors]
        self._frequencies: dict[str, int] = {}
        self._taken: LRUCache[int, Row] = LRUCache(_REMEMBERED_PASSAGES, lambda row: min(len(row.spans), 100))
        self._groups: dict[bool, list[int]] = {}
        self._lock = threading.Lock()

    @classmethod
    @translated_errors()
    def create(cls, database: Any, name: str, model: str, width: int | None = None, **labels: str) -> Self:
        """Or open it, if another process has made it. Without a `width`, the first vectors that are written give it."""
        import pyarrow as pa

        # With a primary key, two commits that insert the same row conflict, and one is tried again.
        key = [pa.field(each, "string", False, {"lance-schema:unenforced-primary-key": "true"}) for each in _KEY]
        fields = [*key, *_COLUMNS.items(), *([_vector_field(width)] if width else [])]
        schema = pa.schema(fields, metadata={"format": str(FORMAT), "model_key": model, **labels})
        try:
            table = database.open_table(name)
        except ValueError:
            table = database.create_table(name, schema=schema)
        opened = cls(database, name, model)
        if not table.list_indices():
            _index_terms(table)
        return opened

    @cached_property
    @translated_errors()
    def totals(self) -> NDArray[np.float64]:
        """The numbers of records, passages and terms, each by `Kind`."""
        return self._count()

    @cached_property
    @translated_errors()
    def versions(self) -> dict[str, tuple[int, bool]]:
        """By id, each `row_version`, and whether the row has its vectors. For the table of one project."""
        ids, *facts = self._select(["id", "version", "is_embedded"]).to_pydict().values()
        return dict(zip(ids, zip(*facts, strict=True), strict=True))

    @translated_errors()
    def frequency(self, term: str) -> int:
        """How many records hold the term."""
        if self.totals[2].sum() <= _COUNTED_TERMS:
            return self._all_frequencies[term]
        if (count := self._frequencies.get(term)) is None:
            count = len(self._matching([term]).select(["_score"]).limit(int(self.totals[0].sum()) or 1).to_arrow())
            if len(self._frequencies) < _REMEMBERED_TERMS:
                self._frequencies[term] = count
        return count

    @translated_errors()
    def candidates(self, terms: Sequence[str], vector: Vector | None, wanted: RecordFilter, count: int) -> list[Row]:
        """The best by words and the best by meaning.

        Memories and decisions are searched apart, or a large manual would crowd them out. A replaced record passes
        any filter, since it may lead to a successor that passes.
        """
        from lancedb.expr import col

        filters, first = filter_expressions(wanted), int(Kind.DOCUMENT)
        groups = {False: col("kind") < first, True: col("kind") >= first}
        sizes = {False: int(self.totals[0, :first].sum()), True: int(self.totals[0, first:].sum())}
        found: set[int] = set()
        limited = []
        for is_document, group in groups.items():
            if sizes[is_document] <= count:
                found.update(self._row_ids(group, is_document))
                continue
            searches = [self._matching(terms).select(["_score"])] if terms else []
            if vector is not None and len(vector) == self._width:
                searches.append(self._nearest(vector))
            for search in searches:
                # A filter doubles the time of a search, and a few rows of the other group crowd nothing out.
                if filters or (others := sizes[not is_document]) > count:
                    where = group & (reduce(operator.and_, filters) | col("is_replaced")) if filters else group
                    search, others = search.where(where), 0
                limited.append(search.with_row_id(True).limit(count + others))
        return self._take(sorted(found.union(*(each["_rowid"].to_pylist() for each in self._results(limited)))))

    @translated_errors()
    def passing(self, wanted: RecordFilter, count: int | None = None) -> list[Row]:
        """In no order."""
        filters = filter_expressions(wanted)
        return rows_in(self._select(self._read, reduce(operator.and_, filters) if filters else None, count))

    @translated_errors()
    def named(self, names: Collection[Named], paths: Collection[Named] = ()) -> list[Row]:
        """The rows with one of these `link_name`s or paths."""
        from lancedb.expr import col

        asked = {"name": names, "path": paths}
        tests = [col(column).isin(list(map(":".join, values))) for column, values in asked.items() if values]
        return rows_in(self._select(self._read, reduce(operator.or_, tests))) if tests else []

    @translated_errors()
    def vectors_of(self, text_keys: Collection[int]) -> dict[int, Vectors]:
        from lancedb.expr import col

        if not text_keys or not self._width:
            return {}
        rows = rows_in(self._select(self._read, col("text_key").isin(list(text_keys))))
        return {row.text_key(): row.vectors for row in rows if row.vectors is not None}

    @translated_errors()
    def write(self, rows: Sequence[Row], project: str = "", removed: Collection[str] | None = ()) -> None:
        """In one commit, add or replace the rows and delete the project's `removed` ids.

        With None, the rows are all that the project is to have, and those that it has already are left where they are.
        """
        from lancedb.expr import col

        table = self._database.open_table(self._name)
        width = next((row.vectors.shape[1] for row in rows if row.vectors is not None), None)
        if width and "vectors" not in table.schema.names:
            table.add_columns(_vector_field(width))
        differing = "target.version != source.version" if removed is None else None
        merge = table.merge_insert(_KEY).when_matched_update_all(where=differing).when_not_matched_insert_all()
        if removed is None or removed:
            own = col("project") == project
            merge.when_not_matched_by_source_delete((own & col("id").isin(list(removed)) if removed else own).to_sql())
        merge.execute(_columns(rows, table.schema))

    @translated_errors()
    def unindexed(self) -> tuple[int, int]:
        """How many rows each search has to scan, and in how many fragments the table is."""
        statistics = self._table.stats()["fragment_stats"]
        return self._table.index_stats("terms_idx").num_unindexed_rows, statistics["num_fragments"]

    @translated_errors()
    def optimize(self, keep: timedelta) -> None:
        """Merge small fragments, index new rows, and delete the versions that are older than `keep`."""
        table = self._database.open_table(self._name)
        self._index_vectors(table, self.totals)
        compaction = {"target_rows_per_fragment": _FRAGMENT_ROWS}
        table.optimize(cleanup_older_than=keep, delete_unverified=True, compaction_options=compaction)

    @translated_errors()
    def copy_to(self, database: Any) -> None:
        """As a table with no trace of deleted rows, which `optimize` leaves in large fragments and in the indexes."""
        rows = self._table.search().limit(None).to_batches()
        _index_terms(database.create_table(self._name, rows, schema=self._table.schema, mode="overwrite"))

    def _count(self) -> NDArray[np.float64]:
        kinds, *counts = (column.to_numpy() for column in self._select(["kind", "passages", "length"]).columns)
        return np.array([np.bincount(kinds, each, len(Kind)) for each in (None, *counts)], float).reshape(3, len(Kind))

    def _vector_index(self, passages: int) -> Any:
        from lancedb.index import IvfSq

        return IvfSq(target_partition_size=1000, **VECTOR_TRAINING)

    def _index_vectors(self, table: Any, totals: NDArray[np.float64]) -> None:
        records, passages = totals[:2].sum(axis=1)
        # The quantizer is trained on the vectors that there are.
        if self._width and passages >= _INDEXED_PASSAGES and table.count_rows("is_embedded") >= records / 2:
            name = f"vectors_{int(math.log(passages / _INDEXED_PASSAGES, _GROWTH))}"
            trained = {each.name for each in table.list_indices() if each.name.startswith("vectors_")}
            if name > max(trained, default=""):
                table.create_index("vectors", name=name, config=self._vector_index(int(passages)))
                trained.add(name)
            for outgrown in sorted(trained)[:-1]:
                table.drop_index(outgrown)

    @cached_property
    def _all_frequencies(self) -> Counter[str]:
        return Counter(chain.from_iterable(set(each.split()) for each in self._select(["terms"])["terms"].to_pylist()))

    def _row_ids(self, group: Any, is_document: bool) -> list[int]:
        if is_document not in self._groups:
            found = self._table.search().select(["kind"]).where(group).with_row_id(True).limit(None).to_arrow()
            self._groups[is_document] = found["_rowid"].to_pylist()
        return self._groups[is_document]

    def _take(self, ids: Sequence[int]) -> list[Row]:
        with self._lock:
            rows = {id: self._taken[id] for id in ids if id in self._taken}
        if new := [id for id in ids if id not in rows]:
            found = self._fetch(new)
            rows.update(zip(found["_rowid"].to_pylist(), rows_in(found), strict=True))
            with self._lock:
                self._taken.update((id, rows[id]) for id in new)
        return [rows[id] for id in ids]

    def _fetch(self, ids: Sequence[int]) -> Any:
        """Reading all of a small table, a few megabytes, takes no longer than picking some rows out of it."""
        if self.totals[1].sum() <= _REMEMBERED_PASSAGES:
            return self._whole.filter(np.isin(self._whole["_rowid"].to_numpy(), np.array(ids, np.uint64)))
        return self._table.take_row_ids(ids).select(self._read).with_row_id().to_arrow()

    @cached_property
    def _whole(self) -> Any:
        return self._table.search().select(self._read).with_row_id(True).limit(None).to_arrow()

    def _results(self, searches: Sequence[Any]) -> list[Any]:
        return [search.to_arrow() for search in searches]

    def _nearest(self, vector: Vector) -> Any:
        return self._table.search(vector, vector_column_name="vectors").distance_type("cosine").select(["_distance"])

    def _matching(self, terms: Sequence[str]) -> Any:
        from lancedb.query import MatchQuery

        return self._table.search(MatchQuery(" ".join(terms), "terms"), query_type="fts")

    def _select(self, columns: list[str], where: Any = None, count: int | None = None) -> Any:
        search = self._table.search().select(columns).limit(count)
        return (search if where is None else search.where(where)).to_arrow()


def _vector_field(width: int) -> Any:
    import pyarrow as pa

    return pa.field("vectors", pa.list_(pa.list_(pa.float16(), width)))


def _index_terms(table: Any) -> None:
    """The terms are already split and stemmed, in the same way as those of code."""
    from lancedb.index import FTS

    as_they_are = dict.fromkeys(["stem", "remove_stop_words", "ascii_folding", "lower_case"], False)
    table.create_index("terms", config=FTS(base_tokenizer="whitespace", max_token_length=None, **as_they_are))


def _columns(rows: Sequence[Row], schema: Any) -> Any:
    import pyarrow as pa

    values = []
    for row in rows:
        record, body = row.record, msgspec.msgpack.encode((row.record, row.spans, row.terms))
        values.append(
            {name: getattr(record, name) for name in ("project", "id", "collection", "type", "importance")}
            | {"version": row_version(record), "text_key": row.text_key(), "is_embedded": row.vectors is not None}
            | {"is_replaced": bool(record.superseded_by or record.amended_by), "tags": tag_text(record.tags)}
            | {"name": f"{record.project}:{link_name(record)}", "path": f"{record.project}:{record.path}"}
            | {"kind": row.kind, "passages": len(row.spans), "length": len(row.terms.partition("\n")[2].split())}
            | {"terms": row.terms, "body": zlib.compress(body, 1)}
        )
    table = pa.Table.from_pylist(values, pa.schema(each for each in schema if each.name != "vectors"))
    if "vectors" not in schema.names:
        return table
    field = schema.field("vectors")
    width = field.type.value_type.list_size
    each = [np.zeros((0, width), np.float16) if row.vectors is None else row.vectors for row in rows]
    flat = pa.FixedSizeListArray.from_arrays(np.concatenate([np.zeros((0, width), np.float16), *each]).ravel(), width)
    ends, lacking = np.cumsum([0, *map(len, each)], dtype=np.int32), [row.vectors is None for row in rows]
    return table.append_column(field, pa.ListArray.from_arrays(ends, flat, mask=pa.array(lacking, "bool")))


def rows_in(found: Any) -> list[Row]:
    """Lance does not notice damage inside a value. zlib's checksum does for a body, and its length for a vector."""
    vectors: list[Vectors | None] = [None] * len(found)
    if "vectors" in found.schema.names:
        column = found["vectors"].combine_chunks()
        matrix = column.flatten().flatten().to_numpy().reshape(-1, column.type.value_type.list_size)
        with np.errstate(all="ignore"):
            if not np.allclose(np.linalg.norm(matrix.astype(np.float32), axis=1), 1, atol=0.02):
                raise ValueError("a vector is damaged")
        ends = np.cumsum(column.value_lengths().fill_null(0).to_numpy())
        vectors = [each if len(each) else None for each in np.split(matrix, ends)[:-1]]
    bodies = map(zlib.decompress, found["body"].to_pylist())
    return [Row(*_BODY.decode(body), each) for body, each in zip(bodies, vectors, strict=True)]
