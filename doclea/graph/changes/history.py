"""What git remembers of a change's files: which others changed with them, and why removed lines were written."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from doclea.files.git import git_folders, git_or_nothing, shallow_commits
from doclea.files.roles import Role, is_prose, role_of
from doclea.graph.changes.diffs import Diff, FileChange
from doclea.memory.record import Record
from doclea.memory.sources.commits import read_commits

_COMMITS = 3000
# A commit of more files than this is a release, a move or a reformatting.
_MAX_FILES = 40
_LOG_SECONDS, _BLAME_SECONDS = 10.0, 2.0
_BLAMED_FILES, _BLAMED_RUNS = 4, 20
_NAME = re.compile(r"[\w$]+")
_BLAMED = re.compile(r"^([0-9a-f]{40,64}) \d+ (\d+) (\d+)$", re.M)


@dataclass(frozen=True)
class Origin:
    """A commit that explained lines which are now removed."""

    commit: Record
    path: str
    lines: Sequence[int]


def commits_before(root: Path, commit: str, present: Collection[str]) -> list[list[str]]:
    """The files of each commit, the newest first. A file that has moved since goes by its present path."""
    logged = _log(root, commit)
    endings: dict[str, str | None] = {}
    for path in present:
        for ending in _endings(path):
            endings[ending] = None if ending in endings else path
    now = {
        path: path if path in present else next(filter(None, map(endings.get, _endings(path))), None)
        for path in {path for paths in logged for path in paths}
    }
    return [list(dict.fromkeys(filter(None, map(now.get, paths)))) for paths in logged]


def origins(diff: Diff, renames: Mapping[str, str]) -> list[Origin]:
    """Those of the most lines first."""
    root, start = diff.before.indexed.root, diff.span.start
    added = {line.strip() for file in diff.files for line in file.added_text}
    code = [file for file in diff.files if role_of(file.path) != Role.TEST and not is_prose(file.path)]
    lost = [(file.old_path, lines) for file in code if (lines := tuple(_lost_lines(file, added, renames)))]
    if start is None or not lost:
        return []
    with ThreadPoolExecutor(_BLAMED_FILES) as pool:
        found = pool.map(lambda each: _blame(root, start, *each), lost[:_BLAMED_FILES])
    return sorted((each for some in found for each in some), key=lambda each: -len(each.lines))


def _lost_lines(file: FileChange, added: set[str], renames: Mapping[str, str]) -> Iterator[int]:
    """Those that say something, and were not merely moved, indented or given a new name."""
    for line, text in zip(file.removed, file.removed_text, strict=True):
        renamed = _NAME.sub(lambda name: renames.get(name[0], name[0]), text) if renames else text
        if added.isdisjoint((text.strip(), renamed.strip())) and any(map(str.isalpha, text)):
            yield line


@lru_cache(maxsize=128)
def _blame(root: Path, commit: str, path: str, lines: tuple[int, ...]) -> list[Origin]:
    runs = [[line for _, line in run] for _, run in groupby(enumerate(lines), lambda each: each[1] - each[0])]
    spans = [f"-L{run[0]},{run[-1]}" for run in runs[:_BLAMED_RUNS]]
    options = "--incremental", "--encoding=UTF-8", "--no-textconv", "--no-ignore-revs-file", "-w"
    output = git_or_nothing(root, "blame", *options, *spans, commit, "--", path, timeout=_BLAME_SECONDS)
    written: dict[str, list[int]] = {}
    for sha, first, size in _BLAMED.findall(output):
        written.setdefault(sha, []).extend(range(int(first), int(first) + int(size)))
    unknown = shallow_commits(folders[2]) if (folders := git_folders(root)) else set()
    sizes = Counter({sha: len(each) for sha, each in written.items() if sha not in unknown})
    records = read_commits(root, [sha for sha, _ in sizes.most_common(_BLAMED_RUNS)])
    return [Origin(record, path, sorted(written[sha])) for sha, record in records.items() if record]


@lru_cache(maxsize=4)
def _log(root: Path, commit: str) -> list[list[str]]:
    options = "--no-merges", "--no-renames", "--relative", "--name-only", "-z", "--format=%x01", "-O/dev/null"
    output = git_or_nothing(root, "log", *options, f"-n{_COMMITS}", commit, "--", timeout=_LOG_SECONDS)
    commits = ([name for each in text.split("\0") if (name := each.strip("\n"))] for text in output.split("\1"))
    return [paths for paths in commits if 0 < len(paths) <= _MAX_FILES]


def _endings(path: str) -> list[str]:
    """Its last three, two and one parts."""
    parts = path.split("/")
    return list(dict.fromkeys("/".join(parts[-size:]) for size in (3, 2, 1)))
