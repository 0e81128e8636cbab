"""The files of a folder that belong to it: tracked or unignored, and kept current by looking at stamps."""

import os
import stat
import sys
import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from doclea.files.git import git_folders
from doclea.files.ignoring import IGNORE_FILES, Ignored, Repository, Rules, parse_patterns, read_repository
from doclea.files.roles import is_skipped_text, reason_to_skip_path
from doclea.files.stamps import Stamp, are_unchanged, stamp_of
from doclea.files.watching import Watch

LINK = "symbolic link"
_NEVER_ENTERED = {".git", ".hg", ".svn", ".doclea", "node_modules", ".yarn", "__pycache__"}
# A virtual environment, a conda environment and a tool's cache, whatever their folders are called.
_FOREIGN_MARKERS = {"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"}


@dataclass(frozen=True)
class Listing:
    """The files at one moment. Paths are relative to the root, with `/`."""

    files: Mapping[str, Stamp] = field(default_factory=dict)
    skipped: Mapping[str, str] = field(default_factory=dict)
    skipped_text: Mapping[str, Stamp] = field(default_factory=dict)
    """The skipped files that are text and hold no secrets, such as lock files and translations."""
    links: Mapping[str, Stamp] = field(default_factory=dict)
    """The symbolic links. They are skipped too, but imports can lead through them."""
    ignored: Mapping[str, Ignored] = field(default_factory=dict, compare=False)
    """The rules in each folder."""

    def ignores(self, path: str) -> bool:
        """Whether a path, which may be gone by now, is kept from the index by Doclea's own rules."""
        parts = path.split("/")
        folders = ["".join(f"{part}/" for part in parts[:size]) for size in range(len(parts))]
        rules = next((self.ignored[each].own_rules for each in reversed(folders) if each in self.ignored), ())
        return not _NEVER_ENTERED.isdisjoint(parts) or any(each in Ignored(rules) for each in (*folders[1:], path))


@dataclass(frozen=True)
class _Folder:
    stamps: dict[str, Stamp | None]
    """Its own, and those of its ignore files."""
    repository: Repository | None
    inherited: Ignored
    ignored: Ignored
    files: list[str] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)

    def is_current(self) -> bool:
        return are_unchanged(self.stamps) and (self.repository is None or self.repository.is_current())


