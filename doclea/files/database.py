"""SQLite files that are caches: shared between processes, and made anew when damaged or deleted."""

import sqlite3
import threading
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from doclea.errors import DocleaError

_BUSY_SECONDS = 30.0
_PAGE_BYTES = 16384
# SQLite maps this much of the `-shm` file, and touching a mapping past a file's end kills the process.
_MAPPED_BYTES = 32768
_DAMAGE_CODES = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_IOERR_SHORT_READ", "SQLITE_CONSTRAINT")
_DAMAGE_WORDS = ("no such", "has no column", "Could not decode", "unsupported file format", "wrong checksum")
_DISK_CODES = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")


class CacheError(DocleaError, sqlite3.OperationalError):
    """The disk does not let the cache be used."""


class Database:
    """One connection, for one thread at a time."""

    def __init__(self, path: Path, schema: str, checksums: bool = False, log_bytes: int = 2**20) -> None:
        """`schema` is one transaction. SQLite itself notices no damage inside a blob; `checksums` do.

        The write-ahead log grows to `log_bytes`, however small the file. A larger one makes many writes faster.
        """
        self._log_bytes = log_bytes
        self.path = path
        self._kind = _CheckedConnection if checksums else sqlite3.Connection
        self._schema = schema
        self._files = [path.with_name(path.name + suffix) for suffix in ("", "-wal", "-shm")]
        self._lock = threading.RLock()
        # Two processes that switch a new file to WAL at once get an error, not a wait.
        self._opening = FileLock(path.with_suffix(".open.lock"))
        self._connection: sqlite3.Connection | None = None
        self._opened: list[int | None] = []

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        """A consistent view, or an atomic change. Damage found on the way removes the file and is raised.

        A view inside another transaction is part of that one, and costs next to nothing.
        """
        with self._lock, self._naming_disk_errors():
            if not write and self._connection is not None and self._connection.in_transaction:
                yield self._connection
                return
            connection = self._connect()
            try:
                connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                with connection:
                    yield connection
            except sqlite3.DatabaseError as error:
                if is_damage(error):
                    self._discard_unless_replaced()
                raise

    def discard(self) -> None:
        with self._lock, self._opening:
            # The main file goes first. Left without its log by a crash, it would pass for whole.
            with suppress(OSError):
                self.path.unlink()
            self.close()
            try:
                for file in self._files:
                    file.unlink(missing_ok=True)
            except PermissionError:
                self._empty_in_place()

    def close(self) -> None:
        with self._lock:
            if self._connection is not None:
                self._connection.close()
            self._connection = None

    @contextmanager
    def _naming_disk_errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.DatabaseError) as error:
            if isinstance(error, sqlite3.DatabaseError) and (is_damage(error) or not _has_code(error, _DISK_CODES)):
                raise
            reason = getattr(error, "strerror", error)
            raise CacheError(f"Free up the cache's disk, or set DOCLEA_CACHE_DIR: {reason} in {self.path}.") from error

    def _discard_unless_replaced(self) -> None:
        """Several processes meet the same damage, and the later ones must not undo the first one's rebuild."""
        with self._opening:
            self.discard() if self._inodes()[0] == self._opened[0] else self.close()

    def _empty_in_place(self) -> None:
        """Windows deletes no file that another connection has open."""
        with (
            closing(sqlite3.connect(":memory:")) as empty,
            closing(sqlite3.connect(self.path, timeout=_BUSY_SECONDS)) as old,
        ):
            empty.executescript(f"PRAGMA page_size = {_PAGE_BYTES}; {self._schema}")
            empty.backup(old)

    def _connect(self) -> sqlite3.Connection:
        if self._connection is not None:
            if self._inodes() == self._opened:
                return self._connection
            # Processes that use one file with different logs would corrupt it.
            self._discard_unless_replaced()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._opening:
            if not self.path.exists():
                self.discard()
            try:
                return self._open()
            except sqlite3.DatabaseError as error:
                if not is_damage(error):
                    raise
                self.discard()
                return self._open()

    def _open(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False, factory=self._kind
        )
        try:
            connection.executescript(
                f"PRAGMA page_size = {_PAGE_BYTES}; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                f"PRAGMA journal_size_limit = {self._log_bytes};"
                f"PRAGMA wal_autocheckpoint = {self._log_bytes // _PAGE_BYTES};"
            )
            # A reader must not queue behind a writer, which may be suspended, for tables that are there already.
            if not connection.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
                connection.executescript(self._schema)
        except BaseException:
            connection.close()
            raise
        self._connection, self._opened = connection, self._inodes()
        return connection

    def _inodes(self) -> list[int | None]:
        """Of the file, its log and the log's index; None for one that is gone or unusable."""
        inodes: list[int | None] = [None] * len(self._files)
        for at, (file, least) in enumerate(zip(self._files, (0, 0, _MAPPED_BYTES), strict=True)):
            with suppress(OSError):
                inodes[at] = status.st_ino if (status := file.stat()).st_size >= least else None
        return inodes


def is_damage(error: sqlite3.DatabaseError) -> bool:
    """As opposed to a full disk or a busy file, which a rebuild would not cure."""
    return _has_code(error, _DAMAGE_CODES) or any(words in str(error) for words in _DAMAGE_WORDS)


def _has_code(error: sqlite3.DatabaseError, codes: tuple[str, ...]) -> bool:
    return (getattr(error, "sqlite_errorname", None) or "").startswith(codes)


class _CheckedConnection(sqlite3.Connection):
    """Each blob is stored with its checksum behind it, so SQL must not look inside one."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.row_factory = lambda _, row: tuple([_opened(each) if type(each) is bytes else each for each in row])

    def execute(self, statement: str, values: Any = (), /) -> sqlite3.Cursor:
        return super().execute(statement, _sealed(values))

    def executemany(self, statement: str, rows: Iterable[Any], /) -> sqlite3.Cursor:
        return super().executemany(statement, map(_sealed, rows))


def _sealed(values: Iterable[object]) -> list[object]:
    return [each + _checksum(each) if isinstance(each, bytes) else each for each in values]


def _opened(stored: bytes) -> bytes:
    if _checksum(blob := stored[:-4]) != stored[-4:]:
        raise sqlite3.DatabaseError("a blob has a wrong checksum")
    return blob


def _checksum(blob: bytes) -> bytes:
    # From 1, since from 0 four zero bytes would pass for an empty blob.
    return zlib.crc32(blob, 1).to_bytes(4)
