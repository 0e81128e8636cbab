"""Running functions in other processes, to use the other cores.

loky's pool, unlike the standard library's, does not run the caller's main script again, so a program that uses
Doclea needs no `if __name__ == "__main__"`.
"""

import gc
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import ExitStack, suppress
from itertools import islice
from multiprocessing import Pipe
from typing import Any, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

# More workers than this only wait for the one process that writes.
_MAX_WORKERS = 8
# Enough to keep the others busy while one has a long task, or while another thread holds up the caller.
_TASKS_AHEAD = 64
_ENVIRONMENT = {
    # Otherwise the children import from the current folder first, and a project's random.py would be run.
    "PYTHONSAFEPATH": "1",
    # After a kill, loky's tracker frees the pool's semaphores, and would report that in the host's log as a leak.
    "PYTHONWARNINGS": "ignore:resource_tracker:UserWarning",
}

_starting = threading.Lock()


def usable_cores() -> int:
    from loky import cpu_count

    return min(_MAX_WORKERS, int(cpu_count()))


class Workers(ExitStack):
    """A process for each core. They start at the first task, and end with the `with` block or with this process."""

    def __init__(self, most: int = _MAX_WORKERS) -> None:
        super().__init__()
        self._most = most
        self._pool: Any = None

    def map(
        self, function: Callable[[Task], Result], tasks: Iterable[Task], on_crash: Callable[[Task], Result]
    ) -> Iterator[Result]:
        """Results in order, with only some held at a time. `on_crash` stands in for a task that kills its worker."""
        waiting = deque(tasks)
        running: deque[Future[Result]] = deque()
        while waiting:
            try:
                running += [self._submit(function, task) for task in islice(waiting, len(running), _TASKS_AHEAD)]
                result = running.popleft().result()
            except BrokenExecutor:
                # A dead worker fails every task in the pool, so the first is tried again by itself.
                running.clear()
                self.close()
                try:
                    result = self._submit(function, waiting[0]).result()
                except BrokenExecutor:
                    self.close()
                    result = on_crash(waiting[0])
            waiting.popleft()
            yield result

    def _submit(self, function: Callable[[Task], Result], task: Task) -> Future[Result]:
        if self._pool is None:
            self._start()
        future: Future[Result] = self._pool.submit(_run, function, task)
        return future

    def _start(self) -> None:
        from loky import ProcessPoolExecutor

        lifeline, _ = map(self.enter_context, Pipe(duplex=False))
        with _starting, ExitStack() as restoring:
            for name in _ENVIRONMENT.keys() - os.environ.keys():
                os.environ[name] = _ENVIRONMENT[name]
                restoring.callback(os.environ.pop, name)
            options = {"initializer": _prepare, "initargs": (lifeline,), "env": {"PYTHONSAFEPATH": "1"}}
            self._pool = ProcessPoolExecutor(min(self._most, usable_cores()), **options)
            self.callback(setattr, self, "_pool", None)
            self.callback(self._pool.shutdown, kill_workers=True)
            self._pool.submit(int)  # The first task starts the processes.


def _prepare(lifeline: Any) -> None:
    def exit_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    threading.Thread(target=exit_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)  # A server's stdout is for the protocol alone.
    gc.disable()


def _run(function: Callable[[Task], Result], task: Task) -> Result:
    """A task makes millions of small objects and almost no cycles. Only those that outlive it are searched, once."""
    result = function(task)
    gc.collect()
    gc.freeze()
    return result
