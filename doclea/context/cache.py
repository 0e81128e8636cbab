"""Answers kept for repeated questions, each for as long as nothing that it rests on has changed."""

import hashlib
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from cachetools import TTLCache

from doclea.context.answer import Answer, Evidence, GraphProvenance
from doclea.context.briefing import asks_for_briefing
from doclea.context.evidence import evidence_for
from doclea.context.pipeline import Retrieval
from doclea.graph.store.code_graph import CodeGraph
from doclea.indexing.snapshot import Snapshot
from doclea.memory.record import Record
from doclea.query.conversation import Rewrite
from doclea.requests import ContextRequest
from doclea.results import CacheStats
from doclea.settings import Settings


@dataclass
class Entry:
    answer: Answer
    records: dict[str, Record | None]
    """Those that it considered, as they were."""
    records_in: Callable[[Snapshot], set[str]]
    generation: int
    """Of the library, when the entry was last known to be valid."""
    unexplained: Retrieval | None
    """Kept until the answer's evidence is asked for."""
    published: dict[str, str]
    """The version of each published table that it searched."""

    def is_valid(self, snapshot: Snapshot) -> bool:
        """Its records are unchanged, and the retriever, asked again, finds no other."""
        if snapshot.library.generation == self.generation:
            return True
        now = snapshot.library.records()
        if (
            any(now.get(id) != was for id, was in self.records.items())
            or self.records_in(snapshot) - self.records.keys()
        ):
            return False
        self.generation = snapshot.library.generation
        return True

    def evidence(self) -> list[Evidence]:
        if retrieval := self.unexplained:
            evidence = evidence_for(self.answer.metadata.effective_query, retrieval.ranking, retrieval.packed)
            self.answer, self.unexplained = Answer(self.answer.text, self.answer.metadata, evidence), None
        return self.answer.evidence


def cache_key(request: ContextRequest, rewrite: Rewrite) -> bytes:
    """The conversation counts only through the query that it gave. One entry serves with and without evidence."""
    shaping = request.model_dump(exclude={"query", "messages", "include_evidence"})
    asked = replace(rewrite, asked="", turns=()), len(rewrite.turns)
    return hashlib.sha256(repr((shaping, asked)).encode("utf-8", "replace")).digest()


class AnswerCache:
    """Safe to share between threads. The lock guards the dictionary, and is not held while an entry is checked."""

    def __init__(self, settings: Settings, clock: Callable[[], float] = time.monotonic) -> None:
        self._is_on = settings.cache
        self._lock = threading.Lock()
        self._entries: TTLCache[bytes, Entry] = TTLCache(settings.cache_entries, settings.cache_ttl, clock)
        self._graph: CodeGraph | None = None
        self._hits = self._misses = self._evictions = self._invalidations = 0

    def get(self, key: bytes, snapshot: Snapshot) -> Entry | None:
        if not self._is_on:
            return None
        with self._lock:
            self._follow(snapshot.graph)
            entry = None if snapshot.notes else self._entries.get(key)
        is_hit = entry is not None and snapshot.library.published.are_at(entry.published) and entry.is_valid(snapshot)
        with self._lock:
            self._hits += is_hit
            self._misses += not is_hit
            self._drop([key] if entry and not is_hit else [])
        return entry if is_hit else None

    def put(
        self, key: bytes, answer: Answer, retrieval: Retrieval, request: ContextRequest, snapshot: Snapshot
    ) -> Entry | None:
        # A briefing tells of the branch and the work tree, whose changes the cache does not see.
        if not self._is_on or snapshot.notes or asks_for_briefing(retrieval.query):
            return None
        ids = {candidate.id for candidate in retrieval.candidates if candidate.source == "rag"}
        shown = (s.candidate.provenance() for s in retrieval.packed.slots.values() if s.candidate.source == "graphrag")
        ids.update(name for each in shown if isinstance(each, GraphProvenance) for name in each.source_memory_ids)
        records = {id: snapshot.library.records().get(id) for id in ids}
        unexplained = None if request.include_evidence else retrieval
        library = snapshot.library
        entry = Entry(
            answer, records, retrieval.records_in, library.generation, unexplained, library.published.versions
        )
        if request.web_results:  # Their candidates hold whole pages, which are too large to keep.
            entry.evidence()
        with self._lock:
            if snapshot.graph is not self._graph:
                return None
            self._entries.expire()
            self._evictions += key not in self._entries and len(self._entries) >= self._entries.maxsize
            self._entries[key] = entry
        return entry

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()

    def stats(self, snapshot: Snapshot) -> CacheStats:
        with self._lock:
            self._follow(snapshot.graph)
            entries = list(self._entries.items())
        outdated = [key for key, entry in entries if not entry.is_valid(snapshot)]
        with self._lock:
            self._drop(outdated)
            rate = round(self._hits / max(1, self._hits + self._misses), 4)
            return CacheStats(self._hits, self._misses, rate, len(self._entries), self._evictions, self._invalidations)

    def _follow(self, graph: CodeGraph) -> None:
        if graph is not self._graph:
            self._drop(list(self._entries))
            self._graph = graph

    def _drop(self, keys: list[bytes]) -> None:
        self._invalidations += sum(self._entries.pop(key, None) is not None for key in keys)
