"""Each limit, on a real server: past it comes a quick refusal, and below it CPU time and memory grow linearly."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from benchmarks.shapes import APPLICATION_FILES, DOCUMENTS, PATCHES, SOURCES, TEXTS, Shape, numbered
from benchmarks.wire import DOCLEA, Server, ToolError

MB = 2**20
# A server that goes past either cap in one step is killed. A host allows a call 60 s.
CAP_SECONDS, CAP_MEGABYTES = 30, 2000
# Without work, but with no reply either.
HUNG_SECONDS = 20
# Longer than a server waits before it tidies its indexes.
QUIET_SECONDS = 4
# Most of it goes to the protocol's parsing of a message that is far too large.
REFUSAL_SECONDS = 3
# Twice the input may cost three times as much, and four times the input seven: a square would cost 4 and 16 times.
GROWTH = {2: 3, 4: 7}
NOISE_SECONDS, NOISE_MEGABYTES = 0.3, 60

PROSE = TEXTS["prose"]
QUESTION = "why is a refund rounded?"
PROJECT = {
    "shop/a_module_with_a_name_that_goes_on_for_a_while.py": "def refund_later():\n    pass\n",
    "README.md": "# Shop\n\n## Refunds\n\nA refund is rounded down, because the bank asks for it.\n",
    "shop/orders.py": "def refund(order):\n    return total(order)\n\n\ndef total(order):\n    return refund(order)\n",
}

Step = Callable[[Server, Path], object]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    error: str


@dataclass(frozen=True)
class Series:
    """Inputs of one kind. `step` prepares one from its size, outside the measurement."""

    limit: str
    name: str
    size: int
    step: Callable[[int], Step]
    stores: bool = False


class Bench:
    """A small project and its server, which is started again if it had to be killed."""

    def __init__(self, folder: Path, has_model: bool) -> None:
        self.root = folder / "project"
        for name, text in PROJECT.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text, encoding="utf-8")
        for command in (["init"], ["add", "-A"], ["commit", "-m", "Start"], ["tag", "start"]):
            _git(self.root, *command)
        self._variables = {"DOCLEA_CACHE_DIR": str(folder / "cache"), "DOCLEA_DATA_DIR": str(folder / "data")}
        if not has_model:
            self._variables |= {"DOCLEA_EMBEDDING_MODEL": str(folder / "no-model"), "HF_HUB_OFFLINE": "1"}
        self._server: Server | None = None

    def measure(self, step: Step) -> Cost:
        server = self._ready()
        process, done, errors = psutil.Process(server.process.pid), threading.Event(), []
        before, resident = _usage(process)
        peak = [resident]

        def watch() -> None:
            moved, last = time.monotonic(), before
            while not done.wait(0.1):
                seconds, megabytes = _usage(process)
                peak[0] = max(peak[0], megabytes)
                moved, last = (time.monotonic(), seconds) if seconds > last else (moved, last)
                is_hung = time.monotonic() - moved > HUNG_SECONDS
                if is_hung or seconds - before > CAP_SECONDS or megabytes > CAP_MEGABYTES:
                    errors.append(f"killed after {seconds - before:.0f} s of CPU, at {megabytes:.0f} MB")
                    for member in _family(process):
                        with suppress(psutil.Error):
                            member.kill()
                    return

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            step(server, self.root)
        except ToolError as error:
            errors.append(str(error))
        except EOFError:
            errors.append("killed by the input")
        finally:
            done.set()
            watcher.join()
        cost = Cost(_usage(process)[0] - before, peak[0] - resident, errors[0] if errors else "")
        if cost.error.startswith("killed"):
            self.close()
        _git(self.root, "reset", "--hard", "start")
        _git(self.root, "clean", "-fd")
        return cost

    def _ready(self) -> Server:
        if self._server is None:
            self._server = Server([*DOCLEA, "serve"], self.root, self._variables)
            while "still " in self._server.call("doclea_context", query=QUESTION)[0].lower():
                time.sleep(0.1)
            # The work of starting would count toward the first and smallest input, and hide growth.
            asking(PROSE(1000))(self._server, self.root)
            process, busy = psutil.Process(self._server.process.pid), -1.0
            while (now := _usage(process)[0]) > busy + 0.05:
                busy = now
                time.sleep(QUIET_SECONDS)
        _indexed(self._server)
        return self._server

    def close(self) -> None:
        if self._server:
            with suppress(psutil.Error, OSError):
                self._server.__exit__()
        self._server = None


def _git(root: Path, *command: str) -> None:
    identity = ["-c", "user.name=Limits", "-c", "user.email=limits@example.invalid", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", *identity, *command], cwd=root, check=True, capture_output=True)


def _family(process: psutil.Process) -> list[psutil.Process]:
    with suppress(psutil.Error):
        return [process, *process.children()]
    return []


def _usage(process: psutil.Process) -> tuple[float, float]:
    """CPU seconds and resident megabytes, with those of its workers."""
    seconds = megabytes = 0.0
    for member in _family(process):
        with suppress(psutil.Error):
            seconds += sum(member.cpu_times()[:4])
            # Until a child such as git has started its own program, it shows all of the server's memory.
            if member is process or member.cmdline() != process.cmdline():
                megabytes += member.memory_info().rss / 1e6
    return seconds, megabytes


def _indexed(server: Server) -> dict[str, Any]:
    while True:
        server.call("doclea_search", filters={"tags": "none"})  # Status alone starts no scan.
        status = json.loads(server.call("doclea_status", clearCache=True)[0])
        if failures := [warning for warning in status["warnings"] if warning.startswith("Indexing")]:
            raise ToolError(f"indexing failed ({failures[0]})")
        if not status["index"]["progress"]["pendingFiles"]:
            return status["index"]
        time.sleep(0.1)


def calling(tool: str, **arguments: Any) -> Step:
    return lambda server, _: server.call(tool, **arguments)


def characters(shape: Shape, size: int) -> str:
    """Between two words, so that it is found and cannot be stripped away."""
    return f"refund {shape(size - 13)} order"


def octets(shape: Shape, size: int) -> str:
    """As `characters`, of up to `size` bytes in UTF-8."""
    return characters(shape, size * 1000 // len(shape(1000).encode())).encode()[:size].decode(errors="ignore")


def storing(content: str) -> Step:
    def step(server: Server, _: Path) -> None:
        server.call("doclea_store", content=content)
        server.call("doclea_context", query=QUESTION, tokenBudget=10**9, template="detailed")

    return step


def saving(name: str, text: str) -> Step:
    """A file that is skipped is a refusal, whose message is the reason in status."""

    def step(server: Server, root: Path) -> None:
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_bytes(text.encode())
        reasons = {each["path"]: each["reason"] for each in _indexed(server)["skipped"]}
        if "MB" in reasons.get(name, ""):
            raise ToolError(reasons[name])
        server.call("doclea_context", query="refund")

    return step


def reviewing(old: str, new: str) -> Step:
    """Of a past commit, so that nothing has to be indexed."""

    def step(server: Server, root: Path) -> None:
        for text in (old, new):
            (root / "big.py").write_bytes(text.encode())
            _git(root, "add", "-A")
            _git(root, "commit", "-m", "Change the refunds")
        _git(root, "tag", "-f", "reviewed")
        _git(root, "reset", "--hard", "start")
        server.call("doclea_changes", revision="reviewed")

    return step


def appending(text: str) -> Step:
    def step(server: Server, _: Path) -> None:
        stored = json.loads(server.call("doclea_store", content="Round.")[0])
        server.call("doclea_store", id=stored["id"], append=text)
        server.call("doclea_search", id=stored["id"])
        server.call("doclea_store", id=stored["id"], content="Round down.")

    return step


def talk(count: int, text: str) -> Step:
    turns = [{"role": ("user", "assistant")[at % 2], "content": f"{at} {text}"} for at in range(count)]
    return calling("doclea_context", query="and why is that?", messages=turns)


def pages(count: int, text: str) -> Step:
    results = [{"title": f"Page {at}", "url": f"page/{at}", "content": f"{at} {text}"} for at in range(count)]
    return calling("doclea_context", query=QUESTION, webResults=results, tokenBudget=10**9, template="detailed")


def window(**arguments: Any) -> Step:
    limits = dict.fromkeys(("instructions", "goal", "memory", "retrieval", "toolOutputs"), 10**9)
    return calling("doclea_window", **{"query": QUESTION, "limits": limits} | arguments)


def asking(query: str) -> Step:
    def step(server: Server, _: Path) -> None:
        server.call("doclea_context", query=query, includeEvidence=True)
        server.call("doclea_search", query=query)
        server.call("allocate_budget", totalTokens=10_000, query=query)

    return step


def text_series(name: str, shape: Shape) -> Iterator[Series]:
    """The larger the input, the fewer the shapes: those that are hardest on what reads it."""
    call = 8 * MB - 20_000
    yield Series("query", name, 100_000, lambda size: asking(characters(shape, size)))
    yield Series("memory", name, MB, lambda size: storing(octets(shape, size)), stores=True)
    if name in ("prose", "Chinese", "identifiers", "pronouns"):
        yield Series("messages", name, 1000, lambda size: talk(size, octets(shape, 8000)))
    if name in ("prose", "dots", "Chinese"):
        yield Series("web results", name, 100, lambda size: pages(size, octets(shape, 80_000)))
    if name in ("one word", "emoji"):
        yield Series("call", f"web page of {name}", call, lambda size: pages(1, octets(shape, size)))
    if name in ("prose", "one word", "newlines", "dots", "labels"):
        yield Series("call", f"goal of {name}", call, lambda size: window(goal=octets(shape, size), limits={}))
    if name in ("prose", "newlines", "brackets", "Chinese", "headings", "quoted headings"):
        yield Series("file", f"Markdown, {name}", 2 * MB, lambda size: saving("big.md", octets(shape, size)), True)


def all_series() -> Iterator[Series]:
    for name, shape in TEXTS.items():
        yield from text_series(name, shape)
    for name, (suffix, shape) in (SOURCES | {name: ("md", shape) for name, shape in DOCUMENTS.items()}).items():
        yield Series("file", name, 2 * MB, partial(_file_of, f"big.{suffix}", shape), stores=True)
    for path, shape in APPLICATION_FILES.items():
        yield Series("file", path.removeprefix("big."), 2 * MB, partial(_file_of, path, shape), stores=True)
    for name, shape in PATCHES.items():
        yield Series("query", f"a diff of many {name}", 100_000, lambda size, shape=shape: asking(shape(size)))
    functions = SOURCES["functions"][1]
    for name, (old, new) in {"renamed": ("refund_", "refunds"), "edited": ("Round", "Floor")}.items():
        yield Series("change", f"all {name}", 2 * MB, partial(_replacing, functions, old, new), stores=True)
    yield Series("memory", "appended", MB - 10, lambda size: appending(PROSE(size)), stores=True)
    for name in ("prose", "identifiers", "one word", "Chinese"):
        yield Series("keywords", name, 100, partial(_with_keywords, TEXTS[name]))
    for name, step in {
        "pairs": lambda count: window(memory={f"preference_{at:06}": "dark" for at in range(count)}, limits={}),
        "pairs, uncut": lambda count: window(memory={f"preference_{at:06}": "dark" for at in range(count)}),
        "outputs, uncut": lambda count: window(toolOutputs=[{"name": "ls", "output": "a.py b"}] * count),
        "goal, uncut": lambda count: window(goal=PROSE(25 * count)),
        "message parts": lambda count: calling(
            "doclea_context", query="and that?", messages=[{"role": "user", "content": [{"text": "refund it"}] * count}]
        ),
    }.items():
        yield Series("call", name, 300_000, step)
    for name, step in {
        "tags": lambda count: calling("doclea_store", content="Round.", tags=_names("tag%_", count)),
        "related files": lambda count: calling("doclea_store", content="Round.", relatedFiles=_names("a%/", count)),
        "symbols": lambda count: calling("doclea_store", content="Round.", symbols=["refund"] * count),
        "tag filters": lambda count: calling("doclea_context", query=QUESTION, filters={"tags": _names("t%", count)}),
        "globs": lambda count: calling(
            "doclea_context", query=QUESTION, filters={"paths": ["**/" + name + "*.py" for name in _names("a%", count)]}
        ),
    }.items():
        yield Series("list", name, 1000, step, stores=True)


def _file_of(path: str, shape: Shape, size: int) -> Step:
    return saving(path, shape(size))


def _replacing(shape: Shape, old: str, new: str, size: int) -> Step:
    return reviewing(shape(size), shape(size).replace(old, new))


def _with_keywords(shape: Shape, count: int) -> Step:
    text = shape(1000 * count)
    return calling(
        "doclea_context", query=QUESTION, keywords=[text[at : at + 1000] for at in range(0, len(text), 1000)]
    )


def _names(unit: str, count: int) -> list[str]:
    return [f"{at}{numbered(unit)(200)}" for at in range(count)]


def refusals() -> Iterator[tuple[str, str, Callable[[], Step]]]:
    """What is tried, and the words in which the refusal must name the limit."""
    for limit, words, sizes, step in (
        ("query", "100,000 characters", (100_001, 8_000_000), lambda size: asking(PROSE(size))),
        ("memory", "1 MB", (MB + 1, 8_000_000), lambda size: storing(characters(PROSE, size))),
        ("messages", "1,000 messages", (1001, 100_000), lambda size: talk(size, "refund")),
        ("web results", "100 web results", (101, 100_000), lambda size: pages(size, "refund")),
        ("append", "1 MB", (MB, 8_000_000), lambda size: appending(characters(PROSE, size))),
        ("keywords", "100 keywords", (101, 1_000_000), lambda size: calling("doclea_context", keywords=["a"] * size)),
        ("explain", "1,000 characters", (1001, 8_000_000), lambda size: calling("doclea_context", explain="a" * size)),
        (
            "revision",
            "1,000 characters",
            (1001, 8_000_000),
            lambda size: calling("doclea_changes", revision="a" * size),
        ),
        ("call", "8 MB", (8 * MB + 1, 100 * MB), lambda size: window(goal="a" * size)),
        ("file", "2 MB", (2 * MB + 1, 200 * MB), lambda size: saving("big.py", TEXTS["newlines"](size))),
        ("list", "1,000 items", (1001, 1_000_000), lambda size: calling("doclea_store", tags=["tag"] * size)),
    ):
        for size in sizes:
            yield f"{limit}: {size:,}", words, partial(step, size)


def extremes() -> Iterator[tuple[str, Step]]:
    """Arguments that have no limit. Each must get an answer or a refusal, and not a crash."""
    for name, number in {"10^18": 10**18, "10^400": 10**400}.items():
        options = {"maxDocumentChunks": number, "minDocumentChunks": number, "tokensPerDocumentChunk": 1e-300}
        yield f"tokenBudget {name}", calling("doclea_context", query=QUESTION, tokenBudget=number)
        yield f"dynamic limits {name}", calling("doclea_context", query=QUESTION, dynamicLimitOptions=options)
        yield f"depth {name}", calling("doclea_code", symbol="refund", relation="impact", depth=number)
        yield f"code budget {name}", calling("doclea_code", symbol="refund", tokenBudget=number)
        yield f"line {name}", calling("doclea_code", symbol=f"shop/orders.py:{number}")
        yield f"limit {name}", calling("doclea_search", query=QUESTION, limit=number)
        yield f"offset {name}", calling("doclea_search", id="docs:README.md#refunds", offset=number)
        yield f"changes budget {name}", calling("doclea_changes", tokenBudget=number)
        yield f"ancestor {name}", calling("doclea_changes", revision=f"HEAD~{number}")
        yield f"totalTokens {name}", calling("allocate_budget", totalTokens=number, query=QUESTION)
        yield f"window limits {name}", window(limits={"goal": number, "retrieval": number})
    for tool, argument, others in (
        ("doclea_delete", "id", {}),
        ("doclea_search", "id", {}),
        ("doclea_store", "title", {"content": "Round."}),
        ("doclea_window", "thread", {"query": QUESTION, "memory": {"a": "b"}}),
        ("allocate_budget", "preset", {}),
        ("doclea_store", "expected", {"id": "round", "content": "Round."}),
        ("doclea_context", "project", {"query": QUESTION}),
    ):
        yield f"{tool} {argument} of 8 MB", calling(tool, **{argument: "a-" * 4_000_000}, **others)
    yield "a glob of stars", calling("doclea_context", query=QUESTION, filters={"paths": "*?" * 400 + "x"})
    yield "a glob of braces", calling("doclea_context", query=QUESTION, filters={"paths": ["{a,b}" * 200] * 1000})
    yield "nested JSON in a string", window(memory='{"a":' * 100_000)
    yield "nested JSON", window(memory=json.loads('{"a":' * 500 + "1" + "}" * 500))


def slowness(cost: Cost) -> str:
    return f"over {REFUSAL_SECONDS} s" if cost.seconds > REFUSAL_SECONDS else ""


def fault_in_growth(costs: dict[int, Cost]) -> str:
    """`costs` are by what part of the limit the input is."""
    for part, factor in GROWTH.items():
        if costs[1].seconds > factor * costs[part].seconds + NOISE_SECONDS:
            return "time grows faster than the input"
        # A server reuses what it has freed, so a small input's peak can hide in it.
        if costs[1].megabytes > factor * costs[part].megabytes + part * NOISE_MEGABYTES:
            return "memory grows faster than the input"
    return ""


def run_series(bench: Bench, series: Series) -> tuple[dict[int, Cost], str]:
    """A busy machine can spoil one measurement, so growth is a fault only if it shows twice."""
    for attempt in range(2):
        costs: dict[int, Cost] = {}
        for part in (4, 2, 1):
            costs[part] = bench.measure(series.step(series.size // part - attempt))
            if costs[part].error:
                return costs, costs[part].error
        if not (fault := fault_in_growth(costs)):
            break
    return costs, fault


def report(name: str, costs: list[Cost], fault: str) -> bool:
    seconds = " ".join(f"{cost.seconds:5.2f}" for cost in costs)
    megabytes = " ".join(f"{cost.megabytes:4.0f}" for cost in costs)
    print(f"{name:40} {seconds} s  {megabytes} MB  {f'FAULT: {fault[:200]}' * bool(fault)}".rstrip(), flush=True)
    return bool(fault)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="a regular expression for the names of the rows to run")
    is_chosen = re.compile(parser.parse_args().only).search
    faults = 0
    with tempfile.TemporaryDirectory() as folder:
        # Stored text is embedded in the background, at a fixed cost a passage that would drown the rest.
        asked, stored = Bench(Path(folder, "asked"), has_model=True), Bench(Path(folder, "stored"), has_model=False)
        try:
            for name, words, step in refusals():
                if is_chosen(name := f"past {name}"):
                    cost = asked.measure(step())
                    fault = slowness(cost) if words in cost.error else cost.error or "taken"
                    faults += report(name, [cost], fault)
            for name, extreme in extremes():
                if is_chosen(name := f"extreme: {name}"):
                    cost = asked.measure(extreme)
                    is_failure = re.match(r"killed|\w+ failed \(", cost.error)
                    faults += report(name, [cost], cost.error if is_failure else slowness(cost))
            for series in sorted(all_series(), key=lambda series: (series.stores, series.limit)):
                if is_chosen(name := f"{series.limit}: {series.name}"):
                    costs, fault = run_series(stored if series.stores else asked, series)
                    faults += report(name, list(costs.values()), fault)
        finally:
            asked.close()
            stored.close()
    print(f"{faults} faults")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
