"""Which files hold a whole word: an index of every text file, prose and skipped ones included.

A file that changed since it was indexed is read on the spot, so a search gives the same while the index is behind or
damaged.
"""

import re
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from doclea.files.database import Database, is_damage
from doclea.files.reading import UnreadableError, read_encoded
from doclea.files.stamps import Stamp, stamp_of
from doclea.files.tree import Listing
from doclea.text.secrets import mask_secrets

MAX_SEARCHED_BYTES = 16 * 2**20

_SCHEMA = """
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS words (
    path TEXT PRIMARY KEY, stamp INTEGER, encoding TEXT, has_secrets INTEGER, hashes BLOB
);
COMMIT;
"""
# As for `git grep -w`, any other character ends a word. So a name is found in Chinese prose, which has no spaces.
_WORD = re.compile(r"\w+", re.ASCII)
_WORD_BYTES = bytes(code if _WORD.match(chr(code)) else ord(" ") for code in range(256))
_BATCH_FILES = 200
_SIEVE = 2**18


class Match(NamedTuple):
    """The first place on a line."""

    line: int
    text: str
    start: int
    end: int


class WordRow(NamedTuple):
    path: str
    stamp: int
    encoding: str
    has_secrets: bool
    hashes: bytes


def word_row(path: str, stamp: Stamp | None, encoding: str, text: str, masked: str) -> WordRow:
    return WordRow(path, hash(stamp), encoding, masked != text, np.array(_hashes(masked), "<u4").tobytes())


class WordIndex:
    """The hashes of each file's distinct words, on disk. Safe to share between threads and processes."""

    def __init__(self, root: Path, folder: Path) -> None:
        self._root = root
        self._reader, self._writer = (Database(folder / "words-4.sqlite", _SCHEMA, checksums=True) for _ in range(2))
        self._latest: tuple[list[Any], TextFiles] | None = None

    def update(
        self, listing: Listing, rebuild: bool = False, ready: Mapping[str, WordRow] | None = None
    ) -> Iterator[tuple[int, int]]:
        """Index the files that changed, yielding how many are done and how many there are."""
        if rebuild:
            self._writer.discard()
        files = _searchable(listing)
        with self._writer.transaction(write=True) as connection:
            known = dict(connection.execute("SELECT path, stamp FROM words"))
            connection.executemany(
                "DELETE FROM words WHERE path = ?", ((path,) for path in known.keys() - files.keys())
            )
        changed = [path for path, stamp in files.items() if known.get(path) != hash(stamp)]
        for start in range(0, len(changed), _BATCH_FILES):
            batch = changed[start : start + _BATCH_FILES]
            rows = [self._row(path, files[path], ready or {}) for path in batch]
            with self._writer.transaction(write=True) as connection:
                connection.executemany("REPLACE INTO words VALUES (?, ?, ?, ?, ?)", rows)
            yield start + len(batch), len(changed)

    def at(self, listing: Listing) -> "TextFiles":
        """The same object while the files and the index are the same, since it loads all the hashes."""
        version, latest = self._select("PRAGMA data_version"), self._latest
        if latest is None or latest[0] != version or latest[1].listing is not listing:
            latest = self._latest = version, TextFiles(self, listing)
        return latest[1]

    def rows(self, files: Mapping[str, Stamp]) -> list[WordRow]:
        stored = {row.path: row for row in map(WordRow._make, self._select("SELECT * FROM words"))}
        return [self._row(path, stamp, stored) for path, stamp in files.items()]

    def read(self, path: str) -> tuple[str, str]:
        """A file's text as written, and masked. While it is as it was indexed, its row spares most of the work."""
        file = self._root / path
        known = "SELECT encoding, has_secrets FROM words WHERE path = ? AND stamp = ?"
        stamp = stamp_of(file)
        for encoding, has_secrets in self._select(known, path, hash(stamp)):
            text, _ = read_encoded(file, MAX_SEARCHED_BYTES, encoding)
            if stamp_of(file) == stamp:
                return text, mask_secrets(text, path) if has_secrets else text
        text, _ = read_encoded(file, MAX_SEARCHED_BYTES)
        return text, mask_secrets(text, path)

    def close(self) -> None:
        self._reader.close()
        self._writer.close()

    def _row(self, path: str, stamp: Stamp, ready: Mapping[str, WordRow]) -> WordRow:
        if (row := ready.get(path)) and row.stamp == hash(stamp):
            return row
        text = encoding = ""
        with suppress(UnreadableError):
            text, encoding = read_encoded(self._root / path, MAX_SEARCHED_BYTES)
        return word_row(path, stamp, encoding, text, mask_secrets(text, path))

    def _select(self, statement: str, *values: object) -> list[Any]:
        try:
            with self._reader.transaction() as connection:
                return connection.execute(statement, values).fetchall()
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
        return []


