"""What the commands share: their common options, opening the project, reading input and printing results."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from doclea.errors import DocleaError
from doclea.files.reading import UnreadableError, decode
from doclea.results import as_json
from doclea.text.markdown import printable

if TYPE_CHECKING:
    from doclea.indexing.code import CodeView, Progress
    from doclea.project import Project
    from doclea.settings import Settings

ProjectOption = Annotated[
    Path | None, typer.Option("--project", help="The project's folder. By default, the work tree around this one.")
]
ProjectsOption = Annotated[
    list[Path] | None, typer.Option("--project", help="A project's folder. Give it once for each, to ask them as one.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
AlreadyJson = Annotated[bool, typer.Option("--json", help="Print JSON Lines, which is the default.")]

_MAX_INPUT_BYTES = 256 * 1024 * 1024


@contextmanager
def opened(path: Path | None, settings: dict[str, Any] | None = None, about: Sequence[str] = ()) -> Iterator["Project"]:
    """The project, with a progress bar on stderr while it indexes. A path in `about` may choose its work tree."""
    from doclea.project import Project

    with _progress_bar() as report, Project.open(_root(path, about), settings=settings, progress=report) as project:
        _warn_of(project.settings)
        yield project


@contextmanager
def opened_code(path: Path | None, about: Sequence[str]) -> Iterator[tuple["CodeView", "Settings"]]:
    """Only the code index, which starts in half the time."""
    from doclea.indexing.code import current_code
    from doclea.settings import load_settings

    settings = load_settings(root := _root(path, about))
    _warn_of(settings)
    with _progress_bar() as report, current_code(root, settings, report) as code:
        yield code, settings


def _root(path: Path | None, about: Sequence[str]) -> Path:
    from doclea.files.work_trees import work_tree_named
    from doclea.indexing.location import find_root

    return work_tree_named(root := find_root(path), about) or root


def _warn_of(settings: "Settings") -> None:
    for warning in settings.warnings:
        warn(f"Warning: {warning}")


@contextmanager
def _progress_bar() -> Iterator["Progress"]:
    """Without a terminal, a line for each long stage."""
    stages = [""]

    def announce(stage: str, done: int, total: int) -> None:
        if stage != stages[-1] and total - done > 100:
            warn(f"{stage}: {total - done:,} to go")
        stages.append(stage)

    with ExitStack() as stack:

        @cache
        def started() -> "Progress":
            from rich import progress
            from rich.console import Console

            counts = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn()
            columns = progress.TextColumn("{task.description}"), *counts
            bar = progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
            task = stack.enter_context(bar).add_task("")
            return lambda stage, done, total: bar.update(task, description=stage, completed=done, total=total or None)

        yield (lambda *step: started()(*step)) if sys.stderr.isatty() else announce


@contextmanager
def opened_together(paths: Sequence[Path] | None, about: Sequence[str] = ()) -> Iterator["Project"]:
    """The one project, or several as one."""
    from doclea.tools.projects import project_names

    if len(named := project_names(paths or ())) < 2:
        with opened(paths[0] if paths else None, about=about) as project:
            yield project
        return
    from doclea.group import ProjectGroup

    with ExitStack() as stack:
        projects = {name: stack.enter_context(opened(path, about=about)) for name, path in named.items()}
        yield ProjectGroup(projects, list(projects))


def read_input(path: Path) -> str:
    """A file's text, or with `-` the standard input's."""
    try:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as file:
            data = file.read(_MAX_INPUT_BYTES + 1)
        if len(data) > _MAX_INPUT_BYTES:
            raise DocleaError(f"{path} is over the limit of 256 MB. Split it.")
        return decode(data)
    except OSError as error:
        raise DocleaError(f"Cannot read {path}: {error.strerror}.") from error
    except UnreadableError as error:
        raise DocleaError(f"{path} is {error}; give a text file.") from error


def text_or_input(text: str | None) -> str | None:
    return read_input(Path("-")) if text == "-" else text


def read_objects(path: Path | None) -> list[Any]:
    """A JSON list, or JSON Lines."""
    text = read_input(path) if path else ""
    try:
        if text.lstrip().startswith("["):
            return list(json.loads(text))
        return [json.loads(line) for line in text.split("\n") if line.strip()]
    except (ValueError, RecursionError) as error:
        raise DocleaError(f"Make {path} a JSON list, or one JSON object a line: {error}.") from error


def pairs(option: str, given: Sequence[str] | None) -> list[tuple[str, str]]:
    if bad := [pair for pair in given or () if "=" not in pair]:
        raise DocleaError(f"Write {option} as NAME=VALUE, not {bad[0][:80]!r}.")
    return [(name, value) for name, _, value in (pair.partition("=") for pair in given or ())]


def numbers(option: str, given: Sequence[str] | None) -> dict[str, int]:
    try:
        return {name: int(value) for name, value in pairs(option, given)}
    except ValueError as error:
        raise DocleaError(f"Write {option} as NAME=NUMBER.") from error


def show(text: str) -> None:
    print(printable(text))


def show_json(result: object) -> None:
    print(json.dumps(as_json(result), indent=2))


def show_table(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Plain aligned columns, which can be piped and never wrap."""
    cells = [[" ".join(str(cell).split()) for cell in row] for row in (columns, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        show("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr)
