"""Code, by search and by the graph. `code_sections.py` writes it out."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from posixpath import dirname, splitext

from doclea.context.candidate import Candidate
from doclea.context.retrievers.code_sections import Quote, code_candidate, is_outlined
from doclea.context.retrievers.graph_answer import graph_sections
from doclea.context.retrievers.rag import Found, anchored_code
from doclea.errors import ArgumentError
from doclea.files.filters import path_filter
from doclea.graph.entities.commands import commands
from doclea.graph.languages import language_named, language_of
from doclea.graph.languages.conventions import only_passes_names
from doclea.graph.relations import Reporter
from doclea.graph.relations.questions import answer_question
from doclea.graph.store.code_graph import CodeGraph, Node
from doclea.indexing.snapshot import Snapshot
from doclea.memory.record import RELEVANCE_FLOOR
from doclea.query import Query
from doclea.requests import Filters
from doclea.search.corpus import Corpus
from doclea.search.ranking import CodeHit, Search, search
from doclea.search.weights import SearchWeights
from doclea.text.terms import stem, words_in

# The best few hits are shown with their connections. Of weak matches, a few are enough to ask again by.
_LEADING, _WEAK_HITS, _WEAK_APPETITE = 2, 5, 0.3
_NEAREST_WORDS, _BESIDE_A_FLOW, _STARTS_OF_A_FLOW = 6, 3, 15
# Two symbols that share this part of their words say the same, as a sync and an async version do.
_ALIKE, _ALIKE_NAMESAKES, _COMPARED_LINES, _LEAST_WORDS = 0.8, 0.5, 80, 12
_TWINS_POINTED_AT = 3
_PROSE_LANGUAGES = {"markdown", "md", "restructuredtext", "rst", "text"}


def allowed_paths(graph: CodeGraph, filters: Filters) -> Callable[[str], bool] | None:
    """None if every file is allowed. A file with no grammar goes by its extension, such as `yaml`."""
    if not (filters.paths or filters.exclude_paths or filters.languages):
        return None

    def languages(path: str) -> set[str]:
        """A component, a notebook or a script also goes by the language of its code. An HTML template does not."""
        written = language_of(path) or splitext(path)[1][1:].lower()
        return {written} if written == "html" else {written, graph.language(path) or written}

    wanted = {language_named(name) or name.lower().lstrip(".") for name in filters.languages}
    present = {name for file in graph.files for name in languages(file.path)} if wanted else set()
    for name in wanted - present - _PROSE_LANGUAGES:
        if not language_named(name):
            raise ArgumentError("filters.languages", f"{name!r} is none of {', '.join(sorted(present - {''})[:40])}.")
    in_paths = path_filter(filters.paths, filters.exclude_paths)
    return lambda path: in_paths(path) and (not wanted or not wanted.isdisjoint(languages(path)))


@dataclass(frozen=True)
class FoundCode:
    hits: list[tuple[Node, Candidate]]
    """Best first."""
    hint: str = ""
    """What to tell the caller if the matches are weak."""
    log_odds: float = -math.inf
    is_list: bool = False
    """A list is the whole answer. Its section is that of its first entry, which matters no more than the rest."""
    is_answered: bool = False
    """The graph says all that was asked."""


def corpus_of(snapshot: Snapshot, filters: Filters) -> Corpus:
    graph, allowed = snapshot.graph, allowed_paths(snapshot.graph, filters)
    return Corpus(graph, snapshot.postings, snapshot.lines, snapshot.code_vectors, snapshot.embedder, allowed)


def retrieve_code(
    snapshot: Snapshot,
    query: Query,
    filters: Filters,
    weights: SearchWeights,
    records: Callable[[], Sequence[Found]],
    roominess: float,
) -> FoundCode:
    """`records` waits for those that match, which are searched meanwhile."""
    if not len(snapshot.graph):
        return FoundCode([])
    corpus = corpus_of(snapshot, filters)
    found = search(
        corpus,
        query.without_project_name({*snapshot.entities.own_names, snapshot.root.name}),
        weights,
        lambda: anchored_code(records()),
        roominess,
    )
    is_weak = found.confidence.verdict == "weak"
    reporter = Reporter(snapshot.graph, snapshot.lines, snapshot.texts, corpus.allowed or (lambda path: True))
    best = [hit.node for hit in found.hits[:_BESIDE_A_FLOW] if hit.relevance >= RELEVANCE_FLOOR and not is_weak]
    starts = [] if is_weak else [(hit.node, hit.relevance) for hit in found.hits[:_STARTS_OF_A_FLOW]]
    answer = answer_question(reporter, query, starts)
    answered = list(graph_sections(snapshot, answer, reporter.allowed)) if answer else []
    # Where something else answers, code that merely shares the question's words is listed in evidence and no more.
    is_list = bool(answer and answer.is_all)
    is_all = "search" not in query.intents or is_weak or is_list
    # Where no manifest says how to run the project, its scripts may.
    is_general = query.is_general and (query.intents != {"build"} or bool(commands(snapshot.graph, snapshot.lines, ())))
    is_other = is_general or bool(answered and is_all)
    is_recorded = (query.route == "memory" or "why" in query.intents) and any(each.is_on_record for each in records())
    worth = 0.99 * RELEVANCE_FLOOR if is_other or (is_recorded and is_weak) else 1.0
    hits = [replace(hit, relevance=hit.relevance * worth) for hit in _rejected_last(found.hits, query)]
    taken = {node.index for node, _ in answered}
    if answer and answer.is_found:  # The flow rests on a guess at its start, so the best guesses stay.
        hits[: len(best)] = found.hits[: len(best)]
        taken -= {node.index for node in best if node.index == answer.bearer and node.kind != "route"}
    room = 0.0 if answer and answer.is_found else found.confidence.room
    found = replace(found, hits=[hit for hit in hits if hit.node.index not in taken])
    searched = _candidates(snapshot, query, found, room, roominess)
    hint = _hint(query, found) if is_weak and worth == 1 and hits else ""
    ranked = sorted([*answered, *searched], key=lambda each: -each[1].relevance)
    is_answered = bool(answered and is_all) or query.intents == {"overview"}
    return FoundCode(ranked, hint, found.confidence.log_odds, is_list, is_answered)


def _rejected_last(hits: list[CodeHit], query: Query) -> list[CodeHit]:
    """What the asker has turned down falls below the floor, and the next best takes its place."""
    rejected = [hit for hit in hits if query.rejected and query.rejects(hit.node.path, hit.node.label)]
    kept = [hit for hit in hits if hit not in rejected]
    if not rejected or not kept:
        return hits
    raised = [replace(hit, relevance=hit.relevance * hits[0].relevance / kept[0].relevance) for hit in kept]
    return [*raised, *(replace(hit, relevance=min(hit.relevance, 0.5 * RELEVANCE_FLOOR)) for hit in rejected)]


def _hint(query: Query, found: Search) -> str:
    near = found.pool.matches.expansion.words
    words = {stem(word): word for word in sorted(near, key=lambda word: near[word]) if stem(word) not in query.terms}
    nearest = ", ".join(sorted(words.values(), key=lambda word: -near[word])[:_NEAREST_WORDS])
    again = f"Ask again with {'other ' * bool(query.keywords.terms)}keywords."
    offer = f" Its own nearest words: {nearest}." if nearest else ""
    return f"The code matches are weak; the project may not have this. {again}{offer}"


def _candidates(
    snapshot: Snapshot, query: Query, found: Search, room: float, roominess: float
) -> list[tuple[Node, Candidate]]:
    """No line is offered twice: a hit inside a better one is a duplicate, and one around it leaves it out."""
    matches = found.pool.matches
    most = (_WEAK_HITS + room**2 * len(found.hits)) * roominess
    importance = matches.importance
    candidates = []
    quotes: list[tuple[Quote, float, set[str]]] = []
    for hit in found.hits:
        node, is_relevant = hit.node, hit.relevance >= RELEVANCE_FLOOR
        lines = snapshot.lines(node.path) if is_relevant or snapshot.cross_encoder else []
        if lines is None:
            continue
        quote = Quote(
            node,
            lines,
            dict(hit.passages),
            matches.mentions.lines.get(node.index, ()),
            [other.node.symbol for other, _, _ in quotes if _holds(node, other.node)],
            is_outlined(node, roominess),
            is_leading=len(quotes) < _LEADING * roominess and found.confidence.verdict == "sure",
            is_asked_for=query.is_name and not quotes,
            appetite=max(_WEAK_APPETITE, room),
        )
        candidate = replace(
            code_candidate(snapshot.graph, quote, importance, hit.relevance), terms=hit.terms, signals=hit.signals
        )
        if outer := next((each for each in quotes if _repeats(node, each[0])), None):
            share = (hit.relevance / outer[1]) ** 3
            outer[0].passages.update(
                {span: odds * share for span, odds in hit.passages.items() if _holds(outer[0].node, node)}
            )
            candidate = replace(candidate, exclusion="duplicate")
        elif quotes and not quote.focus and _is_only_imports(node, lines):
            candidate = replace(candidate, relevance=min(hit.relevance, 0.99 * RELEVANCE_FLOOR))
        elif len(quotes) >= most:
            candidate = replace(candidate, exclusion="limit")
        elif is_relevant:
            text = set(
                words_in(" ".join(lines[node.symbol.start_line - 1 : node.symbol.end_line][:_COMPARED_LINES]))
            ) - {node.symbol.name}
            quote.twin = None if quote.focus else _twin(node, text, quotes)
            if quote.twin and sum(other.twin is quote.twin for other, _, _ in quotes) >= _TWINS_POINTED_AT:
                candidate = replace(candidate, exclusion="duplicate")
            else:
                quotes.append((quote, hit.relevance, text))
        candidates.append((node, candidate))
    return candidates


def _is_only_imports(node: Node, lines: Sequence[str]) -> bool:
    """They hold the names of the code that answers, and say nothing of it."""
    return node.kind == "lines" and only_passes_names(
        "\n".join(lines[node.symbol.start_line - 1 : node.symbol.end_line])
    )


def _twin(node: Node, text: set[str], quotes: Sequence[tuple[Quote, float, set[str]]]) -> Node | None:
    """One name in the files of a folder, as locales and drivers have it, needs to be less alike."""
    for quote, _, other_text in quotes:
        other, shared = quote.node, len(text & other_text)
        likeness = shared / max(1, len(text) + len(other_text) - shared)
        if likeness < _ALIKE_NAMESAKES or quote.twin or _holds(node, other) or _holds(other, node):
            continue
        is_namesake = node.is_symbol and node.label == other.label and dirname(node.path) == dirname(other.path)
        if is_namesake or (likeness >= _ALIKE and len(text) >= _LEAST_WORDS):
            return other
    return None


def _holds(outer: Node, inner: Node) -> bool:
    spans = outer.symbol.start_line <= inner.symbol.start_line and inner.symbol.end_line <= outer.symbol.end_line
    return outer.path == inner.path and spans


def _repeats(node: Node, earlier: Quote) -> bool:
    """It lies within something that is shown, or it is only a declaration of it."""
    is_declaration = node.symbol.is_stub and node.path == earlier.node.path and node.label == earlier.node.label
    return is_declaration or (_holds(earlier.node, node) and not earlier.is_outlined and not earlier.twin)
