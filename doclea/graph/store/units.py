"""A file as the nodes of the graph: the file itself, each of its symbols, and windows of its top-level lines."""

from collections.abc import Sequence
from posixpath import basename
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from doclea.graph.languages import LANGUAGES
from doclea.graph.languages.schemas import SCHEMA_LANGUAGES
from doclea.graph.model import FILE_KEY, Symbol, SymbolKind
from doclea.text.keys import text_key
from doclea.text.terms import term_hash

KINDS: tuple[str, ...] = ("file", "lines", *get_args(SymbolKind))
FILE, LINES = 0, 1
UNIT_LANGUAGES = (None, *LANGUAGES, *SCHEMA_LANGUAGES)

UNIT = np.dtype(
    [
        ("id", "<i8"),
        ("name", "<u4"),
        ("start", "<i4"),
        ("end", "<i4"),
        ("parent", "<i4"),
        ("kind", "u1"),
        ("is_stub", "?"),
        ("language", "u1"),
    ]
)


def name_hash(name: str) -> int:
    return term_hash(name.casefold())


def node_id(path: str, key: str) -> str:
    return path if key == FILE_KEY else f"{path}::{key}"


def file_units(
    path: str, line_count: int, doc: str, symbols: Sequence[Symbol], windows: Sequence[tuple[int, int]]
) -> tuple[list[Symbol], NDArray[np.void]]:
    """The units of a file and their columns. Unit 0 is the file, the windows come last, and parents count from 0."""
    name = basename(path)
    units = [Symbol(FILE_KEY, name, name, "module", 1, line_count, 1, "", doc, -1), *symbols]
    units += [Symbol(f"L{start}-{end}", name, name, "module", start, end, start, "", "", -1) for start, end in windows]
    columns = np.zeros(len(units), UNIT)
    columns["id"] = [text_key(node_id(path, unit.key)) for unit in units]
    columns["name"][1 : len(symbols) + 1] = [name_hash(symbol.name) for symbol in symbols]
    columns["start"] = [unit.start_line for unit in units]
    columns["end"] = [unit.end_line for unit in units]
    columns["parent"] = [-1, *(unit.parent + 1 for unit in units[1:])]
    columns["kind"] = [FILE, *(KINDS.index(symbol.kind) for symbol in symbols), *[LINES] * len(windows)]
    columns["is_stub"] = [unit.is_stub for unit in units]
    return units, columns
