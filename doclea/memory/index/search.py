"""Searching a table of records: LanceDB finds candidates by words and by meaning, and those are scored exactly."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from doclea.embeddings.models import Vector
from doclea.memory.files.fields import seconds_of
from doclea.memory.index.filters import record_test
from doclea.memory.index.rows import Row
from doclea.memory.index.scoring import Scored, Scorer, searched_terms
from doclea.memory.index.succession import is_decision_record, link_name
from doclea.memory.index.table import Table
from doclea.memory.record import DOCS, MEMORIES, RELEVANCE_FLOOR, Hit, MemoryWeights, Record, RecordFilter
from doclea.memory.sources.translations import possible_originals
from doclea.query import Query
from doclea.text.sentences import Span
from doclea.text.terms import terms

# The fewest candidates that each index is asked for.
_CANDIDATES = 30
# The share of its relevance that a record keeps when it is not in full force. A rejection is itself an answer.
_STANDING: dict[str | None, float] = {
    "proposed": 0.99,
    "amended": 0.97,
    "rejected": 0.96,
    "deprecated": 0.87,
    "superseded": 0.85,
}
# Relevance is kept to this many decimals; records that are equal in those are a tie.
_DECIMALS = 3
_MAX_PASSAGES = 5
# A further passage is shown if it scores this much of the record's best.
_PASSAGE_SHARE = 0.7
# Rewordings and contradictions of a memory lie above this; other memories on its subject lie below.
_SIMILAR = 0.7
_MAX_SIMILAR = 5
_DECISION_HEADING = re.compile(r"^[#= \d.]{0,12}(?:the )?decisions?(?: outcome)?:?[ \t]*\n[-=~^\s]{0,200}", re.I | re.M)


def search(
    table: Table,
    query: Query,
    vector: Vector | None,
    wanted: RecordFilter,
    limit: int,
    weights: MemoryWeights,
    is_current: Callable[[Row], bool] = lambda row: True,
    candidates: int | None = None,
) -> list[Hit]:
    """Best first. Ties go to the more important record, then to the newer. Each index gives so many `candidates`."""
    rows = table.candidates(searched_terms(query), vector, wanted, candidates or max(limit, _CANDIDATES))
    scorer, passes = Scorer(table, query, vector, weights), record_test(wanted)
    # A candidate brings the records that took its place, and a translation brings its original.
    records = [row.record for row in rows]
    rows += table.named(
        {(each.project, name) for each in records for name in each.superseded_by + each.amended_by},
        {(each.project, path) for each in records for path in _originals(each)},
    )
    distinct = {(row.record.project, row.record.id): row for row in rows if is_current(row)}
    found = scorer.scores(list(distinct.values()))
    found = _without_translations([each for each in _after_succession(found) if passes(each.row.record)])

    def rank(each: Scored) -> tuple[float, float, float, str]:
        record = each.row.record
        return -each.relevance, -record.importance, -seconds_of(record.updated), record.id

    return [
        Hit(
            each.row.record,
            each.relevance,
            _best_passages(each),
            each.terms,
            {name: round(float(value), _DECIMALS) for name, value in each.signals.items()},
        )
        for each in sorted(found, key=rank)[: max(0, limit)]
        if each.relevance > 0
    ]


def similar_memories(table: Table, record: Record) -> list[tuple[Record, float]]:
    """The memories still in force that say nearly what this one does, by their words or by their meaning."""
    vector = next((_mean_vector(row) for row in table.named([("", record.id)]) if row.record == record), None)
    words = dict.fromkeys(terms(record.content))
    similar = {}
    for row in table.candidates(list(words)[:200], vector, RecordFilter(collections=(MEMORIES,)), _CANDIDATES):
        other, other_vector, other_words = row.record, _mean_vector(row), set(terms(row.record.content))
        shared = 2 * len(words.keys() & other_words) / (len(words) + len(other_words) or 1)
        cosine = 0.0 if vector is None or other_vector is None else float(vector @ other_vector)
        is_rival = other.id != record.id and other.collection == MEMORIES and other.status != "superseded"
        if is_rival and (similarity := min(1.0, max(shared, cosine))) >= _SIMILAR:
            similar[other.id] = other, round(similarity, 2)
    return sorted(similar.values(), key=lambda pair: -pair[1])[:_MAX_SIMILAR]


def _mean_vector(row: Row) -> Vector | None:
    if row.vectors is None:
        return None
    total = row.vectors.sum(axis=0, dtype=np.float32)
    return np.asarray(total / np.linalg.norm(total), np.float32)


def _after_succession(found: Sequence[Scored]) -> list[Scored]:
    """A question that an old record answers is answered by the one that took its place."""
    by_name = {(each.row.record.project, link_name(each.row.record)): each for each in found}
    relevance = {each.row: each.relevance for each in found}

    def newer(old: Scored, names: Sequence[str]) -> list[Scored]:
        return [new for name in names if (new := by_name.get((old.row.record.project, name)))]

    for old in found:
        for new in newer(old, old.row.record.amended_by):
            # An amendment changes a part, so it leads only if it bears on the question too.
            share = 1 if new.relevance >= RELEVANCE_FLOOR else _STANDING["superseded"]
            relevance[new.row] = max(relevance[new.row], old.relevance * share)
    for old in found:
        for new in newer(old, old.row.record.superseded_by):
            if not new.row.record.superseded_by:
                relevance[new.row] = max(relevance[new.row], relevance[old.row])
    return [
        replace(each, relevance=round(relevance[each.row] * _standing(each.row.record), _DECIMALS)) for each in found
    ]


def _standing(record: Record) -> float:
    status = "superseded" if record.superseded_by else "amended" if record.amended_by else record.status
    return _STANDING.get(status, 1.0)


def _originals(record: Record) -> tuple[str, ...]:
    return possible_originals(record.path) if record.collection == DOCS else ()


def _without_translations(found: Sequence[Scored]) -> list[Scored]:
    """A translation adds nothing to its original, unless it holds a word of the question that the original lacks."""
    held: dict[tuple[str, str], set[str]] = {}
    for each in found:
        held.setdefault((each.row.record.project, each.row.record.path), set()).update(each.terms)

    def adds_something(each: Scored) -> bool:
        files = ((each.row.record.project, path) for path in _originals(each.row.record))
        return next((not each.terms <= held[file] for file in files if file in held), True)

    return list(filter(adds_something, found))


def _best_passages(scored: Scored) -> tuple[Span, ...]:
    scores = scored.passages
    best, *others = np.argsort(-scores, kind="stable")[:_MAX_PASSAGES].tolist()
    chosen = [best, *_verdict(scored.row), *(at for at in others if scores[at] > max(0, _PASSAGE_SHARE * scores[best]))]
    return tuple(scored.row.spans[at] for at in dict.fromkeys(chosen))


def _verdict(row: Row) -> list[int]:
    """The passage that says what was decided: the context of a decision, alone, would mislead."""
    heading = _DECISION_HEADING.search(row.record.content) if is_decision_record(row.record) else None
    return [at for at, (_, end) in enumerate(row.spans) if heading and end > heading.end()][:1]
