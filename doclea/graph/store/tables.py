"""The code index's SQLite file. Every change is one transaction, so a scan can stop anywhere and resume."""

import hashlib
import re
import sqlite3
import sys
from collections.abc import Iterable, Sequence
from dataclasses import astuple
from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from doclea.files.database import Database
from doclea.files.stamps import Stamp
from doclea.graph.links.model import Declared, Used
from doclea.graph.store.rows import FileRow, LinkRow
from doclea.text.terms import term_hash

# Rows are replaced, never updated, and their ids are never used again: a reader that knows an id knows the row.
_SCHEMA = """
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS state (only INTEGER PRIMARY KEY, epoch INTEGER, generation INTEGER);
INSERT OR IGNORE INTO state VALUES (1, random(), 0);
CREATE TABLE IF NOT EXISTS seen (path TEXT PRIMARY KEY, stamp BLOB, digest INTEGER, skipped TEXT) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS files (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT UNIQUE, digest INTEGER, role INTEGER,
    symbols BLOB, units BLOB, passages BLOB, vocabulary TEXT, postings BLOB
);
CREATE TABLE IF NOT EXISTS facts (path TEXT PRIMARY KEY, names BLOB, facts BLOB, sites BLOB);
CREATE TABLE IF NOT EXISTS defined (name TEXT, path TEXT, PRIMARY KEY (name, path)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS links (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT UNIQUE, consulted BLOB,
    edges BLOB, edge_names BLOB, open_calls BLOB, packages BLOB, requests BLOB
);
CREATE TABLE IF NOT EXISTS unresolved (path TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS touched (name INTEGER PRIMARY KEY);
CREATE TABLE IF NOT EXISTS bound (path TEXT PRIMARY KEY, own_edges INTEGER, joined INTEGER, declared BLOB, used BLOB);
CREATE TABLE IF NOT EXISTS routed (path TEXT PRIMARY KEY, routes INTEGER) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS unjoined (path TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS joined (only INTEGER PRIMARY KEY, signature INTEGER);
COMMIT;
"""
_PACKAGE = Path(__file__).parents[2]
_SHAPED_BY = (
    *("graph/model.py", "graph/extract/**/*", "graph/languages/**/*", "graph/resolve/**/*", "graph/links/**/*"),
    *("graph/store/*", "files/*", "text/**/*", "arrays.py"),
)
_SHAPING_LIBRARY = re.compile(r"tree_sitter|chardet-|pystemmer-", re.I)

_decode_names = msgspec.msgpack.Decoder(tuple[dict[str, int], list[str]]).decode
_decode_stamp = msgspec.msgpack.Decoder(Stamp | None).decode


@cache
def index_version() -> str:
    """A hash of the code and the grammars that shape an index, so that no release reads what another wrote."""
    # Their folders' names hold their versions. `importlib.metadata` would take 50 ms to say the same.
    installed = (each.name for folder in sys.path for each in Path(folder).glob("*.dist-info"))
    digest = hashlib.sha256(repr(sorted(set(filter(_SHAPING_LIBRARY.match, installed)))).encode())
    for source in sorted(path for pattern in _SHAPED_BY for path in _PACKAGE.glob(pattern)):
        if source.suffix in (".py", ".scm"):
            digest.update(source.read_bytes())
    return digest.hexdigest()[:12]


def open_database(path: Path) -> Database:
    return Database(path, _SCHEMA, checksums=True, log_bytes=2**24)


def read_state(connection: sqlite3.Connection) -> tuple[int, int]:
    """The epoch tells one life of the file from another; the generation counts its changes."""
    epoch, generation = connection.execute("SELECT epoch, generation FROM state").fetchone()
    return epoch, generation


def read_stamps(connection: sqlite3.Connection) -> dict[str, Stamp | None]:
    return {path: _decode_stamp(stamp) for path, stamp in connection.execute("SELECT path, stamp FROM seen")}


def write_files(connection: sqlite3.Connection, rows: Iterable[FileRow], removed: Iterable[str] = ()) -> None:
    """Replace and remove files, and note the names whose meaning that changes for others."""
    touched: set[str] = set()
    for path in removed:
        connection.execute("DELETE FROM seen WHERE path = ?", (path,))
        touched |= _replace_file(connection, FileRow(path, None, skipped="removed"))
    for row in rows:
        stamp = msgspec.msgpack.encode(row.stamp)
        if row.unchanged:
            connection.execute("UPDATE seen SET stamp = ? WHERE path = ?", (stamp, row.path))
        else:
            connection.execute("REPLACE INTO seen VALUES (?, ?, ?, ?)", (row.path, stamp, row.digest, row.skipped))
            touched |= _replace_file(connection, row)
    if connection.execute("SELECT 1 FROM links LIMIT 1").fetchone():
        connection.executemany("INSERT OR IGNORE INTO touched VALUES (?)", ((term_hash(name),) for name in touched))
    connection.execute("UPDATE state SET generation = generation + 1")


