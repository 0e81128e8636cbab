"""A record as a row of the search table: cut into passages, each with its terms and its vector."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property, lru_cache
from posixpath import splitext

import numpy as np
from numpy.typing import NDArray

from doclea.embeddings.embedder import Embedder
from doclea.files.roles import Role, role_of
from doclea.memory.record import COMMITS, DOCS, MEMORIES, Record
from doclea.text.keys import text_key
from doclea.text.sentences import Span, passage_spans
from doclea.text.terms import terms

Vectors = NDArray[np.float16]

_ADDRESS = re.compile(r"\]\([^()\s]{1,500}\)|https?://[^\s<>)]{1,500}")
_DECORATION = re.compile(r"[`*#|]+|[-=~^_]{3,}")
_NUMBERING = re.compile(r"^(?:adr[ _-]?)?\d{1,5}[.:)]?\s+(?:- )?", re.I)
_MAX_NAMED_FILES = 10
_BOILERPLATE = re.compile(
    r"(^|/)(changes|change[_-]?logs?|history|news|releases|release[_-]?notes?|whats[_-]?new|licen[sc]es?|copying|notice"
    r"|authors|contributors|code[_-]of[_-]conduct|(issue|pull_request)_template|\.changeset)"
    r"([_-](v?\d[\w-]*|mit|apache|bsd))?(\.[\w.-]*)?(/|$)",
    re.I,
)


class Kind(IntEnum):
    """In the order in which they get their vectors."""

    MEMORY = 0
    DECISION = 1
    DOCUMENT = 2
    COMMIT = 3
    BOILERPLATE = 4


@dataclass(frozen=True, eq=False)
class Row:
    """All that scoring a record and showing it need, so that a reader needs none of its project's files."""

    record: Record
    spans: tuple[Span, ...]
    terms: str
    """A line for the title, then one for each passage."""
    vectors: Vectors | None = None
    """One for each passage."""

    @cached_property
    def kind(self) -> Kind:
        return kind_of(self.record)

    def texts(self) -> list[str]:
        return [_embedded_text(self.record, span) for span in self.spans]

    def embedded(self, embedder: Embedder) -> "Row":
        """The model must be loaded."""
        return replace(self, vectors=embedder.encode(self.texts()).astype(np.float16)) if self.vectors is None else self

    def text_key(self) -> int:
        """Rows with the same key have the same vectors."""
        return text_key("\n".join(self.texts()))


def rows_of(records: Iterable[Record]) -> list[Row]:
    rows = []
    for record in records:
        spans = tuple(passage_spans(record.content)) or ((0, len(record.content)),)
        labels = f"{_labels(record)} {record.project.rpartition('/')[2]}"
        texts = [labels, *(_ADDRESS.sub(" ", record.content[start:end]) for start, end in spans)]
        rows.append(Row(record, spans, "\n".join(" ".join(terms(text)) for text in texts)))
    return rows


def _labels(record: Record) -> str:
    """The words that describe a record as a whole."""
    if record.collection == COMMITS:
        return record.title
    if record.collection == MEMORIES:
        files = (splitext(path.rpartition("/")[2])[0] for path in record.related_files[:_MAX_NAMED_FILES])
        return " ".join([record.title, *record.tags, *files, *(anchor.symbol for anchor in record.anchors)])
    return " ".join([*record.headings, splitext(record.path.rpartition("/")[2])[0]])


def _embedded_text(record: Record, span: Span) -> str:
    """A passage as the model reads it: under its title, which says what "it" and "this" are, and without markup."""
    passage = " ".join(_DECORATION.sub(" ", _ADDRESS.sub("]", record.content[span[0] : span[1]])).split())
    title = _NUMBERING.sub("", " - ".join(record.headings[-3:]) or record.title)
    is_opening = record.content[:200].lstrip("# ").startswith(title.removesuffix("…")[:150])
    return passage if is_opening and (span[0] == 0 or title.endswith("…")) else f"{title}: {passage}"


def kind_of(record: Record) -> Kind:
    if record.collection == MEMORIES:
        return Kind.MEMORY
    if record.collection == COMMITS:
        return Kind.COMMIT
    if record.collection == DOCS and _is_fixture(record.path):
        return Kind.BOILERPLATE
    if record.type == "decision":
        return Kind.DECISION
    return Kind.BOILERPLATE if record.collection == DOCS and _BOILERPLATE.search(record.path) else Kind.DOCUMENT


@lru_cache(maxsize=256)
def _is_fixture(path: str) -> bool:
    """A page about testing is documentation, and so is a specification; a sample that tests read is not."""
    role = role_of(path)
    is_manual = re.search(r"(^|/)(docs?|specs?)/|(^|/)readme[^/]*$", path, re.I)
    return role in (Role.VENDORED, Role.GENERATED) or (role == Role.TEST and not is_manual)
