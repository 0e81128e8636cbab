"""The nodes and files that a question names outright: by symbol, path or URL, in a stack frame or by a message."""

import re
from dataclasses import dataclass, field
from functools import reduce
from itertools import pairwise

import numpy as np

from doclea.files.roles import Role
from doclea.graph import Lines
from doclea.graph.store.code_graph import CodeGraph, Node
from doclea.graph.store.postings import Postings
from doclea.graph.store.routes import routes_at
from doclea.query import Query
from doclea.text.terms import WORD, terms
from doclea.text.traces import Frame

# A name with more definitions than this is a protocol, like `run`, and points nowhere by itself.
_MAX_DEFINITIONS = 24
_OTHER_CASE = 0.4
# People leave the marks out when they say a name, and one at its end cannot be told from punctuation.
_SPELLINGS = ("{}", "_{}", "${}", "{}?", "{}!")
_MARKED = 0.8
# `app.run` may well mean `Flask.run`, but less surely than `Flask.run` does.
_OTHER_QUALIFIER = 0.5
# Each frame further from the error counts this much of the one before.
_FRAME_DECAY = 0.8
_MESSAGE_PHRASE_WORDS = 4
_MAX_MESSAGE_NODES = 12
_OTHER_METHOD = 0.7
_PAGE_SUFFIXES = (".vue", ".tsx", ".jsx", ".astro", ".html")


@dataclass(frozen=True)
class Mentions:
    """Each strength is from 0 to 1."""

    definitions: dict[int, float] = field(default_factory=dict)
    frames: dict[int, float] = field(default_factory=dict)
    messages: dict[int, float] = field(default_factory=dict)
    files: dict[int, float] = field(default_factory=dict)
    """By the file's node."""
    lines: dict[int, set[int]] = field(default_factory=dict)
    """The lines of a node that a frame or a message points at."""
    passages: dict[int, float] = field(default_factory=dict)
    """The passages that hold those lines."""

    def cite(self, graph: CodeGraph, node: int, line: int, strength: float) -> None:
        self.lines.setdefault(node, set()).add(line)
        # A trace from another version of the code may miss the function by some lines.
        spans = {passage: graph.passages.lines(passage) for passage in graph.passages.of(node)}
        _raise_to(
            self.passages, min(spans, key=lambda at: max(spans[at].start - line, line - spans[at].stop)), strength
        )


def find_mentions(graph: CodeGraph, postings: Postings, lines: Lines, query: Query) -> Mentions:
    mentions = Mentions()
    for parts, surety in query.names.items():
        for node, strength in _definitions(graph, parts).items():
            _raise_to(mentions.definitions, node, surety * strength)
    modules = ("/".join(parts) + ".py" for parts in query.names if len(parts) > 1)
    for written in (*query.paths, *modules):
        paths = graph.paths_ending(written)
        for path in paths[:_MAX_DEFINITIONS]:
            _raise_to(mentions.files, graph.nodes_in(path).start, len(paths) ** -0.5)
    for url in query.urls:
        for node, strength in _handlers_of(graph, url).items():
            _raise_to(mentions.definitions, node, strength)
        for path in (pages := _pages_at(graph, url)):
            _raise_to(mentions.files, graph.nodes_in(path).start, len(pages) ** -0.5)
    located = [(at, frame) for frame in query.frames if (at := _frame_node(graph, frame)) is not None]
    for depth, (node, frame) in enumerate(located):
        _raise_to(mentions.frames, node, _FRAME_DECAY**depth)
        mentions.cite(graph, node, frame.line, _FRAME_DECAY ** (3 * depth))
    for message in query.literals:
        sources = _message_sources(graph, postings, lines, message)
        for node, line in sources.items():
            _raise_to(mentions.messages, node, len(sources) ** -0.5)
            mentions.cite(graph, node, line, len(sources) ** -0.5)
    return mentions


def _raise_to(strengths: dict[int, float], node: int, strength: float) -> None:
    strengths[node] = max(strength, strengths.get(node, 0.0))


def _definitions(graph: CodeGraph, parts: tuple[str, ...]) -> dict[int, float]:
    named = np.concatenate([graph.named(spelling.format(parts[-1])) for spelling in _SPELLINGS])
    if len(parts) > 1 and len(members := named[np.isin(graph.parents[named], graph.named(parts[-2]))]):
        named = members
    if len(named) > _MAX_DEFINITIONS:
        named = named[np.lexsort((-graph.centrality[named], graph.roles[named]))[:_MAX_DEFINITIONS]]
    fits = {node.index: _fit(node, parts) for node in map(graph.node, named.tolist())}
    best = max(fits.values(), default=0.0)
    rivals = {graph.file_of[node] for node, fit in fits.items() if fit == best and graph.roles[node] == Role.SOURCE}
    return {node: fit * fit / best / max(1, len(rivals)) ** 0.3 for node, fit in fits.items()}


