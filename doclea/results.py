"""What the operations return, other than an answer. Attributes are snake_case; as JSON they are camelCase."""

from typing import Any

import msgspec


class Result(msgspec.Struct, frozen=True, rename="camel", omit_defaults=True):
    """The base of everything that an operation returns."""


class SectionLimits(Result, frozen=True):
    document_chunks: int
    web_results: int
    complexity: str
    reasoning: str


class Budget(Result, frozen=True):
    """The four parts add up to `total`, and `context` is always a valid token budget."""

    total: int
    system: int
    context: int
    user: int
    response: int
    preset: str
    model: str | None
    limits: SectionLimits | None = None


class SymbolAnchor(Result, frozen=True):
    symbol: str
    path: str
    status: str
    """`fresh`, `changed` or `removed`."""
    now: str | None = None
    """Its new name. For one that is `removed`, that of a new symbol which is much like it."""
    diff: str | None = None
    """The lines that were taken out and put in, if git has the old ones."""


def change_in_words(symbol: str, status: str, now: str | None) -> str:
    fate = status if not now else f"removed, perhaps now {now}" if status == "removed" else f"renamed to {now}"
    return f"{symbol} {fate}".strip()


class SimilarMemory(Result, frozen=True):
    id: str
    title: str
    similarity: float
    reason: str | None = None
    """Set if the two may contradict each other without being worded alike."""


class Briefing(Result, frozen=True):
    text: str
    """Markdown."""
    tokens: int
    ids: list[str]
    """Of the memories and the sections of documents that it shows."""


class StoredMemory(Result, frozen=True):
    id: str
    path: str
    created: bool
    anchors: list[SymbolAnchor]
    similar: list[SimilarMemory]
    note: str | None = None
    """Set if anchors may be missing because the index was unfinished."""


class Memory(Result, frozen=True):
    """A memory, or in a search also a section of a document or a commit."""

    id: str
    title: str
    content: str
    type: str
    tags: list[str]
    importance: float
    related_files: list[str]
    path: str
    collection: str
    scope: str
    status: str | None
    stale: bool
    anchors: list[SymbolAnchor]
    supersedes: list[str]
    superseded_by: list[str]
    created: str
    updated: str
    excerpt: str | None = None
    """In a list: the part that matched, or the opening."""
    relevance: float | None = None
    project: str | None = None
    commit: str | None = None
    """Where a published record is from."""


class FileNote(Result, frozen=True):
    path: str
    reason: str


class Published(Result, frozen=True):
    uri: str
    project: str
    commit: str
    memories: int
    documents: int
    """Sections and decision records."""
    skipped: list[FileNote]


class IndexProgress(Result, frozen=True):
    done: bool
    pending_files: int
    vector_coverage: float


class IndexStatus(Result, frozen=True):
    files: int
    symbols: int
    edges: int
    memories: int
    documents: int
    commits: int
    entities: int
    communities: int
    skipped: list[FileNote]
    """The first few, those that most need a look first."""
    skipped_count: int
    down_ranked: list[FileNote]
    """The first few of the generated and vendored files, which are indexed but rank low."""
    down_ranked_count: int
    progress: IndexProgress


class CacheStats(Result, frozen=True):
    hits: int
    misses: int
    hit_rate: float
    entries: int
    evictions: int
    invalidations: int


class Status(Result, frozen=True):
    project: str
    index: IndexStatus
    cache: CacheStats
    warnings: list[str]


def as_json(result: object) -> Any:
    return msgspec.to_builtins(result)
