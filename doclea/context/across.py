"""One answer from several projects: each finds its candidates, and all of them are fused and packed together."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import NamedTuple, get_args

import msgspec
import numpy as np
from numpy.typing import NDArray

from doclea.budget.tokens import remembering_counter
from doclea.context import pipeline
from doclea.context.answer import Answer, Evidence, MemoryProvenance, Origin
from doclea.context.candidate import Candidate, Content, Section
from doclea.context.evidence import evidence_for
from doclea.context.fusion import fuse
from doclea.context.packing import Packed, Page
from doclea.context.retrievers.graph_answer import graph_answer
from doclea.context.retrievers.rag import Found
from doclea.context.retrievers.rules import rules_of_code
from doclea.context.rule_packing import pack_with_rules
from doclea.context.weights import weights_from
from doclea.files.filters import path_filter
from doclea.graph.across.joined import JoinedTexts
from doclea.graph.store.code_graph import Node
from doclea.indexing.snapshot import Snapshot
from doclea.memory.record import COMMITS, DOCS, MEMORIES
from doclea.query import Query
from doclea.query.conversation import Rewrite
from doclea.requests import ContextRequest, Filters
from doclea.settings import Settings, Source
from doclea.text.markdown import one_line

Asked = tuple[Snapshot, ContextRequest, Settings]

# A project's records count by this power of its best match beside the best of all.
_SHARPNESS = 2.0
# Its code takes no room if the log-odds that it holds an answer lie this far below another's, and fades just before.
_OUTDONE, _STEEPNESS = 4.5, 4
# Beyond these log-odds one project is not likelier than another, as when both ends of an application hold a feature.
_CERTAIN = 8.0
_WEAK = "The code matches are weak; these projects may not have this. Ask again with other keywords."


class _Weight(NamedTuple):
    records: float
    code: float
    """And of all that comes with the code."""


def answer_across(
    projects: Mapping[str, Asked],
    rewrite: Rewrite,
    joined: JoinedTexts | None,
    further_notes: Sequence[str],
    timings: pipeline.Timings,
) -> Answer:
    """The first project's settings shape the answer. `joined` is given if a graph question may cross projects."""
    results = {
        name: pipeline.answer(snapshot, request, rewrite, settings, timings)
        for name, (snapshot, request, settings) in projects.items()
    }
    found = {name: retrieval.candidates for name, (_, retrieval) in results.items()}
    weights = _weights({name: retrieval for name, (_, retrieval) in results.items()})
    leader = max(weights, key=lambda name: weights[name])
    first, (snapshot, request, settings) = next(iter(projects.items()))
    query, plan = results[first][1].query, results[first][0].metadata
    shares = {source: plan.shares[source] for source in get_args(Source) if source in plan.shares}

    candidates = {each.id: each for each in _crossing_answer(snapshot, query, request, joined)}
    is_answered = bool(candidates)
    for name, own in found.items():
        for each in own:
            weight = weights[name].records if each.source == "rag" and not each.why else weights[name].code
            if _is_common(each):
                candidates.setdefault(each.id, each)
            elif not (is_answered and each.source == "kag" and each.why):
                labelled = _labelled(name, each, weight)
                candidates.setdefault(labelled.id, labelled)

    with timings.stage("fuse"):
        caps = {"rag": plan.limits.document_chunks, "web": plan.limits.web_results}
        ranking = fuse(list(candidates.values()), shares, caps, weights_from(settings.ranking).fusion)
    with timings.stage("pack"):
        notes = [f"{note} ({name})" for name, (each, _, _) in projects.items() for note in each.notes]
        notes += further_notes
        count = remembering_counter(settings.tokenizer)
        hint = _WEAK * (results[leader][0].metadata.weak and not is_answered)
        page = Page(query.text, notes, request.filters != Filters(), request.template, plan.token_budget, count, hint)
        code = {name: retrieval.code for name, (_, retrieval) in results.items()}
        ranking, packed = pack_with_rules(ranking, shares, page, partial(_rules_of, projects, code))
    deserving = [ranked for ranked in ranking if ranked.exclusion is None]
    sections = Counter(slot.candidate.source for slot in packed.slots.values())
    metadata = msgspec.structs.replace(
        plan,
        total_tokens=packed.tokens,
        sections_included=len(packed.slots),
        truncated=len(packed.slots) < len(deserving) or any(slot.is_cut for slot in packed.slots.values()),
        weak=packed.is_weak,
        vector_coverage=min(each.vector_coverage for each, _, _ in projects.values()),
        stage_timings=dict(timings),
        **{f"{source}_sections": sections[source] for source in get_args(Origin)},
    )
    evidence = [
        _with_project(entry, [*projects, *(joined.members if joined else ())])
        for entry in evidence_for(rewrite.query, ranking, packed)
    ]
    return Answer(packed.text, metadata, evidence)


