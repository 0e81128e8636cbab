"""Keeping the project's own table in step with its catalog, for any number of threads and processes."""

import shutil
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock

from doclea.embeddings.embedder import Embedder
from doclea.files.stamps import stamp_of
from doclea.memory.index.catalog import Catalog, seconds_left
from doclea.memory.index.rows import Row, kind_of, rows_of
from doclea.memory.index.table import FORMAT, Table, TableError, connect, row_version
from doclea.memory.record import Record

Result = TypeVar("Result")

_ROWS_PER_WRITE = 2000
# So few passages get their vectors as they are written, so that the very next question finds them by meaning.
_PROMPT_PASSAGES = 16
_MAX_UNINDEXED_ROWS, _MAX_FRAGMENTS = 300, 12
# A search may still be reading a version this old.
_KEPT_VERSIONS = timedelta(seconds=10)
# A process that holds the lock for longer is taken to be suspended.
_LOCK_SECONDS = 30.0


@dataclass(frozen=True)
class Indexed:
    """A version of the table, and how it differs from the records."""

    table: Table | None = None
    records: Mapping[str, Record] = field(default_factory=dict)
    unwritten: Sequence[Record] = ()
    unembedded: Sequence[Record] = ()
    """The most valuable first; so are the `unwritten`."""
    removed: Sequence[str] = ()
    stamp: object = None
    is_whole: bool = False
    """All the sources had been read. Until then nothing counts as removed, since it may only be unread."""

    @cached_property
    def vector_counts(self) -> tuple[int, int]:
        total = _passages_in(self.records.values())
        return total - _passages_in([*self.unwritten, *self.unembedded]), total


