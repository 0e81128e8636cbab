"""Four servers and the command line on one project under `kill -9`, then a long run of calls on one server.

One of the four serves HTTP. The run needs Linux. It exits with 1 if Doclea breaks a promise, and then keeps its scratch
folder.
"""

import argparse
import json
import re
import secrets
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.kills import Host, HttpHost, Killer, Processes, Terminal
from benchmarks.ledgers import Memories, Sources, Violation
from benchmarks.wire import ToolError
from benchmarks.workload import Call, User
from doclea.files.roles import Role, is_prose, role_of
from doclea.memory.files.writer import ABANDONED_SECONDS

_SERVERS = 4
# However slow the machine, this much work gets done between two kills.
_CALLS_PER_KILL = 10
_THINKING_SECONDS = 0.05
_SAMPLES = 40
# How far the median of the last quarter of the calls may lie above that of the second.
_ALLOWED_GROWTH = {"memory, MB": 15, "open files": 4, "threads": 4, "cache folder, MB": 5}
_SETTLING_SECONDS = _IDLE_SECONDS = 10
_IDLE_SHARE = 0.005


class Trial:
    """A copy of the repository in git, and everything that is known about what was done to it."""

    def __init__(self, repository: Path, folder: Path, seed: int) -> None:
        self.faults: list[str] = []
        self.root, self.cache, self._data, self.seed = folder / "project", folder / "cache", folder / "data", seed
        shutil.copytree(repository, self.root, ignore=shutil.ignore_patterns(".git", ".doclea"))
        identity = ["-c", "user.name=Stress", "-c", "user.email=stress@example.invalid", "-c", "commit.gpgsign=false"]
        for command in (["init", "-q"], ["add", "-A"], ["commit", "-q", "-m", "Start"]):
            subprocess.run(["git", *identity, *command], cwd=self.root, check=True)
        paths = subprocess.check_output(["git", "ls-files", "-z"], cwd=self.root, encoding="utf-8").split("\0")[:-1]
        self._code = [path for path in paths if not is_prose(path)]
        suffix = Counter(Path(path).suffix for path in self._code).most_common(1)[0][0]
        self._edited = [path for path in paths if path.endswith(suffix) and role_of(path) == Role.SOURCE]
        self._sources, self._memories = Sources(self.root, self._code), Memories()
        variables = {"DOCLEA_CACHE_DIR": self.cache, "DOCLEA_DATA_DIR": self._data, "DOCLEA_CONFIG": folder / "none"}
        variables["DOCLEA_HTTP_TOKEN"] = secrets.token_hex(32)
        self.processes = Processes(self.root, {name: str(each) for name, each in variables.items()}, folder / "log")
        self.terminal = Terminal(self.processes)

    def user(self, name: str, call: Call) -> User:
        is_owner = not isinstance(call, HttpHost)
        return User(f"{name}s{self.seed}", call, self._sources, self._memories, self._edited, self.terminal, is_owner)

    def act(self, user: User) -> None:
        try:
            user.act()
        except Exception as error:
            self.fail(str(error) if isinstance(error, Violation) else repr(error))

    def fail(self, *faults: str) -> None:
        for fault in faults:
            print(f"VIOLATION: {fault[:1500]}", flush=True)
            self.faults.append(fault)

    def touch_every_file(self) -> None:
        """As a switch of branch would. Only a scan this large starts workers."""
        for path in self._code:
            with suppress(OSError):
                if (self.root / path).exists():
                    (self.root / path).chmod((self.root / path).stat().st_mode)

    def check_the_aftermath(self) -> None:
        self.fail(*(f"A process was left behind: {name}" for name in self.processes.left_behind()))
        self.fail(*(f"A server logged a failure:\n{text}" for text in self._tracebacks()))
        time.sleep(ABANDONED_SECONDS)
        try:
            exported = [json.loads(line) for line in self.processes.run("memory", "export", "--personal").splitlines()]
            survivor, fresh = self._index(), self._index("--rebuild")
        except (ToolError, Violation) as error:
            return self.fail(f"The next start failed: {error}")
        files = [*self.root.glob(".doclea/memories/*"), *self._data.glob("memories/*/*")]
        self.fail(*self._memories.faults(exported, files))
        if survivor != fresh:
            self.fail(f"The index differs from one built from nothing: {sorted(survivor ^ fresh)[:5]}")
        return print(f"  {len(exported):,} memories at the end, and {len(fresh):,} nodes and edges")

    def _index(self, *flags: str) -> set[str]:
        skipped = json.loads(self.processes.run("scan", "--no-vectors", "--json", *flags))["index"]["skipped"]
        return {*map(str, skipped), *self.processes.run("graph", "export").splitlines()}

    def _tracebacks(self) -> list[str]:
        """A worker whose server is killed while it starts finds its pipe closed, which is no failure."""
        found = self.processes.log.read_text("utf-8").split("Traceback (most recent")[1:]
        return [text[:1000] for text in found if not re.search(r"load\(from_parent\)\n.*\nEOFError", text[:400])]


