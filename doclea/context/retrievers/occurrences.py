"""For a question that is one identifier, key, route or quoted string: every file and line that holds it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from doclea.context.answer import CodeProvenance
from doclea.context.candidate import Candidate, Content, Section
from doclea.context.retrievers.code_sections import code_provenance
from doclea.graph.relations.holders import fitted_lines
from doclea.graph.relations.keys import KeyUses, key_uses
from doclea.graph.relations.lookup import find_symbols
from doclea.graph.relations.mentions import looks_like_code
from doclea.graph.store.code_graph import CodeGraph, Node
from doclea.indexing.snapshot import Snapshot
from doclea.memory.record import RELEVANCE_FLOOR
from doclea.query import Query
from doclea.text.markdown import one_line
from doclea.text.terms import words_in

_QUOTED = 12
# The list may take this part of the budget, which leaves room for the definition's code.
_PART_OF_BUDGET = 0.85
# A plain word that names no symbol may be a topic, and then the code that search finds matters more.
_PART_FOR_A_WORD = 0.4
# What resembles a key without holding it is some other key.
_BESIDE_THE_HOLDERS = 0.29


def with_occurrences(
    snapshot: Snapshot,
    query: Query,
    allowed: Callable[[str], bool],
    hits: Sequence[tuple[Node, Candidate]],
    budget: int,
    count: Callable[[str], int],
) -> tuple[list[tuple[Node, Candidate]], list[Candidate]]:
    """The search's hits as relevant as they now are, and the list if there is one."""
    key = query.exact or _key_asked_about(snapshot.graph, query)
    if key is None or (found := key_uses(snapshot.graph, snapshot.texts, allowed, key)) is None:
        return list(hits), []
    is_key = looks_like_code(key) or not key.isalpha()
    room = budget * (_PART_OF_BUDGET if is_key or found.definitions or key.isupper() else _PART_FOR_A_WORD)
    listed = Candidate(
        id=f"occurrences:{key}",
        title=f"Occurrences of {one_line(key, 80)}",
        source="kag",
        relevance=RELEVANCE_FLOOR,
        provenance=partial(_provenance, snapshot.graph, key, found),
        content=partial(_content, found, lambda lines: count("\n".join(lines)) <= room),
        group="occurrences",
        why="it lists every line that holds the question's text",
        is_direct_answer=True,
    )
    # The question may be a file's path, or a route whose handler is in a file that does not spell it.
    if not is_key or snapshot.graph.paths_ending(key) or any(node.kind == "route" for node in found.definitions):
        return list(hits), [listed]

    def holds(node: Node) -> bool:
        """A qualified name is seldom written whole where it is defined."""
        lines = (snapshot.lines(node.path) or []) if node.path in found.paths else []
        text = "\n".join(lines[node.symbol.start_line - 1 : node.symbol.end_line])
        return any(word in text for word in words_in(key)[-1:] or [key])

    return [
        (node, hit if holds(node) else replace(hit, relevance=hit.relevance * _BESIDE_THE_HOLDERS))
        for node, hit in hits
    ], [listed]


def _key_asked_about(graph: CodeGraph, query: Query) -> str | None:
    """The graph has no answer to "where is WASHER_LIMIT used?" if that is no symbol."""
    asked = (each for each in query.relations if each.relation in ("callers", "impact") and each.is_code)
    return next((each.subject[0].strip("`") for each in asked if not find_symbols(graph, each.subject[0])), None)


def _content(found: KeyUses, fits: Callable[[list[str]], bool]) -> Content:
    whole = fitted_lines(found.holders, _QUOTED, fits)
    size = len("\n".join(whole))

    def cut(room: int) -> Section:
        lines = (
            whole if room >= size else fitted_lines(found.holders, _QUOTED, lambda each: len("\n".join(each)) <= room)
        )
        is_cut = room < size or whole[-1].startswith("- ...")
        return Section("Occurrences", lead=found.summary, body="\n".join(lines) if room else "", is_cut=is_cut)

    return Content(size, cut, least=size)


def _provenance(graph: CodeGraph, key: str, found: KeyUses) -> CodeProvenance:
    if found.definitions:
        return code_provenance(graph, found.definitions[0])
    path, line = found.holders[0].path, found.holders[0].matches[0].line
    return CodeProvenance(path, "lines", key, path, line, line, 0, 0)
