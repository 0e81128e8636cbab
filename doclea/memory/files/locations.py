"""Where a project's memories are: with its repository, even if only a subfolder is opened."""

import os
from contextlib import suppress
from pathlib import Path

from doclea.files.git import git_or_nothing
from doclea.files.roles import Role, role_of
from doclea.files.work_trees import repository_of
from doclea.memory.files.folder import WITHIN, MemoryFolder
from doclea.memory.files.personal import CloneKey

_SEARCH_SECONDS = 5.0


def working_folder(root: Path) -> Path:
    """The folder of the project in which the host was started."""
    with suppress(KeyError, OSError, RuntimeError, ValueError):
        if (hosted := Path(os.environ["CLAUDE_PROJECT_DIR"] or root).resolve()).is_relative_to(root):
            return hosted
    return root


def memory_folders(root: Path, data_dir: Path, key: CloneKey) -> dict[str, MemoryFolder]:
    """`project` and `personal`, which take new memories, and then the folders that subfolders have of their own."""
    top = repository_of(root)

    def of(base: Path) -> list[MemoryFolder]:
        personal = MemoryFolder("personal", data_dir / "memories" / key.of(base), base, root)
        return [MemoryFolder("project", base / WITHIN, base, root), personal]

    hosted = working_folder(root)
    bases = {*(each for each in (hosted, *hosted.parents) if each.is_relative_to(top)), *_subprojects(top)} - {top}
    further = [folder for base in sorted(bases) for folder in of(base) if folder.path.is_dir()]
    return {**{folder.scope: folder for folder in of(top)}, **{folder.shown: folder for folder in further}}


def _subprojects(top: Path) -> set[Path]:
    """The subfolders with memories, less those of fixtures, examples and other people's code."""
    if not os.path.lexists(top / ".git"):
        return set()
    command = ("ls-files", "-zco", "--exclude-standard", "--", f":(glob)*/**/{WITHIN}/**")
    paths = git_or_nothing(top, *command, timeout=_SEARCH_SECONDS).split("\0")
    names = {path.partition(f"/{WITHIN}/")[0] for path in paths if path}
    return {top / name for name in names if role_of(f"{name}/") == Role.SOURCE}
