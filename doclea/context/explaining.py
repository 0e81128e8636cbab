"""Why a named file, symbol or memory is not in an answer, and what would bring it in."""

import glob
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from doclea.context import pipeline
from doclea.context.answer import Answer, CodeProvenance, Evidence, ExclusionReason
from doclea.context.candidate import Candidate, Content, Section
from doclea.context.evidence import ahead_on, evidence_for
from doclea.context.fusion import Ranked
from doclea.context.packing import Packed, roominess
from doclea.context.retrievers.code_sections import code_provenance, title_of
from doclea.context.retrievers.kag import allowed_paths, corpus_of
from doclea.context.retrievers.rag import anchored_code, checked, record_candidates, record_filter, search_records
from doclea.context.weights import weights_from
from doclea.errors import ArgumentError
from doclea.graph.relations import neighbours
from doclea.graph.relations.subjects import subjects_of
from doclea.indexing.snapshot import Snapshot
from doclea.memory.index.filters import record_test
from doclea.memory.record import Hit, Record, RecordFilter
from doclea.query.conversation import Rewrite
from doclea.query.conversation.meaning import in_conversation
from doclea.requests import ContextRequest, Filters
from doclea.search.ranking import search
from doclea.settings import Settings
from doclea.text.markdown import code_span, one_line

_MAX_NODES = 500
_RECORDS_SEARCHED = 30
_BUDGET_FACTORS = (2, 4)


@dataclass(frozen=True)
class _Named:
    """What a name stands for. A file or a class stands for all that is in it."""

    nodes: Sequence[int] = ()
    records: Sequence[Record] = ()
    ids: frozenset[str] = frozenset()

    def best_in(self, retrieval: pipeline.Retrieval) -> Ranked | None:
        own = (ranked for ranked in retrieval.ranking if ranked.candidate.id in self.ids)
        return min(own, key=lambda ranked: ranked.candidate.id not in retrieval.packed.slots, default=None)


def answer(
    snapshot: Snapshot, request: ContextRequest, rewrite: Rewrite, settings: Settings, timings: pipeline.Timings
) -> tuple[Answer, pipeline.Retrieval]:
    """As `pipeline.answer`, with an entry in the evidence for what `explain` names."""
    given, retrieval = pipeline.answer(snapshot, request, rewrite, settings, timings)
    if not request.explain:
        return given, retrieval
    name, last = _relative(request.explain, snapshot.root), len(retrieval.ranking) + 1
    named = _named(snapshot, name)

    def is_included(change: dict[str, Any]) -> bool:
        changed = request.model_copy(update=change | {"include_evidence": False})
        packed = pipeline.answer(snapshot, changed, rewrite, settings, pipeline.Timings())[1].packed
        return not named.ids.isdisjoint(packed.slots)

    if not named.ids:
        entry = _entry(rewrite, Ranked(_unindexed(snapshot, name), last, (0, 0, 0, 0), "not_indexed"), retrieval.packed)
    else:
        if not (ranked := named.best_in(retrieval)):
            candidate = _scored(snapshot, request, rewrite, settings, retrieval, named)
            ranked = Ranked(
                candidate, last, (weights_from(settings.ranking).fusion.semantic, 0, 0, 0), candidate.exclusion
            )
        entry = _entry(rewrite, ranked, retrieval.packed)
        if not entry.included:
            winner = next((each for each in given.evidence if each.source == entry.source), entry)
            remedies = _remedies(request, settings, entry)
            sentences = [entry.reason, _cause(snapshot, entry, winner), _first_that_works(remedies, is_included)]
            entry = msgspec.structs.replace(entry, reason=" ".join(filter(None, sentences)))
    evidence = sorted([entry, *(each for each in given.evidence if each.id != entry.id)], key=lambda each: each.rank)
    return Answer(given.text, given.metadata, evidence), retrieval


def _entry(rewrite: Rewrite, ranked: Ranked, packed: Packed) -> Evidence:
    return msgspec.structs.replace(evidence_for(rewrite.query, [ranked], packed)[0], explained=True)


def _relative(name: str, root: Path) -> str:
    return name.strip().replace("\\", "/").removeprefix(f"{root.as_posix()}/").removeprefix("./")


def _named(snapshot: Snapshot, name: str) -> _Named:
    graph, known = snapshot.graph, snapshot.library.records()
    if name not in known and (index := graph.find(name)) is not None:
        starts = [index]
    else:
        records = [known[name]] if name in known else [each for each in known.values() if each.path == name]
        starts = [] if records else [index for subject in subjects_of(graph, name)[0] for index in subject.indexes]
        records = records or [each for each in known.values() if not starts and each.path.endswith(f"/{name}")]
        if records:
            return _Named(records=records, ids=frozenset(each.id for each in records))
    nodes = [index for start in starts for index in neighbours.extent(graph, start)]
    return _Named(nodes=nodes, ids=frozenset(graph.node(index).id for index in nodes))


