"""The latest calls that a project's servers answered, kept in the data folder.

Each call is a file of its own, so servers need no lock. Its first line is the `Call`, and its second the `Details`.
"""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import msgspec

from doclea.files.git import git_folders
from doclea.files.work_trees import repository_of
from doclea.files.writing import delete, delete_unfinished, write_atomically
from doclea.results import Result
from doclea.settings import project_key

Outcome = Literal["answered", "weak", "empty", "error"]

_KEPT_SECONDS = 30 * 24 * 3600
_WRITING_SECONDS = 600


class Call(Result, frozen=True):
    id: str
    """Later calls have greater ones."""
    time: str
    host: str
    tool: str
    project: str
    """The folder that answered, which may be any work tree of the repository."""
    subject: str
    """The question, symbol or title, in one line."""
    outcome: Outcome
    milliseconds: int


class Details(Result, frozen=True):
    arguments: dict[str, Any]
    answer: list[str]
    """The blocks as they were sent."""
    metadata: dict[str, Any] | None
    evidence: list[dict[str, Any]]
    max_answer_tokens: int | None
    """A host may set this for its server alone."""
    is_cut: bool
    """The call was too large to be kept whole."""


def call_id(nanoseconds: int) -> str:
    return f"{nanoseconds:020}-{os.getpid()}"


class History:
    """Shared by all work trees and subfolders of a clone."""

    def __init__(self, root: Path, data_dir: Path) -> None:
        top = repository_of(root)
        home = folders[2] if (folders := git_folders(top)) and folders[0] == top else top
        # The inode tells it from another repository that comes to have its path.
        self._folder = data_dir / "history" / f"{project_key(home)}-{home.stat().st_ino if home.exists() else 0}"

    def add(self, call: Call, details: Details, most: int) -> None:
        for folder in (self._folder.parent, self._folder):
            folder.mkdir(0o700, parents=True, exist_ok=True)
        write_atomically(self._file(call.id), msgspec.json.Encoder().encode_lines([call, details]))
        self._remove(self.ids()[most:])

    def ids(self) -> list[str]:
        """The latest first."""
        return sorted((file.stem for file in self._folder.glob("[0-9]*.jsonl")), reverse=True)

    def call(self, id: str) -> Call | None:
        """None if it has gone meanwhile, or is damaged."""
        with suppress(OSError, ValueError), self._file(id).open("rb") as file:
            return msgspec.json.decode(file.readline(), type=Call)
        return None

    def details(self, id: str) -> Details | None:
        with suppress(OSError, ValueError):
            return msgspec.json.decode(self._file(id).read_bytes().partition(b"\n")[2], type=Details)
        return None

    def clear(self) -> int:
        self._remove(ids := self.ids())
        return len(ids)

    def forget(self, name: str) -> None:
        """Remove every call that names something, such as a memory that is deleted for ever."""
        written = msgspec.json.encode(name)[1:-1]
        for id in self.ids():
            with suppress(OSError):
                if written in self._file(id).read_bytes():
                    self._remove([id])

    def remove_expired(self) -> None:
        """Of every project, since some are never opened again."""
        oldest = call_id(time.time_ns() - _KEPT_SECONDS * 10**9)
        delete_unfinished(self._folder, _WRITING_SECONDS)
        for file in self._folder.parent.glob("*/[0-9]*.jsonl"):
            if file.stem < oldest:
                delete(file)

    def _file(self, id: str) -> Path:
        return self._folder / f"{Path(id).name}.jsonl"

    def _remove(self, ids: list[str]) -> None:
        for id in ids:
            delete(self._file(id))