class FileTree:
    """Lists a folder again and again, reading only the subfolders whose entries changed."""

    def __init__(self, root: Path, ignore: Sequence[str] = (), never_entered: Iterable[Path] = ()) -> None:
        self.root = root
        self._prefix = f"{root}".removesuffix(os.sep) + os.sep
        self._by_settings = Ignored(own_rules=(Rules(parse_patterns("\n".join(ignore))),))
        self._never_entered = set(never_entered)
        self._lock = threading.Lock()
        self._listing = Listing()
        self._folders: dict[str, _Folder] = {}
        self._repositories: list[Repository] = []
        self._stamps: dict[str, Stamp | None] = {}
        """Of every folder and file, by its whole path."""
        self._whole_folders: list[str] = []
        self._watch = Watch()

    def poll(self) -> Listing:
        """The files as they are now. If nothing changed, this is the very object that was returned last."""
        with self._lock:
            is_current = self._stamps and all(each.is_current() for each in self._repositories)
            if not (is_current and self._watch.are_unchanged(self._stamps, self._whole_folders)):
                self._list_again()
            return self._listing

    def _list_again(self) -> None:
        folders: dict[str, _Folder] = {}
        pending = [("", self._by_settings)]
        while pending:
            name, inherited = pending.pop()
            folder = self._folders.get(name)
            if folder is None or folder.inherited is not inherited or not folder.is_current():
                folder = self._read_folder(name, inherited, folder)
            folders[name] = folder
            pending += [(child, folder.ignored) for child in folder.folders]

        prefix = self._prefix
        files = self._stamped(path for folder in folders.values() for path in folder.files)
        skipped = {path: reason for folder in folders.values() for path, reason in folder.skipped.items()}
        texts = self._stamped(path for path, reason in skipped.items() if is_skipped_text(path, reason))
        links = self._stamped(path for path, reason in skipped.items() if reason == LINK)
        listing = Listing(files, skipped, texts, links)
        if listing != self._listing:
            self._listing = replace(listing, ignored={name: folder.ignored for name, folder in folders.items()})
        self._stamps = {prefix + path: stamp for path, stamp in {**files, **texts, **links}.items()}
        # An ignore file may have two stamps, and the one from before its rules were read must win.
        self._stamps |= {path: stamp for folder in folders.values() for path, stamp in folder.stamps.items()}
        self._repositories = [folder.repository for folder in folders.values() if folder.repository]
        self._folders, self._whole_folders = folders, [prefix + name for name in folders]

    def _stamped(self, paths: Iterable[str]) -> dict[str, Stamp]:
        return {path: stamp for path in paths if (stamp := stamp_of(self._prefix + path))}

    def _read_folder(self, name: str, inherited: Ignored, known: _Folder | None) -> _Folder:
        location = self.root / name
        stamps = {self._prefix + name: stamp_of(self._prefix + name)}
        entries: dict[str, os.DirEntry[str]] = {}
        with suppress(OSError), os.scandir(location) as found:
            entries = {entry.name: entry for entry in found}
        if name and self._is_foreign(location, entries):
            entries = {}

        ignored, repository = inherited.entering(name), None
        if not name or ".git" in entries:  # A submodule answers to its own ignore files alone.
            repository = known.repository if known else None
            if repository is None or not repository.is_current():
                repository = read_repository(self.root, name)
            ignored = replace(repository.ignored, own_rules=inherited.own_rules)
        for file in (location / each for each in IGNORE_FILES if each in entries):
            stamps[str(file)] = stamp_of(file)
            ignored = ignored.with_file(file, name)
        # While the rules stay the same object, the folders below are not read again.
        ignored = known.ignored if known and known.ignored == ignored else ignored

        folder = _Folder(stamps, repository, inherited, ignored)
        for entry_name, entry in sorted(entries.items()):
            is_folder = entry.is_dir(follow_symlinks=False)
            path = name + entry_name + "/" * is_folder
            if entry_name in _NEVER_ENTERED or path in ignored:
                continue
            if reason := _reason_to_skip(entry, path, is_folder):
                folder.skipped[path.encode("utf-8", "replace").decode()] = reason
            else:
                (folder.folders if is_folder else folder.files).append(path)
        return folder

    def _is_foreign(self, location: Path, entries: Mapping[str, object]) -> bool:
        if _FOREIGN_MARKERS & entries.keys() or location in self._never_entered:
            return True
        # A second work tree of a repository has an index of its own.
        folders = git_folders(location) if ".git" in entries else None
        return folders is not None and folders[1].parent.name == "worktrees"


def link_target(root: Path, path: str) -> str | None:
    """Where a link leads, from the root. None if that is outside the project, or is a folder that holds the link."""
    top, link = Path(os.path.realpath(root)), root / path
    target = Path(os.path.realpath(link))
    if not target.is_relative_to(top) or (top / path).is_relative_to(target):
        return None
    return target.relative_to(top).as_posix()


def _reason_to_skip(entry: os.DirEntry[str], path: str, is_folder: bool) -> str | None:
    if entry.is_symlink() or _is_junction(entry):
        return LINK
    if any(char < " " or "\ud800" <= char <= "\udfff" for char in entry.name):
        return "its name is not text" + "; set PYTHONUTF8=1" * (sys.getfilesystemencoding() != "utf-8")
    if is_folder:
        return None
    return reason_to_skip_path(path) if entry.is_file() else "not a regular file"


def _is_junction(entry: os.DirEntry[str]) -> bool:
    """`DirEntry.is_junction` needs Python 3.12."""
    if sys.platform == "win32":
        return entry.stat(follow_symlinks=False).st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT
    return False