def _unindexed(snapshot: Snapshot, path: str) -> Candidate:
    why = next((reasons[path] for reasons in (*snapshot.skipped, snapshot.library.problems) if path in reasons), None)
    file = snapshot.root / path
    if not why and (Path(path).is_absolute() or ".." in file.parts or not Path(file).is_file()):
        raise ArgumentError("explain", f"no file, symbol or memory of this project is called {one_line(path, 80)!r}.")
    ignored = "it is ignored by .gitignore, .docleaignore or the setting ignore"
    why = f"it was skipped: {why}" if why else "it is still to be read" if snapshot.pending_files else ignored
    origin = CodeProvenance(path, "file", Path(path).name, path, 0, 0, 0, 0)
    return Candidate(path, path, "kag", 0, lambda: origin, _no_content, path, why=why.removesuffix("."))


def _no_content() -> Content:
    return Content(0, lambda _: Section(""))


def _scored(
    snapshot: Snapshot,
    request: ContextRequest,
    rewrite: Rewrite,
    settings: Settings,
    retrieval: pipeline.Retrieval,
    named: _Named,
) -> Candidate:
    """What no retriever offered, scored as it would have been."""
    query, weights, graph = retrieval.query, weights_from(settings.ranking), snapshot.graph
    vector = in_conversation(snapshot.embedder.embed_query(query.summary), rewrite, snapshot.embedder)
    if named.records:
        passes = any(map(record_test(record_filter(request.filters, snapshot)), named.records))
        hits = snapshot.library.search(query, vector, RecordFilter(ids=named.ids), 1, weights.memory)
        found = checked(snapshot, hits[0] if hits else Hit(named.records[0], 0))
        (candidate,) = record_candidates([found], snapshot.library.records())
        passes = passes and request.filters.stale in (None, found.is_stale)
    else:
        allowed = allowed_paths(graph, request.filters)
        nodes = [index for index in named.nodes if not allowed or allowed(neighbours.path_of(graph, index))]
        passes = bool(nodes) and request.include_code_graph
        records = search_records(snapshot, query, vector, request.filters, weights.memory, _RECORDS_SEARCHED)
        # An anchor of no strength has a node scored, and adds nothing to its score.
        anchored = dict.fromkeys((nodes or named.nodes)[:_MAX_NODES], 0.0) | anchored_code(records)
        corpus = corpus_of(snapshot, request.filters if nodes else Filters())
        asked = query.without_project_name({*snapshot.entities.own_names, snapshot.root.name})
        room = roominess(settings.budget(request.token_budget))
        ranked = search(corpus, asked, weights, lambda: anchored, room, most=len(graph)).hits
        hit = next((each for each in ranked if each.node.id in named.ids), None)
        node = hit.node if hit else graph.node(named.nodes[0])
        origin = partial(code_provenance, graph, node)
        candidate = Candidate(node.id, title_of(node), "kag", 0, origin, _no_content, node.path)
        candidate = (
            replace(candidate, relevance=hit.relevance, terms=hit.terms, signals=hit.signals) if hit else candidate
        )
    exclusion: ExclusionReason = "filtered" if not passes else "limit" if candidate.is_relevant else "low_relevance"
    return replace(candidate, exclusion=exclusion)


def _cause(snapshot: Snapshot, entry: Evidence, winner: Evidence) -> str:
    if entry.exclusion_reason == "superseded":
        return f"That is {', '.join(snapshot.library.get(entry.id).superseded_by[:3])}."
    return "" if entry.exclusion_reason == "filtered" or winner.id == entry.id else ahead_on(winner, entry)


def _remedies(request: ContextRequest, settings: Settings, entry: Evidence) -> Iterator[tuple[str, dict[str, Any]]]:
    """Changes to the call, the likeliest first."""
    if entry.code and not request.include_code_graph:
        yield "includeCodeGraph", {"include_code_graph": True}
    if request.filters != Filters():
        yield "no filters", {"filters": Filters()}
    budget = settings.budget(request.token_budget)
    for larger in (budget * factor for factor in _BUDGET_FACTORS):
        if larger <= (settings.max_answer_tokens or larger):
            yield f"a tokenBudget of {larger:,}", {"token_budget": larger}
    keyword = entry.code.name if entry.code else entry.title
    yield f"the keyword {code_span(keyword)}", {"keywords": [*request.keywords, keyword]}
    if entry.code:
        only = Filters(paths=[f"/{glob.escape(entry.code.file_path)}"])
        narrowing = f"filters.paths of {code_span(entry.code.file_path)}"
        yield narrowing, {"filters": only}
        yield f"the keyword {code_span(keyword)} and {narrowing}", {"keywords": [keyword], "filters": only}


def _first_that_works(remedies: Iterator[tuple[str, dict[str, Any]]], works: Callable[[dict[str, Any]], bool]) -> str:
    remedy = next((words for words, change in remedies if works(change)), None)
    return f"With {remedy}, it is included." if remedy else "No budget, keyword or filter that was tried brings it in."
