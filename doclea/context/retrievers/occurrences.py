"""For a question that is one identifier, key or route, or that quotes a text: every file and line that holds it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from doclea.context.answer import CodeProvenance
from doclea.context.candidate import Candidate, Content, Section
from doclea.context.retrievers.code_sections import code_provenance
from doclea.graph.relations.doubts import unsearched
from doclea.graph.relations.holders import fitted_lines
from doclea.graph.relations.keys import KeyUses, key_uses
from doclea.graph.relations.lookup import find_symbols
from doclea.graph.relations.mentions import looks_like_code
from doclea.graph.relations.occurrences import is_foreign_name
from doclea.graph.relations.packages import package_asked, package_uses, versions_given
from doclea.graph.relations.phrases import is_in_code, phrase_uses
from doclea.graph.store.code_graph import CodeGraph, Node
from doclea.graph.store.routes import is_request
from doclea.indexing.snapshot import Snapshot
from doclea.memory.record import RELEVANCE_FLOOR
from doclea.query.model import Phrase, Query
from doclea.text.markdown import code_span, one_line
from doclea.text.terms import words_in

_QUOTED = 12
# The list may take this part of the budget, which leaves room for the definition's code.
_PART_OF_BUDGET = 0.85
# A plain word that names no symbol may be a topic, and then the code that search finds matters more.
_PART_FOR_A_WORD = 0.4
# Where a question only mentions a message or a key, it is about the code around that.
_PART_BESIDE_A_QUESTION = 0.1
# What resembles a key without holding it is some other key.
_BESIDE_THE_HOLDERS = 0.29


class Occurrences(NamedTuple):
    hits: list[tuple[Node, Candidate]]
    """The search's, as relevant as they now are."""
    listed: Sequence[Candidate] = ()
    notes: Sequence[str] = ()
    is_all: bool = False
    """The list is all that the question asks for."""


class _Sought(NamedTuple):
    text: str
    found: KeyUses | None
    part: float = _PART_BESIDE_A_QUESTION
    """Of the budget."""
    holds: Callable[[Node], bool] = lambda _: True
    """Whether a hit of the search keeps its relevance."""
    is_all: bool = False


def with_occurrences(
    snapshot: Snapshot,
    query: Query,
    allowed: Callable[[str], bool],
    hits: list[tuple[Node, Candidate]],
    budget: int,
    count: Callable[[str], int],
) -> Occurrences:
    sought = _package(snapshot, query, allowed) or _phrase(snapshot, query, allowed) or _key(snapshot, query, allowed)
    if sought is None:
        return Occurrences(hits)
    text, found, part, holds, is_all = sought
    if found is None:
        absent = f"No line of code or of a document holds the words {code_span(one_line(text, 80))}."
        return Occurrences(hits, notes=[absent + unsearched(snapshot.texts)])
    listed = Candidate(
        id=f"occurrences:{text}",
        title=f"Occurrences of {one_line(text, 80)}",
        source="kag",
        relevance=RELEVANCE_FLOOR,
        provenance=partial(_provenance, snapshot.graph, text, found),
        content=partial(_content, found, lambda lines: count("\n".join(lines)) <= budget * part),
        group="occurrences",
        why="it lists every line that holds the question's text",
        is_direct_answer=True,
    )
    hits = [
        (node, hit if holds(node) else replace(hit, relevance=hit.relevance * _BESIDE_THE_HOLDERS))
        for node, hit in hits
    ]
    return Occurrences(hits, [listed], is_all=is_all)


def _package(snapshot: Snapshot, query: Query, allowed: Callable[[str], bool]) -> _Sought | None:
    if query.versioned and (given := versions_given(snapshot.graph, snapshot.texts, allowed, query.versioned)):
        return _Sought(query.versioned, given, _PART_FOR_A_WORD, lambda _: False, is_all=True)
    package = package_asked(snapshot.graph, query)
    found = package and package_uses(snapshot.graph, snapshot.texts, allowed, package)
    return _Sought(package, found, _PART_OF_BUDGET, _spanning(found)) if package and found else None


def _phrase(snapshot: Snapshot, query: Query, allowed: Callable[[str], bool]) -> _Sought | None:
    graph, phrase = snapshot.graph, _wanted(snapshot, query.phrase)
    if phrase is None or query.way or _is_code(graph, query, phrase.text):
        return None
    found = phrase_uses(graph, snapshot.texts, allowed, phrase.text)
    is_shown = found is not None and is_in_code(graph, found)
    if found and (query.exact or (phrase.is_all and is_shown)):
        return _Sought(phrase.text, found, _PART_OF_BUDGET, _spanning(found), is_shown)
    return _Sought(phrase.text, found)


def _key(snapshot: Snapshot, query: Query, allowed: Callable[[str], bool]) -> _Sought | None:
    graph, asked = snapshot.graph, query.exact or _key_asked_about(snapshot, query)
    mentioned = _wanted(snapshot, query.key) if query.key and not find_symbols(graph, query.key.text) else None
    key = asked or (mentioned and mentioned.text)
    if not key or (found := key_uses(graph, snapshot.texts, allowed, key)) is None:
        return None
    if mentioned and not asked and not ((mentioned.is_all or query.is_name) and is_in_code(graph, found)):
        return _Sought(key, found)
    is_key = looks_like_code(key) or not key.isalpha() or bool(asked and not query.exact)
    part = _PART_OF_BUDGET if is_key or found.definitions or key.isupper() else _PART_FOR_A_WORD
    # The question may be a file's path, or a route whose handler is in a file that does not spell it.
    if not is_key or graph.paths_ending(key) or any(node.kind == "route" for node in found.definitions):
        return _Sought(key, found, part)
    return _Sought(key, found, part, partial(_holds, snapshot, key, found))


def _wanted(snapshot: Snapshot, quoted: Phrase | None) -> Phrase | None:
    """Until the words are indexed, a search reads every file, and a passing mention is not worth that."""
    return quoted if quoted and (quoted.is_all or not snapshot.pending_files) else None


def _is_code(graph: CodeGraph, query: Query, quoted: str) -> bool:
    return is_request(quoted) or bool(query.relations and find_symbols(graph, quoted))


def _holds(snapshot: Snapshot, key: str, found: KeyUses, node: Node) -> bool:
    """A qualified name is seldom written whole where it is defined."""
    lines = (snapshot.lines(node.path) or []) if node.path in found.paths else []
    text = "\n".join(lines[node.symbol.start_line - 1 : node.symbol.end_line])
    return any(word in text for word in words_in(key)[-1:] or [key])


def _spanning(found: KeyUses) -> Callable[[Node], bool]:
    places = {(holder.path, match.line) for holder in found.holders for match in holder.matches}

    def spans(node: Node) -> bool:
        own = (line for path, line in places if path == node.path) if node.path in found.paths else ()
        return node.kind != "file" and any(node.symbol.start_line <= line <= node.symbol.end_line for line in own)

    return spans


def _key_asked_about(snapshot: Snapshot, query: Query) -> str | None:
    """The graph has no answer to "where is WASHER_LIMIT used?" if that is no symbol."""
    for asked in (each for each in query.relations if each.relation in ("callers", "impact")):
        graph, name = snapshot.graph, asked.subject[0].strip("`")
        if (asked.is_code and not find_symbols(graph, name)) or is_foreign_name(graph, snapshot.texts, name):
            return name
    return None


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
