"""Insights from the entity graph, about what the other two sources found or about the whole project."""

from collections.abc import Sequence
from functools import partial

from doclea.context.answer import GraphProvenance
from doclea.context.candidate import Candidate, Content, Section
from doclea.context.excerpts.lists import cut_list
from doclea.context.retrievers.kag import allowed_paths
from doclea.context.retrievers.rag import checked, record_filter
from doclea.graph.entities import Insight, Scope, find_insights
from doclea.graph.store.code_graph import Node
from doclea.indexing.snapshot import Snapshot
from doclea.memory.index.filters import record_test
from doclea.memory.record import Hit, Record
from doclea.query import Query
from doclea.requests import Filters
from doclea.text.markdown import one_line
from doclea.text.terms import terms

# An insight is a few lines, and half of one is not worth its heading.
_LEAST_INSIGHT = 500


def retrieve_insights(
    snapshot: Snapshot,
    query: Query,
    filters: Filters,
    code: Sequence[tuple[Node, float]],
    records: Sequence[tuple[str, float]],
) -> list[Candidate]:
    return [
        Candidate(
            id=insight.id,
            title=insight.title,
            source="graphrag",
            relevance=insight.relevance,
            provenance=partial(
                GraphProvenance,
                insight.entity_id,
                insight.entity_type,
                insight.mention_count,
                insight.relationship_count,
                insight.community_ids,
                insight.memory_ids,
            ),
            content=partial(_content, insight),
            group=insight.id,
            terms=frozenset(query.terms).intersection(terms(" ".join([insight.title, *insight.lines]))),
            why="the entity graph connects it to the question",
        )
        for insight in find_insights(_scope(snapshot, filters), query, code, records)
    ]


def _scope(snapshot: Snapshot, filters: Filters) -> Scope:
    passes = record_test(record_filter(filters, snapshot))

    def is_stale(record: Record) -> bool:
        return checked(snapshot, Hit(record, 0.0)).is_stale

    def wants(record: Record) -> bool:
        return passes(record) and (filters.stale is None or is_stale(record) == filters.stale)

    allows = allowed_paths(snapshot.graph, filters) or (lambda path: True)
    # Until the words are indexed, a search for one reads every file.
    records, texts = snapshot.library.records(), None if snapshot.pending_files else snapshot.texts
    skipped = snapshot.texts.listing.skipped
    return Scope(snapshot.entities, snapshot.graph, snapshot.lines, records, wants, allows, is_stale, texts, skipped)


def _content(insight: Insight) -> Content:
    lines = [f"- {line}" for line in insight.lines]
    details = f"Entity: {insight.entity_id} ({insight.entity_type}) | Relationships: {insight.relationship_count}"

    def cut(size: int) -> Section:
        body, is_cut = cut_list(lines, size, least=1)
        return Section(one_line(insight.title), body=body, details=one_line(details, 400), is_cut=is_cut)

    return Content(sum(len(line) + 1 for line in lines), cut, least=_LEAST_INSIGHT)
