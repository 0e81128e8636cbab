"""What a change in one project means for the others."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from doclea.graph.across.crossings import outward_requests
from doclea.graph.across.joined import JoinedTexts
from doclea.graph.changes.symbols import Item, SymbolChange
from doclea.graph.links.urls import PathTree, answers, segments_of
from doclea.graph.relations.occurrences import standing_of
from doclea.graph.relations.reach import impact_of
from doclea.graph.relations.subjects import name_of, named
from doclea.graph.store.words import matches_in
from doclea.text.markdown import code_span


class Affected(NamedTuple):
    path: str
    """It starts with the project's name."""
    reason: str
    line: int
    broken: bool


def affected(joined: JoinedTexts, name: str, changes: Sequence[SymbolChange], nodes: Sequence[int]) -> list[Affected]:
    """One for each line, the broken first. `nodes` are the changed ones, in the graph of the project `name`."""
    gone = [each.old for each in changes if each.old and each.vanished]
    found = [
        *_requests_of(joined, name, [each for each in gone if each.kind == "route"]),
        *_uses_of(joined, name, [each for each in gone if each.symbols and each.kind != "route"]),
        *_dependents(joined, name, nodes),
    ]
    by_line: dict[tuple[str, int], Affected] = {}
    for each in sorted(found, key=lambda each: not each.broken):
        by_line.setdefault((each.path, each.line), each)
    return list(by_line.values())


def _dependents(joined: JoinedTexts, name: str, nodes: Sequence[int]) -> Iterator[Affected]:
    graph, own = joined.graph, joined.members[name].graph
    changed = [index for node in nodes if (index := graph.find(f"{name}/{own.node(node).id}")) is not None]
    found = impact_of(graph, changed, changed, None)
    # All of an application is some steps from any part, so only the code that crosses over is listed, and its users.
    beyond = {at for at in found.nodes if graph.split(graph.node(at).path)[0] != name}
    crossing = {at for at, through in zip(found.nodes, found.through, strict=True) if through not in beyond}
    rows = [row for row in zip(found.nodes, found.through, found.lines, strict=True) if crossing.intersection(row[:2])]
    doubtful = [(graph.edges.source[row], graph.edges.target[row], graph.edges.line[row]) for row in found.possible]
    for some, adverb in ((rows, ""), (doubtful, "possibly ")):
        for source, target, line in ((graph.node(a), graph.node(b), int(line)) for a, b, line in some):
            if graph.split(source.path)[0] != name:
                verb = "requests" if target.kind == "route" else "uses"
                yield Affected(source.path, f"{name_of(source)} {adverb}{verb} {named(target)}", line, False)


def _requests_of(joined: JoinedTexts, name: str, routes: Sequence[Item]) -> Iterator[Affected]:
    """The requests that a route answered which is gone, and that no project answers now."""
    tree: PathTree[str] = PathTree()
    for route in routes:
        tree.add(route.name.partition(" ")[2].lower(), route.name)
    answered = {
        (each.source, each.path, each.edge.line) for each in joined.graph.crossings if each.edge.kind == "requests"
    }
    for member in joined.members.values():
        for path, request, leaves in outward_requests(member, name) if routes and member.name != name else ():
            fitting = (label for fit, label in tree.matches(segments_of(request.path.lower())) if fit.is_sure)
            label = next((each for each in fitting if answers(each.partition(" ")[0], request.method)), None)
            if label and (member.name, path, request.line) not in answered:
                reason = f"{'requests' if leaves else 'may request'} {code_span(label)}, which is gone"
                yield Affected(f"{member.name}/{path}", reason, request.line, leaves)


def _uses_of(joined: JoinedTexts, name: str, symbols: Sequence[Item]) -> Iterator[Affected]:
    """In the files that import the project, the code that holds a name which is gone and is bound to nothing."""
    graph = joined.graph
    imports = (each for each in graph.crossings if each.target == name and each.edge.kind != "requests")
    for path in sorted({f"{each.source}/{each.path}" for each in imports}) if symbols else ():
        text = joined.text(path)
        bound = {(link.line, word) for _, word, link in graph.named_edges(path) if not graph.is_file(link.other)}
        for symbol in symbols:
            word = symbol.last_name
            is_sure = symbol.name == word and not len(graph.named(word))
            for match in matches_in(text, word):
                if (match.line, word) not in bound and standing_of(graph, path, match) == "code":
                    reason = f"{'uses' if is_sure else 'may use'} {code_span(symbol.name)}, which is gone"
                    yield Affected(path, reason, match.line, is_sure)
