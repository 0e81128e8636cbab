"""The everyday questions on applications, put to Doclea, semble, codegraph and grep in one run, by one measure.

Doclea runs with its defaults. Each peer runs in several settings, and its answer is cut at Doclea's budget.
"""

import argparse
import json
import math
import os
import re
import shutil
import statistics
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile
from pathlib import Path
from typing import Any

from benchmarks.plain_questions import applications, shows_right_lines
from benchmarks.repos import HELD_OUT, arguments, export
from benchmarks.speed import RANDOM_MODEL
from benchmarks.wire import Server, run
from doclea import Project
from doclea.budget.tokens import count_tokens
from doclea.text.terms import STOPWORDS

CAP, SHORT = 4000, 1000
# Its tool has no `alpha`. Whole chunks as plain text put more code under the cap than the tool's JSON would.
SEMBLE = """
import json, sys
from semble import ContentType, SembleIndex
index = SembleIndex.from_path(".", content=[ContentType(kind) for kind in sys.argv[1:]])
found = (index.search(query, top_k=40, alpha=0) for query in json.load(sys.stdin))
json.dump(["\\n".join(f"{hit.chunk.location}\\n{hit.chunk.content}" for hit in hits) for hits in found], sys.stdout)
"""
CODEGRAPH = {"DO_NOT_TRACK": "1", "CODEGRAPH_TELEMETRY": "0", "CODEGRAPH_NO_DAEMON": "1"}
# What a practised user keeps out of a search for code.
NOT_CODE = re.compile(
    r"(^|/)(tests?|specs?|docs?|vendor|locales?|translations|migrations)/|[._](test|spec)\.|\.min\."
    r"|\.(md|mdx|txt|json|lock|sum|svg|po|map|csv)$"
)
GREP_CONTEXT = 5


@dataclass(frozen=True)
class Asking:
    """One way to put a question. `phrases` is what a tool that takes no sentence searches for."""

    number: int
    has_keywords: bool
    form: str
    text: str
    phrases: Sequence[str]


Answers = Iterator[tuple[str, Asking, str]]
"""A setting, what was asked, and the whole answer."""


def askings(questions: Sequence[Mapping[str, Any]]) -> Iterator[Asking]:
    for number, question in enumerate(questions):
        query, keywords = question["query"], question["keywords"]
        both = " ".join([query, *keywords])
        yield Asking(number, False, "question", query, telling_words(query))
        yield Asking(number, True, "question and keywords", both, [*telling_words(both), *keywords])
        yield Asking(number, True, "keywords", " ".join(keywords), keywords)


def telling_words(text: str) -> list[str]:
    """Without a plural's s, as one would grep for them."""
    words = re.findall(r"[a-z0-9]{3,}", text.lower())
    return [word.removesuffix("s") if len(word) > 4 else word for word in words if word not in STOPWORDS]


def ask_doclea(root: Path, questions: Sequence[Mapping[str, Any]], asked: Sequence[Asking]) -> Answers:
    with Project.open(root) as project:
        project.scan()
        for each in (each for each in asked if each.form != "keywords"):
            question = questions[each.number]
            keywords = question["keywords"] if each.has_keywords else []
            yield "default", each, project.context(question["query"], keywords=keywords).text


def ask_semble(root: Path, options: argparse.Namespace, asked: Sequence[Asking]) -> Answers:
    variables = {"SEMBLE_MODEL_NAME": str(options.work / "model"), "XDG_CACHE_HOME": str(options.work / "semble")}
    for content in (["code"], ["code", "config", "docs"]):
        command = [options.semble.with_name("python"), "-c", SEMBLE, *content]
        queries = json.dumps([each.text for each in asked]).encode()
        output = subprocess.check_output(command, input=queries, cwd=root, env=os.environ | variables)
        for each, text in zip(asked, json.loads(output), strict=True):
            yield "+".join(content), each, text


def ask_codegraph(root: Path, options: argparse.Namespace, asked: Sequence[Asking]) -> Answers:
    """Without line numbers, which would take tokens from its code."""
    variables = CODEGRAPH | {"CODEGRAPH_EXPLORE_LINENUMS": "0"}
    shutil.rmtree(root / ".codegraph", ignore_errors=True)
    run([options.codegraph, "init", "-y"], root, variables)
    with Server([options.codegraph, "serve", "--mcp"], root, variables) as server:
        for each in asked:
            yield "explore", each, "\n".join(server.call("codegraph_explore", query=each.text))
    shutil.rmtree(root / ".codegraph")


