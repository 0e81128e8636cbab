"""Choosing where a way to the database starts: at what the question names, or else at what a search found."""

from collections.abc import Callable, Mapping, Sequence

from doclea.files.roles import Role
from doclea.graph import Lines
from doclea.graph.extract.listings import stem_of
from doclea.graph.relations.actions import action_of
from doclea.graph.relations.storage import Trace, trace, trace_request
from doclea.graph.relations.subjects import Subject
from doclea.graph.store.code_graph import CodeGraph, Node
from doclea.query import Query, Way

_READINGS, _DIRECT_STARTS = 2, 3


def flow_of(
    graph: CodeGraph,
    lines: Lines,
    query: Query,
    asked: Way,
    found: Sequence[tuple[Node, float]],
    meant: Callable[[Sequence[str]], list[Subject]],
) -> tuple[Trace, bool] | None:
    """Also whether its start is one of those `found`. `meant` gives the symbols of the first spelling that has any."""

    def directly(starts: Mapping[Subject, float]) -> Trace | None:
        return trace(graph, lines, list(starts)[:_DIRECT_STARTS], asked.terms) if asked.to_database else None

    def by_request(starts: Mapping[Subject, float], is_named: bool = False) -> Trace | None:
        action = action_of(graph, lines, starts, asked, is_named)
        return trace_request(graph, lines, action, asked.terms) if action else None

    as_code = [".".join(name) for name, surety in query.names.items() if surety >= 1]
    # A word of a control's label may be a name by chance.
    spellings = [*as_code, *query.paths] if asked.from_control else _spellings(graph, query, as_code)
    named = dict.fromkeys(meant(spellings)[:_READINGS], 1.0)
    if way := directly(named) or by_request(named, is_named=True):
        return way, False
    if named and as_code:
        return None
    searched: dict[Subject, float] = {}
    for node, relevance in found:
        # The calls in top-level lines, such as a component's markup, are their file's.
        holder = node if node.is_symbol else graph.node(graph.nodes_in(node.path).start)
        is_static_page = node.role == Role.DATA and graph.outgoing(holder.index, ["requests"])
        if node.role == Role.SOURCE or is_static_page:
            searched.setdefault(Subject((holder,)), relevance)
    first, second = (by_request, directly) if asked.from_control else (directly, by_request)
    return (way, True) if (way := first(searched) or second(searched)) else None


def _spellings(graph: CodeGraph, query: Query, as_code: Sequence[str]) -> list[str]:
    """A component goes by its file's name."""
    stems = {stem_of(file.path): file.path for file in graph.files if file.role == Role.SOURCE}
    files = [stems[name[0]] for name, surety in query.names.items() if surety > 0.5 and ".".join(name) in stems]
    return [*(each for relation in query.relations for each in relation.subject), *query.paths, *as_code, *files]
