"""What the library holds and what a search returns."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from operator import attrgetter
from typing import Literal

from doclea.text.sentences import Span

MemoryType = Literal["decision", "solution", "pattern", "architecture", "note"]
Scope = Literal["project", "personal"]
Status = Literal["accepted", "proposed", "rejected", "deprecated", "superseded", "amended"]

MEMORIES, DOCS, COMMITS = "memories", "docs", "commits"
DEFAULT_IMPORTANCE = 0.5
# From here up, a record bears on the question.
RELEVANCE_FLOOR = 0.3


def plain_tag(tag: str) -> str:
    """`#canal` is the tag `canal`, as in Obsidian. `#12` is a number, and stays."""
    return re.sub(r"^#(?=\d*[^\W\d])", "", tag)


@dataclass(frozen=True)
class Anchor:
    """A memory's tie to a symbol. One written by hand may lack its path and fingerprint."""

    symbol: str
    path: str = ""
    fingerprint: str = ""


@dataclass(frozen=True)
class Record:
    """One memory, one section of a document, or one commit."""

    id: str
    collection: str = MEMORIES
    scope: Scope = "project"
    title: str = ""
    content: str = ""
    type: MemoryType = "note"
    tags: tuple[str, ...] = ()
    importance: float = DEFAULT_IMPORTANCE
    related_files: tuple[str, ...] = ()
    path: str = ""
    """Relative to the project, with `/`; absolute for personal memories and further folders; empty for commits."""
    start_line: int = 0
    end_line: int = 0
    """In a document, `content` is exactly the lines from `start_line` to here."""
    headings: tuple[str, ...] = ()
    status: Status | None = None
    supersedes: tuple[str, ...] = ()
    """Ids of memories, or paths of decision records; so is `superseded_by`."""
    superseded_by: tuple[str, ...] = ()
    """Its successors and then, if those were superseded in turn, the records now in force."""
    amends: tuple[str, ...] = ()
    amended_by: tuple[str, ...] = ()
    """Paths of decision records that change this one in part; the rest of it still holds."""
    anchors: tuple[Anchor, ...] = ()
    created: str = ""
    updated: str = ""
    commit: str = ""
    """A commit's own hash; for a published record, the commit that it was published from."""
    project: str = ""
    """The project that published it. Its `path` and `related_files` are in that one."""

    @cached_property
    def version(self) -> str:
        """A hash of every field."""
        values = f"{_all_but_content(self)!r}{self.content}"
        return hashlib.blake2b(values.encode("utf-8", "replace"), digest_size=8).hexdigest()


_all_but_content = attrgetter(*(each.name for each in fields(Record) if each.name != "content"))


@dataclass(frozen=True)
class RecordFilter:
    """Which records may be returned. What is left empty lets everything through."""

    type: MemoryType | None = None
    tags: tuple[str, ...] = ()
    min_importance: float | None = None
    collections: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    """Globs that narrow the project's documents; so are `exclude_paths`."""
    exclude_paths: tuple[str, ...] = ()
    ids: frozenset[str] | None = None
    exclude_ids: frozenset[str] = frozenset()
    exclude_projects: tuple[str, ...] = ()


@dataclass(frozen=True)
class Hit:
    record: Record
    relevance: float
    """From 0 to 1, and comparable between questions: see `RELEVANCE_FLOOR`."""
    passages: tuple[Span, ...] = ()
    """The spans of the record's content that matched, best first."""
    matched_terms: set[str] = field(default_factory=set)
    signals: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Stored:
    record: Record
    similar: list[tuple[Record, float]]
    created: bool


@dataclass(frozen=True)
class MemoryWeights:
    """What makes a record's score. Every signal runs from 0 to about 1."""

    # The best passage's cosine: people ask in other words than they wrote in.
    meaning: float = 1.0
    # The question's words close together, which catches the names and numbers that a model blurs.
    passage_words: float = 0.3
    # Its words anywhere in the record, since a question often spans a context and its decision.
    record_words: float = 0.3
    # A title or a tag says what a record is about, and its text also what it merely mentions.
    title_words: float = 0.1
    # Added to the score needed when the question names something that no record mentions.
    unknown_names: float = 0.2
    # The share of its score that a commit keeps: it tells of one moment, and may since have been undone.
    commit: float = 0.85
    # The same for change logs, licences and test data, which mention everything and explain nothing.
    boilerplate: float = 0.7
