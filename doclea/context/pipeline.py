"""The way of a query, all in `answer`: read it, find memories and code, link them, add insights, fuse and pack."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

from doclea.budget.limits import dynamic_limits, parse_limit_options
from doclea.budget.tokens import remembering_counter
from doclea.context.answer import Answer, Metadata, RewriteReport
from doclea.context.briefing import asks_for_briefing, brief
from doclea.context.candidate import Candidate
from doclea.context.evidence import evidence_for
from doclea.context.fusion import Ranked, fuse
from doclea.context.packing import Count, Packed, Page, roominess
from doclea.context.reranking import reread
from doclea.context.retrievers.graphrag import retrieve_insights
from doclea.context.retrievers.kag import allowed_paths, retrieve_code
from doclea.context.retrievers.occurrences import with_occurrences
from doclea.context.retrievers.rag import (
    Found,
    checked,
    record_candidates,
    record_filter,
    relevant_ids,
    search_records,
    with_ties,
)
from doclea.context.retrievers.rules import rules_of_code, within_scopes
from doclea.context.retrievers.web import retrieve_web
from doclea.context.rule_packing import pack_with_rules, with_lines
from doclea.context.weights import shares_of, weights_from
from doclea.embeddings.models import Vector
from doclea.graph.store.code_graph import Node
from doclea.indexing.snapshot import Snapshot
from doclea.memory.index.filters import record_test
from doclea.memory.record import Hit
from doclea.query import Query, read_query
from doclea.query.conversation import Rewrite
from doclea.query.conversation.meaning import in_conversation
from doclea.requests import ContextRequest, Filters
from doclea.results import SectionLimits
from doclea.settings import Settings, Source

_RECORDS_SEARCHED = 30
# A list or a graph that answers in full leaves a manual as little to add as so many sections of code would.
_SECTIONS_OF_AN_ANSWER = 4
_COMMITS_OF_A_BRIEFING = 5


class Timings(dict[str, float]):
    """Milliseconds by stage."""

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self[name] = round(self.get(name, 0.0) + (time.perf_counter() - started) * 1000, 2)


@dataclass(frozen=True)
class Plan:
    """How the budget is to be spent on this query."""

    budget: int
    shares: dict[Source, float]
    limits: SectionLimits
    records_searched: int


@dataclass(frozen=True)
class Retrieval:
    """The candidates, and what the cache must know to tell whether they still stand."""

    query: Query
    candidates: list[Candidate]
    records_in: Callable[[Snapshot], set[str]]
    """Asks a later snapshot for the ids of the relevant records."""
    code: list[tuple[Node, float]]
    """The relevant nodes, best first."""
    ranking: Sequence[Ranked]
    """Every candidate in its place, once they are fused. Evidence lists only some of those left out."""
    packed: Packed
    code_log_odds: float = -math.inf
    """That the code holds an answer."""


def answer(
    snapshot: Snapshot, request: ContextRequest, rewrite: Rewrite, settings: Settings, timings: Timings
) -> tuple[Answer, Retrieval]:
    filters, weights, count = request.filters, weights_from(settings.ranking), remembering_counter(settings.tokenizer)
    with timings.stage("route"):
        query = read_query(
            rewrite.query, request.keywords, rewrite.code_background, snapshot.entities.own_names, rewrite.rejected
        )
        plan = _plan(query, request, settings)
    if asks_for_briefing(query):
        with timings.stage("pack"):
            retrieval = _briefing(snapshot, query, filters, plan.budget, remembering_counter(settings.tokenizer))
        return _answer(snapshot, request, rewrite, plan, retrieval, timings), retrieval

    def find_records() -> tuple[Vector | None, list[Found]]:
        with timings.stage("embed"):
            vector = in_conversation(snapshot.embedder.embed_query(query.summary), rewrite, snapshot.embedder)
        with timings.stage("rag"):
            return vector, search_records(snapshot, query, vector, filters, weights.memory, plan.records_searched)

    # LanceDB works outside the GIL, so the two searches overlap until the code needs the memories that lead to it.
    with ThreadPoolExecutor(1, "doclea-records") as thread, timings.stage("kag"):
        finding = thread.submit(find_records)
        searched = retrieve_code(snapshot, query, filters, weights, lambda: finding.result()[1], roominess(plan.budget))
        prose_vector, found = finding.result()
        allowed = allowed_paths(snapshot.graph, filters) or (lambda path: True)
        hits, listed, notes, is_all = with_occurrences(snapshot, query, allowed, searched.hits, plan.budget, count)
        hint = searched.hint if request.include_code_graph and not listed else ""
        code = [(node, hit.relevance) for node, hit in hits if hit.is_relevant and not hit.exclusion]
        is_list = request.include_code_graph and (searched.is_list or is_all)
        subject = [] if searched.is_list else code
        candidates = [*(hit for _, hit in hits), *listed] if request.include_code_graph else []
    with timings.stage("rag"):  # The code in turn brings the memories and commits that are linked to it.
        found = found if query.route == "memory" or hint else within_scopes(snapshot, found, code)
        is_answered = is_list or (searched.is_answered and "why" not in query.intents)
        wants_code = query.route == "code" or query.way is not None
        leading = _SECTIONS_OF_AN_ANSWER if is_answered else min(2, len(code)) * wants_code
        tied = with_ties(snapshot, query, found, subject, filters)
        prose = record_candidates(tied, snapshot.library.records(), leading * request.include_code_graph)
        candidates += prose + retrieve_web(request.web_results, query.text, prose_vector, snapshot.embedder)
    if request.include_graph_rag and not is_list:
        with timings.stage("graphrag"):
            records = [(each.id, each.relevance) for each in prose if each.is_relevant and not each.exclusion]
            candidates += retrieve_insights(snapshot, query, filters, code, records)
    if snapshot.cross_encoder:
        with timings.stage("reread"):
            candidates = reread(snapshot.cross_encoder, query.summary, candidates, weights.fusion.cross_encoder)

    with timings.stage("fuse"):
        caps = {"rag": plan.limits.document_chunks, "web": plan.limits.web_results}
        ranking = fuse(candidates, plan.shares, caps, weights.fusion)
    with timings.stage("pack"):
        notes = [*snapshot.notes, *notes] if request.include_code_graph and filters == Filters() else snapshot.notes
        page = Page(query.text, notes, filters != Filters(), request.template, plan.budget, count, hint)
        nodes = {hit.id: (node, hit.relevance) for node, hit in hits}

        def quoted(packed: Packed) -> list[tuple[Node, float]]:
            return [nodes[id] for id in packed.slots if id in nodes]

        ranking, packed = pack_with_rules(
            ranking, plan.shares, page, lambda packed: rules_of_code(snapshot, quoted(packed), found, filters)
        )
    shown = quoted(packed)

    # The cache keeps this, so it must hold on to no section and no file's lines.
    def records_in(now: Snapshot) -> set[str]:
        relevant = relevant_ids(query, prose_vector, filters, weights.memory, plan.records_searched, subject, now)
        return relevant | {each.hit.record.id for each in rules_of_code(now, shown, [], filters)}

    fused = [ranked.candidate for ranked in ranking]
    retrieval = Retrieval(query, fused, records_in, code, ranking, packed, searched.log_odds)
    return _answer(snapshot, request, rewrite, plan, retrieval, timings), retrieval


def _briefing(snapshot: Snapshot, query: Query, filters: Filters, budget: int, count: Count) -> Retrieval:
    commits = _COMMITS_OF_A_BRIEFING * ("recent" in query.intents)
    briefed = brief(snapshot, record_test(record_filter(filters, snapshot)), budget, count, commits)
    records = snapshot.library.records()
    shown = [checked(snapshot, Hit(records[id], 1.0), "it is part of the briefing") for id in briefed.lines]
    ranking, packed = with_lines([], Packed(briefed.text, count(briefed.text)), shown, briefed.lines, count)
    return Retrieval(query, [ranked.candidate for ranked in ranking], lambda now: set(), [], ranking, packed)


def _answer(
    snapshot: Snapshot, request: ContextRequest, rewrite: Rewrite, plan: Plan, retrieval: Retrieval, timings: Timings
) -> Answer:
    evidence = evidence_for(rewrite.query, retrieval.ranking, retrieval.packed) if request.include_evidence else []
    return Answer(retrieval.packed.text, _metadata(snapshot, rewrite, plan, retrieval, timings), evidence)


def _plan(query: Query, request: ContextRequest, settings: Settings) -> Plan:
    budget = settings.budget(request.token_budget)
    enabled: dict[Source, bool] = {
        "rag": True,
        "kag": request.include_code_graph,
        "graphrag": request.include_graph_rag,
    }
    shares = shares_of(query.route, settings.shares, [source for source, is_on in enabled.items() if is_on])
    limits = dynamic_limits(
        query.complexity,
        budget,
        parse_limit_options(request.dynamic_limit_options),
        has_web_results=bool(request.web_results),
        enabled=request.enable_dynamic_limits,
    )
    return Plan(budget, shares, limits, max(_RECORDS_SEARCHED, limits.document_chunks))


def _metadata(snapshot: Snapshot, rewrite: Rewrite, plan: Plan, retrieval: Retrieval, timings: Timings) -> Metadata:
    slots = retrieval.packed.slots
    sections = Counter(slot.candidate.source for slot in slots.values())
    deserving = sum(ranked.exclusion is None for ranked in retrieval.ranking)
    return Metadata(
        total_tokens=retrieval.packed.tokens,
        token_budget=plan.budget,
        route=retrieval.query.route,
        shares={str(source): share for source, share in plan.shares.items()},
        sections_included=len(slots),
        rag_sections=sections["rag"],
        kag_sections=sections["kag"],
        graphrag_sections=sections["graphrag"],
        web_sections=sections["web"],
        truncated=len(slots) < deserving or any(slot.is_cut for slot in slots.values()),
        weak=retrieval.packed.is_weak,
        cache_hit=False,
        vector_coverage=snapshot.vector_coverage,
        stage_timings=dict(timings),
        effective_query=rewrite.query,
        rewrite=RewriteReport(rewrite.method, rewrite.fallback, len(rewrite.turns)),
        limits=plan.limits,
    )