def ask_grep(root: Path, asked: Sequence[Asking], is_ranked: bool) -> Answers:
    """As `grep -i -C5` over the code. Ranked, which no grep is, the places nearest to rare phrases come first."""
    paths = sorted(path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file())
    contents = ((path, (root / path).read_bytes()) for path in paths if not NOT_CODE.search(path))
    files = {path: data.decode("utf-8", "replace").split("\n") for path, data in contents if b"\0" not in data}
    files = {path: lines for path, lines in files.items() if max(map(len, lines)) < 2000}
    squeezed = {path: squeeze("\n".join(lines)) for path, lines in files.items()}
    for each in asked:
        near: dict[tuple[str, int], float] = defaultdict(float)
        matches = set()
        for phrase in sorted(set(map(squeeze, each.phrases)) - {""}):
            holders = [(path, text.split("\n")) for path, text in squeezed.items() if phrase in text]
            found = {(path, at) for path, lines in holders for at, line in enumerate(lines) if phrase in line}
            matches |= found
            for place in {(path, at + step) for path, at in found for step in range(-GREP_CONTEXT, GREP_CONTEXT + 1)}:
                near[place] += math.log(len(files) / len(holders))
        yield "code", each, quote(files, sorted(matches, key=lambda place: (-near[place] * is_ranked, place)))


def squeeze(text: str) -> str:
    """So that "next check" finds `next_check` and `NextCheck`."""
    return re.sub(r"[ _-]", "", text.lower())


def quote(files: Mapping[str, Sequence[str]], places: Sequence[tuple[str, int]]) -> str:
    """The lines around each place, none of them twice, until they are well past the cap."""
    shown, output, last_path = set(), [], None
    for path, at in places:
        around = range(max(0, at - GREP_CONTEXT), min(len(files[path]), at + GREP_CONTEXT + 1))
        if new := [line for line in around if (path, line) not in shown]:
            is_continued = path == last_path and (path, new[0] - 1) in shown
            output += [] if is_continued else [f"{path}:{new[0] + 1}"]
            output += [files[path][line] for line in new]
            shown.update((path, line) for line in new)
            last_path = path
        if len(output) > CAP // 2:
            break
    return "\n".join(output)


def first_tokens(text: str, most: int) -> str:
    """The whole lines that fit."""
    if count_tokens(text) <= most:
        return text
    lines = re.findall(r"[^\n]*\n*", text)
    fitting = list(takewhile(lambda total: total <= most, accumulate(map(count_tokens, lines))))
    return "".join(lines[: len(fitting)])


def judge(text: str, root: Path, targets: Sequence[Mapping[str, Any]]) -> tuple[bool, bool, bool, int]:
    capped = first_tokens(text, CAP)
    cuts = (capped, first_tokens(capped, SHORT), text)
    return *(shows_right_lines(cut, root, targets) for cut in cuts), count_tokens(capped)


def report(rows: Mapping[tuple[bool, str, str], Sequence[tuple[Any, ...]]]) -> None:
    """A star marks a tool's best setting. Only codegraph and Doclea end an answer themselves, as `uncut` shows it."""
    repositories = list(dict.fromkeys(row[0] for own in rows.values() for row in own))
    parts = {"held out": HELD_OUT, "all": repositories} | {name: [name] for name in repositories}
    for part, names in parts.items():
        kept = {key: [row[1:] for row in own if row[0] in names] for key, own in rows.items()}
        means = {key: [*map(statistics.fmean, zip(*own, strict=True))] for key, own in kept.items() if own}
        print(f"\n{part:64}  in {CAP}  in {SHORT}    uncut   tokens")
        for key, (shown, short, uncut, tokens) in sorted(means.items(), key=lambda item: not item[0][0]):
            star = "*" if shown == max(others[0] for other, others in means.items() if other[:2] == key[:2]) else " "
            label = f"{'with' if key[0] else 'without':8}{key[1]:12}{star} {key[2]:42}"
            print(f"{label}{shown:9.3f}{short:9.3f}{uncut:9.3f}{tokens:9.0f}")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--semble", type=Path, required=True, help="the semble command, in its own environment")
    parser.add_argument("--codegraph", type=Path, required=True, help="the codegraph command")
    parser.add_argument("--only", nargs="+", metavar="OWNER/NAME", help="these applications alone")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    run([options.semble.with_name("python"), "-c", RANDOM_MODEL, options.work / "model"], options.work, {})
    rows = defaultdict(list)
    for (github, commit), questions in applications(options.data).items():
        if options.only and github not in options.only:
            continue
        root = export(options.clones, github, commit, options.work / github.replace("/", "+"))
        questions = [question for question in questions if question["relevant"]]
        asked = list(askings(questions))
        tools = {
            "doclea": ask_doclea(root, questions, asked),
            "semble": ask_semble(root, options, asked),
            "codegraph": ask_codegraph(root, options, asked),
            "grep": ask_grep(root, asked, is_ranked=False),
            "ranked grep": ask_grep(root, asked, is_ranked=True),
        }
        for tool, answers in tools.items():
            print(github, tool, file=sys.stderr)
            for setting, each, text in answers:
                verdict = judge(text, root, questions[each.number]["relevant"])
                rows[each.has_keywords, tool, f"{setting}, {each.form}"].append((github, *verdict))
    report(rows)


if __name__ == "__main__":
    main()
