"""Memories, documents and commits: by search, and by their ties to the code that was found.

`record_sections.py` writes them out.
"""

import heapq
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from doclea.context.answer import MemoryProvenance
from doclea.context.candidate import Candidate
from doclea.context.retrievers.record_sections import record_content
from doclea.context.retrievers.reversals import Rival, is_binding, newer_rivals
from doclea.context.staleness import changes_under
from doclea.embeddings.models import Vector
from doclea.errors import ArgumentError
from doclea.graph.anchors import AnchorState, Change, check_anchors, shaping_commits
from doclea.graph.entities import Scope, linked_records
from doclea.graph.store.code_graph import Node
from doclea.indexing.snapshot import Snapshot
from doclea.memory.files.fields import seconds_of
from doclea.memory.index.filters import record_test
from doclea.memory.record import COMMITS, DOCS, MEMORIES, RELEVANCE_FLOOR, Hit, MemoryWeights, Record, RecordFilter
from doclea.query import Query
from doclea.requests import Filters
from doclea.text.terms import words_in

# Below this a record has nothing to do with the question, and is not worth a line of evidence.
_CONSIDERED_FROM = 0.02
# What is tied to a hit is nearly as relevant as the hit, so that it is shown, and after it.
_TIE_STRENGTH = 0.85
# Only code this relevant brings its memories and commits.
_STRONG_CODE = 0.6
_TIED_SYMBOLS = 3
_COMPARED = 8
# Each further section of a manual counts this much of the one before.
_FURTHER_DOCUMENT = 0.8
# Most commits to the right files tell of some other change to them.
_UNASKED_HISTORY = 0.7
_ALIKE = 0.6
_CROWD = 4
_RECENT_HITS, _RECENT_COMMITS = 5, 6
_VERSION = re.compile(r"/v\d[\d.]*(?=/)")


@dataclass(frozen=True)
class Found:
    """A record with the state of its anchors."""

    hit: Hit
    anchors: Sequence[AnchorState]
    why: str = ""
    change_of: Callable[[AnchorState], Change] = field(default=lambda state: Change(), compare=False)
    """It asks git, so it is called only for what is shown."""
    newer: Sequence[Rival] = ()
    """The memories that may have reversed it."""

    @property
    def is_on_record(self) -> bool:
        """Someone wrote this down to answer such a question, as they do not a manual's section or a commit."""
        record = self.hit.record
        return self.hit.relevance >= RELEVANCE_FLOOR and (record.collection == MEMORIES or record.type != "note")

    @property
    def is_stale(self) -> bool:
        return any(state.status != "fresh" for state in self.anchors)


def record_filter(filters: Filters, snapshot: Snapshot) -> RecordFilter:
    if unknown := [name for name in filters.collections if name not in snapshot.collections]:
        raise ArgumentError("filters.collections", f"{unknown[0]!r} is none of {', '.join(snapshot.collections)}.")
    collections = (MEMORIES,) if filters.stale else tuple(filters.collections)
    paths = tuple(filters.paths), tuple(filters.exclude_paths)
    return RecordFilter(filters.type, tuple(filters.tags), filters.min_importance, collections, *paths)


def checked(snapshot: Snapshot, hit: Hit, why: str = "") -> Found:
    states = check_anchors(snapshot.graph, snapshot.lines, hit.record.anchors) if hit.record.anchors else []
    sure = [state for state in states if _is_sure(snapshot, state)]
    return Found(hit, sure, why, changes_under(snapshot, hit.record))


def _is_sure(snapshot: Snapshot, state: AnchorState) -> bool:
    """A symbol that is not where it was may only be unread, or not checked out, and not gone or moved."""
    if (state.node is None or state.status != "fresh") and snapshot.library.files.is_out_of_sight(state.anchor.path):
        return False
    if not snapshot.pending_files:
        return True
    if state.node is None:
        return False
    node = snapshot.graph.node(state.node)
    return state.status == "fresh" or (node.path, node.label) == (state.anchor.path, state.anchor.symbol)


def search_records(
    snapshot: Snapshot, query: Query, vector: Vector | None, filters: Filters, weights: MemoryWeights, limit: int
) -> list[Found]:
    wanted = record_filter(filters, snapshot)
    if filters.stale is not None:
        records = snapshot.library.records().values()
        ids = frozenset(r.id for r in records if checked(snapshot, Hit(r, 0)).is_stale)
        wanted = replace(wanted, ids=ids) if filters.stale else replace(wanted, exclude_ids=ids)
    hits = snapshot.library.search(query, vector, wanted, limit, weights)
    return [checked(snapshot, hit) for hit in hits if hit.relevance >= _CONSIDERED_FROM]