def _weights(found: Mapping[str, pipeline.Retrieval]) -> dict[str, _Weight]:
    """Every project has some best match, so each counts by how it compares with the best of all."""
    code, records = (
        np.array([_best(each.candidates, is_record) for each in found.values()]) for is_record in (False, True)
    )
    log_odds = np.clip([each.code_log_odds for each in found.values()], -_CERTAIN, _CERTAIN)
    standing = np.maximum(0, 1 - ((log_odds.max() - log_odds) / _OUTDONE) ** _STEEPNESS)
    best = np.maximum(code * standing, records)
    of_records = _beside(best, best.max())
    of_code = standing * _beside(np.maximum(code, records), records.max())
    return dict(zip(found, map(_Weight, of_records.tolist(), of_code.tolist()), strict=True))


def _beside(relevance: NDArray[np.float64], best: float) -> NDArray[np.float64]:
    return np.minimum(1, relevance / best) ** _SHARPNESS if best else np.ones(len(relevance))


def _best(candidates: Iterable[Candidate], is_record: bool) -> float:
    matches = (each for each in candidates if _is_match(each) and (each.source == "rag") == is_record)
    return max((each.relevance for each in matches), default=0.0)


def _rules_of(
    projects: Mapping[str, Asked], code: Mapping[str, Sequence[tuple[Node, float]]], packed: Packed
) -> list[Found]:
    """Those of the code that is quoted, each project's best first."""
    lists = []
    for name, (snapshot, request, _) in projects.items():
        label = _label(name)
        quoted = [(node, relevance) for node, relevance in code[name] if label + node.id in packed.slots]
        rules = []
        for rule in rules_of_code(snapshot, quoted, [], request.filters):
            record = replace(rule.hit.record, id=label + rule.hit.record.id, path=label + rule.hit.record.path)
            rules.append(replace(rule, hit=replace(rule.hit, record=record)))
        lists.append(rules)
    return [rule for row in zip_longest(*lists) for rule in row if rule]


def _crossing_answer(
    snapshot: Snapshot, query: Query, request: ContextRequest, joined: JoinedTexts | None
) -> Iterator[Candidate]:
    if not joined or not query.relations or not request.include_code_graph:
        return
    graph, allowed = joined.graph, path_filter(request.filters.paths, request.filters.exclude_paths)
    whole = replace(snapshot, graph=graph, lines=joined.lines, texts=joined)
    for node, each in graph_answer(whole, query, lambda path: allowed(graph.split(path)[1])):
        name, id = graph.split(node.id)
        yield _labelled(name, replace(each, id=id), 1.0)


def _is_match(candidate: Candidate) -> bool:
    """It answers the question itself. A rule or a commit that only comes with some code says nothing of its project."""
    return (candidate.is_direct_answer or not candidate.why) and not _is_common(candidate)


def _is_common(candidate: Candidate) -> bool:
    """Web results and further collections belong to no project, and every project finds the same ones."""
    if candidate.source != "rag":
        return candidate.source == "web"
    origin = candidate.provenance()
    return isinstance(origin, MemoryProvenance) and origin.collection not in (MEMORIES, DOCS, COMMITS)


def _label(name: str) -> str:
    """It goes before a title and, since two projects may have the same one, before an id."""
    return f"[{one_line(name, 200)}] "


def _labelled(name: str, candidate: Candidate, weight: float) -> Candidate:
    label = _label(name)

    def cut(content: Content, size: int) -> Section:
        section = content.cut(size)
        return replace(section, title=label + section.title)

    def content() -> Content:
        return replace(own := candidate.content(), cut=partial(cut, own))

    return replace(
        candidate,
        id=label + candidate.id,
        group=label + candidate.group,
        follows=tuple(label + id for id in candidate.follows),
        relevance=candidate.relevance * (1 if candidate.is_direct_answer else weight),
        content=content,
    )


def _with_project(entry: Evidence, names: Iterable[str]) -> Evidence:
    if (name := next((name for name in names if entry.id.startswith(_label(name))), None)) is None:
        return entry
    label, memory = _label(name), entry.memory
    if memory:
        memory = msgspec.structs.replace(memory, id=memory.id.removeprefix(label), path=memory.path.removeprefix(label))
    return msgspec.structs.replace(entry, id=entry.id.removeprefix(label), memory=memory, project=name)
