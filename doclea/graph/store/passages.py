"""A file as the passages that search ranks: runs of one symbol's own lines, about a screen long, with their terms."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from posixpath import split, splitext

import numpy as np
from numpy.typing import NDArray

from doclea.arrays import run_starts
from doclea.files.locales import is_translation
from doclea.files.roles import Role
from doclea.graph.model import Symbol
from doclea.graph.store.gists import gist, vocabulary_of
from doclea.graph.store.units import file_units
from doclea.text.keys import text_key
from doclea.text.terms import term_hash, word_terms, words_in

NAME, SIGNATURE, DOC, BODY = range(4)
PASSAGE = np.dtype(
    [
        ("vector_key", "<i8"),  # 0 for a passage that is found by its words alone.
        ("unit", "<u4"),
        ("start", "<i4"),
        ("end", "<i4"),
        ("lengths", "<u2", (4,)),
    ]
)
POSTING = np.dtype([("term", "<u4"), ("passage", "<u4"), ("counts", "<u2")])
# A posting's counts share 16 bits. BM25 hardly tells more repeats apart than these hold.
COUNT_SHIFTS, COUNT_LIMITS = np.array([0, 2, 5, 10]), np.array([3, 7, 31, 63])
COMMENT_MARKS = ("#", "//", "/*", "*", "--")

# Enough to understand a match, and cheap to quote.
_MAX_LINES, _MIN_LINES = 30, 12
# A closing bracket or an `end` between two methods is no passage.
_MIN_WORDS = 3
# Such a symbol says little alone, so its lines also stay with those around them.
_SMALL_KINDS, _SMALL_LINES = ("field", "variable", "constant"), 4
# A longer file of settings is a table of data, and like a translation is not worth embedding.
_EMBEDDED_DATA_LINES = 300
_LICENCE = re.compile(r"copyright|licen[sc]e", re.I)
_TRIPLE_QUOTE = re.compile(r"\s*[rRuU]?(\"\"\"|''')")
_MAX_CACHED_WORDS = 300_000
_NO_OWNER = -1


@dataclass(frozen=True)
class SplitFile:
    symbols: list[Symbol]
    """One for each unit."""
    units: NDArray[np.void]
    passages: NDArray[np.void]
    """In the order of their units. Every unit has at least one."""
    postings: NDArray[np.void]
    vocabulary: str
    """The distinct words of the passages that get a vector."""


class _WordHashes(dict[str, bytes]):
    def __missing__(self, word: str) -> bytes:
        if len(self) > _MAX_CACHED_WORDS:
            self.clear()
        hashes = self[word] = b"".join(term_hash(term).to_bytes(4, "little") for term in word_terms(word))
        return hashes


_hashes_of = _WordHashes().__getitem__


def split_file(path: str, text: str, role: Role, doc: str, symbols: list[Symbol]) -> SplitFile:
    lines = text.removesuffix("\n").split("\n")
    windows, *spans = _spans(lines, symbols)
    units, columns = file_units(path, len(lines), doc, symbols, windows)
    spans = [[(1, 0)], *spans, *([window] for window in windows)]
    is_embedded = role == Role.SOURCE or (
        role == Role.DATA and len(lines) <= _EMBEDDED_DATA_LINES and not is_translation(path)
    )

    rows, gists = [], []
    fields: list[str] = []
    for number, (unit, own) in enumerate(zip(units, spans, strict=True)):
        is_symbol = 0 < number <= len(symbols)
        for at, (start, end) in enumerate(own):
            docstring, body = passage_text(lines, unit, start, end)
            if is_symbol:
                signature = f"{unit.qualified_name.removesuffix(unit.name)} {unit.signature * (at == 0)}"
                fields += unit.name, signature, docstring or unit.doc * (at == 0), body
            else:
                folder, name = split(path) if number == 0 else ("", "")
                fields += splitext(name)[0], folder, unit.doc, body
            summary = gist(path, unit, is_symbol, docstring, body) if is_embedded and not _is_small(unit) else ""
            gists.append(summary)
            rows.append((text_key(summary) if summary else 0, number, start, end, 0))

    hashed = [b"".join(map(_hashes_of, words_in(field))) for field in fields]
    lengths = np.array([len(field) // 4 for field in hashed])
    passages = np.array(rows, PASSAGE)
    passages["lengths"] = np.minimum(lengths, 2**16 - 1).reshape(-1, 4)
    return SplitFile(units, columns, passages, _postings(hashed, lengths), vocabulary_of(gists))


def passage_text(lines: Sequence[str], unit: Symbol, start: int, end: int) -> tuple[str, str]:
    """The docstring within a passage, and its other lines. A file's own passage has no lines, only its docstring."""
    inside = docstring_lines(lines, unit)
    if not inside or not start <= inside.start + 1 <= end:
        return unit.doc * (end < start), "\n".join(lines[start - 1 : end])
    code = [*lines[start - 1 : inside.start], *lines[inside.stop : end]]
    return "\n".join(lines[inside.start : inside.stop]), "\n".join(code)


