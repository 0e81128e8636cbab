"""The work trees of one repository, and which of them a path lies in."""

import os
import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from doclea.errors import DocleaError
from doclea.files.git import first_line, git_folders, git_or_nothing, work_tree_around
from doclea.text.markdown import code_span, one_line

# A path that starts at the root or a drive, anywhere in a text such as a stack trace.
_ABSOLUTE = r"""(?<![\w.~-])(?:STARTS|[A-Za-z]:[\\/]|/(?!/))[^\s\0"'`<>|()*?:]{0,1000}"""
_MAX_PATHS = 50


def repository_of(folder: Path) -> Path:
    """The top of the work tree that a folder belongs to. A folder that git ignores is a project of its own."""
    top = work_tree_around(folder)
    # Some people keep their home folder in git. That does not make it the project.
    if top is None or top == folder or is_too_wide(top) or git_or_nothing(folder, "check-ignore", "."):
        return folder
    return top


def is_too_wide(folder: Path) -> bool:
    try:
        return folder == folder.parent or Path.home().resolve().is_relative_to(folder)
    except RuntimeError:  # A container's user may have no home.
        return False


def work_trees(root: Path) -> list[Path]:
    """The folder that stands for `root` in each work tree, itself included. Empty if there is only one."""
    if not (folders := git_folders(root)) or not (listed := sorted(folders[2].glob("worktrees/*/gitdir"))):
        return []
    top, _, shared = folders
    tops = [shared.parent, top, *(Path(os.path.realpath(file.parent / first_line(file))).parent for file in listed)]
    # Git's list may be out of date or forged, so each must point back to the repository.
    real = [each for each in dict.fromkeys(tops) if (its := git_folders(each)) and its[::2] == (each, shared)]
    trees = [folder for each in real if (folder := each / root.relative_to(top)).is_dir()]
    return trees if len(trees) > 1 else []


def work_tree_named(root: Path, texts: Iterable[str]) -> Path | None:
    """The one of `work_trees(root)` that holds the first of the texts' absolute paths to lie in any."""
    texts = [text for text in texts if "/" in text or "\\" in text]
    tops = {folders[0]: tree for tree in (work_trees(root) if texts else ()) if (folders := git_folders(tree))}
    # Spelled out, since a folder's name may hold spaces.
    starts = "".join(f"{re.escape(top)}|" for top in sorted(map(str, tops), key=len, reverse=True))
    for text in texts if tops else ():
        for path in islice(re.finditer(_ABSOLUTE.replace("STARTS|", starts), text), _MAX_PATHS):
            place = Path(os.path.realpath(path[0]))
            if top := next((folder for folder in (place, *place.parents) if folder in tops), None):
                return tops[top]
    return None


def texts_with_paths(request: object, in_query: bool = True) -> list[str]:
    """Where a request may name a file by its absolute path, the surest places first."""
    paths = getattr(getattr(request, "filters", None), "paths", None)
    named = [getattr(request, name, None) for name in ("symbol", "symbols", "related_files")]
    given = filter(None, [*named, paths, getattr(request, "query", None) if in_query else None])
    return [text for each in given for text in ([each] if isinstance(each, str) else each)]


def check_work_tree(root: Path, request: object) -> None:
    """A question about another work tree's file must not be answered from this one's."""
    if (named := work_tree_named(root, texts_with_paths(request, in_query=False))) not in (None, root):
        raise DocleaError(f"That path is in another work tree. Open {named} as the project.")


def work_tree_note(root: Path) -> str:
    """Which work tree an answer is from, if there are others."""
    if not work_trees(root) or not (folders := git_folders(root)):
        return ""
    head = first_line(folders[1] / "HEAD")
    branch = head.removeprefix("ref: refs/heads/") if head.startswith("ref: ") else head[:10]
    return f"Work tree: {code_span(str(root))} ({one_line(branch, 60)}). For another, give its path as project."
