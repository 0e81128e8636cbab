"""Which folder is the project, and where its indexes and private data are kept."""

import os
import shutil
import stat
import time
from contextlib import suppress
from pathlib import Path

from doclea.errors import DocleaError
from doclea.files.git import work_tree_around
from doclea.files.work_trees import is_too_wide, repository_of
from doclea.settings import Settings, project_key, project_settings_path

# An index that nobody has opened for this long is removed. It is only a cache.
_UNUSED_SECONDS = 30 * 24 * 3600
_MARKER = "project.txt"
_IN_CACHE = ("projects", "vectors", "locks", "exports", "installs")
_IN_DATA = ("memories", "threads", "versions", "owners", "unanchored", "shared")


def find_root(named: str | os.PathLike[str] | None = None) -> Path:
    if named := named or os.environ.get("DOCLEA_PROJECT"):
        return _folder(named)
    if hosted := os.environ.get("CLAUDE_PROJECT_DIR"):
        root = _folder(hosted)
        # A host names the folder that it was started in. One with settings of its own is meant as a project.
        root = root if project_settings_path(root).exists() else repository_of(root)
    else:
        here = _folder(".")
        around = work_tree_around(here)
        # Some people keep their home folder in git. That does not make it the project.
        root = around if around and not is_too_wide(around) else here
    if is_too_wide(root):
        raise DocleaError(
            f"{root} is not a project, so nothing is indexed. Name the project's folder: "
            "add --project PATH to the doclea command, or set DOCLEA_PROJECT."
        )
    return root


def _folder(named: str | os.PathLike[str]) -> Path:
    # An unknown ~user and a link that loops raise RuntimeError.
    with suppress(OSError, RuntimeError, ValueError):
        if (named := Path(named).expanduser().resolve()).is_dir():
            return named
    raise DocleaError(f"The project {named} is not a folder. Change --project or DOCLEA_PROJECT.")


def make_private(settings: Settings) -> None:
    """Close the cache and data folders to other users. In a folder that others need too, close what is Doclea's."""
    for folder, own in ((settings.cache_dir, _IN_CACHE), (settings.data_dir, _IN_DATA)):
        with suppress(OSError):
            folder.mkdir(0o700, parents=True, exist_ok=True)
            is_shared = folder.stat().st_mode & stat.S_ISVTX or is_too_wide(folder)
            if is_shared or not _close(folder):
                for name in own:
                    (folder / name).mkdir(0o700, exist_ok=True)
                    _close(folder / name)


def _close(folder: Path) -> bool:
    with suppress(OSError):
        if (mode := stat.S_IMODE(folder.stat().st_mode)) & 0o077:
            folder.chmod(mode & ~0o077)
        return True
    return False


def index_folder(settings: Settings, root: Path) -> Path:
    """The folder for a work tree's indexes, marked as in use. Those of long-forgotten projects are removed."""
    # The owner's indexes hold personal memories, so a shared server has its own.
    folder = settings.cache_dir / "projects" / (project_key(root) + "-shared" * settings.shared)
    with suppress(OSError):  # Memories can be stored without it, and what needs the cache says what is wrong.
        mark_in_use(folder, root)
    for marker in folder.parent.glob(f"*/{_MARKER}"):
        with suppress(OSError):
            if time.time() - marker.stat().st_mtime > _UNUSED_SECONDS:
                shutil.rmtree(marker.parent)
    return folder


def mark_in_use(folder: Path, root: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _MARKER).write_bytes(os.fsencode(root))
