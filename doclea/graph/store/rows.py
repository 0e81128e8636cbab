"""The work of a scan, file by file: from a file on disk to its row, and from its row to its links."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

import msgspec
import numpy as np

from doclea.embeddings.embedder import text_key
from doclea.files.reading import UnreadableError, read_encoded
from doclea.files.roles import Role, reason_to_skip_path, reason_to_skip_text, role_of
from doclea.files.stamps import Stamp, stamp_of
from doclea.files.tree import LINK, link_target
from doclea.graph.model import EdgeKind, Resolution, Symbol
from doclea.graph.store.passages import split_file
from doclea.graph.store.units import UNIT_LANGUAGES, node_id
from doclea.graph.store.words import WordRow, word_row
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


def read_file(root: Path, path: str, known_digest: int | None, routes: Sequence[Symbol] = ()) -> FileRow:
    """A route's full path depends on other files, so a file that declares routes is read again once they are known."""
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
    role = role_of(path, written)
    if reason := reason_to_skip_text(written):
        return FileRow(path, stamp, digest, skipped=reason)
    text = mask_secrets(written, path)
    words = word_row(path, stamp, encoding, written, text)
    parsed, sites = parse_with_sites(path, text, routes)
    if parsed is None and len(text) > _MAX_DATA_CHARACTERS:
        return FileRow(path, stamp, digest, skipped="large data file", words=words)

    split = split_file(path, text, role, *((parsed.doc, parsed.symbols) if parsed else ("", [])))
    split.units["language"] = UNIT_LANGUAGES.index(parsed.language if parsed else None)
    blobs = (
        msgspec.msgpack.encode(split.symbols),
        split.units.tobytes(),
        split.passages.tobytes(),
        split.vocabulary,
        split.postings.tobytes(),
    )
    if parsed is None:
        return FileRow(path, stamp, digest, False, None, role, *blobs, words=words)
    names = parsed.exposed, parsed.defined
    return FileRow(path, stamp, digest, False, None, role, *blobs, parsed.facts, *names, sites, words)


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
    edges = [
        (ids[path, e.source], ids[e.target_path, e.target], e.line, EDGE_KINDS.index(e.kind), round(e.confidence * 100))
        for e in resolution.edges
    ]
    open_calls = [(ids[path, call.source], term_hash(call.name), call.line) for call in resolution.open_calls]
    return LinkRow(
        path,
        np.array(edges, EDGE).tobytes(),
        msgspec.msgpack.encode([edge.name for edge in resolution.edges]),
        np.array(open_calls, OPEN_CALL).tobytes(),
        msgspec.msgpack.encode(sorted(resolution.packages)),
        np.array(sorted(map(term_hash, resolution.consulted)), "<u4").tobytes(),
    )