def _replace_file(connection: sqlite3.Connection, row: FileRow) -> set[str]:
    from doclea.graph.resolve import names_touched

    path = row.path
    old = connection.execute("SELECT names FROM facts WHERE path = ?", (path,)).fetchone()
    exposed, defined = _decode_names(old[0]) if old else ({}, [])
    connection.executemany("DELETE FROM defined WHERE name = ? AND path = ?", ((name, path) for name in defined))
    existed = connection.execute("DELETE FROM files WHERE path = ?", (path,)).rowcount > 0
    # The file that comes or goes may be a template.
    joins = "SELECT 1 FROM bound WHERE path = ?1" if existed == (row.skipped is None) else "SELECT 1 FROM bound"
    connection.execute(f"INSERT OR IGNORE INTO unjoined SELECT ?1 WHERE EXISTS ({joins})", (path,))
    for table in ("facts", "links", "unresolved", "bound", "routed"):
        connection.execute(f"DELETE FROM {table} WHERE path = ?", (path,))

    if row.skipped is None:
        write_units(connection, row)
    if row.facts is not None:
        names = msgspec.msgpack.encode((row.exposed, row.defined))
        connection.execute("INSERT INTO facts VALUES (?, ?, ?, ?)", (path, names, row.facts, row.sites))
        connection.executemany("INSERT OR IGNORE INTO defined VALUES (?, ?)", ((name, path) for name in row.defined))
        if row.skipped is None:
            connection.execute("INSERT INTO unresolved VALUES (?)", (path,))
    touched = {name for name, _ in exposed.items() ^ row.exposed.items()} | (set(defined) ^ set(row.defined))
    return touched if existed == (row.skipped is None) else touched | names_touched(path)


def write_units(connection: sqlite3.Connection, row: FileRow) -> None:
    values = row.path, row.digest, int(row.role), row.symbols, row.units, row.passages, row.vocabulary, row.postings
    connection.execute("REPLACE INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", values)


def files_to_resolve(connection: sqlite3.Connection) -> list[str]:
    """Those that changed, and those whose links rest on a name that did."""
    touched = np.array([name for (name,) in connection.execute("SELECT name FROM touched")], "<u4")
    if len(touched) and (rows := connection.execute("SELECT path, consulted FROM links").fetchall()):
        consulted = np.frombuffer(b"".join(blob for _, blob in rows), "<u4")
        owners = np.repeat(np.arange(len(rows)), [len(blob) // 4 for _, blob in rows])
        affected = ((rows[owner][0],) for owner in np.unique(owners[np.isin(consulted, touched)]))
        connection.executemany("INSERT OR IGNORE INTO unresolved VALUES (?)", affected)
    if len(touched):
        connection.execute("DELETE FROM touched")
        connection.execute("UPDATE state SET generation = generation + 1")
    return [path for (path,) in connection.execute("SELECT path FROM unresolved ORDER BY path")]


def write_links(connection: sqlite3.Connection, rows: Sequence[LinkRow]) -> None:
    connection.executemany(
        "REPLACE INTO links (path, edges, edge_names, open_calls, packages, consulted) VALUES (?, ?, ?, ?, ?, ?)",
        map(astuple, rows),
    )
    connection.executemany("DELETE FROM unresolved WHERE path = ?", ((row.path,) for row in rows))
    connection.execute("UPDATE state SET generation = generation + 1")


class StoredWorkspace:
    """The resolver's view of the index."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def facts(self, path: str) -> bytes | None:
        return self._stored("facts", path)

    def sites(self, path: str) -> bytes | None:
        return self._stored("sites", path)

    def files_defining(self, name: str) -> Sequence[str]:
        return self._column("SELECT path FROM defined WHERE name = ? ORDER BY path", name)

    def declared(self) -> dict[str, Declared]:
        return {path: msgspec.msgpack.decode(data, type=Declared) for path, data in self._bound("declared")}

    def used(self) -> dict[str, Used]:
        return {path: msgspec.msgpack.decode(data, type=Used) for path, data in self._bound("used")}

    def _bound(self, column: str) -> list[tuple[str, bytes]]:
        with self._database.transaction() as connection:
            return connection.execute(f"SELECT path, {column} FROM bound WHERE {column} IS NOT NULL").fetchall()

    def _stored(self, column: str, path: str) -> bytes | None:
        with self._database.transaction() as connection:
            row = connection.execute(f"SELECT {column} FROM facts WHERE path = ?", (path,)).fetchone()
        return row[0] if row else None

    def _column(self, statement: str, *values: str) -> list[str]:
        with self._database.transaction() as connection:
            return [value for (value,) in connection.execute(statement, values)]
