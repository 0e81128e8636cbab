"""SQLite files that are caches: shared between processes, and made anew when damaged or deleted."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_BUSY_SECONDS = 30.0
_PAGE_BYTES = 16384
# SQLite maps this much of the `-shm` file, and touching a mapping past a file's end kills the process.
_MAPPED_BYTES = 32768
_DAMAGE_CODES = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_IOERR_SHORT_READ", "SQLITE_CONSTRAINT", "SQLITE_PROTOCOL")
_DAMAGE_WORDS = ("no such", "has no column", "Could not decode", "unsupported file format")


class Database:
    """One connection, for one thread at a time."""

    def __init__(self, path: Path, schema: str) -> None:
        self.path = path
        self._schema = schema
        self._files = [path.with_name(path.name + suffix) for suffix in ("", "-wal", "-shm")]
        self._lock = threading.RLock()
        # Two processes that switch a new file to WAL at once get an error, not a wait.
        self._opening = FileLock(path.with_suffix(".open.lock"))
        self._connection: sqlite3.Connection | None = None
        self._opened: list[int | None] = []

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        """A consistent view, or an atomic change. Damage found on the way removes the file and is raised."""
        with self._lock:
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

    def _discard_unless_replaced(self) -> None:
        """Several processes meet the same damage, and the later ones must not undo the first one's rebuild."""
        with self._opening:
            self.discard() if self._inodes()[0] == self._opened[0] else self.close()

    def _empty_in_place(self) -> None:
        """Windows deletes no file that another connection has open."""
        with closing(sqlite3.connect(":memory:")) as empty, closing(sqlite3.connect(self.path, _BUSY_SECONDS)) as old:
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
        connection = sqlite3.connect(self.path, _BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        try:
            connection.executescript(
                f"PRAGMA page_size = {_PAGE_BYTES}; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                f"PRAGMA journal_size_limit = {2**24}; {self._schema}"
            )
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
    code = getattr(error, "sqlite_errorname", None) or ""
    return code.startswith(_DAMAGE_CODES) or any(words in str(error) for words in _DAMAGE_WORDS)