def docstring_lines(lines: Sequence[str], symbol: Symbol) -> range:
    """Where a symbol's documentation is a string at the top of its body: those lines, counted from 0."""
    if symbol.doc and symbol.key:
        for start in range(symbol.name_line, min(symbol.end_line, len(lines), symbol.name_line + _MAX_LINES)):
            if opening := _TRIPLE_QUOTE.match(lines[start]):
                rest = [lines[start][opening.end() :], *lines[start + 1 : symbol.end_line]]
                if symbol.doc.split(None, 1)[0] in " ".join(rest[:2]):
                    return range(start, start + 1 + next((n for n, line in enumerate(rest) if opening[1] in line), 0))
                break
    return range(0)


def _is_small(symbol: Symbol) -> bool:
    return symbol.kind == "route" or (
        symbol.kind in _SMALL_KINDS and symbol.end_line - symbol.start_line < _SMALL_LINES
    )


def _spans(lines: list[str], symbols: list[Symbol]) -> list[list[tuple[int, int]]]:
    """The first and last lines of the passages of the top level, and then of each symbol."""
    spans: list[list[tuple[int, int]]] = [[] for _ in range(len(symbols) + 1)]
    stop = 0
    for owner, run in groupby(_line_owners(lines, symbols)):
        start, stop = stop, stop + len(list(run))
        if owner != _NO_OWNER:
            docstring = docstring_lines(lines, symbols[owner - 1]) if owner and not spans[owner] else range(0)
            spans[owner] += _cut(lines, start, stop, docstring.stop)
    for symbol, own in zip(symbols, spans[1:], strict=True):
        if not own:
            own.append((symbol.start_line, min(symbol.end_line, symbol.start_line + _SMALL_LINES)))
    return spans


def _cut(lines: list[str], start: int, stop: int, docstring_end: int) -> Iterator[tuple[int, int]]:
    """A long run is cut where a paragraph of the least indented code begins. A docstring stays whole."""

    def depth(at: int) -> tuple[int, int]:
        code = lines[at].lstrip()
        continues = bool(lines[at - 1].strip()) + (not code[:1].isalpha() and not code.startswith(COMMENT_MARKS))
        return len(lines[at]) - len(code) + 9 * continues + 99 * (not code), -at

    while start < stop:
        first, end = max(start, docstring_end), stop
        if stop - first > _MAX_LINES:
            end = min(range(first + _MIN_LINES, min(first + _MAX_LINES, stop - _MIN_LINES // 2) + 1), key=depth)
        filled = [at for at in range(start, end) if lines[at].strip()]
        if len(filled) > _MIN_WORDS or sum(len(words_in(lines[at])) for at in filled) >= _MIN_WORDS:
            yield filled[0] + 1, filled[-1] + 1
        start = end


def _line_owners(lines: list[str], symbols: list[Symbol]) -> list[int]:
    """For each line, the innermost symbol counted from 1, or 0 for top-level code. A licence header has no owner."""
    owners = [0] * len(lines)
    header = next((number for number, line in enumerate(lines) if not line.lstrip().startswith(COMMENT_MARKS)), 0)
    if symbols and _LICENCE.search("\n".join(lines[:header])):
        owners[:header] = [_NO_OWNER] * header
    for number, symbol in enumerate(symbols, 1):
        if _is_small(symbol):
            continue
        start, end = symbol.start_line - 1, min(symbol.end_line, len(lines))
        outer = symbol.parent + 1
        while (
            symbol.doc and start and owners[start - 1] == outer and lines[start - 1].lstrip().startswith(COMMENT_MARKS)
        ):
            start -= 1
        owners[start:end] = [number] * (end - start)
    return owners


def _postings(hashed: list[bytes], lengths: NDArray[np.int64]) -> NDArray[np.void]:
    """One row for each term of each passage, with its count in every field."""
    terms = np.frombuffer(b"".join(hashed), "<u4").astype(np.uint64)
    slots = np.repeat(np.arange(len(hashed), dtype=np.uint64), lengths)
    keys, counts = np.unique(terms << np.uint64(32) | slots, return_counts=True)
    is_first = run_starts(keys >> np.uint64(2))
    postings = np.zeros(np.count_nonzero(is_first), POSTING)
    postings["term"] = keys[is_first] >> np.uint64(32)
    postings["passage"] = keys[is_first].astype(np.uint32) >> 2
    fields = (keys & np.uint64(3)).astype(np.int64)
    packed = np.minimum(counts, COUNT_LIMITS[fields]) << COUNT_SHIFTS[fields]
    postings["counts"] = np.bincount(np.cumsum(is_first) - 1, packed)
    return postings
