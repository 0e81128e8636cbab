"""The last stage of a scan: the routes, requests and renders that depend on many files at once."""

import sqlite3
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from doclea.files.database import Database
from doclea.files.roles import Role
from doclea.graph.links.model import Declared, Joined, Linked, Used
from doclea.graph.model import Resolution
from doclea.graph.store import tables
from doclea.graph.store.rows import EDGE, FileRow, LinkRow, link_row, pack_names, unpack_names, with_routes
from doclea.text.keys import text_key

_decode_declared = msgspec.msgpack.Decoder(Declared).decode
_decode_used = msgspec.msgpack.Decoder(Used).decode


class BoundRow(NamedTuple):
    links: LinkRow
    declared: bytes | None
    used: bytes | None
    """None if the file has no part in the join."""


def bound_row(path: str, linked: Linked) -> BoundRow:
    declared = msgspec.msgpack.encode(linked.declared) if linked.declared != Declared() else None
    used = msgspec.msgpack.encode(linked.used) if declared or linked.used != Used() else None
    return BoundRow(link_row(path, linked.resolution), declared, used)


def write_bound(connection: sqlite3.Connection, rows: Sequence[BoundRow]) -> None:
    """Store the files' own edges, and queue for `join` those that have or had a part in it."""
    tables.write_links(connection, [row.links for row in rows])
    for links, declared, used in rows:
        was_bound = connection.execute("DELETE FROM bound WHERE path = ?", (links.path,)).rowcount
        if used is not None:
            own_edges = len(links.edges) // EDGE.itemsize
            connection.execute("INSERT INTO bound VALUES (?, ?, NULL, ?, ?)", (links.path, own_edges, declared, used))
        if was_bound or used is not None:
            connection.execute("INSERT OR IGNORE INTO unjoined VALUES (?)", (links.path,))


def join(database: Database, root: Path) -> None:
    """Join the files that were linked anew, or all files if the project's routes or templates have changed."""
    with database.transaction() as connection:
        epoch, _ = tables.read_state(connection)
        if not (waiting := {path for (path,) in connection.execute("SELECT path FROM unjoined")}):
            return
        from doclea.graph.links.join import Joiner
        from doclea.graph.links.templates import is_template

        rows = connection.execute("SELECT path, declared FROM bound WHERE declared IS NOT NULL")
        declared = {path: _decode_declared(data) for path, data in rows}
        rows = connection.execute("SELECT path FROM files ORDER BY path")
        joiner = Joiner(declared, [path for (path,) in rows if is_template(path)])
        signature = _hash(joiner.targets)
        is_same = connection.execute("SELECT 1 FROM joined WHERE signature = ?", (signature,)).fetchone()
        rows = connection.execute(
            f"SELECT path, used, joined FROM bound{' JOIN unjoined USING (path)' * bool(is_same)}"
        )
        results = {path: (joiner.join(path, _decode_used(used)), known) for path, used, known in rows}
        routed = dict(connection.execute("SELECT path, routes FROM routed"))
        changed = {path: joined for path, (joined, known) in results.items() if _hash(joined) != known}
        routes = {path: joined.routes for path, joined in changed.items()}
        # A file loses its routes, too, when a change elsewhere leaves it nothing to join.
        routes |= {path: [] for path in routed.keys() & waiting - results.keys()}
        rerouted = {
            path: with_routes(root, _stored_units(connection, path), symbols)
            for path, symbols in routes.items()
            if _hash(symbols) != routed.get(path, _hash([]))
        }
    # A file that was edited since it was parsed waits for the next scan.
    edited = {path for path, row in rerouted.items() if row is None}
    with database.transaction(write=True) as connection:
        if tables.read_state(connection)[0] == epoch:
            for row in filter(None, rerouted.values()):
                tables.write_units(connection, row)
                connection.execute("REPLACE INTO routed VALUES (?, ?)", (row.path, _hash(routes[row.path])))
            _write_edges(connection, {path: joined for path, joined in changed.items() if path not in edited})
            connection.execute("DELETE FROM unjoined")
            connection.executemany("INSERT INTO unjoined VALUES (?)", ((path,) for path in edited))
            connection.execute("REPLACE INTO joined VALUES (1, ?)", (signature,))
            connection.execute("UPDATE state SET generation = generation + 1")


def _hash(value: object) -> int:
    return text_key(msgspec.json.encode(value).decode())


def _stored_units(connection: sqlite3.Connection, path: str) -> FileRow:
    select = "SELECT digest, role, symbols, units FROM files WHERE path = ?"
    digest, role, symbols, units = connection.execute(select, (path,)).fetchone()
    return FileRow(path, None, digest, role=Role(role), symbols=symbols, units=units)


def _write_edges(connection: sqlite3.Connection, changed: Mapping[str, Joined]) -> None:
    """A file's joined edges follow its own."""
    for path, joined in changed.items():
        own, edges, names, *rest = connection.execute(
            "SELECT own_edges, edges, edge_names, open_calls, packages, consulted FROM bound JOIN links USING (path)"
            " WHERE path = ?",
            (path,),
        ).fetchone()
        added = link_row(path, Resolution(joined.edges, [], [], set()))
        names = unpack_names(names)[:own] + [edge.name for edge in joined.edges]
        edges = edges[: own * EDGE.itemsize] + added.edges
        requests = msgspec.msgpack.encode(joined.requests) if joined.requests else None
        connection.execute(
            "REPLACE INTO links (path, edges, edge_names, open_calls, packages, consulted, requests)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            (path, edges, pack_names(names), *rest, requests),
        )
        connection.execute("UPDATE bound SET joined = ? WHERE path = ?", (_hash(joined), path))
