"""The work in progress: what the checked-out branch and the work tree have that the default branch lacks."""

from dataclasses import dataclass
from pathlib import Path

from doclea.files.git import GitError, git, git_or_nothing

_SECONDS = 3.0
_USUAL_NAMES = ("main", "master", "trunk", "develop")
_MAX_COMMITS = 100


@dataclass(frozen=True)
class Branch:
    name: str
    """Empty if HEAD is detached."""
    base: str
    """The default branch. Empty if there is none."""
    subjects: list[str]
    """Of the commits that `base` lacks, newest first."""
    committed: list[str]
    """The files that those commits change, relative to the project; so are `uncommitted`."""
    uncommitted: list[str]


def branch_of(root: Path) -> Branch | None:
    """None outside git, before the first commit, and if git is too slow."""
    try:
        base = default_branch(root)
        since = f"{base or 'HEAD'}..HEAD"
        log = git(root, "log", "--no-merges", "--format=%s", f"-n{_MAX_COMMITS}", since, "--", ".", timeout=_SECONDS)
        start = merge_base(root, base)
        return Branch(
            git_or_nothing(root, "symbolic-ref", "--short", "-q", "HEAD").strip(),
            base,
            log.splitlines(),
            changed_paths(root, start, "HEAD"),
            [*changed_paths(root, "HEAD"), *untracked_paths(root)],
        )
    except GitError:
        return None


def latest_commits(root: Path, count: int) -> list[str]:
    """The date, the short hash and the subject of each."""
    options = "--no-merges", "--format=%cs %h %s", f"-n{count}"
    return git_or_nothing(root, "log", *options, "--", ".", timeout=_SECONDS).splitlines()


def default_branch(root: Path) -> str:
    """The one that `origin` names, or else one with a usual name."""
    usual = [f"refs/{place}/{name}" for place in ("remotes/origin", "heads") for name in _USUAL_NAMES]
    wanted = ["refs/remotes/origin/HEAD", *usual]
    listed = git_or_nothing(root, "for-each-ref", "--format=%(refname) %(symref)", *wanted).splitlines()
    targets = {line.split()[0]: line.split()[-1] for line in listed}
    found = next((targets[name] for name in wanted if name in targets), "")
    return found.removeprefix("refs/remotes/").removeprefix("refs/heads/")


def merge_base(root: Path, branch: str) -> str:
    return git_or_nothing(root, "merge-base", branch or "HEAD", "HEAD", timeout=_SECONDS).strip() or "HEAD"


def changed_paths(root: Path, *revisions: str) -> list[str]:
    """Between two commits, or between one and the work tree."""
    options = "--name-only", "-z", "--relative", "--no-renames", "--ignore-submodules", "-O/dev/null"
    listed = git(root, *without_filters(root), "diff", *options, *revisions, "--", timeout=_SECONDS)
    return listed.split("\0")[:-1]


def untracked_paths(root: Path) -> list[str]:
    return git(root, "ls-files", "-zo", "--exclude-standard", timeout=_SECONDS).split("\0")[:-1]


def without_filters(root: Path) -> list[str]:
    """Options for a command that reads the work tree. A filter is a program that the repository's config names."""
    keys = git_or_nothing(root, "config", "-z", "--name-only", "--get-regexp", r"^filter\.").split("\0")[:-1]
    if any("=" in key or "\ufffd" in key for key in keys):
        raise GitError("a filter has a name that cannot be switched off")
    return [word for key in keys for word in ("-c", f"{key}=")]
