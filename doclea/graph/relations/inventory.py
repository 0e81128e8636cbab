"""The project's routes, for a question such as "which endpoints are there for users?"."""

from collections.abc import Set

from doclea.files.roles import Role
from doclea.graph.relations.listings import Listing, Report
from doclea.graph.relations.reports import Reporter
from doclea.graph.relations.subjects import Subject, named, place, some
from doclea.graph.store.code_graph import Node
from doclea.graph.store.routes import route_nodes
from doclea.text.markdown import counted, one_line
from doclea.text.terms import terms

_FILES_NAMED = 4


def route_list(reporter: Reporter, asked: Set[str]) -> tuple[Report, Subject, bool] | None:
    """Those whose paths hold the terms, the first of them, and whether that is all that is asked.

    With several terms that no path holds, the question is about something else.
    """
    graph = reporter.graph
    own = (graph.node(index) for index in route_nodes(graph) if graph.roles[index] == Role.SOURCE)
    words = {route.index: (route, asked & {*terms(route.label)}) for route in own if reporter.allowed(route.path)}
    known = set[str]().union(*(held for _, held in words.values()))
    routes = [route for route, held in words.values() if held == known]
    if not routes or len(asked - known) > 1:
        return None

    def item(route: Node) -> str:
        handlers = [named(graph.node(link.other)) for link in graph.outgoing(route.index, ["routes"])[:1]]
        return f"- {named(route)} {next(iter(handlers), place(route.path, route.symbol.start_line))}"

    files = some([one_line(path, 200) for path in dict.fromkeys(route.path for route in routes)], _FILES_NAMED)
    share = f" of {len(words):,}" * (len(routes) < len(words))
    summary = f"{counted(len(routes), 'route')}{share}, in {files}. Those that a loop or a plug-in adds are not known."
    return (
        Report("Routes", summary, [Listing("Routes", len(routes), map(item, routes))]),
        Subject((routes[0],)),
        asked <= known,
    )
