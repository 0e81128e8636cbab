"""Answering "who calls X" and its kin from the graph."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from doclea.graph.model import VALUE_KINDS
from doclea.graph.relations.flows import flow_of
from doclea.graph.relations.holders import fitted_lines
from doclea.graph.relations.inventory import inventory
from doclea.graph.relations.listings import QUOTED_HOLDERS, Report
from doclea.graph.relations.occurrences import is_foreign_name
from doclea.graph.relations.packages import package_asked
from doclea.graph.relations.reach import call_path
from doclea.graph.relations.reports import Reporter
from doclea.graph.relations.subjects import Subject, located, some, subjects_of
from doclea.graph.relations.subtypes import implementations
from doclea.graph.relations.tables import tables_of
from doclea.graph.store.code_graph import Node
from doclea.query import Query, RelationAsked, Way
from doclea.text.markdown import one_line
from doclea.text.terms import terms

# A list that is all that the question asks for is left to the budget to cut.
_MAX_LINES, _MAX_LINES_OF_A_LIST = 40, 1000
_MAX_RELATED = 20
_HOLDER_CHARACTERS = 7000
# A name with several meanings is tried in this many, for each end of a path.
_PATH_READINGS = 2
_QUERY_LINES = 12
_OF_A_DATABASE = frozenset(terms("table column field"))


@dataclass(frozen=True)
class GraphAnswer:
    title: str
    subject: int
    related: tuple[int, ...]
    """The nodes that answer the question, best first."""
    lines: tuple[str, ...]
    """Markdown, most important first. The first gives the totals, so the rest may be cut from the end."""
    bearer: int
    """The node whose section it is: the subject, unless a filter hides that."""
    is_found: bool = False
    """Its subject is what a search found, and not what the question names."""
    is_all: bool = False
    """The question asks for nothing else, whatever its intents."""
    focus: Sequence[int] = ()
    """The lines of the one related node that answer it."""


def answer_question(reporter: Reporter, query: Query, found: Sequence[tuple[Node, float]] = ()) -> GraphAnswer | None:
    """None unless the query asks for a relation of a symbol that the project has, or for a flow from one `found`.

    Those are a search's best hits, with their relevance.
    """
    if query.way and (answer := _to_database(reporter, query, query.way, found)):
        return answer
    relations = [] if package_asked(reporter.graph, query) else query.relations
    meant = [_meant(reporter, asked.subject) for asked in relations]
    if query.listed and query.listed.kind == "route":  # "Which routes need auth?" is not about a field of that name.
        meant = [
            [each for each in subjects if asked.is_code or each.main.kind not in VALUE_KINDS]
            for asked, subjects in zip(relations, meant, strict=True)
        ]
    for asked, subjects in zip(relations, meant, strict=True):
        only_tables = bool(query.listed and not asked.is_code)
        has_choice = len(subjects) > 1 or (only_tables and subjects)
        if has_choice and not _OF_A_DATABASE.isdisjoint(query.terms):
            subjects = _stored_first(reporter, subjects, only_tables)
        if subjects and (answer := _answer(reporter, asked, subjects)):
            is_hidden = not reporter.allowed(reporter.graph.node(answer.subject).path)
            return replace(answer, bearer=answer.related[0]) if is_hidden and answer.related else answer
    if query.listed and not any(meant) and (listed := inventory(reporter, query.listed)):
        most = _MAX_LINES_OF_A_LIST if listed.is_all else _MAX_LINES
        return replace(_flattened(listed.report, Subject((listed.first,)), [], most), is_all=listed.is_all)
    return None


def _answer(reporter: Reporter, asked: RelationAsked, subjects: list[Subject]) -> GraphAnswer | None:
    graph = reporter.graph
    if asked.relation == "path":
        goals = _meant(reporter, asked.goal)
        ends = [(a, b) for a in subjects[:_PATH_READINGS] for b in goals[:_PATH_READINGS] if a != b]
        if not ends:
            return None
        found = ((start, goal, hops) for start, goal in ends if (hops := call_path(graph, start, goal)))
        start, goal, hops = next(found, (*ends[0], []))
        return _flattened(reporter.path(start, goal, hops), start, [])
    if asked.relation == "implementations":
        subjects = sorted(subjects, key=lambda subject: -len(implementations(graph, subject, 1)))
    report: Report = getattr(reporter, asked.relation)(subjects[0])
    # "What implements caching?" asks where a feature is, even if some function has that name.
    if asked.relation == "implementations" and not report.related and not asked.is_code:
        return None
    return _flattened(report, subjects[0], subjects[1:])


def _stored_first(reporter: Reporter, subjects: Sequence[Subject], only_tables: bool) -> list[Subject]:
    """A table or its column comes before a namesake in other code."""
    tables, parents = {table.node.index for table in tables_of(reporter).found}, reporter.graph.parents
    if only_tables:
        return [each for each in subjects if each.main.index in tables]
    return sorted(subjects, key=lambda each: tables.isdisjoint([each.main.index, parents[each.main.index]]))


def _to_database(
    reporter: Reporter, query: Query, asked: Way, found: Sequence[tuple[Node, float]]
) -> GraphAnswer | None:
    if (flow := flow_of(reporter.graph, reporter.lines, query, asked, found, partial(_meant, reporter))) is None:
        return None
    way, is_found = flow
    report = reporter.trace(way)
    report = replace(report, summary=report.summary + " The start is a guess from the question's words." * is_found)
    first = way.lines[0] if way.lines else way.end.symbol.name_line
    focus = range(first, min(first + _QUERY_LINES, way.end.symbol.end_line + 1))
    return replace(_flattened(report, way.start, []), is_found=is_found, focus=focus)


def _flattened(report: Report, subject: Subject, namesakes: list[Subject], most: int = _MAX_LINES) -> GraphAnswer:
    summary = report.summary
    if namesakes:
        names = some([located(other.main) for other in namesakes[:2]], 2, len(namesakes))
        summary += f" Not counted, though of the same name: {names}."
    # By rank and share, so that every list gets its part of the lines.
    placed = [
        ((rank + 1) / listing.share, order, item)
        for order, listing in enumerate(report.listings)
        for rank, item in enumerate(islice(listing.items, most))
    ]
    shown = sorted(sorted(placed)[:most], key=lambda entry: entry[1])
    lines = [summary, *(item for *_, item in shown)]
    if left_out := sum(listing.total for listing in report.listings) - len(shown):
        lines.append(f"- ... and {left_out:,} more")
    holders = report.holders_beside("\n".join(lines))
    lines += fitted_lines(holders, QUOTED_HOLDERS, lambda held: sum(map(len, held)) <= _HOLDER_CHARACTERS)
    related = [index for index in dict.fromkeys(report.related) if index not in subject.indexes]
    index = subject.main.index
    return GraphAnswer(one_line(report.title, 200), index, tuple(related[:_MAX_RELATED]), tuple(lines), bearer=index)


def _meant(reporter: Reporter, spellings: Sequence[str]) -> list[Subject]:
    """The symbols of the first spelling that the project has."""
    for spelling in spellings:
        if is_foreign_name(reporter.graph, reporter.texts, spelling.strip("`")):
            break
        meant, others = subjects_of(reporter.graph, spelling)
        if meant:
            inside = [subject for subject in meant if reporter.allowed(subject.main.path)]
            return inside or [subject for subject in others if reporter.allowed(subject.main.path)] or meant
    return []
