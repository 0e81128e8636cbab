"""The rules that govern some code: decisions and patterns that are tied to it, and sections of rules files."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from doclea.context.digest import Part, digest, record_entry
from doclea.context.retrievers.rag import Found, checked, record_filter
from doclea.context.retrievers.reversals import is_binding, newer_rivals
from doclea.graph.store.code_graph import Node
from doclea.indexing.snapshot import Snapshot
from doclea.memory.index.filters import record_test
from doclea.memory.record import DOCS, MEMORIES, RELEVANCE_FLOOR, Hit, Record
from doclea.memory.sources.rules import is_loaded_at_start
from doclea.requests import Filters
from doclea.text.markdown import code_span, one_line

# How surely a rule is about the code. That of a folder or a glob grows with how much of the path it spells out.
_OF_THE_SYMBOL, _OF_THE_FILE, _OF_A_NEIGHBOUR, _OF_A_FOLDER, _OF_EVERYTHING = 1.0, 0.9, 0.7, (0.4, 0.8), 0.1
_MAX_LISTED = 20
# A longer rules file for all code is a manual: listed, it would fill every answer with the same lines.
_CHARACTERS_OF_A_MANUAL = 1000
# A rules file for other code than the question's is listed in evidence and no more.
_OUT_OF_SCOPE = 0.99 * RELEVANCE_FLOOR


@dataclass(frozen=True)
class Rule:
    record: Record
    why: str
    closeness: float
    """From 0 to 1."""


def is_rule(record: Record) -> bool:
    if record.collection == MEMORIES:
        return is_binding(record)
    return record.collection == DOCS and bool(record.related_files)


def governing(snapshot: Snapshot, path: str, nodes: Sequence[int] = ()) -> list[Rule]:
    """The rules of a file, which need not exist yet, the closest first. `nodes` are its symbols that matter most."""
    graph, lines, anchors = snapshot.graph, snapshot.lines, snapshot.anchors
    ties = [
        (id, f"it is anchored to {graph.node(node).label}", _OF_THE_SYMBOL)
        for node in nodes
        for id in anchors.memories_of(graph, lines, node)
    ]
    ties += [(id, f"it is anchored in {path}", _OF_A_NEIGHBOUR) for id in anchors.memories_in(graph, lines, path)]
    ties += [
        (id, f"it governs {name}", _closeness(name, path)) for id, name in anchors.scopes.naming(snapshot.root, path)
    ]
    records = snapshot.library.records()
    rules: dict[str, Rule] = {}
    for id, why, closeness in sorted(ties, key=lambda tie: (-tie[2], tie[0].partition("#")[0])):
        if id in records and is_rule(records[id]):
            # `CLAUDE.md` is often a copy of `AGENTS.md`.
            rules.setdefault(records[id].content, Rule(records[id], why, closeness))
    return sorted(rules.values(), key=lambda rule: -rule.closeness * (1 + rule.record.importance))


def _closeness(name: str, path: str) -> float:
    if name == path:
        return _OF_THE_FILE
    spelled = len(name.replace("*", "").strip("./"))
    least, most = _OF_A_FOLDER
    return least + (most - least) * min(1, spelled / len(path)) if spelled else _OF_EVERYTHING


def file_rules(
    snapshot: Snapshot, path: str, passes: Callable[[Record], bool], budget: int, count: Callable[[str], int]
) -> str:
    """For an agent that is about to edit the file. Empty if it has none."""
    rules = [rule.record for rule in governing(snapshot, path) if passes(rule.record) and rule.record.path != path]
    found = _newer_first(snapshot, [checked(snapshot, Hit(record, 0)) for record in rules])
    return listed(f"This project's rules for {code_span(path)}:", found, budget, count)[0]


def rules_of_code(
    snapshot: Snapshot, code: Sequence[tuple[Node, float]], found: Sequence[Found], filters: Filters
) -> list[Found]:
    """Best first: by the code's relevance, how closely the rule is tied to it, and how well it matches by itself."""
    passes, hits = record_test(record_filter(filters, snapshot)), {each.hit.record.id: each.hit for each in found}
    by_path: dict[str, list[tuple[Node, float]]] = {}
    for node, relevance in code:
        by_path.setdefault(node.path, []).append((node, relevance))
    best: dict[str, tuple[float, Rule]] = {}
    for path, nodes in by_path.items():
        for rule in governing(snapshot, path, [node.index for node, _ in nodes]):
            score = max(relevance for _, relevance in nodes) * rule.closeness * (0.5 + rule.record.importance)
            if score > best.get(rule.record.id, (0, None))[0]:
                best[rule.record.id] = score, rule
    manuals = _manuals([rule for _, rule in best.values()])
    rules = []
    for id, (score, rule) in best.items():
        if passes(rule.record) and not is_loaded_at_start(rule.record.path) and rule.record.path not in manuals:
            hit = hits.get(id) or Hit(rule.record, 0.0)
            tied = checked(snapshot, replace(hit, relevance=max(RELEVANCE_FLOOR, hit.relevance)), rule.why)
            rules += [(score + hit.relevance, tied)] * (filters.stale in (None, tied.is_stale))
    return _newer_first(snapshot, [rule for _, rule in sorted(rules, key=lambda pair: -pair[0])])


def _manuals(rules: Sequence[Rule]) -> set[str]:
    lengths: Counter[str] = Counter()
    for rule in rules:
        if rule.record.collection == DOCS and rule.closeness == _OF_EVERYTHING:
            lengths[rule.record.path] += len(rule.record.content)
    return {path for path, length in lengths.items() if length > _CHARACTERS_OF_A_MANUAL}


def within_scopes(snapshot: Snapshot, found: Sequence[Found], code: Sequence[tuple[Node, float]]) -> list[Found]:
    """A rules file for other code than the question's says little about it, whatever words the two share."""
    scoped = {each.hit.record.id for each in found if each.hit.record.collection == DOCS and is_rule(each.hit.record)}
    paths = {node.path for node, _ in code} if scoped else set()
    outside = scoped - {id for path in paths for id, _ in snapshot.anchors.scopes.naming(snapshot.root, path)}
    return [
        replace(each, hit=replace(each.hit, relevance=each.hit.relevance * _OUT_OF_SCOPE))
        if paths and each.hit.record.id in outside
        else each
        for each in found
    ]


def listed(
    heading: str, rules: Sequence[Found], budget: int, count: Callable[[str], int]
) -> tuple[str, dict[str, str]]:
    """A line for each rule that fits. See `digest`."""

    def note(rule: Found) -> str:
        older = [f"[Older than {one_line(each.record.id)}, which may reverse it]" for each in rule.newer[:1]]
        return " ".join(["[Stale]"] * rule.is_stale + older)

    entries = [record_entry(each.hit.record, note(each)) for each in rules[:_MAX_LISTED]]
    return digest("", [Part(heading, entries, len(rules[_MAX_LISTED:]))], budget, count)


def _newer_first(snapshot: Snapshot, rules: Sequence[Found]) -> list[Found]:
    first = {each.hit.record.id: each for each in rules[:_MAX_LISTED]}
    records = [each.hit.record for each in first.values()]
    ordered: dict[str, Found] = {}
    waiting = list(reversed(first.values()))
    while waiting:
        rule = waiting.pop()
        newer = [each for each in newer_rivals(snapshot, rule.hit.record, records) if each.record.id in first]
        if before := [first[each.record.id] for each in reversed(newer) if each.record.id not in ordered]:
            waiting += [rule, *before]
        else:
            ordered.setdefault(rule.hit.record.id, replace(rule, newer=newer))
    return [*ordered.values(), *rules[_MAX_LISTED:]]
