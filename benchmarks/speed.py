"""Doclea beside semble and codegraph on one repository, in one run, over real stdio. Run nothing else meanwhile.

A shared machine's speed drifts, so the tools take turns within each measure.
"""

import argparse
import compileall
import json
import shutil
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import cycle, product
from pathlib import Path

import psutil

from benchmarks.wire import DOCLEA, Server, questions_about, run, seconds

EMPTY_SERVER = "from mcp.server import MCPServer; MCPServer('empty').run()"
# semble's own model may be out of reach, and random vectors of its size cost the same.
RANDOM_MODEL = """
import sys, numpy, huggingface_hub, model2vec, tokenizers
words = tokenizers.Tokenizer.from_file(huggingface_hub.hf_hub_download("Xenova/all-MiniLM-L6-v2", "tokenizer.json"))
words.no_padding(); words.no_truncation()
vectors = numpy.random.default_rng(0).normal(size=(words.get_vocab_size(), 256)).astype("float32")
model2vec.StaticModel(vectors, words, normalize=True).save_pretrained(sys.argv[1])
"""
FUNCTIONS = {".py": "def {}():\n    return 1", ".ts": "function {}() {{\n  return 1;\n}}"}
STARTS, WARM_UP, QUESTIONS, TURN, EDITS = 7, 5, 60, 5, 5


@dataclass(frozen=True, eq=False)
class Tool:
    name: str
    index: Sequence[str]
    index_folder: Path
    serve: Sequence[str]
    variables: dict[str, str]
    ask: Callable[[Server, str], list[str]]


def ask_doclea(server: Server, query: str) -> list[str]:
    return server.call("doclea_context", query=query)


def tools(options: argparse.Namespace, folder: Path) -> list[Tool]:
    work, semble, codegraph = options.work, str(options.semble), str(options.codegraph)
    run([str(options.semble.with_name("python")), "-c", RANDOM_MODEL, str(work / "model")], work, {})
    versions = {"doclea": DOCLEA, **({"release": [str(options.release)]} if options.release else {})}
    return [
        *(
            Tool(
                name,
                [*command, "scan", "--no-vectors"],
                work / name,
                [*command, "serve"],
                {"DOCLEA_CACHE_DIR": str(work / name)},
                ask_doclea,
            )
            for name, command in versions.items()
        ),
        Tool(
            "semble",
            [semble, "search", "index", str(folder)],
            work / "semble",
            [semble],
            {"SEMBLE_MODEL_NAME": str(work / "model"), "XDG_CACHE_HOME": str(work / "semble")},
            lambda server, query: server.call("search", query=query, repo=str(folder)),
        ),
        Tool(
            "codegraph",
            [codegraph, "init", "-y"],
            folder / ".codegraph",
            [codegraph, "serve", "--mcp"],
            {"DO_NOT_TRACK": "1", "CODEGRAPH_TELEMETRY": "0", "CODEGRAPH_NO_DAEMON": "1"},
            lambda server, query: server.call("codegraph_explore", query=query),
        ),
    ]


def report(tool: str, measure: str, value: float) -> None:
    print(f"{tool:10}{measure:52}{value:10.3f}", flush=True)


def report_medians(measure: str, values: Mapping[str, Sequence[float]]) -> None:
    for name, taken in values.items():
        report(name, measure, statistics.median(taken))


def report_questions(servers: Mapping[Tool, Server], questions: Sequence[str]) -> None:
    times: dict[str, list[float]] = defaultdict(list)
    for start in range(0, len(questions), TURN):
        for tool, server in servers.items():
            times[tool.name] += [1000 * seconds(tool.ask, server, each) for each in questions[start : start + TURN]]
    for name, taken in times.items():
        report(name, "new question, median ms", statistics.median(taken[WARM_UP:]))
        report(name, "new question, p95 ms", statistics.quantiles(taken[WARM_UP:], n=20)[-1])