class Indexer:
    """Readers take no lock. Writers take turns, by a lock file; if the disk fails them, the table moves into memory."""

    def __init__(self, catalog: Catalog, folder: Path, embedder: Embedder, sibling: Path | None = None) -> None:
        """`sibling` is the folder of another work tree of the repository, whose vectors save computing most of ours."""
        self.latest = Indexed()
        self._catalog, self._folder, self._embedder, self._sibling = catalog, folder, embedder, sibling
        self._name = f"records-{FORMAT}-{embedder.model_key}"
        self._path = folder / f"{self._name}.lance"
        self._in_memory: Any = None
        self._writing, self._claiming = threading.RLock(), threading.Lock()
        self._file_lock = FileLock(folder.with_suffix(".lock"))
        self._claimed: set[str] = set()

    def update(self, deadline: float | None = None) -> Indexed:
        """Write what has changed, until `deadline`. With nothing to write, it waits for nobody."""
        with suppress(TimeoutError):
            while (state := self._current()).unwritten or state.removed:
                if seconds_left(deadline) == 0:
                    break
                self._writing_turn(self._write_changes, seconds_left(deadline))
        return self.latest

    def embed(self, passages: int) -> int:
        """Embed records until about so many passages are done. Threads that call this at once get different records."""
        state = self.update() if self.latest.records is not self._catalog.contents.records else self.latest
        if not state.unembedded or not self._embedder.load(wait=0):
            return 0
        chosen: dict[str, Record] = {}
        lacking = self._current().unembedded
        with self._claiming:
            for record in (each for each in lacking if each.id not in self._claimed):
                chosen[record.id] = record
                if (passages := passages - _passages_in([record])) <= 0:
                    break
            self._claimed.update(chosen)
        try:
            rows = [row.embedded(self._embedder) for row in rows_of(chosen.values())]

            def write(state: Indexed) -> None:
                # Another process may have changed or deleted a row meanwhile, and its old text must not come back.
                wanted = {record.id: record for record in state.unembedded}
                self._write(state, [row for row in rows if wanted.get(row.record.id) == row.record])

            if rows:
                self._writing_turn(write)
            return len(rows)
        finally:
            with self._claiming:
                self._claimed.difference_update(chosen)

    def optimize(self) -> None:
        def optimize(state: Indexed) -> None:
            if state.table and state.table.unindexed()[0]:
                state.table.optimize(_KEPT_VERSIONS)

        if self.latest.table:
            with suppress(TimeoutError):
                self._writing_turn(optimize, wait=0)

    def purge(self) -> None:
        """Leave no deleted text on disk: rewrite the table if it has changed since, and delete all other tables."""
        mark = self._path / "purged"

        def purge(state: Indexed) -> None:
            if self._in_memory is not None:
                return
            for other in set(self._folder.glob("*.lance")) - {self._path}:
                shutil.rmtree(other, ignore_errors=True)
            if state.table and not mark.exists():
                state.table.copy_to(self._database())
                self._open().optimize(timedelta(milliseconds=1))
                mark.touch()

        self._writing_turn(purge)

    def clear(self) -> None:
        self._writing_turn(lambda _: self._remove())

    def read(self, state: Indexed, read: Callable[[Table], Result]) -> Result | None:
        """None if there is no table. One that another process has replaced is reopened; a damaged one, rebuilt."""

        def read_again(state: Indexed) -> Result | None:
            while state.unwritten:
                self._write_changes(state)
                state = self._compare()
            return read(state.table) if state.table else None

        try:
            return read(state.table) if state.table else None
        except TableError:
            self.latest = Indexed()
            return self._writing_turn(read_again)

    def _current(self) -> Indexed:
        try:
            return self._compare()
        except TableError:
            self.latest = Indexed()
            return self._writing_turn(lambda state: state)

    def _writing_turn(self, work: Callable[[Indexed], Result], wait: float | None = None) -> Result:
        """Raises `TimeoutError` only if `wait` is given."""
        if not self._writing.acquire(timeout=-1 if wait is None else wait):
            raise TimeoutError
        try:
            try:
                with self._locked(_LOCK_SECONDS if wait is None else wait):
                    try:
                        return work(self._compare())
                    except TableError as error:
                        if "os error 28" in str(error):  # A full disk is no reason to throw the vectors away.
                            raise
                        self._remove()
                        return work(self._compare())
            except (OSError, TableError) as error:
                if self._in_memory is not None or (wait is not None and isinstance(error, TimeoutError)):
                    raise
                self._in_memory, table, self.latest = connect("memory://"), self.latest.table, Indexed()
                with suppress(TableError):
                    table.copy_to(self._in_memory) if table else None
                return work(self._compare())
        finally:
            self._writing.release()
            with suppress(TableError):
                self._compare()

    @contextmanager
    def _locked(self, wait: float) -> Iterator[None]:
        if self._in_memory is not None:
            yield
            return
        self._folder.mkdir(parents=True, exist_ok=True)
        with self._file_lock.acquire(timeout=wait):
            yield

    def _compare(self) -> Indexed:
        known, contents = self.latest, self._catalog.contents
        stamp = self._stamp()
        if stamp == known.stamp and contents.records is known.records and (known.is_whole or contents.pending):
            return known
        table = known.table if stamp == known.stamp else self._open() if stamp else None
        versions = table.versions if table else {}
        unwritten, unembedded = [], []
        for record in contents.records.values():
            version, is_embedded = versions.get(record.id, (None, False))
            if version != row_version(record):
                unwritten.append(record)
            elif not is_embedded:
                unembedded.append(record)
        removed = [] if contents.pending else list(versions.keys() - contents.records.keys())
        ordered = sorted(unwritten, key=kind_of), sorted(unembedded, key=kind_of)
        self.latest = state = Indexed(table, contents.records, *ordered, removed, stamp, not contents.pending)
        return state

    def _stamp(self) -> object:
        """It changes with each commit, and is None while there is no table."""
        if self._in_memory is None:
            return stamp_of(self._path / "_versions")
        return self._in_memory.open_table(self._name).version if self._in_memory.list_tables().tables else None

    def _write_changes(self, state: Indexed) -> None:
        rows = {row: row.text_key() for row in rows_of(state.unwritten[:_ROWS_PER_WRITE])}
        known = state.table.vectors_of(set(rows.values())) if state.table else {}
        if self._sibling and (self._sibling / self._path.name).is_dir():
            with suppress(TableError):
                sibling = Table(connect(str(self._sibling)), self._name, self._embedder.model_key)
                known |= sibling.vectors_of(set(rows.values()) - known.keys())
        new = [replace(row, vectors=known.get(key)) for row, key in rows.items()]
        if self._embedder.is_loaded and sum(len(row.spans) for row in new if row.vectors is None) <= _PROMPT_PASSAGES:
            new = [row.embedded(self._embedder) for row in new]
        self._write(state, new, state.removed)

    def _write(self, state: Indexed, rows: Sequence[Row], removed: Sequence[str] = ()) -> None:
        if rows or removed:
            if state.table is None:
                self._remove()
            if self._in_memory is None:
                (self._path / "purged").unlink(missing_ok=True)
            table = state.table or Table.create(self._database(), self._name, self._embedder.model_key)
            table.write(rows, "", removed)
            unindexed, fragments = (table := self._open()).unindexed()
            # Indexing a large table takes seconds, so it is put off while much is still to be written.
            backlog = len(state.unwritten) + len(state.unembedded) - len(rows)
            allowed = max(_MAX_UNINDEXED_ROWS, min(backlog, len(state.records) // 10))
            if unindexed > allowed or fragments > _MAX_FRAGMENTS + len(state.records) // _ROWS_PER_WRITE:
                table.optimize(_KEPT_VERSIONS)

    def _open(self) -> Table:
        return Table(self._database(), self._name, self._embedder.model_key)

    def _database(self) -> Any:
        """A new connection each time, since Lance's caches would outlive a table that another process has rebuilt."""
        return connect(str(self._folder)) if self._in_memory is None else self._in_memory

    def _remove(self) -> None:
        self.latest = Indexed()
        if self._in_memory is not None:
            self._in_memory.drop_all_tables()
        elif self._path.exists():
            shutil.rmtree(self._path)


def _passages_in(records: Iterable[Record]) -> int:
    """An estimate, since cutting them up takes time."""
    return sum(1 + len(record.content) // 500 for record in records)
