"""How to set up, run, build and test a project, from its task runners and manifests. Nothing is run."""

import json
import re
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import suppress
from posixpath import basename, dirname, join

from doclea.files.roles import Role
from doclea.graph.store.code_graph import CodeGraph
from doclea.memory.record import DOCS, Record
from doclea.text.markdown import code_span, one_line

_PURPOSES = {
    "Set up": {"setup", "init", "bootstrap", "deps"},
    "Run": {"run", "dev", "serve", "server", "start"},
    "Build": {"build", "compile"},
    "Test": {"test", "tests", "spec", "e2e"},
    "Check": {"lint", "check", "typecheck", "format", "fmt"},
}
_COMMANDS_PER_PURPOSE = 3
_MAX_DEPTH = 1
_OWN_ROLES = (Role.SOURCE, Role.DATA)

_TARGET = re.compile(r"^([a-z][\w-]*+)(?: [^:=\n]*+)?:(?!=)", re.M)
_TASK = re.compile(r"^  ([a-z][\w:-]*):\s*$", re.M)
_RUNNERS = {"makefile": ("make", _TARGET), "justfile": ("just", _TARGET), "taskfile": ("task", _TASK)}
_LOCKED_BY = {"package-lock.json": "npm", "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun"}
# What a manifest implies if it holds some text. A task runner's task replaces these, and a front end's script does not.
_IMPLIED = [
    ("go.mod", "", {"Build": "go build ./...", "Test": "go test ./..."}),
    ("Cargo.toml", "", {"Build": "cargo build", "Test": "cargo test"}),
    ("pom.xml", "", {"Build": "mvn package", "Test": "mvn test"}),
    ("gradlew", "", {"Build": "./gradlew build", "Test": "./gradlew test"}),
    ("mix.exs", "", {"Build": "mix compile", "Test": "mix test"}),
    ("Package.swift", "", {"Build": "swift build", "Test": "swift test"}),
    ("Gemfile", "rspec", {"Test": "bundle exec rspec"}),
    ("pyproject.toml", "pytest", {"Test": "pytest"}),
    ("pytest.ini", "", {"Test": "pytest"}),
    ("artisan", "", {"Run": "php artisan serve", "Test": "php artisan test"}),
    ("manage.py", "django", {"Run": "python manage.py runserver"}),
]
_GUIDE = re.compile(r"readme|contribut|develop|hacking|agents\.|claude\.", re.I)
# "Building from source", but not "We are building a community".
_GUIDE_HEADING = re.compile(r"\b(set(ting)? ?up|build|test(s|ing)|develop(ment|ing))\b|(^\W*|and )building\b", re.I)


def commands(
    graph: CodeGraph,
    lines: Callable[[str], list[str] | None],
    skipped: Container[str],
    allows: Callable[[str], bool] = lambda _: True,
) -> list[str]:
    """A line for each purpose, such as "Test: `make test`, `npm run test` in web/.". Lock files are `skipped`."""
    near = (file.path for file in graph.files if file.path.count("/") <= _MAX_DEPTH and file.role in _OWN_ROLES)
    found: dict[str, list[tuple[int, int, str]]] = {purpose: [] for purpose in _PURPOSES}
    implied: dict[str, list[str]] = {}
    served: set[str] = set()
    for path in filter(allows, near):
        where = f" in {one_line(dirname(path))}/" * ("/" in path)
        for runner, task in _tasks(path, lines, skipped):
            words = re.split(r"[_-]", task.rpartition(":")[2])
            said = re.split(r"[:_-]", task)  # `build:css:dev` builds.
            if purpose := next((name for word in said for name, cues in _PURPOSES.items() if word in cues), None):
                if not path.endswith(".json"):
                    served.add(purpose)
                found[purpose].append(
                    (len(words), path.count("/") + task.count(":"), code_span(f"{runner} {task}") + where)
                )
        for manifest, mark, by_purpose in _IMPLIED:
            if basename(path) == manifest and mark in "\n".join(lines(path) or ()):
                for purpose, command in by_purpose.items():
                    implied.setdefault(purpose, []).append(code_span(command) + where)
    usual = {purpose: each for purpose, each in implied.items() if purpose not in served}
    chosen = {purpose: usual.get(purpose, []) + _plainest(tasks) for purpose, tasks in found.items()}
    kept = {purpose: list(dict.fromkeys(each))[:_COMMANDS_PER_PURPOSE] for purpose, each in chosen.items() if each}
    return [f"{purpose}: {', '.join(each)}." for purpose, each in kept.items()]


def guides(records: Mapping[str, Record]) -> list[Record]:
    """The sections that tell a contributor how to set up, build and test."""
    sections = (each for each in records.values() if each.collection == DOCS and _GUIDE.search(each.path))
    found = [each for each in sections if each.headings and _GUIDE_HEADING.search(each.headings[-1].partition("[")[0])]
    # A README further down tells of its own folder.
    found = [each for each in found if each.path.count("/") <= _MAX_DEPTH or "readme" not in each.path.lower()]
    return sorted(found, key=lambda each: (each.path.count("/"), "`" not in each.content, each.path, each.start_line))


def _plainest(tasks: list[tuple[int, int, str]]) -> list[str]:
    """Beside `test`, a task such as `clean-test-data` is no way to run the tests."""
    return [command for words, _, command in sorted(tasks, key=lambda each: each[:2]) if words == min(tasks)[0]]


def _tasks(path: str, lines: Callable[[str], list[str] | None], skipped: Container[str]) -> Iterator[tuple[str, str]]:
    """The program that runs a file's tasks, with the name of each."""
    name = basename(path).lower()
    if runner := _RUNNERS.get(name.removesuffix(".yml").removesuffix(".yaml")):
        yield from ((runner[0], task) for task in runner[1].findall("\n".join(lines(path) or ())))
    elif name in ("package.json", "composer.json"):
        with suppress(ValueError, AttributeError, TypeError, RecursionError):
            data = json.loads("\n".join(lines(path) or ()))
            locks = ((join(folder, lock), by) for folder in (dirname(path), "") for lock, by in _LOCKED_BY.items())
            usual = next((manager for lock, manager in locks if lock in skipped), "npm")
            manager = "composer" if name == "composer.json" else data.get("packageManager", usual).partition("@")[0]
            yield from ((f"{manager} run", str(task)) for task in data.get("scripts", ()))
