"""The memories, decision records, rules and commits that a change crosses, and which of them it makes stale."""

from collections.abc import Iterator, Sequence

from doclea.context.changes import CrossedRecord
from doclea.context.digest import record_entry
from doclea.context.retrievers.reversals import is_in_force
from doclea.context.retrievers.rules import governing
from doclea.graph.anchors import check_anchors
from doclea.graph.anchors.fingerprint import fingerprint_in, implemented, is_comparable
from doclea.graph.changes.diffs import Diff
from doclea.graph.changes.history import origins
from doclea.graph.changes.symbols import SymbolChange, renames_in
from doclea.graph.changes.versions import Version
from doclea.graph.relations.occurrences import role_in
from doclea.graph.relations.subjects import some
from doclea.graph.store.code_graph import Node
from doclea.graph.store.words import matches_in
from doclea.indexing.snapshot import Snapshot
from doclea.memory.record import DOCS, Anchor, Record
from doclea.text.markdown import code_span, one_line
from doclea.text.terms import split_identifier

_GOVERNED_FILES, _NAMES_SOUGHT, _ORIGINS = 40, 40, 3
_EXCERPT = (160,)

_Tie = tuple[Record, str, bool]
"""A record, why it applies, and whether the change makes it stale."""


def crossed_records(snapshot: Snapshot, diff: Diff, changes: Sequence[SymbolChange]) -> list[tuple[CrossedRecord, str]]:
    """Each with its line of the answer, the stale ones first."""
    real = [each for each in changes if each.status != "reformatted"]
    ties = sorted(_anchored(snapshot, diff, real), key=lambda tie: not tie[2])
    ties += _decisions_naming(snapshot, real)
    paths = list(dict.fromkeys(each.item.path for each in real))[:_GOVERNED_FILES]
    rules = [rule for path in paths for rule in governing(snapshot, path)]
    ties += [(rule.record, rule.why, False) for rule in sorted(rules, key=lambda rule: -rule.closeness)]
    found: dict[str, tuple[CrossedRecord, str]] = {}
    for record, why, is_stale in ties:
        entry = CrossedRecord(record.path, why, record.id, record.title, is_stale)
        found.setdefault(
            record.id, (entry, f"{'STALE: ' * is_stale}{record_entry(record, '', _EXCERPT).forms[0]}: {why}")
        )
    for origin in origins(diff, renames_in(changes))[:_ORIGINS] if real else ():
        commit, lines = origin.commit, some(list(map(str, origin.lines)), 3)
        why = f"wrote what is removed from {one_line(origin.path, 200)}:{lines} (at {diff.before.name})"
        entry = CrossedRecord(origin.path, why, commit.id, commit.title, False)
        found.setdefault(commit.id, (entry, f"Commit {commit.commit[:8]} {why}: {one_line(commit.content, 240)}"))
    return list(found.values())


def _anchored(snapshot: Snapshot, diff: Diff, changes: Sequence[SymbolChange]) -> Iterator[_Tie]:
    """An anchor to a type covers its members."""
    by_place: dict[tuple[str, str], SymbolChange] = {}
    for change in sorted(changes, key=lambda each: each.item.name.count(".")):
        for item in filter(None, (change.old, change.new)):
            parts = item.name.split(".") if item.symbols else []
            for size in range(len(parts), 0, -1):
                by_place.setdefault((item.path, ".".join(parts[:size])), change)
    labels = {label for _, label in by_place}
    for record in filter(is_in_force, snapshot.library.records().values()):
        for anchor in (each for each in record.anchors if each.symbol in labels or not each.fingerprint):
            # Its symbol may have moved since it was made, or it may be written by hand.
            state = check_anchors(snapshot.graph, snapshot.lines, [anchor])[0]
            now = None if state.node is None else snapshot.graph.node(state.node)
            found = by_place.get((anchor.path, anchor.symbol)) or (now and by_place.get((now.path, now.label)))
            if found:
                yield _verdict(diff, record, anchor, found, state.status != "fresh")


def _verdict(diff: Diff, record: Record, anchor: Anchor, change: SymbolChange, is_stale_now: bool) -> _Tie:
    is_itself = anchor.symbol in (change.item.name, change.old and change.old.name)
    fate = {"signature": "has a new signature", "changed": "changed"}.get(change.status, f"was {change.status}")
    why = f"it is anchored to {code_span(anchor.symbol)}, " + (
        f"which {fate}" if is_itself else "whose members changed"
    )
    if not is_comparable(anchor.fingerprint):
        return record, why, False
    was = _fingerprint(diff.before, (change.old or change.item).path, anchor.symbol)
    if change.old is None and not is_itself and change.item.path in diff.by_path:
        was = _fingerprint(diff.before, diff.by_path[change.item.path].old_path, anchor.symbol)
    if _fingerprint(diff.after, change.item.path, anchor.symbol) == anchor.fingerprint:
        return record, why, False
    # A memory that was written in the course of the change fits neither end of it.
    if was == anchor.fingerprint or (is_stale_now and diff.after.is_work_tree and record.path in diff.memory_files):
        return record, why, True
    return record, why + "; it was stale before" * (is_stale_now and diff.after.is_work_tree), False


def _fingerprint(version: Version, path: str, label: str) -> str:
    named = [each for each in version.symbols(path) if each.qualified_name == label]
    nodes = [
        Node(-1, path, role_in(version.indexed.graph, path), each.kind, each, version.language(path)) for each in named
    ]
    source = version.source(path)
    return fingerprint_in(source.lines, implemented(nodes)) if source and nodes else ""


def _decisions_naming(snapshot: Snapshot, changes: Sequence[SymbolChange]) -> Iterator[_Tie]:
    """Decision records have no anchors. One counts if it names a changed symbol beyond doubt, or its file."""
    decisions = [
        each for each in snapshot.library.records().values() if each.collection == DOCS and each.type == "decision"
    ]
    items = [each.old for each in changes if each.old and not each.is_implied][:_NAMES_SOUGHT]
    names = [each.last_name for each in items if each.symbols and len(split_identifier(each.last_name)) > 1]
    names += [each.name for each in items if each.symbols and "." in each.name]
    names += [each.path for each in items if "/" in each.path]
    seen: set[str] = set()
    for record in filter(is_in_force, decisions):
        if record.path not in seen and (name := next((n for n in names if matches_in(record.content, n)), None)):
            seen.add(record.path)
            yield record, f"it names {code_span(name)}", False
