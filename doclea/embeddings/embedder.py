"""One model's vectors: computed at most once on a machine, and never waited for longer than a caller allows."""

import sqlite3
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import compress
from operator import itemgetter
from pathlib import Path
from statistics import mode

import numpy as np
from cachetools import LRUCache

from doclea.embeddings.loading import Loadable
from doclea.embeddings.models import Encoder, Vector, load_encoder, model_identity
from doclea.files.database import Database
from doclea.text.keys import text_key

_SCHEMA = """
CREATE TABLE IF NOT EXISTS vectors (id INTEGER PRIMARY KEY, key INTEGER NOT NULL UNIQUE, vector BLOB NOT NULL);
"""
# About 800 MB for the default model. Past it, the oldest vectors go and are computed again if needed.
MAX_VECTORS = 1_000_000
_KEYS_PER_STATEMENT = 900
_LENGTH_TOLERANCE = 0.02


class Embedder(Loadable[Encoder]):
    """Safe to share between threads. Vectors have unit length."""

    def __init__(self, model: str, cache_dir: Path) -> None:
        super().__init__(lambda: load_encoder(model))
        self.model_key = f"{text_key(model_identity(model)) % 2**64:016x}"
        self._database = Database(cache_dir / "vectors" / f"{self.model_key}.sqlite", _SCHEMA)
        self._lock = threading.Lock()
        self._queries: LRUCache[str, Future[Vector]] = LRUCache(256)
        self._thread = ThreadPoolExecutor(1, "doclea-query")

    def prepare_query(self, text: str) -> Future[Vector] | None:
        """Start on a question's vector, so that it is made while the caller does something else."""
        if not self.load(wait=0) or (encoder := self._loaded) is None:
            return None
        with self._lock:
            if text not in self._queries:
                self._queries[text] = self._thread.submit(lambda: encoder([text], is_query=True)[0])
            return self._queries[text]

    def embed_query(self, text: str) -> Vector | None:
        """None while the model is not ready. Questions are not written to disk."""
        vector = self.prepare_query(text)
        return vector.result() if vector else None

    def encode(self, texts: Sequence[str]) -> Vector:
        """A row for each document, bypassing the cache. The model must be loaded."""
        assert self._loaded is not None
        return self._loaded(list(texts))

    def embed(self, texts: Sequence[str]) -> list[Vector] | None:
        """A vector for each text, from the shared cache or else the model; None if that is needed and not ready."""
        keys = [text_key(text) for text in texts]
        known = self.cached(keys)
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
        if missing:
            if not self.load(wait=0):
                return None
            halves = self.encode(list(missing.values())).astype(np.float16)
            self._save(list(zip(missing, (vector.tobytes() for vector in halves), strict=True)))
            known |= dict(zip(missing, halves.astype(np.float32), strict=True))
        return [known[key] for key in keys]

    def cached(self, keys: Sequence[int]) -> dict[int, Vector]:
        """The vectors on disk among those with these `text_key`s. It needs no model."""
        return dict(zip(*self.cached_rows(keys), strict=True))

    def cached_rows(self, keys: Sequence[int]) -> tuple[list[int], Vector]:
        """As `cached`, for many: the keys that were found, and a row for each."""
        rows: list[tuple[int, bytes]] = []
        with suppress(sqlite3.DatabaseError, OSError), self._database.transaction() as connection:
            for start in range(0, len(keys), _KEYS_PER_STATEMENT):
                part = keys[start : start + _KEYS_PER_STATEMENT]
                marks = ",".join("?" * len(part))
                rows += connection.execute(f"SELECT key, vector FROM vectors WHERE key IN ({marks})", part)
        if not rows:
            return [], np.zeros((0, 0), np.float32)
        # SQLite does not notice damage within a value. Such a vector is left out, and so is computed again.
        size = mode(map(len, map(itemgetter(1), rows)))
        whole = {key: blob for key, blob in rows if len(blob) == size and size % 2 == 0}
        with np.errstate(all="ignore"):
            matrix = (
                np.frombuffer(b"".join(whole.values()), np.float16).reshape(len(whole), size // 2).astype(np.float32)
            )
            is_sound = abs(np.vecdot(matrix, matrix) - 1) < _LENGTH_TOLERANCE
        return list(compress(whole, is_sound.tolist())), matrix if is_sound.all() else matrix[is_sound]

    def _save(self, rows: list[tuple[int, bytes]]) -> None:
        # A cache that cannot be written costs time later, and nothing now.
        with suppress(sqlite3.DatabaseError, OSError), self._database.transaction(write=True) as connection:
            connection.executemany("REPLACE INTO vectors (key, vector) VALUES (?, ?)", rows)
            connection.execute("DELETE FROM vectors WHERE id <= (SELECT max(id) FROM vectors) - ?", (MAX_VECTORS,))

    def close(self) -> None:
        self._database.close()