def anchored_code(found: Sequence[Found]) -> dict[int, float]:
    """The nodes that the matching memories are about, each with the relevance of its best memory."""
    return {
        state.node: each.hit.relevance
        for each in reversed(found)
        if each.hit.relevance >= RELEVANCE_FLOOR and each.hit.record.status != "superseded"
        for state in each.anchors[:_TIED_SYMBOLS]
        if state.node is not None
    }


def with_ties(
    snapshot: Snapshot, query: Query, found: Sequence[Found], code: Sequence[tuple[Node, float]], filters: Filters
) -> list[Found]:
    """Code brings the memories anchored to it and, when asked why, those linked with it and the commits behind it."""
    records, passes = snapshot.library.records(), record_test(record_filter(filters, snapshot))
    strong = [(node, relevance) for node, relevance in code if relevance >= _STRONG_CODE and node.is_symbol]
    ties = [
        (records[memory], relevance, f"it is anchored to {node.label}")
        for node, relevance in strong[:_TIED_SYMBOLS]
        for memory in snapshot.anchors.memories_of(snapshot.graph, snapshot.lines, node.index)
        if memory in records
    ]
    # Where someone wrote down the reason for this code, the commits that touched it would only guess at one.
    anchored = {record.id for record, _, _ in ties if is_binding(record)}
    is_explained = any(each.hit.record.id in anchored and each.is_on_record and not each.is_stale for each in found)
    ties += linked_records(Scope(snapshot.entities, snapshot.graph, snapshot.lines, records), query, code)
    if strong and "why" in query.intents and not is_explained:
        node, relevance = strong[0]
        commits = shaping_commits(snapshot.root, node.path, node.symbol.start_line, node.symbol.end_line)
        ties += [(commit, relevance * 0.8 ** (n + 1), f"it shaped {node.label}") for n, commit in enumerate(commits)]

    if "recent" in query.intents and (latest := _latest_commits(records.values(), code)):
        found = [each for each in found if each.hit.record.collection != COMMITS]
        ties += [(commit, 0.95**n, "it is among the latest commits to that code") for n, commit in enumerate(latest)]

    asks_for_history = query.route == "memory" or query.intents & {"why", "recent"} or COMMITS in filters.collections
    if code and not asks_for_history:
        found = [_beside_its_code(each, code) if each.hit.record.collection == COMMITS else each for each in found]

    by_id = {each.hit.record.id: each for each in found}
    for record, relevance, why in ties:
        hit = by_id[record.id].hit if record.id in by_id else Hit(record, 0.0)
        tied = checked(snapshot, replace(hit, relevance=relevance * _TIE_STRENGTH), why)
        if tied.hit.relevance > hit.relevance and passes(record) and filters.stale in (None, tied.is_stale):
            by_id[record.id] = tied
    return with_newer_first(snapshot, list(by_id.values()), filters)


def _beside_its_code(commit: Found, code: Sequence[tuple[Node, float]]) -> Found:
    """Asked about the code as it is, a commit bears on the question only as far as the files that it changed do."""
    changed = set(commit.hit.record.related_files)
    share = max((relevance for node, relevance in code if node.path in changed), default=0) / code[0][1]
    return replace(commit, hit=replace(commit.hit, relevance=commit.hit.relevance * share * _UNASKED_HISTORY))


def _latest_commits(records: Iterable[Record], code: Sequence[tuple[Node, float]]) -> list[Record]:
    paths = {node.path for node, relevance in code[:_RECENT_HITS] if relevance >= _STRONG_CODE * code[0][1]}
    commits = (each for each in records if each.collection == COMMITS and not paths.isdisjoint(each.related_files))
    return sorted(commits, key=lambda each: each.created, reverse=True)[:_RECENT_COMMITS]


def with_newer_first(snapshot: Snapshot, found: Sequence[Found], filters: Filters) -> list[Found]:
    """A relevant decision brings the newer ones on its anchor or its subject, and ranks below them."""
    passes = record_test(record_filter(filters, snapshot))
    by_id = {each.hit.record.id: each for each in found}
    relevant = heapq.nlargest(_COMPARED, (each for each in found if each.is_on_record), lambda each: each.hit.relevance)
    # The oldest goes first, so that what it lifts can lift a still newer one.
    for id in (each.hit.record.id for each in sorted(relevant, key=lambda each: seconds_of(each.hit.record.created))):
        older, newer = by_id[id], []
        for rival in newer_rivals(snapshot, older.hit.record, [each.hit.record for each in found]):
            own = by_id.get(rival.record.id) or checked(snapshot, Hit(rival.record, 0.0))
            if passes(rival.record) and filters.stale in (None, own.is_stale) and (own.is_on_record or rival.is_sure):
                if own.hit.relevance <= older.hit.relevance:
                    lifted = replace(own.hit, relevance=older.hit.relevance)
                    own = replace(own, hit=lifted, why=f"it is newer than {id}, and {rival.ground}")
                by_id[rival.record.id] = own
                newer.append(rival)
        by_id[id] = replace(older, newer=newer)
    return list(by_id.values())


