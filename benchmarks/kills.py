"""The stress run's processes, and killing them at the worst moments. It needs Linux, to see who holds which lock."""

import os
import random
import subprocess
import threading
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from benchmarks.ledgers import Violation
from benchmarks.wire import DOCLEA, Client, HttpClient, ToolError
from doclea.tools.http import TOKEN_VARIABLE

_HANG_SECONDS = 600
_EXIT_SECONDS = 20
# A moment that does not come within this long is given up for the next.
_WAITING_SECONDS = 4.0
# The lock that a process holds in the middle of each kind of work, and how long into that work a kill may come.
_LOCKS = {
    "writing a memory": ("locks/*.lock", 0.01),
    "indexing": ("projects/*/code-????????????.lock", 0.1),
    "saving or loading the library": ("projects/*/library.lock", 0.05),
}
_MOMENTS = [*_LOCKS, "starting", "with a memory half written", "a worker", "with workers running", "at any time"]


class Processes:
    """Each starts a session of its own, so that whatever it leaves behind can be found."""

    def __init__(self, root: Path, variables: Mapping[str, str], log: Path) -> None:
        self.root, self.variables, self.log = root, variables, log
        self.started: dict[int, subprocess.Popen[bytes]] = {}
        self.killed: set[int] = set()

    def start(self, *arguments: str, stderr: int | None = None) -> subprocess.Popen[bytes]:
        with self.log.open("ab") as log:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": stderr or log}
            environment = {**os.environ, **self.variables}
            process = subprocess.Popen(
                [*DOCLEA, *arguments], cwd=self.root, env=environment, start_new_session=True, **pipes
            )
        self.started[process.pid] = process
        return process

    def running(self) -> list[int]:
        return [pid for pid, process in list(self.started.items()) if process.poll() is None]

    def kill(self, pid: int) -> None:
        self.killed.add(pid)
        self.started[pid].kill()

    @contextmanager
    def watched(self, process: subprocess.Popen[bytes]) -> Iterator[None]:
        """A process may end in the middle of a call only by a kill."""
        watchdog = threading.Timer(_HANG_SECONDS, process.kill)
        watchdog.start()
        try:
            yield
        except EOFError:
            with suppress(BrokenPipeError), process:
                pass
            if process.pid not in self.killed:
                how = "hung" if watchdog.finished.is_set() else f"ended by itself with {process.returncode}"
                raise Violation(f"doclea {process.args[1]} {how}") from None
            raise
        finally:
            watchdog.cancel()

    def run(self, *arguments: str) -> str:
        process = self.start(*arguments, stderr=subprocess.PIPE)
        with self.watched(process):
            output, errors = process.communicate()
            if process.returncode < 0:
                raise EOFError
        if process.returncode:
            raise ToolError(errors.decode().strip().split("Error: ", "Traceback" not in errors.decode())[-1])
        return output.decode()

    def left_behind(self) -> list[str]:
        """Once every server's input is closed. What is still there is named, and killed."""
        members = []
        for process in psutil.process_iter():
            with suppress(OSError):
                members += [process] if os.getsid(process.pid) in self.started else []
        names = []
        for process in psutil.wait_procs(members, _EXIT_SECONDS)[1]:
            with suppress(psutil.Error):
                if process.status() != psutil.STATUS_ZOMBIE:
                    names.append(" ".join(process.cmdline())[:200])
                    process.kill()
        return names


class Host:
    """Keeps a server running, as an editor does."""

    def __init__(self, processes: Processes) -> None:
        self._processes = processes
        self.client: Client | None = None

    def __call__(self, tool: str, **arguments: Any) -> list[str]:
        client, self.client = self.client, None
        process = client.process if client else self._start()
        try:
            with self._processes.watched(process):
                client = client or self._connect(process)
                return client.call(tool, **arguments)
        finally:
            self.client = None if process.stdin.closed else client

    def close(self) -> None:
        if self.client:
            with suppress(BrokenPipeError):
                self.client.process.stdin.close()

    def _start(self) -> subprocess.Popen[bytes]:
        return self._processes.start("serve")

    def _connect(self, process: subprocess.Popen[bytes]) -> Client:
        return Client(process)


