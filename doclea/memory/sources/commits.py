"""The commit messages that explain something, on the branch that is checked out."""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from doclea.files.git import GitError, first_line, git, git_folders, git_or_nothing, shallow_commits
from doclea.files.roles import spells_a_secret
from doclea.files.stamps import Stamp, stamp_of
from doclea.memory.files.fields import clean_content, timestamp
from doclea.memory.record import COMMITS, Record
from doclea.memory.sources.base import Parsed, Stamps
from doclea.text.secrets import mask_secrets

# A commit never changes, but the one at which a shallow clone ends gets its files when the clone is deepened.
_WHOLE: Stamp = (0, 0, 0, 0)
_CUT_OFF: Stamp = (1, 0, 0, 0)
_COMMITS_PER_CALL = 200
_GIT_SECONDS = 20.0
_MAX_FILES = 30
_MAX_MESSAGE = 8000
# Fewer words than this say what was done, and seldom why.
_MIN_WORDS = 10
_MIN_ITEM_WORDS = 6

_COMMIT_START = re.compile(r"\x00\x01(?=[0-9a-f]{40,64}\x00)")
_BOT = re.compile(r"\[bot\]|\b(dependabot|renovate|greenkeeper|github-actions|pre-commit-ci|weblate|bot)\b", re.I)
_CHORE = re.compile(
    r"(\w+(\([\w -]*\))?: *)?(merge (branch|pull|remote|tag)|bump|fixup!|squash!|wip\b|(fix(ed)? )?(a )?typos?\b"
    r"|(release|version|prepare( for)?( release)?)? ?v?\d+\.\d+\S*$|update (the )?(changelog|dependencies|lock ?file))",
    re.I,
)
_TRAILER = re.compile(r"^([\w-]+-(by|id|to|on)|cc):.*\n?|^\(cherry picked from .*\n?", re.I | re.M)
# What `git merge --squash` and the forges put around the messages that they join.
_SQUASH_HEADER = re.compile(r"^(Squashed commit of the following:|commit [0-9a-f]{40,}|(Author|Date): .*|-{5,})$", re.M)
_ITEM = re.compile(r"^(?:[*-] | {4}(?=\S)).*(?:\n {1,4}(?![*-] )\S.*)*\n?", re.M)
_GIVES_REASON = re.compile(r"\b(because|since|so that|otherwise|instead of|to (avoid|prevent)|due to)\b", re.I)


class CommitSource:
    prefix = f"{COMMITS}/"

    def __init__(self, root: Path, limit: int) -> None:
        self.problems: dict[str, str] = {}
        self._root = root
        self._limit = limit
        self._watched: dict[Path, Stamp | None] = {}
        self._head: Sequence[object] | None = None
        self._stamps: Stamps = {}

    def scan(self, deadline: float | None) -> Stamps | None:
        if not self._limit or (self._watched and all(stamp_of(path) == was for path, was in self._watched.items())):
            return self._stamps
        if (folders := git_folders(self._root)) is None:
            self._watched, self._head, self._stamps, self.problems = {self._root / ".git": None}, None, {}, {}
            return self._stamps

        top, own, shared = folders
        watched = {own / "HEAD": stamp_of(own / "HEAD")}
        branch = shared / first_line(own / "HEAD").removeprefix("ref:").strip()
        tables = [shared / "packed-refs", shared / "shallow", *(git / "reftable/tables.list" for git in (own, shared))]
        watched |= {path: stamp_of(path) for path in (branch, *tables)}
        head = [first_line(own / "HEAD"), first_line(branch), *(watched[path] for path in tables)]
        if head != self._head:
            seconds = _GIT_SECONDS if deadline is None else deadline - time.monotonic()
            if seconds <= 0:
                return None
            # A branch with no commit yet is missing, and no error.
            command = ["rev-list", "--ignore-missing", "--no-merges", f"--max-count={self._limit}", "HEAD", "--"]
            try:
                listed = git(self._root, *command, *([] if top == self._root else ["."]), timeout=seconds)
                self.problems = {}
            except GitError as error:
                if deadline is not None and time.monotonic() >= deadline:
                    return None
                listed, self.problems = "", {".git": f"no commits are read, since {error}"}
            cut_off = shallow_commits(shared)
            self._stamps = {self.prefix + sha: _CUT_OFF if sha in cut_off else _WHOLE for sha in listed.split()}
        self._watched, self._head = watched, head
        return self._stamps

    def read(self, wanted: Stamps, digests: Mapping[str, int], stop: float) -> Iterator[Parsed]:
        """As many as one call of git reads."""
        keys = {key.removeprefix(self.prefix): key for key in islice(wanted, _COMMITS_PER_CALL)}
        records = read_commits(self._root, list(keys))
        for sha, key in keys.items():
            problem = None if sha in records else (".git", "git could not read some commits")
            found = [record] if (record := records.get(sha)) else []
            yield Parsed(key, wanted[key], 0, found, problem)


def read_commits(root: Path, shas: Sequence[str]) -> dict[str, Record | None]:
    """Those that git can read, in order. One that explains nothing is None."""
    if not shas or (folders := git_folders(root)) is None:
        return {}
    command = ["log", "--no-walk=unsorted", "--no-notes", "--encoding=UTF-8", "-z"]
    command.append("--format=%x00%x01%H%x00%at%x00%an <%ae>%x00%B")
    # A partial clone may lack the trees that name a commit's files.
    output = git_or_nothing(root, *command, "--name-only", "--no-renames", "--relative", "-O/dev/null", *shas, "--")
    output = output or git_or_nothing(root, *command, *shas, "--")
    commits = [parts for text in _COMMIT_START.split(output) if len(parts := text.split("\0")) > 3]
    cut_off = shallow_commits(folders[2])
    return {parts[0]: _record(*parts[:4] if parts[0] in cut_off else parts) for parts in commits}


def _without_squashed_subjects(message: str) -> str:
    """A squash lists its steps, such as "fix" and "lint". A list that a colon introduces is part of the prose."""

    def kept(item: re.Match[str]) -> str:
        text = item[0].lstrip("*- ")
        says_much = len(text.split()) >= _MIN_ITEM_WORDS and not _CHORE.match(text)
        return item[0] if says_much or _GIVES_REASON.search(text) else ""

    subject, *paragraphs = re.split(r"\n\s*\n", _SQUASH_HEADER.sub("", message).strip("\n"))
    shown = [subject]
    for paragraph in paragraphs:
        is_steps = not shown[-1].endswith(":") and _ITEM.match(paragraph)
        if rest := (_ITEM.sub(kept, paragraph) if is_steps else paragraph).rstrip():
            shown.append(rest)
    return "\n\n".join(shown)


def _record(sha: str, seconds: str, author: str, message: str, *files: str) -> Record | None:
    content = clean_content(_without_squashed_subjects(_TRAILER.sub("", mask_secrets(message)[:_MAX_MESSAGE])))
    subject, _, body = content.partition("\n")
    explains = _GIVES_REASON.search(content) or len(content.split()) >= _MIN_WORDS or len(body.split()) >= 5
    if not explains or _BOT.search(author[:200]) or _CHORE.match(subject):
        return None
    moment = timestamp(int(seconds)) if seconds.isdecimal() and len(seconds) <= 10 else ""
    names = (file.strip("\n") for file in files[:_MAX_FILES])
    return Record(
        id=f"{COMMITS}:{sha[:12]}",
        collection=COMMITS,
        title=" ".join(subject.split())[:200],
        content=content,
        related_files=tuple(name for name in names if name and not spells_a_secret(name)),
        created=moment,
        updated=moment,
        commit=sha,
    )
