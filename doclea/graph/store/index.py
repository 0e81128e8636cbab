"""One work tree's code index: shared with other processes on disk, and mirrored here in memory."""

import sqlite3
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from cachetools import LRUCache
from filelock import FileLock, Timeout

from doclea.files.database import is_damage
from doclea.files.reading import UnreadableError
from doclea.files.roles import Role, is_prose
from doclea.files.stamps import Stamp, stamp_of
from doclea.files.tree import FileTree, Listing
from doclea.graph.store import tables
from doclea.graph.store.code_graph import CodeGraph, FileLinks, IndexedFile
from doclea.graph.store.postings import Postings
from doclea.graph.store.scan import Step, scan
from doclea.graph.store.words import WordIndex, WordRow
from doclea.text.keys import text_key
from doclea.text.secrets import MaskedLines

_CACHED_LINES = 50_000
_LOCK_POLL_SECONDS = 0.2
# Another release may still be running, so its index stays for a while.
_OTHER_VERSION_SECONDS = 3600


@dataclass(frozen=True)
class CodeSnapshot:
    """The index as last read, and what it then knew of the disk."""

    state: tuple[int, int] = (0, 0)
    graph: CodeGraph = field(default_factory=CodeGraph)
    postings: Postings = field(default_factory=lambda: Postings(CodeGraph()))
    stamps: Mapping[str, Stamp | None] = field(default_factory=dict)
    skipped: Mapping[str, str] = field(default_factory=dict)
    unresolved: frozenset[str] = frozenset()


class CodeIndex:
    """Safe to share between threads."""

    def __init__(self, tree: FileTree, folder: Path) -> None:
        self._tree = tree
        self._folder = folder
        path = folder / f"code-{tables.index_version()}.sqlite"
        self._reader, self._writer = tables.open_database(path), tables.open_database(path)
        self.workspace = tables.StoredWorkspace(self._reader)
        self.words = WordIndex(tree.root, folder)
        self._lock = threading.Lock()
        self._snapshot = CodeSnapshot()
        self._pending: tuple[CodeSnapshot, Listing, int] | None = None
        self._texts: LRUCache[str, tuple[Stamp | None, int, list[str]]] = LRUCache(
            _CACHED_LINES, getsizeof=lambda entry: min(len(entry[2]), _CACHED_LINES)
        )

    def snapshot(self) -> CodeSnapshot:
        """The stored index as it is now. Its `graph` stays the same object until the code changes."""
        with self._lock:
            try:
                with self._reader.transaction() as connection:
                    self._snapshot = _follow(self._snapshot, connection)
            except (sqlite3.DatabaseError, ValueError, IndexError) as error:
                if isinstance(error, sqlite3.DatabaseError) and not is_damage(error):
                    raise
                self._reader.discard()
                self._snapshot = CodeSnapshot()
            return self._snapshot

    def pending(self, snapshot: CodeSnapshot, listing: Listing) -> int:
        """How many files the snapshot is behind the listing."""
        known = self._pending
        if known is None or known[0] is not snapshot or known[1] is not listing:
            files, stamps = listing.files, snapshot.stamps
            behind = _unread(snapshot, listing)
            known = self._pending = (
                snapshot,
                listing,
                len(behind | (stamps.keys() - files.keys() - listing.links.keys()) | snapshot.unresolved),
            )
        return known[2]

    def update(self, rebuild: bool = False) -> Iterator[Step]:
        """Scan what changed, step by step. While another process scans, wait, and take over if it stops."""
        self._folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self._writer.path.with_suffix(".lock"), thread_local=False)
        while not _acquired(lock):
            yield "Waiting for another scan", 0, 0
        try:
            self._remove_other_versions()
            if rebuild:
                self._writer.discard()
            listing = self._tree.poll()
            words: dict[str, WordRow] = {}
            yield from scan(self._writer, self._tree.root, _code_files(listing), words)
            yield from (("Indexing words", *step) for step in self.words.update(listing, rebuild, words))
        except sqlite3.DatabaseError as error:
            # The damaged file is gone now, and the next update starts from nothing.
            if not is_damage(error):
                raise
        finally:
            lock.release()

    def lines(self, graph: CodeGraph, path: str) -> list[str] | None:
        """An indexed file's masked lines, checked against the disk; None if they are not those the graph knows."""
        if (number := graph.file_numbers.get(path)) is None:
            return None
        stamp = stamp_of(f"{self._tree.root}/{path}")
        with self._lock:
            entry = self._texts.get(path)
        if entry is None or entry[0] != stamp:
            try:
                text, masked = self.words.read(path)
            except UnreadableError:
                return None
            entry = stamp, text_key(text), MaskedLines(text, masked)
            with self._lock:
                self._texts[path] = entry
        return entry[2] if entry[1] == graph.files[number].digest else None

    def close(self) -> None:
        self._reader.close()
        self._writer.close()
        self.words.close()

    def _remove_other_versions(self) -> None:
        for path in self._folder.glob("code-*"):
            with suppress(OSError):
                if (
                    tables.index_version() not in path.name
                    and time.time() - path.stat().st_mtime > _OTHER_VERSION_SECONDS
                ):
                    path.unlink()


