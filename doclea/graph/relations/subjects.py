"""The one symbol that a request is about, and how symbols are named in answers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from doclea.errors import DocleaError, nearest
from doclea.files.roles import Role, migrations_folder
from doclea.graph import Lines
from doclea.graph.languages.conventions import conventions_of, family, is_extension, is_stored
from doclea.graph.model import TYPE_KINDS
from doclea.graph.relations.lookup import find_symbols, name_parts
from doclea.graph.store.code_graph import CodeGraph, Node
from doclea.graph.store.routes import is_request, route_nodes
from doclea.graph.store.units import LINES
from doclea.text.markdown import code_span, counted, one_line

_NEAR_NAMES = 5
# Comparing names is slow, so a misspelling is compared with the most used symbols only.
_NEAR_CANDIDATES = 8000
_NEAR_CUTOFF = 0.7
_QUOTE_CHARACTERS = 100


@dataclass(frozen=True)
class Subject:
    """One symbol with its overloads and declarations, the implementation first."""

    nodes: tuple[Node, ...]

    @property
    def main(self) -> Node:
        return self.nodes[0]

    @property
    def indexes(self) -> list[int]:
        return [node.index for node in self.nodes]


def subjects_of(graph: CodeGraph, text: str) -> tuple[list[Subject], list[Subject]]:
    """The symbols that a text is taken to mean, and their lesser namesakes, such as those in tests."""
    nodes = [graph.node(index) for index in find_symbols(graph, text)]
    if len(nodes) == 1 and is_stored(nodes[0].language, nodes[0].kind):
        nodes += _same_label(graph, nodes[0])
    if len(nodes) == 1:
        others = _same_label(graph, nodes[0]) if _home(nodes[0]) != nodes[0].path else []
        return [Subject((nodes[0], *(other for other in others if _home(other) == _home(nodes[0]))))], []
    types = {node.symbol.name for node in nodes if node.kind in TYPE_KINDS}
    spread = {_identity(node) for node in nodes if _is_one_of_several(node)}
    groups: dict[tuple[str | None, str], list[Node]] = {}
    for node in sorted(nodes, key=lambda node: (node.role != Role.SOURCE, _is_addition(node))):
        if node.kind != "constructor" or node.symbol.name not in types:
            key = _identity(node)
            is_private = conventions_of(node.language).is_file_private(node.symbol)
            is_shared = key in spread and node.role == Role.SOURCE and not is_private
            groups.setdefault(key if is_shared else (_home(node), node.label), []).append(node)
    meant = found = [Subject(tuple(group)) for group in groups.values()]
    meant = [each for each in meant if each.main.role == Role.SOURCE] or meant
    meant = [each for each in meant if each.main.kind != "field"] or meant
    # What SQL declares, code maps under the same name.
    meant = [each for each in meant if each.main.language != "sql"] or meant
    if any(each.main.kind in TYPE_KINDS for each in meant):
        meant = [each for each in meant if each.main.kind != "method"]
    kept = {each.main.index for each in meant}
    return meant, [each for each in found if each.main.index not in kept]


def parts_of(graph: CodeGraph, node: Node) -> list[Node]:
    """A type with its parts in other files, if it is partial, reopened or extended there."""
    alike = [other for other in _same_label(graph, node) if other.role == node.role]
    return [node, *alike] if any(map(_is_one_of_several, [node, *alike])) else [node]


def _home(node: Node) -> str:
    """Where a name stands for one symbol."""
    return conventions_of(node.language).scope(node.path, node.symbol) if node.role == Role.SOURCE else node.path


def _same_label(graph: CodeGraph, node: Node) -> list[Node]:
    others = map(graph.node, graph.named(node.symbol.name))
    return [other for other in others if _identity(other) == _identity(node) and other.path != node.path]


def _identity(node: Node) -> tuple[str | None, str]:
    return "sql" if is_stored(node.language, node.kind) else family(node.language), node.label


def _is_addition(node: Node) -> bool:
    return is_extension(node.symbol) or bool(migrations_folder(node.path))


def _is_one_of_several(node: Node) -> bool:
    return conventions_of(node.language).is_part(node.symbol) or is_stored(node.language, node.kind)


def unknown_symbol(graph: CodeGraph, text: str) -> DocleaError:
    if is_request(text) and (routes := [graph.node(index).label for index in route_nodes(graph)]):
        near = nearest(text.strip()[:200], routes, _NEAR_NAMES, 0)
        return DocleaError(f"No route matches '{one_line(text, 80)}'. The nearest: {one_line(', '.join(near), 400)}")
    name = name_parts(text.strip("` ")[:200])[-1]
    if namesakes := find_symbols(graph, name):
        near = list(dict.fromkeys(graph.node(index).label for index in namesakes))[:_NEAR_NAMES]
    else:
        symbols = np.flatnonzero(graph.kinds > LINES)
        likely = symbols[np.lexsort((-graph.centrality[symbols], graph.roles[symbols]))[:_NEAR_CANDIDATES]]
        names = {index: graph.node(index).symbol.name for index in sorted(likely.tolist())}
        near = nearest(name, [names[index] for index in likely[::-1].tolist()], _NEAR_NAMES, _NEAR_CUTOFF)
    advice = f"Did you mean {', '.join(near)}?" if near else "Give a name, a qualified name or path:line."
    if len(name_parts(text[:200])) > 1:
        advice += " Not every property or key is a symbol; a search for the name finds those."
    return DocleaError(f"No symbol of this project matches '{one_line(text, 80)}'. {one_line(advice, 400)}")


def name_of(node: Node) -> str:
    return code_span(node.label) if node.is_symbol else "top-level code"


def place(path: str, line: int) -> str:
    return f"{one_line(path, 300)}:{line}"


def located(node: Node) -> str:
    """A symbol and where it is defined."""
    return f"{code_span(node.label)} {place(node.path, node.symbol.name_line)}" if node.is_symbol else named(node)


def named(node: Node) -> str:
    return code_span(node.label)


def quoted(lines: Lines, path: str, line: int) -> str:
    """A line of code to put after its place; nothing if the file has changed."""
    text = lines(path)
    return f" {code_span(one_line(text[line - 1], _QUOTE_CHARACTERS))}" if text and 0 < line <= len(text) else ""


def some(names: Sequence[str], limit: int, total: int | None = None, noun: str = "") -> str:
    """The first names, and how many more there are."""
    rest = (len(names) if total is None else total) - len(names[:limit])
    more = counted(rest, f"more {noun}") if noun else f"{rest:,} more"
    return ", ".join(names[:limit]) + (f" and {more}" if rest > 0 else "")


def outside_filters(number: int) -> str:
    return f" The filters hide {number:,} more." if number else ""