def _fit(node: Node, parts: tuple[str, ...]) -> float:
    name = node.symbol.name.rstrip("?!")
    fit = 1.0 if name == parts[-1] else _MARKED if name[1:] == parts[-1] else _OTHER_CASE
    owners = node.symbol.qualified_name.lower().split(".")[:-1]
    if len(parts) == 1:
        return fit * (0.8 if owners else 1.0)
    return fit * (1.0 if parts[-2].lower() in (*owners, *WORD.findall(node.path.lower())) else _OTHER_QUALIFIER)


def _handlers_of(graph: CodeGraph, url: str) -> dict[int, float]:
    """A route that starts with a parameter and has many also fits the address of some other site."""
    routes = [graph.node(index) for index in routes_at(graph, url)]
    routes = [each for each in routes if " /{" not in each.label or 2 * each.label.count("{") <= each.label.count("/")]
    # An address alone is mostly what a browser shows.
    is_read = [each.label.startswith(("GET", "ANY")) for each in routes]
    return {
        handler: 1.0 if reads or not any(is_read) else _OTHER_METHOD
        for route, reads in zip(routes, is_read, strict=True)
        for handler in [link.other for link in graph.outgoing(route.index, ["routes"])] or [route.index]
    }


def _pages_at(graph: CodeGraph, url: str) -> list[str]:
    """A front end's routers mostly go by the names of its files."""
    endings = [f"{url.rpartition(' ')[2]}{index}{suffix}" for index in ("", "/index") for suffix in _PAGE_SUFFIXES]
    return [path for ending in endings for path in graph.paths_ending(ending[1:]) if path.endswith(ending)]


def _frame_node(graph: CodeGraph, frame: Frame) -> int | None:
    """A trace may come from another version of the code, so a function's name counts for more than its line."""
    for path in graph.paths_ending(frame.path)[:_MAX_DEFINITIONS]:
        inside = graph.nodes_in(path)
        named = [node for node in graph.named(frame.function).tolist() if node in inside]
        if named:
            starts, ends = graph.units["start"], graph.units["end"]
            return int(min(named, key=lambda node: max(starts[node] - frame.line, frame.line - ends[node])))
        if not frame.function.isidentifier() and (node := graph.at_line(path, frame.line)) is not None:
            return node
    return None


def _message_sources(graph: CodeGraph, postings: Postings, lines: Lines, message: str) -> dict[int, int]:
    """Where some words of a message stand in a row. The rest of it is often filled in at run time."""
    words = WORD.findall(message)[:24]
    size = min(_MESSAGE_PHRASE_WORDS, len(words))
    phrases = [words[start : start + size] for start in range(len(words) - size + 1)]
    phrases = [phrase for phrase in phrases if size >= 3 and len(terms(" ".join(phrase))) >= 2]
    holders = {term: postings.nodes_with(term) for term in set(terms(message))} if phrases else {}
    suspects: list[int] = []
    for phrase in phrases:
        lists = sorted((holders[term] for term in terms(" ".join(phrase))), key=len)
        nodes = reduce(lambda few, many: few[np.isin(few, many, kind="table")], lists)
        suspects += nodes[graph.roles[nodes] == Role.SOURCE].tolist()
    if not suspects:
        return {}
    pattern = re.compile("|".join(r"\W{1,4}".join(map(re.escape, phrase)) for phrase in phrases))
    nodes, votes = np.unique(suspects, return_counts=True)
    sources = {}
    for node in map(graph.node, nodes[np.argsort(-votes, kind="stable")[:_MAX_MESSAGE_NODES]].tolist()):
        text = lines(node.path) or []
        edges = [node.symbol.start_line - 1]
        for child in graph.children(node.index):
            edges += [graph.units["start"][child] - 1, graph.units["end"][child]]
        for start, end in list(pairwise([*edges, node.symbol.end_line]))[::2]:
            own = "\n".join(text[start:end])
            if match := pattern.search(own):
                sources[node.index] = int(start) + 1 + own.count("\n", 0, match.start())
    return sources
