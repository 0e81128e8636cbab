"""Every line that holds a symbol's name, and what the graph makes of it. No use that grep would find is lost."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from doclea.files.roles import Role, is_prose, role_of
from doclea.graph.languages import LANGUAGES, language_of
from doclea.graph.languages.conventions import (
    can_call,
    can_mean,
    conventions_of,
    declares_variable,
    opens_comment,
    opens_export,
    opens_string,
)
from doclea.graph.links.framework import TEMPLATE_FILES
from doclea.graph.model import VALUE_KINDS
from doclea.graph.relations.lookup import name_parts
from doclea.graph.relations.neighbours import constructed, overridden, path_of
from doclea.graph.relations.subjects import Subject, place
from doclea.graph.store.code_graph import CodeGraph, Node
from doclea.graph.store.words import Match, TextFiles

Standing = Literal[
    "definition", "bound", "open", "export", "other", "code", "string", "data", "unrelated", "comment", "document"
]
"""`open` is a call or an edge that may be to the symbol, `other` belongs to a namesake, and `code` is code of which
the graph says nothing. The rest are mentions; `unrelated` is code that cannot mean the symbol as it stands."""

Site = tuple[str, int]

# A line's start says whether a name is in a comment or a string. In minified code it is too far away to tell.
_LINE_START = 400
# Around a word of a page's sentence, or of a name such as `icon-save`, where no template's tag has opened.
_WORD_BEFORE, _WORD_AFTER = re.compile(r"[^\W\d],? $"), re.compile(r"[,.]? [^\W\d]|[.!]?</")
_HYPHEN_BEFORE, _HYPHEN_AFTER = re.compile(r"\w-$"), re.compile(r"-[^\W\d]")
_TAG_OPENS = re.compile(r"""\{|<[%?]|@|=["'][^"']*$|^\s*[-=]""")


@dataclass(frozen=True)
class Occurrence:
    path: str
    match: Match
    standing: Standing


def occurrences(graph: CodeGraph, texts: TextFiles, subject: Subject) -> list[Occurrence]:
    """One for each line, in the order of paths. A constructor goes by the name of its type."""
    made = [graph.node(index) for index in constructed(graph, subject.main)]
    node = (made or subject.nodes)[0]
    if not node.is_symbol:
        return []
    words = conventions_of(node.language).spellings(node.symbol)
    known = _known_sites(graph, node, [*subject.nodes, *made], words)
    found = {(path, each.line): each for word in words for path, held in texts.find(word).items() for each in held}
    # Where a file that does not use a top-level symbol declares a variable of its name, the name is that variable's.
    users = {path for (path, _), standing in known.items() if standing in ("bound", "definition")}
    declaring = {path for (path, _), each in found.items() if declares_variable(each.text[: each.start])} - users

    def standing(path: str, match: Match) -> Standing:
        if (unexplained := standing_of(graph, path, match, node)) != "code":
            return unexplained
        before = match.text[: match.start]
        if path in declaring and node.label == node.symbol.name and not before.endswith("."):
            return "other"
        if path == node.path and match.line > node.symbol.end_line:
            above = texts.text(path).split("\n", match.line)[: match.line - 1]
            return "export" if opens_export("\n".join([*above, before])) else "code"
        return "code"

    return [
        Occurrence(path, match, known.get((path, line)) or standing(path, match))
        for (path, line), match in sorted(found.items())
    ]


def standing_of(graph: CodeGraph, path: str, match: Match, node: Node | None = None) -> Standing:
    """Of a line that no edge explains, if the name is that of this symbol."""
    if is_prose(path):
        return "document"
    before = match.text[: match.start] if match.start <= _LINE_START else ""
    if opens_comment(before) or _is_documentation(graph, path, match):
        return "comment"
    if role_in(graph, path) == Role.DATA or path not in graph.file_numbers:
        return "data"
    if opens_string(before):
        return "string"
    own, after = language_of(path), match.text[match.end :]
    if node is None:
        return "code"
    is_page = graph.language(path) is None or re.search(TEMPLATE_FILES, path.lower())
    if is_page and match.text[match.start : match.end].isalpha():
        if _WORD_BEFORE.search(before) and _WORD_AFTER.match(after) and not _TAG_OPENS.search(before):
            return "document"
        if _HYPHEN_BEFORE.search(before) or _HYPHEN_AFTER.match(after):
            return "unrelated"
    if own is None or node.language not in LANGUAGES or path not in graph.links:
        return "code"
    return "code" if can_call(own, node.language) and can_mean(own, node.symbol, before, after) else "unrelated"


def is_foreign_name(graph: CodeGraph, texts: TextFiles, name: str) -> bool:
    """Code writes `User`, and the project only has values called `user`. Such a name is a library's."""
    namesakes = [graph.node(index) for index in graph.named(name).tolist()]
    if (
        name.islower()
        or not namesakes
        or any(each.symbol.name == name or each.kind not in VALUE_KINDS for each in namesakes)
    ):
        return False
    held = ((path, match) for path, matches in texts.find(name).items() if language_of(path) for match in matches)
    return any(standing_of(graph, path, match) == "code" for path, match in held)


def symbols_named(graph: CodeGraph, name: str) -> list[Node]:
    """In exactly this case."""
    return [node for node in map(graph.node, graph.named(name).tolist()) if node.symbol.name == name]


def role_in(graph: CodeGraph, path: str) -> Role:
    """Also of a file that the graph lacks."""
    number = graph.file_numbers.get(path)
    if number is not None:
        return graph.files[number].role
    return Role.DATA if (role := role_of(path)) == Role.SOURCE and not (language_of(path) or is_prose(path)) else role


def known_as(graph: CodeGraph, texts: TextFiles, text: str) -> dict[int, str]:
    """The symbols that code reaches under a name that is not their own, each with a place where it does."""
    *owners, name = name_parts(text.strip("` ")[:200])
    found: dict[int, str] = {}
    for path in texts.that_may_hold(name) if name else ():
        for target, line in ((link.other, link.line) for _, called, link in graph.named_edges(path) if called == name):
            node = graph.node(target)
            if node.symbol.name != name and node.is_symbol and owners[-1:] in ([], node.label.split(".")[-2:-1]):
                found.setdefault(target, place(path, line))
    return found


def edge_sites(graph: CodeGraph, targets: Iterable[int], facts: bool = True) -> Iterator[Site]:
    """The lines that lead to these nodes: surely, or else possibly."""
    edges = graph.edges
    rows = np.flatnonzero(np.isin(edges.target, list(targets)) & (edges.is_fact == facts))
    for source, line in zip(edges.source[rows].tolist(), edges.line[rows].tolist(), strict=True):
        yield path_of(graph, source), line


def _known_sites(graph: CodeGraph, node: Node, parts: list[Node], words: Sequence[str]) -> Mapping[Site, Standing]:
    """Where a line holds the name twice, the standing that matters more wins."""
    name, own = node.symbol.name, [part.index for part in parts]
    namesakes = [each for word in {name, *words} for each in symbols_named(graph, word)]
    unbound = ((path_of(graph, source), line) for source, line in graph.open_calls(name))
    ranked: list[tuple[Standing, Iterable[Site]]] = [
        ("other", ((other.path, other.symbol.name_line) for other in namesakes)),
        ("other", edge_sites(graph, (other.index for other in namesakes if other.symbol.name == name))),
        ("open", (site for site in unbound if can_call(graph.language(site[0]), node.language))),
        ("open", edge_sites(graph, own, facts=False)),
        ("bound", edge_sites(graph, [*own, *overridden(graph, own)])),
        ("definition", ((part.path, part.symbol.name_line) for part in parts)),
    ]
    return {site: standing for standing, sites in ranked for site in sites}


def _is_documentation(graph: CodeGraph, path: str, match: Match) -> bool:
    index = graph.at_line(path, match.line)
    line = match.text.strip().strip("\"'")
    return index is not None and " " in line and line in graph.node(index).symbol.doc