def measure_indexing(chosen: Sequence[Tool], folder: Path, rounds: int) -> None:
    times = defaultdict(list)
    for _, tool in product(range(rounds), chosen):
        shutil.rmtree(tool.index_folder, ignore_errors=True)
        times[tool.name].append(seconds(run, tool.index, folder, tool.variables))
    report_medians("index from nothing, s", times)


def measure_filling(doclea: Tool, folder: Path, cache: Path, questions: Sequence[str]) -> None:
    """A server with no vectors takes turns with one that has them all, and is suspended during that one's turns."""
    times: dict[str, list[float]] = defaultdict(list)
    with Server(doclea.serve, folder, doclea.variables) as full:
        ask_doclea(full, "ready")
        with Server(doclea.serve, folder, {"DOCLEA_CACHE_DIR": str(cache)}) as filling:
            process = psutil.Process(filling.process.pid)
            for turn in (questions[start : start + TURN] for start in range(0, len(questions), TURN)):
                times["while vectors fill in"] += [1000 * seconds(ask_doclea, filling, each) for each in turn]
                process.suspend()
                times["in turn, with all vectors"] += [1000 * seconds(ask_doclea, full, each) for each in turn]
                process.resume()
    for label, taken in times.items():
        report("doclea", f"new question {label}, median ms", statistics.median(taken[WARM_UP:]))


def measure_starts(chosen: Sequence[Tool], folder: Path, question: str) -> None:
    listing, answering = defaultdict(list), defaultdict(list)
    for _ in range(STARTS):
        with Server([sys.executable, "-c", EMPTY_SERVER], folder, {}) as server:
            listing["empty"].append(server.seconds_to_list)
        for tool in chosen:
            with Server(tool.serve, folder, tool.variables) as server:
                tool.ask(server, question)
                listing[tool.name].append(server.seconds_to_list)
                answering[tool.name].append(server.age())
    report_medians("start to tools/list, s", listing)
    report_medians("start to first answer, s", answering)


def measure_serving(chosen: Sequence[Tool], folder: Path, questions: Sequence[str]) -> None:
    with ExitStack() as running:
        servers = {tool: running.enter_context(Server(tool.serve, folder, tool.variables)) for tool in chosen}
        report_questions(servers, questions)
        for tool, server in servers.items():
            report(tool.name, "warm server, MB", server.megabytes())
            if tool.name == "doclea":
                measure_cache(server, questions[WARM_UP:])
                measure_beside_a_slow_call(server, folder, questions)
                measure_edits(server, folder)


def measure_cache(server: Server, questions: Sequence[str]) -> None:
    """Only evidence tells the check's time, and it has a cost of its own, so each question is asked in both ways."""
    checks, wholes = [], []
    for query in questions:
        metadata = json.loads(server.call("doclea_context", query=query, includeEvidence=True)[1])["metadata"]
        assert metadata["cacheHit"]
        checks.append(metadata["stageTimings"]["freshness"])
        wholes.append(1000 * seconds(ask_doclea, server, query))
    report("doclea", "freshness check, ms", statistics.median(checks))
    report("doclea", "cached question beyond that, ms", statistics.median(wholes) - statistics.median(checks))


def measure_beside_a_slow_call(server: Server, folder: Path, questions: Sequence[str]) -> None:
    """The slow one is a pasted file, with the largest of budgets."""
    pasted, times, started = sources_by_size(folder)[0].read_text("utf-8")[:50_000], [], server.age()
    server.begin("doclea_context", query=pasted, tokenBudget=100_000)
    while server.unanswered:
        times.append(1000 * seconds(ask_doclea, server, f"{questions[len(times) % len(questions)]} {len(times)}"))
    report("doclea", "a slow question, ms", 1000 * (server.age() - started))
    report("doclea", "new questions answered meanwhile", len(times) - 1)
    report("doclea", "their median, ms", statistics.median(times))