@dataclass(frozen=True)
class TextFiles:
    """The project's text files at one moment."""

    index: WordIndex
    listing: Listing

    def find(self, text: str) -> dict[str, list[Match]]:
        """Each line that holds the text, but not as part of a longer word, by sorted path."""
        found = ((path, matches_in(self.text(path), text)) for path in self.that_may_hold(text))
        return {path: matches for path, matches in found if matches}

    def that_may_hold(self, text: str) -> list[str]:
        """The files that may hold every word of a text, sorted."""
        paths, ends, hashes = self._table
        holding = np.arange(len(paths))
        for wanted in _hashes(text):
            holding = np.intersect1d(holding, ends.searchsorted(np.flatnonzero(hashes == wanted), "right"))
        return sorted(paths[at] for at in holding)

    def holding(self, words: Collection[str]) -> dict[str, list[str]]:
        """The files that hold each of many words. A hash may mislead, though seldom."""
        paths, ends, hashes = self._table
        by_hash = {each: word for word in words for each in _hashes(word)[:1]}
        sieve = np.zeros(_SIEVE, np.bool_)
        sieve[[each % _SIEVE for each in by_hash]] = True
        places = np.flatnonzero(sieve[hashes % _SIEVE])
        found: dict[str, list[str]] = {}
        for each, file in zip(hashes[places].tolist(), ends.searchsorted(places, "right").tolist(), strict=True):
            if each in by_hash:
                found.setdefault(by_hash[each], []).append(paths[file])
        return found

    def text(self, path: str) -> str:
        """Masked. Empty for a file that is not text."""
        with suppress(UnreadableError):
            return self.index.read(path)[1]
        return ""

    @cached_property
    def version(self) -> bytes:
        """Changes with any of the files."""
        return hash((*self.listing.files.items(), *self.listing.skipped_text.items())).to_bytes(8, signed=True)

    @cached_property
    def _table(self) -> tuple[list[str], NDArray[np.int64], NDArray[np.uint32]]:
        """The files, where the hashes of each end, and all the hashes."""
        rows = self.index.rows(self._files)
        ends = np.cumsum([len(row.hashes) // 4 for row in rows], dtype=np.int64)
        return [row.path for row in rows], ends, np.frombuffer(b"".join(row.hashes for row in rows), "<u4")

    @cached_property
    def too_large(self) -> list[str]:
        """The files that are not searched for their size."""
        return sorted({*self.listing.files, *self.listing.skipped_text} - self._files.keys())

    @cached_property
    def _files(self) -> dict[str, Stamp]:
        return _searchable(self.listing)


def matches_in(content: str, text: str) -> list[Match]:
    """The lines of a file's content that hold the text, but not as part of a longer word."""
    matches, line, counted = list[Match](), 1, 0
    at = content.find(text) if text else -1
    while at >= 0:
        end = at + len(text)
        if _is_inside_word(content, at) or _is_inside_word(content, end):
            at = content.find(text, at + 1)
            continue
        line, counted = line + content.count("\n", counted, at), at
        first, last = content.rfind("\n", 0, at) + 1, content.find("\n", end)
        matches.append(Match(line, content[first : last if last >= 0 else None], at - first, end - first))
        at = content.find(text, last) if last >= 0 else -1
    return matches


def _is_inside_word(content: str, at: int) -> bool:
    return 0 < at < len(content) and _WORD.fullmatch(content, at - 1, at + 1) is not None


def _searchable(listing: Listing) -> dict[str, Stamp]:
    files = {**listing.files, **listing.skipped_text}
    return {path: stamp for path, stamp in files.items() if stamp[0] <= MAX_SEARCHED_BYTES}


def _hashes(text: str) -> list[int]:
    return list(map(crc32, set(text.encode("ascii", "replace").translate(_WORD_BYTES).split())))