class HttpHost(Host):
    """Keeps a team's server running, on loopback."""

    def close(self) -> None:
        if self.client:
            self.client.process.terminate()

    def _start(self) -> subprocess.Popen[bytes]:
        return self._processes.start("serve", "--http", "127.0.0.1:0", stderr=subprocess.PIPE)

    def _connect(self, process: subprocess.Popen[bytes]) -> Client:
        def keep_log() -> None:
            with self._processes.log.open("ab", buffering=0) as log, suppress(ValueError):
                log.writelines(process.stderr)

        if not (line := process.stderr.readline().decode()).startswith("Serving at "):
            raise EOFError
        threading.Thread(target=keep_log, daemon=True).start()
        return HttpClient(process, line.split()[-1], self._processes.variables[TOKEN_VARIABLE])


class Terminal:
    """Calls a tool through its command. `restore` and `history` are only commands."""

    def __init__(self, processes: Processes) -> None:
        self._processes = processes

    def __call__(self, tool: str, **arguments: Any) -> list[str]:
        query, memory_id = arguments.get("query", ""), arguments.get("id")
        flags = [f"--{name}={arguments[name]}" for name in ("id", "scope") if name in arguments]
        flags += [f"--tag={tag}" for tag in arguments.get("tags", ())]
        command = {
            "doclea_context": ["context", query],
            "doclea_code": ["code", arguments.get("symbol")],
            "doclea_search": ["memory", *(("show", memory_id) if memory_id else ("search", query)), "--json"],
            "doclea_store": ["memory", "add", arguments.get("content"), *flags, "--json"],
            "doclea_delete": ["memory", "delete", memory_id],
            "doclea_status": ["scan", "--rebuild"],
            "doclea_window": ["window", "--query", query],
            "doclea_changes": ["changes", f"--budget={arguments.get('tokenBudget')}"],
            "restore": ["memory", "restore", memory_id],
            "history": ["history", "--json"],
        }[tool]
        return [self._processes.run(*command)]


class Killer:
    def __init__(self, processes: Processes, cache: Path, seed: int) -> None:
        self.counts: Counter[str] = Counter()
        self._processes, self._cache, self._chance = processes, cache, random.Random(seed)

    def next_moment(self) -> str:
        """One of those that have had the fewest kills, mostly."""
        return min(_MOMENTS, key=lambda moment: self.counts[moment] + self._chance.expovariate(0.2))

    def strike(self, moment: str) -> None:
        deadline = time.monotonic() + _WAITING_SECONDS
        pause = self._chance.uniform(0, _LOCKS[moment][1] if moment in _LOCKS else 0.3)
        while time.monotonic() < deadline:
            with suppress(OSError, psutil.Error):
                if victims := self._victims(moment):
                    victim = self._chance.choice(victims)
                    if moment != "with a memory half written":
                        time.sleep(pause)
                        if victim not in self._victims(moment):
                            pause /= 2
                            continue
                    psutil.Process(victim).kill() if moment == "a worker" else self._processes.kill(victim)
                    self.counts[moment] += 1
                    return
            time.sleep(0.001 if moment in ("writing a memory", "with a memory half written") else 0.02)

    def _victims(self, moment: str) -> list[int]:
        if moment == "with a memory half written":
            names = os.listdir(self._processes.root / ".doclea" / "memories")  # noqa: PTH208
            return self._victims("writing a memory") if any(name.endswith(".tmp") for name in names) else []
        if moment in _LOCKS:
            inodes = {str(path.stat().st_ino) for path in self._cache.glob(_LOCKS[moment][0])}
            locks = (line.split() for line in Path("/proc/locks").read_text("ascii").splitlines() if "->" not in line)
            holders = {int(lock[4]) for lock in locks if lock[5].rpartition(":")[2] in inodes}
            return sorted((holders & self._processes.started.keys()) - self._processes.killed)
        running = [psutil.Process(pid) for pid in self._processes.running() if pid not in self._processes.killed]
        if moment == "starting":
            return [each.pid for each in running if sum(each.cpu_times()[:2]) < 1.5]
        if moment == "at any time":
            return [each.pid for each in running]
        indexing = map(psutil.Process, self._victims("indexing"))
        workers = [child for each in indexing for child in each.children() if "--process-name" in child.cmdline()]
        return [each.pid if moment == "a worker" else each.ppid() for each in workers]
