import os

import pytest

from doclea.workers import WorkerDiedError, Workers


def test_a_killed_worker_is_replaced_and_a_task_that_kills_every_worker_is_an_error():
    with Workers() as workers:
        first = workers.call(os.getpid)
        os.kill(first, 9)
        assert workers.call(os.getpid) not in (first, os.getpid())
        with pytest.raises(WorkerDiedError):
            workers.call(os._exit, 1)
        with pytest.raises(ValueError, match="seven"):
            workers.call(int, "seven")
        assert workers.call(int, "7") == 7
