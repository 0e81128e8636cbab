"""A folder of memory files: which there are, and what each holds."""

import os
import re
import threading
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from doclea.files.reading import decode, read_bytes
from doclea.files.stamps import Stamp, changed_stamps, stamp_of
from doclea.files.watching import Watch
from doclea.files.writing import is_unfinished
from doclea.memory.files.memory_file import parse_memory
from doclea.memory.files.sparse import SparseCheckout
from doclea.memory.record import Record, Scope

WITHIN = ".doclea/memories"
_SUFFIXES = (".md", ".markdown", ".txt")
_NOT_TEXT = re.compile("[\0-\x1f\ud800-\udfff]")


class MemoryFolder:
    def __init__(self, scope: Scope, path: Path, base: Path, root: Path) -> None:
        """Paths in its files are relative to `base`, and those in records to the project's `root`."""
        self.scope: Scope = scope
        self.path = path
        self.base = base
        self._root = root
        self.shown = f"{path.as_posix()}/" if scope == "personal" else _rebased(f"{WITHIN}/", base, root)
        """What stands before a file's name in a record's path."""
        self._sparse = SparseCheckout(base) if scope == "project" else None
        self._sparse_stamp: Stamp | None = None
        self._blobs: dict[str, str] = {}
        """By name, the files that only git has."""
        self.problems: dict[str, str] = {}
        self.unfinished: list[Path] = []
        """Temporary files that were there at the last scan."""
        self._lock = threading.Lock()
        self._folders: dict[str, Stamp | None] = {}
        self._files: dict[str, str] = {}
        self._by_path: dict[str, Stamp | None] = {}
        """Of the folders, and then the files."""
        self._stamps: Mapping[str, Stamp] = {}
        self._watch = Watch()

    def is_symlinked(self) -> bool:
        """A cloned repository could link its memories' folder to any other."""
        return self.scope == "project" and (self.path.is_symlink() or self.path.parent.is_symlink())

    def is_outside_checkout(self, name: str) -> bool:
        """Whether the file is or, for an empty name, any is."""
        absent = self._sparse.absent(WITHIN) if self._sparse else {}
        return f"{WITHIN}/{name}" in absent if name else bool(absent)

    def data(self, name: str) -> bytes:
        if self._sparse and (blob := self._blobs.get(name)):
            return self._sparse.read(blob)
        return read_bytes(self.path / name)

    def text(self, name: str) -> str:
        return decode(self.data(name))

    def parse(self, text: str, name: str, stamp: Stamp) -> tuple[Record, str]:
        record, complaint = parse_memory(text, self.path / name, self.shown + name, self.scope, stamp[1] / 1e9)
        if self.base != self._root:
            record = replace(record, **_with_paths(vars(record), self.base, self._root))
        return record, complaint

    def as_written(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        """A record's fields with their paths as this folder's files have them."""
        return {**fields, **_with_paths(fields, self._root, self.base)}

    def scan(self) -> Mapping[str, Stamp]:
        """The files by name. It is the same object while nothing changes."""
        with self._lock:
            if self.is_symlinked():
                self.problems, self._folders, self._stamps = {self.shown: "symbolic link"}, {}, {}
                return self._stamps
            sparse_stamp = self._sparse.stamp() if self._sparse else None
            is_listed = self._folders and sparse_stamp == self._sparse_stamp
            if is_listed and self._watch.are_unchanged(self._by_path, self._folders):
                return self._stamps
            # Files come first. By then the stamp of a folder that was just written to has settled.
            changed = changed_stamps(self._by_path)
            has_other_files = any(stamp_of(path) != seen for path, seen in self._folders.items())
            if has_other_files or not is_listed:
                self._sparse_stamp = sparse_stamp
                self._list()
            elif changed.items() <= self._by_path.items():
                return self._stamps
            known = self._by_path | changed
            self._by_path = self._folders | {path: known.get(path) or stamp_of(path) for path in self._files.values()}
            on_disk = {name: stamp for name, path in self._files.items() if (stamp := self._by_path[path])}
            self._stamps = on_disk | {name: (0, 0, 0, int(blob[:15], 16)) for name, blob in self._blobs.items()}
            return self._stamps

    def _list(self) -> None:
        known, self._files, folders, problems = self._files, {}, {}, {}
        unfinished = []
        waiting = [("", str(self.path.resolve()))]
        while waiting:
            within, folder = waiting.pop()
            folders[folder] = stamp_of(folder)
            try:
                with os.scandir(folder) as found:
                    entries = list(found)
            except OSError as error:
                if not isinstance(error, FileNotFoundError):
                    problems[self.shown + within] = f"cannot be read: {error.strerror}"
                continue
            for entry in entries:
                name = within + entry.name
                if name in known and entry.is_file(follow_symlinks=False):
                    self._files[name] = entry.path
                elif is_unfinished(entry.name):
                    unfinished.append(Path(entry.path))
                elif entry.name.startswith((".", "~$")):
                    continue
                elif _NOT_TEXT.search(name):
                    problems[self.shown + ascii(name)] = "its name is not text"
                elif entry.is_symlink():
                    problems[self.shown + name] = "symbolic link"
                elif entry.is_dir():
                    waiting.append((f"{name}/", entry.path))
                elif name.lower().endswith(_SUFFIXES):
                    self._files[name] = entry.path
        self._folders, self.problems, self.unfinished = folders, problems, unfinished
        absent = self._sparse.absent(WITHIN) if self._sparse else {}
        blobs = ((path.removeprefix(f"{WITHIN}/"), blob) for path, blob in absent.items())
        self._blobs = {
            name: blob for name, blob in blobs if name.lower().endswith(_SUFFIXES) and name not in self._files
        }


def _with_paths(fields: Mapping[str, Any], old: Path, new: Path) -> dict[str, Any]:
    rebased = {
        "related_files": tuple(_rebased(path, old, new) for path in fields.get("related_files", ())),
        "anchors": tuple(replace(each, path=_rebased(each.path, old, new)) for each in fields.get("anchors", ())),
    }
    return {name: value for name, value in rebased.items() if name in fields}


def _rebased(path: str, old: Path, new: Path) -> str:
    """A path that is relative to the folder `old`, as one relative to `new`."""
    if old == new or not path or path.startswith("/") or ":" in path:
        return path
    return Path(os.path.relpath(old / path, new)).as_posix() + "/" * path.endswith("/")
