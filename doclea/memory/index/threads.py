"""Running a function beside the caller."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

Result = TypeVar("Result")


def on_a_thread(work: Callable[[], Result]) -> Future[Result]:
    """For work that may hang. The interpreter would wait at its exit for a pool's thread, and not for this one."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, name="doclea-store", daemon=True).start()
    return future
