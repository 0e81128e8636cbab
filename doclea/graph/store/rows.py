"""The work of a scan, file by file: from a file on disk to its row, and from its row to its links."""

import heapq
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import get_args

import msgspec
import numpy as np

from doclea.files.locales import is_catalog_in_code
from doclea.files.reading import UnreadableError, read_encoded, read_text
from doclea.files.roles import Role, reason_to_skip_path, reason_to_skip_text, role_of
from doclea.files.stamps import Stamp, stamp_of
from doclea.files.tree import LINK, link_target
from doclea.graph.model import EdgeKind, Resolution, Symbol
from doclea.graph.store.passages import split_file
from doclea.graph.store.units import LINES, UNIT, UNIT_LANGUAGES, node_id
from doclea.graph.store.words import WordRow, word_row
from doclea.text.keys import text_key
from doclea.text.secrets import mask_secrets
from doclea.text.terms import term_hash

EDGE_KINDS: tuple[EdgeKind, ...] = get_args(EdgeKind)
EDGE = np.dtype([("source", "<i8"), ("target", "<i8"), ("line", "<i4"), ("kind", "u1"), ("percent", "u1")])
OPEN_CALL = np.dtype([("source", "<i8"), ("name", "<u4"), ("line", "<i4")])

# Past this, a file of settings or markup is a data set: its words would only drown the code's.
_MAX_DATA_CHARACTERS = 200_000


@dataclass(frozen=True)
class FileRow:
    path: str
    stamp: Stamp | None
    digest: int = 0
    unchanged: bool = False
    """Only the stamp is new."""
    skipped: str | None = None
    role: Role = Role.SOURCE
    symbols: bytes = b""
    units: bytes = b""
    passages: bytes = b""
    vocabulary: str = ""
    postings: bytes = b""
    facts: bytes | None = None
    exposed: dict[str, int] = field(default_factory=dict)
    defined: list[str] = field(default_factory=list)
    sites: bytes | None = None
    words: WordRow | None = None


@dataclass(frozen=True)
class LinkRow:
    path: str
    edges: bytes
    edge_names: bytes
    open_calls: bytes
    packages: bytes
    consulted: bytes


def read_file(root: Path, path: str, known_digest: int | None) -> FileRow:
    from doclea.graph.links.find import parse_with_sites

    # Stamped before it is read: an edit in between then looks like a later one.
    stamp = stamp_of(root / path)
    try:
        written, encoding = read_encoded(root / path)
    except UnreadableError as error:
        if (root / path).is_symlink():
            return _symbolic_link(root, path, stamp)
        return FileRow(path, stamp, skipped=str(error))
    digest = text_key(written)
    if digest == known_digest:
        return FileRow(path, stamp, digest, unchanged=True)
    if (role := role_of(path, written)) == Role.SOURCE and is_catalog_in_code(path, written):
        role = Role.DATA
    if reason := reason_to_skip_text(written):
        return FileRow(path, stamp, digest, skipped=reason)
    text = mask_secrets(written, path)
    words = word_row(path, stamp, encoding, written, text)
    parsed, sites = parse_with_sites(path, text)
    if parsed is None and len(text) > _MAX_DATA_CHARACTERS:
        return FileRow(path, stamp, digest, skipped="large data file", words=words)

    row = FileRow(path, stamp, digest, role=role, words=words)
    if parsed is None:
        return _with_units(row, text, "", [], 0)
    row = replace(row, facts=parsed.facts, exposed=parsed.exposed, defined=parsed.defined, sites=sites)
    return _with_units(row, text, parsed.doc, parsed.symbols, UNIT_LANGUAGES.index(parsed.language))


def with_routes(root: Path, stored: FileRow, routes: Sequence[Symbol]) -> FileRow | None:
    """A file's units with these routes among them, or None if it was edited since it was parsed.

    A route's full path depends on other files, so it becomes a symbol only when those are known.
    """
    try:
        written = read_text(root / stored.path)
    except UnreadableError:
        return None
    if text_key(written) != stored.digest:
        return None
    columns = np.frombuffer(stored.units, UNIT)
    file, *units = msgspec.msgpack.decode(zlib.decompress(stored.symbols), type=list[Symbol])
    own = [(at, unit) for at, unit in enumerate(units) if unit.kind != "route" and columns["kind"][at + 1] != LINES]
    added = [(-2, route) for route in sorted(routes, key=lambda route: route.start_line)]
    # Routes come first, so that a line that one shares with a function is the function's.
    merged = list(heapq.merge(added, own, key=lambda entry: entry[1].start_line))
    moved = {old: new for new, (old, _) in enumerate(merged)}
    symbols = [msgspec.structs.replace(symbol, parent=moved.get(symbol.parent, -1)) for _, symbol in merged]
    return _with_units(stored, mask_secrets(written, stored.path), file.doc, symbols, columns["language"][0])


def _with_units(row: FileRow, text: str, doc: str, symbols: list[Symbol], language: int) -> FileRow:
    split = split_file(row.path, text, row.role, doc, symbols)
    split.units["language"] = language
    return replace(
        row,
        symbols=zlib.compress(msgspec.msgpack.encode(split.symbols), 1),
        units=split.units.tobytes(),
        passages=split.passages.tobytes(),
        vocabulary=split.vocabulary,
        postings=split.postings.tobytes(),
    )


def _symbolic_link(root: Path, path: str, stamp: Stamp | None) -> FileRow:
    """What it leads to is never read through it."""
    from doclea.graph.extract import parse_link

    target = link_target(root, path)
    if target is None or reason_to_skip_path(target):
        return FileRow(path, stamp, skipped=LINK)
    parsed = parse_link(path, target)
    return FileRow(path, stamp, skipped=LINK, facts=parsed.facts, exposed=parsed.exposed, defined=parsed.defined)


class _Ids(dict[tuple[str, str], int]):
    def __missing__(self, place: tuple[str, str]) -> int:
        unit = self[place] = text_key(node_id(*place))
        return unit


def link_row(path: str, resolution: Resolution) -> LinkRow:
    ids = _Ids()
    found, edges = resolution.edges, np.zeros(len(resolution.edges), EDGE)
    edges["source"] = [ids[path, edge.source] for edge in found]
    edges["target"] = [ids[edge.target_path, edge.target] for edge in found]
    edges["line"] = [edge.line for edge in found]
    edges["kind"] = [EDGE_KINDS.index(edge.kind) for edge in found]
    edges["percent"] = np.rint(100 * np.array([edge.confidence for edge in found]))
    open_calls = [(ids[path, call.source], term_hash(call.name), call.line) for call in resolution.open_calls]
    return LinkRow(
        path,
        edges.tobytes(),
        pack_names([edge.name for edge in found]),
        np.array(open_calls, OPEN_CALL).tobytes(),
        msgspec.msgpack.encode(sorted(resolution.packages)),
        np.array(sorted(map(term_hash, resolution.consulted)), "<u4").tobytes(),
    )


def pack_names(names: list[str]) -> bytes:
    """Those of a file's edges. They repeat, and few questions need them."""
    return zlib.compress(msgspec.msgpack.encode(names), 1)


def unpack_names(packed: bytes) -> list[str]:
    return msgspec.msgpack.decode(zlib.decompress(packed), type=list[str])
