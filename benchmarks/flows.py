"""Whether a question about a button or a form is traced through the right handler to the right query."""

import argparse
import re
import tomllib
from collections import Counter
from itertools import product
from pathlib import Path

from benchmarks.repos import export
from doclea import Project

_SETS = ("developed_on", "held_out")
_PATH = re.compile(r"^(?:\d+ steps?: (.*)|(`[^`]+`) \S+ queries it itself)", re.M)


def verdict(text: str, handlers: str, ends: str) -> tuple[str, list[str]]:
    """Also the names on the path."""
    names = re.findall(r"`([^`]+)`", "".join(found.groups(""))) if (found := _PATH.search(text)) else []
    if not names:
        return "no path", names
    if set(handlers.split()).isdisjoint(names):
        return "another handler", names
    return "right" if names[-1] in ends.split() else "another query", names


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clones", type=Path, required=True, help="git clones, one in each <owner>+<name> folder")
    parser.add_argument("--work", type=Path, required=True, help="a scratch folder for the exported files")
    parser.add_argument("--sets", nargs="+", choices=_SETS, default=_SETS)
    parser.add_argument("--misses", action="store_true", help="print each path that is not right")
    options = parser.parse_args()
    counts: dict[str, Counter[str]] = {name: Counter() for name in options.sets}
    for github, cases in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items():
        root = export(options.clones, github, cases["commit"], options.work / github.replace("/", "+"))
        with Project.open(root) as project:
            project.scan()
            for name, (question, handlers, ends) in (pair for each in counts for pair in product([each], cases[each])):
                outcome, names = verdict(project.context(question).text, handlers, ends)
                counts[name][outcome] += 1
                if options.misses and outcome != "right":
                    print(f"{outcome}: {question}\n    {' -> '.join(names)}")
    for name, outcomes in counts.items():
        print(f"{name}, of {outcomes.total()}:", ", ".join(f"{count} {each}" for each, count in outcomes.most_common()))


if __name__ == "__main__":
    main()