def relevant_ids(
    query: Query,
    vector: Vector | None,
    filters: Filters,
    weights: MemoryWeights,
    limit: int,
    code: Sequence[tuple[Node, float]],
    snapshot: Snapshot,
) -> set[str]:
    found = with_ties(snapshot, query, search_records(snapshot, query, vector, filters, weights, limit), code, filters)
    return {each.hit.record.id for each in found if each.hit.relevance >= RELEVANCE_FLOOR}


def _with_diminishing_returns(found: Sequence[Found], after: int) -> list[Found]:
    """Best first. A manual touches on a topic in many places, and each further one says less that is new."""
    ranked, worth = [], _FURTHER_DOCUMENT**after
    for each in sorted(found, key=lambda each: -each.hit.relevance):
        if each.hit.record.collection == MEMORIES or each.why:
            share = 1.0
        elif each.hit.record.type == "note":
            share, worth = worth, worth * _FURTHER_DOCUMENT
        else:  # Each decision record has a subject of its own.
            share = _FURTHER_DOCUMENT**after
        ranked.append(replace(each, hit=replace(each.hit, relevance=each.hit.relevance * share)))
    return sorted(ranked, key=lambda each: -each.hit.relevance)


def record_candidates(found: Sequence[Found], records: Mapping[str, Record], after: int = 0) -> list[Candidate]:
    """`after` is how many sections of code come before any of a manual."""
    relevant = {name for each in found if each.hit.relevance >= RELEVANCE_FLOOR for name in _names(each.hit.record)}
    candidates, seen, ranked = [], set(), _with_diminishing_returns(found, after)
    crowds = _crowds(each.hit.record for each in ranked if each.hit.relevance >= RELEVANCE_FLOOR)
    for each in ranked:
        hit, record = each.hit, each.hit.record
        has_successor = record.status == "superseded" and not relevant.isdisjoint(record.superseded_by)
        # What is below the floor is left out anyway, and that is most of them.
        text = _plain_text(record) if hit.relevance >= RELEVANCE_FLOOR else (record.id, -1)
        candidates.append(
            Candidate(
                id=record.id,
                title=record.title,
                source="rag",
                relevance=hit.relevance,
                provenance=partial(memory_provenance, each),
                content=partial(record_content, hit, each.anchors, records, each.change_of, each.newer),
                group=crowds.get(record.id, record.id),
                terms=frozenset(hit.matched_terms),
                signals=hit.signals,
                why=each.why,
                exclusion="superseded" if has_successor else "duplicate" if text in seen else None,
                follows=tuple(rival.record.id for rival in each.newer),
            )
        )
        if not has_successor:
            seen.add(text)
    return candidates


def _crowds(records: Iterable[Record]) -> dict[str, str]:
    """Many records in nearly the same words make one point, so the ranking has the best and then something else.

    For each of them, the id of the first. Two or three that overlap crowd nothing out, and each may add something.
    """
    firsts: dict[str, set[str]] = {}
    groups = {}
    for record in records:
        words = set(words_in(record.content[:2000].casefold()))
        alike = (id for id, other in firsts.items() if len(words & other) >= _ALIKE * len(words | other))
        groups[record.id] = next(alike, record.id)
        firsts.setdefault(groups[record.id], words)
    sizes = Counter(groups.values())
    return {id: first for id, first in groups.items() if sizes[first] >= _CROWD}


def _plain_text(record: Record) -> tuple[str, int]:
    """What two records share if one is a copy of the other, as a page is in the manual of each version."""
    text = " ".join(record.content[:2000].split()).casefold()
    return _VERSION.sub("", text) if record.collection == DOCS else text, len(record.content) // 2000


def memory_provenance(found: Found) -> MemoryProvenance:
    record = found.hit.record
    return MemoryProvenance(
        record.id,
        record.type,
        list(record.tags[:50]),
        record.importance,
        list(record.related_files[:50]),
        record.path,
        record.collection,
        record.status,
        found.is_stale,
        record.start_line or None,
        record.end_line or None,
        record.project or None,
        (record.project and record.commit) or None,
    )


def _names(record: Record) -> tuple[str, str]:
    return record.id, record.path
