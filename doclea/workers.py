"""Calling functions in other processes, to use the other cores.

They are plain children, not `multiprocessing` ones, which would run the caller's main script again. A worker
exits when its input closes, so none outlives the process that started it, however that one ends.
"""

import gc
import os
import pickle
import queue
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Self, TypeVar

from doclea.errors import DocleaError

Result = TypeVar("Result")

_START = "import sys; sys.path[:] = sys.argv[1:]; from doclea.workers import serve; serve()"
# More workers than this only wait for the one process that writes.
_MAX_WORKERS = 8


class WorkerDiedError(DocleaError):
    def __init__(self) -> None:
        super().__init__("A worker process died in the middle of its task. Check the free memory, and try again.")


def usable_cores() -> int:
    return min(_MAX_WORKERS, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


class Worker:
    """One process, for one thread at a time."""

    def __init__(self) -> None:
        # -P and the filter keep the current folder, which may be the scanned repository, off the import path.
        command = [sys.executable, "-P", "-c", _START, *filter(None, sys.path)]
        no_window = getattr(subprocess, "CREATE_NO_WINDOW", 0)
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, creationflags=no_window
        )

    def begin(self, function: Callable[..., object], *arguments: object) -> None:
        """Set it to work on a module-level function, whose outcome nobody needs."""
        with suppress(OSError):
            self._send(function, arguments, wants_reply=False)

    def call(self, function: Callable[..., Result], *arguments: object) -> Result:
        """Call a module-level function there."""
        assert self._process.stdout
        try:
            self._send(function, arguments, wants_reply=True)
            outcome: Result | Exception = pickle.load(self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError) as error:
            self.stop()
            raise WorkerDiedError from error
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def stop(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()

    def _send(self, function: Callable[..., object], arguments: tuple[object, ...], wants_reply: bool) -> None:
        assert self._process.stdin
        pickle.dump((function, arguments, wants_reply), self._process.stdin)
        self._process.stdin.flush()


class Workers:
    """A worker for each core. They start at the first task."""

    def __init__(self) -> None:
        self._count = usable_cores()
        self._threads = ThreadPoolExecutor(self._count, "doclea-scan")
        self._idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(cancel_futures=True)
        while not self._idle.empty():
            self._idle.get().stop()

    def map(self, function: Callable[[Any], Result], tasks: Iterable[Any]) -> Iterator[Result]:
        """Apply `function` on threads, in order, holding only a few results at a time."""
        running: deque[Future[Result]] = deque()
        for task in tasks:
            running.append(self._threads.submit(function, task))
            if len(running) > 4 * self._count:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()

    def call(self, function: Callable[..., Result], *arguments: object) -> Result:
        """Call a module-level function in a free worker. One that dies may have been killed, so a new one tries too."""
        try:
            worker = self._idle.get_nowait()
        except queue.Empty:
            worker = Worker()
        try:
            return self._call_in(worker, function, arguments)
        except WorkerDiedError:
            return self._call_in(Worker(), function, arguments)

    def _call_in(self, worker: Worker, function: Callable[..., Result], arguments: tuple[object, ...]) -> Result:
        try:
            result = worker.call(function, *arguments)
        except Exception:
            worker.stop()
            raise
        self._idle.put(worker)
        return result


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    # A scan makes millions of small objects and almost no cycles.
    gc.set_threshold(200_000, 20, 50)
    with suppress(EOFError, OSError):
        while True:
            function, arguments, wants_reply = pickle.load(sys.stdin.buffer)
            try:
                outcome = function(*arguments)
            except Exception as error:
                outcome = error
            if wants_reply:
                pickle.dump(outcome, replies, pickle.HIGHEST_PROTOCOL)
                replies.flush()
    os._exit(0)
