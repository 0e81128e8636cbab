"""A server after thousands of single stores, and on millions of lines with tens of thousands of memories."""

import argparse
import json
import random
import shutil
import statistics
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

from benchmarks.repos import arguments, export_named, repositories
from benchmarks.wire import DOCLEA, Server, questions_about, run, seconds
from doclea.graph.languages import language_of

SUBJECTS = ["cache", "queue", "parser", "router", "scheduler", "exporter", "index", "session", "upload", "gateway"]
CHOICES = ["retries", "batching", "compression", "sharding", "polling", "locking", "streaming", "paging", "signing"]
REASONS = ["it halves the latency", "the old way lost data", "auditors asked for it", "it is simpler to test"]


def memories() -> Iterator[str]:
    chance = random.Random(0)
    for number in count():
        subject, choice, reason = map(chance.choice, (SUBJECTS, CHOICES, REASONS))
        yield f"The {subject} of service {number} uses {choice} because {reason}."


def median_search_ms(server: Server) -> float:
    queries = [f"why does the {subject} use {choice}" for subject in SUBJECTS for choice in CHOICES[:3]]
    return statistics.median(1000 * seconds(server.call, "doclea_search", query=query) for query in queries)


def measure_stores(options: argparse.Namespace, variables: dict[str, str]) -> None:
    """The fresh time is that of the same memories in an index made from nothing."""
    folder = options.work / "stores"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    with Server([*DOCLEA, "serve"], folder, variables) as server:
        server.call("doclea_context", query="ready")
        times = [
            1000 * seconds(server.call, "doclea_store", content=text) for text in islice(memories(), options.stores)
        ]
        print(
            f"store, last 500: median {statistics.median(times[-500:]):.0f} ms, p99 {sorted(times[-500:])[-5]:.0f} ms"
        )
        print(f"search after the stores: {median_search_ms(server):.1f} ms", flush=True)
    run([*DOCLEA, "scan", "--rebuild"], folder, variables)
    with Server([*DOCLEA, "serve"], folder, variables) as server:
        print(f"search on a fresh index: {median_search_ms(server):.1f} ms", flush=True)


def lay_side_by_side(options: argparse.Namespace, folder: Path, wanted: int) -> int:
    """The same part of each repository's source files, over again if once is not enough. Every size has one mix."""
    lengths: dict[Path, dict[Path, int]] = {}
    for name in repositories(options.data):
        root = export_named(options, name)
        sources = (path for path in sorted(root.rglob("*")) if path.is_file() and language_of(path.name))
        lengths[root] = {path: path.read_bytes().count(b"\n") for path in sources}
    part = wanted / sum(sum(files.values()) for files in lengths.values())
    laid = 0
    for root, files in lengths.items():
        goal = laid + part * sum(files.values())
        for copy_number, path in ((number, path) for number in count() for path in files):
            if laid >= goal:
                break
            copy = folder / f"{root.name}-{copy_number}" / path.relative_to(root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
            laid += files[path]
    return laid


def measure_size(options: argparse.Namespace, variables: dict[str, str], divisor: int) -> None:
    folder, memory_count = options.work / f"side-by-side-{divisor}", options.memories // divisor
    shutil.rmtree(folder, ignore_errors=True)
    lines = lay_side_by_side(options, folder, options.lines // divisor)
    took = seconds(run, [*DOCLEA, "scan", "--no-vectors", "--rebuild"], folder, variables)
    print(f"{lines:,} lines indexed in {took:.0f} s", flush=True)
    lines_file = options.work / "memories.jsonl"
    written = (json.dumps({"content": text}) for text in islice(memories(), memory_count))
    lines_file.write_text("\n".join(written), encoding="utf-8")
    took = seconds(run, [*DOCLEA, "memory", "import", str(lines_file)], folder, variables)
    print(f"{memory_count:,} memories imported in {took:.0f} s", flush=True)
    run([*DOCLEA, "scan"], folder, variables)
    questions = questions_about(folder, variables["DOCLEA_CACHE_DIR"], 65)
    with Server([*DOCLEA, "serve"], folder, variables) as server:
        while "\n> " in server.call("doclea_context", query="ready")[0]:
            pass
        times = [1000 * seconds(server.call, "doclea_context", query=query) for query in questions][5:]
        print(f"new question: median {statistics.median(times):.0f} ms, p95 {sorted(times)[-3]:.0f} ms")
        print(f"server {server.megabytes():.0f} MB")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--stores", type=int, default=5000)
    parser.add_argument("--lines", type=int, default=5_000_000)
    parser.add_argument("--memories", type=int, default=50_000)
    parser.add_argument("--divisors", type=int, nargs="*", default=[10, 1], help="each gives a size to measure")
    parser.add_argument("--cache", type=Path, help="a cache folder to use, with whatever vectors it has")
    options = parser.parse_args()
    variables = {"DOCLEA_CACHE_DIR": str(options.cache or options.work / "cache")}
    if options.stores:
        measure_stores(options, variables)
    for divisor in options.divisors:
        measure_size(options, variables, divisor)


if __name__ == "__main__":
    main()
