"""A published collection, as all the projects of one process read it."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from doclea.memory.index.shared_table import SharedTable
from doclea.memory.index.table import TableError, connect, import_lancedb
from doclea.memory.index.threads import on_a_thread
from doclea.memory.published.naming import TABLE

Result = TypeVar("Result")

# A store that hangs holds up no more reads than this.
_MAX_READS = 8
_OPTIONS = {"connect_timeout": "2s", "timeout": "20s", "client_max_retries": "1"}

_open: WeakValueDictionary[tuple[str, str, str, float], "PublishedCollection"] = WeakValueDictionary()


class PublishedCollection:
    def __init__(self, name: str, uri: str, model_key: str, timeout: float) -> None:
        self.name, self.timeout = name, timeout
        self.failure: str | None = None
        """Why the last question went without it."""
        self._uri, self._model_key = uri, model_key
        self._database: Any = None
        self._table: SharedTable | None = None
        self._is_prepared = False
        self._reads = threading.Semaphore(_MAX_READS)

    @classmethod
    def shared(cls, name: str, uri: str, model_key: str, timeout: float) -> "PublishedCollection":
        """One for all who name it, since it holds a large cache."""
        return _open.setdefault((name, uri, model_key, timeout), cls(name, uri, model_key, timeout))

    def prepare(self) -> None:
        """Load what every search needs while the project's own indexes are opened."""
        if not self._is_prepared:
            self._is_prepared = True
            self.read(lambda table: table.prepare())

    def read(self, read: Callable[[SharedTable], Result], table: SharedTable | None = None) -> Future[Result]:
        """It starts at once on a thread of its own, in the latest version of the table unless one is given."""
        import_lancedb()  # Which is not the store's time.

        def run() -> Result:
            if not self._reads.acquire(timeout=self.timeout):
                raise TimeoutError
            try:
                return read(table or self._latest())
            except Exception as error:  # Whatever others have put there must not fail the question.
                self._database = self._table = None  # The table may have been deleted and published anew.
                raise TableError(str(error)) from error
            finally:
                self._reads.release()

        return on_a_thread(run)

    def _latest(self) -> SharedTable:
        """The same object while the version is the same, since it keeps statistics and rows."""
        if (database := self._database) is None:
            database = self._database = connect(self._uri, _OPTIONS)
        latest, known = SharedTable(database, TABLE, self._model_key), self._table
        self._table = known = known if known and known.edition == latest.edition else latest
        return known