def kill_at_random(trial: Trial, kills: int) -> None:
    hosts = [*(Host(trial.processes) for _ in range(_SERVERS - 1)), HttpHost(trial.processes)]
    users = [trial.user(f"user{number}", call) for number, call in enumerate([*hosts, trial.terminal])]
    stop = threading.Event()

    def work(user: User) -> None:
        while not stop.wait(_THINKING_SECONDS):
            trial.act(user)

    def counts() -> Counter[str]:
        return sum((user.counts.copy() for user in users), Counter())

    threads = [threading.Thread(target=work, args=(user,), daemon=True) for user in users]
    for thread in threads:
        thread.start()
    killer = Killer(trial.processes, trial.cache, trial.seed)
    while (done := killer.counts.total()) < kills and len(trial.faults) < 20:
        if counts()["calls"] < _CALLS_PER_KILL * (done - _SERVERS):
            time.sleep(0.05)
            continue
        if "worker" in (moment := killer.next_moment()):
            trial.touch_every_file()
        killer.strike(moment)
        if killer.counts.total() > done and (done + 1) % 20 == 0:
            print(f"  {done + 1} kills, {counts()['calls']:,} calls", file=sys.stderr, flush=True)
    stop.set()
    for thread in threads:
        thread.join()
    for host in hosts:
        host.close()
    print(f"  {killer.counts.total()} kills: {_listed(killer.counts)}")
    print(f"  {len(trial.processes.started)} processes started; {_listed(counts())}")


def call_for_long(trial: Trial, calls: int) -> None:
    trial.processes.run("scan")
    host = Host(trial.processes)
    user = trial.user("user", host)
    host("doclea_status")
    server = psutil.Process(host.client.process.pid)
    samples = []
    print(f"  {'calls':>8}" + "".join(f"{name:>18}" for name in _ALLOWED_GROWTH))
    for step in range(1, _SAMPLES + 1):
        while user.counts["calls"] < calls * step / _SAMPLES and len(trial.faults) < 20:
            trial.act(user)
        samples.append((server.memory_info().rss / 1e6, server.num_fds(), server.num_threads(), _size(trial.cache)))
        if step % 4 == 0:
            print(f"  {user.counts['calls']:>8,}" + "".join(f"{value:>18.0f}" for value in samples[-1]), flush=True)
    trial.fail(*growth_in(samples))

    time.sleep(_SETTLING_SECONDS)
    before = sum(server.cpu_times()[:4])
    time.sleep(_IDLE_SECONDS)
    spent = sum(server.cpu_times()[:4]) - before
    print(f"  {_listed(user.counts)}\n  Idle for {_IDLE_SECONDS} s, it used {spent:.2f} s of CPU")
    if spent > _IDLE_SHARE * _IDLE_SECONDS:
        trial.fail("The server uses CPU while idle")
    host.close()


def growth_in(samples: list[tuple[float, ...]]) -> list[str]:
    """The first quarter is for warming up, and medians pass over the rise and fall of compaction."""
    quarter, faults = len(samples) // 4, []
    for (name, allowed), values in zip(_ALLOWED_GROWTH.items(), zip(*samples, strict=True), strict=True):
        early, late = statistics.median(values[quarter : 2 * quarter]), statistics.median(values[-quarter:])
        faults += [f"It is not flat: {name} went from {early:.0f} to {late:.0f}"] if late > early + allowed else []
    return faults


def _size(folder: Path) -> float:
    total = 0
    with suppress(FileNotFoundError):
        for path in list(folder.rglob("*")):
            with suppress(FileNotFoundError):
                total += path.stat().st_size
    return total / 1e6


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.most_common())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="a small repository, which is copied")
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--calls", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    scratch = Path(tempfile.mkdtemp(prefix="doclea-stress-")).resolve()
    faults = 0
    for run, count in ((kill_at_random, options.kills), (call_for_long, options.calls)):
        if count:
            print(run.__name__.replace("_", " ").capitalize(), flush=True)
            started, trial = time.monotonic(), Trial(options.repository, scratch / run.__name__, options.seed)
            run(trial, count)
            trial.check_the_aftermath()
            print(f"  {len(trial.faults)} violations in {time.monotonic() - started:.0f} s", flush=True)
            faults += len(trial.faults)
    if faults:
        sys.exit(f"The projects, caches and logs are in {scratch}")
    shutil.rmtree(scratch)


if __name__ == "__main__":
    main()