def sources_by_size(folder: Path) -> list[Path]:
    sources = (path for suffix in FUNCTIONS for path in folder.rglob(f"*{suffix}") if "test" not in path.name)
    return sorted(sources, key=lambda path: -path.stat().st_size)


def measure_edits(server: Server, folder: Path) -> None:
    """Add a function to files from across the largest third of the sources."""
    sources, times = sources_by_size(folder), []
    for number, path in enumerate(sources[len(sources) // 30 : len(sources) // 3 : len(sources) // 3 // EDITS][:EDITS]):
        function = FUNCTIONS[path.suffix].format(f"freshly_added_{number}")
        path.write_bytes(path.read_bytes() + f"\n\n{function}\n".encode())
        started = server.age()
        assert function in ask_doclea(server, f"freshly_added_{number}")[0]
        times.append(server.age() - started)
    report("doclea", "edit to fresh answer, median s", statistics.median(times))


def measure_all_vectors(doclea: Tool, folder: Path, questions: Sequence[str]) -> None:
    """In a server, which is asked a question every two seconds meanwhile."""
    with Server(doclea.serve, folder, doclea.variables) as server:
        for question in cycle(questions):
            ask_doclea(server, question)
            if json.loads(server.call("doclea_status")[0])["index"]["progress"]["vectorCoverage"] == 1:
                break
            time.sleep(2)
        report("doclea", "all vectors from nothing, s", server.age())


def measure_commands(versions: Sequence[Tool], folder: Path, questions: Sequence[str]) -> None:
    for command, question in zip(("code", "context"), questions, strict=False):
        times = defaultdict(list)
        for _, tool in product(range(STARTS), versions):
            times[tool.name].append(seconds(run, [tool.serve[0], command, question], folder, tool.variables))
        report_medians(f"doclea {command} from a shell, s", times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="it is copied, not changed")
    parser.add_argument("--work", type=Path, required=True, help="a scratch folder, emptied first")
    parser.add_argument("--semble", type=Path, required=True, help="the semble command, in its own environment")
    parser.add_argument("--codegraph", type=Path, required=True, help="the codegraph command")
    parser.add_argument("--vectors", type=Path, help="a cache folder whose vectors to take, to save computing them")
    parser.add_argument("--release", type=Path, help="an earlier release's command, to measure it too")
    parser.add_argument("--only", nargs="+", default=["doclea", "release", "semble", "codegraph"])
    parser.add_argument("--rounds", type=int, default=3, help="how often each tool indexes")
    options = parser.parse_args()
    # As an installed package has, and a checkout may not.
    compileall.compile_dir(Path(__file__).parents[1] / "doclea", quiet=1)
    shutil.rmtree(options.work, ignore_errors=True)
    folder = shutil.copytree(options.repository, options.work / "repository")
    doclea, *peers = tools(options, folder)
    chosen = [doclea, *(peer for peer in peers if peer.name in options.only)]

    measure_indexing(chosen, folder, options.rounds)
    run(doclea.index, folder, doclea.variables)
    questions = questions_about(folder, str(doclea.index_folder), WARM_UP + QUESTIONS)
    without_vectors = shutil.copytree(doclea.index_folder, options.work / "without-vectors")
    if options.vectors:
        shutil.rmtree(doclea.index_folder / "vectors", ignore_errors=True)
        shutil.copytree(options.vectors / "vectors", doclea.index_folder / "vectors")
    else:
        measure_all_vectors(doclea, folder, questions)
    versions = [tool for tool in chosen if tool.ask is ask_doclea]
    for tool in versions:
        run([tool.serve[0], "scan"], folder, tool.variables)
    measure_commands(versions, folder, questions)
    measure_filling(doclea, folder, without_vectors, questions)
    measure_starts(chosen, folder, questions[0])
    # semble is at its best in its first seconds, so it gets all its questions in one go.
    measure_serving([tool for tool in chosen if tool.name == "semble"], folder, questions)
    measure_serving([tool for tool in chosen if tool.name != "semble"], folder, questions)


if __name__ == "__main__":
    main()
