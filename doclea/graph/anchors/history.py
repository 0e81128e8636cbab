"""The commits that made some lines what they are."""

import re
from collections import Counter
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from doclea.files.git import git_folders, git_or_nothing, shallow_commits
from doclea.files.stamps import Stamp, stamp_of
from doclea.memory.record import Record
from doclea.memory.sources.commits import read_commits

# A question waits for this, so a history that is slow to walk goes unread.
_GIT_SECONDS = 1.5
_MAX_COMMITS, _SHOWN = 30, 3
_BLAMED = re.compile(r"^([0-9a-f]{40,64}) (\d+) \d+ (\d+)\n(?:[^\t\n].*\n)*?filename (.*)$", re.MULTILINE)
_SHA = re.compile(r"^[0-9a-f]{40,64}$", re.MULTILINE)
_ESCAPED = re.compile(r'\\(["\\])')


def shaping_commits(root: Path, path: str, start_line: int, end_line: int) -> list[Record]:
    """Those that explain themselves, first the one that wrote most of the lines as they are on disk."""
    file = root / path
    if (folders := git_folders(file.parent)) is None or not 0 < start_line <= end_line:
        return []
    top, own, shared = folders
    watched = file, own / "HEAD", own / "logs" / "HEAD", own / "index", shared / "shallow"
    # A submodule has a history of its own, whose paths start at its folder.
    base = top if top.is_relative_to(root) else root
    records = _shaping(folders, base, file, (start_line, end_line), tuple(map(stamp_of, watched)))
    prefix = "".join(f"{name}/" for name in base.relative_to(root).parts)
    return [replace(each, related_files=tuple(prefix + name for name in each.related_files)) for each in records]


@lru_cache(maxsize=256)
def _shaping(
    folders: tuple[Path, Path, Path],
    base: Path,
    file: Path,
    span: tuple[int, int],
    _state: tuple[Stamp | None, ...],
) -> tuple[Record, ...]:
    top, _, shared = folders
    unknown = shallow_commits(shared)
    runs = [run for run in _blame(top, file.relative_to(top).as_posix(), span) if run[0] not in unknown]
    written: Counter[str] = Counter()
    for sha, _, size, _ in runs:
        written[sha] += size
    shas = [sha for sha, _ in written.most_common(_MAX_COMMITS)]
    records = _explaining(base, shas)
    if runs and len(records) < _SHOWN:
        # The last commit to touch a line may only have tidied it, so look behind the one that touched most.
        main = [run for run in runs if run[0] == shas[0]]
        first, last = min(run[1] for run in main), max(run[1] + run[2] - 1 for run in main)
        options = "--format=%H", "--encoding=UTF-8", "--no-patch", "-O/dev/null", "--no-merges", f"-n{_MAX_COMMITS}"
        log = git_or_nothing(top, "log", *options, f"-L{first},{last}:{main[0][3]}", shas[0], timeout=_GIT_SECONDS)
        records += _explaining(base, [sha for sha in _SHA.findall(log) if sha not in written and sha not in unknown])
    return tuple(records[:_SHOWN])


def _blame(top: Path, path: str, span: tuple[int, int]) -> list[tuple[str, int, int, str]]:
    """For each run of committed lines: the commit, and there the run's first line, its length and the file's path."""
    # Blame would pass the file through its filter, which is a program that the repository's config names.
    if git_or_nothing(top, "check-attr", "-z", "filter", "--", path) != f"{path}\0filter\0unspecified\0":
        return []
    options = "--incremental", "--encoding=UTF-8", "--no-textconv", "--no-ignore-revs-file", "-w", "-M"
    output = git_or_nothing(top, "blame", *options, f"-L{span[0]},{span[1]}", "--", path, timeout=_GIT_SECONDS)
    found = _BLAMED.findall(output)
    return [(sha, int(first), int(size), _unquoted(name)) for sha, first, size, name in found if sha.strip("0")]


def _unquoted(name: str) -> str:
    return _ESCAPED.sub(r"\1", name[1:-1]) if name.startswith('"') else name


def _explaining(base: Path, shas: list[str]) -> list[Record]:
    return [record for record in read_commits(base, shas).values() if record]