def unread_files(snapshot: CodeSnapshot, listing: Listing) -> int:
    """The pending files that are not even parsed. The others lack only their links."""
    return len(_unread(snapshot, listing))


def _unread(snapshot: CodeSnapshot, listing: Listing) -> set[str]:
    return {path for path, stamp in _code_files(listing).items() if snapshot.stamps.get(path) != stamp}


def _code_files(listing: Listing) -> dict[str, Stamp]:
    return {path: stamp for path, stamp in {**listing.files, **listing.links}.items() if not is_prose(path)}


def _acquired(lock: FileLock) -> bool:
    try:
        lock.acquire(timeout=_LOCK_POLL_SECONDS)
    except Timeout:
        return False
    return True


def _follow(old: CodeSnapshot, connection: sqlite3.Connection) -> CodeSnapshot:
    """Read only the rows that are new since the old snapshot."""
    state = tables.read_state(connection)
    if state == old.state:
        return old
    if state[0] != old.state[0]:
        old = CodeSnapshot()

    def stored_postings(row: int) -> bytes:
        return bytes(connection.execute("SELECT postings FROM files WHERE id = ?", (row,)).fetchone()[0])

    graph, postings = old.graph, old.postings
    file_rows = {row for (row,) in connection.execute("SELECT id FROM files")}
    link_rows = {row for (row,) in connection.execute("SELECT id FROM links")}
    if file_rows != {file.row for file in graph.files} or link_rows != {links.row for links in graph.links.values()}:
        files = [file for file in graph.files if file.row in file_rows]
        for row, path, digest, role, *columns in connection.execute(
            "SELECT id, path, digest, role, symbols, units, passages, vocabulary FROM files WHERE id > ?",
            (max((file.row for file in files), default=0),),
        ):
            files.append(IndexedFile(row, path, digest, Role(role), *columns))
        links = {path: known for path, known in graph.links.items() if known.row in link_rows}
        for row, path, edges, names, open_calls, packages, requests in connection.execute(
            "SELECT id, path, edges, edge_names, open_calls, packages, requests FROM links WHERE id > ?",
            (max((known.row for known in links.values()), default=0),),
        ):
            links[path] = FileLinks(row, edges, names, open_calls, msgspec.msgpack.decode(packages), requests)
        graph = CodeGraph(files, links)
        postings = postings.following(graph, stored_postings)

    unresolved = {path for (path,) in connection.execute("SELECT path FROM unresolved UNION SELECT path FROM unjoined")}
    if not unresolved and connection.execute("SELECT 1 FROM touched LIMIT 1").fetchone():
        unresolved = {""}  # Which links a removal affects is not worked out yet.
    skipped = dict(connection.execute("SELECT path, skipped FROM seen WHERE skipped IS NOT NULL"))
    return CodeSnapshot(state, graph, postings, tables.read_stamps(connection), skipped, frozenset(unresolved))
