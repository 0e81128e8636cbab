"""The review of a change: what it touches and breaks, what else it needs, and which decisions it crosses."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, starmap
from typing import get_args

from doclea.context.changes import ChangedSymbol, Changes, Dependent
from doclea.context.crossed import crossed_records
from doclea.files.revisions import message_of
from doclea.files.roles import Role
from doclea.files.work_trees import work_tree_note
from doclea.graph.changes.breaks import Break, Breaks
from doclea.graph.changes.columns import missing_columns, other_schemas
from doclea.graph.changes.diffs import Diff
from doclea.graph.changes.reached import Reached
from doclea.graph.changes.related import COMPANION_WEIGHTS, TEST_WEIGHTS, Related, Signals, names_a_test
from doclea.graph.changes.symbols import Status, SymbolChange, symbol_changes
from doclea.graph.relations.description import fitted
from doclea.graph.relations.holders import Holder, quote
from doclea.graph.relations.listings import Listing, Report
from doclea.graph.relations.occurrences import role_in
from doclea.graph.relations.subjects import place, some
from doclea.indexing.snapshot import Snapshot
from doclea.results import FileNote
from doclea.text.markdown import code_span, counted, one_line
from doclea.text.secrets import mask_secrets

Count = Callable[[str], int]
Beyond = Callable[[Sequence[SymbolChange], Sequence[int]], list[Dependent]]
"""Gives the dependents in other projects of the changes, and of the changed nodes."""

_MAX_ENTRIES = 500
_STATUSES: tuple[Status, ...] = get_args(Status)
_GROUPS = {"broken": "Broken", "possible": "Possibly broken", "mention": "Mentioned"}
# So many tests and companions are always named, and more while each is this probable.
_TESTS_NAMED, _COMPANIONS_NAMED, _MOST_NAMED, _PROBABLE = 3, 5, 10, 0.05
_NAMES_OF_A_FILE, _CHANGED_FILES, _POSSIBLE_BREAKS, _DEPENDENTS, _RECORDS = 8, 40, 15, 5, 12


def review_of(snapshot: Snapshot, diff: Diff, budget: int, count: Count, beyond: Beyond | None = None) -> Changes:
    graph, changes = snapshot.graph, symbol_changes(diff)
    breaks, reached = Breaks(diff, changes), Reached(diff, changes)
    is_real = any(each.status != "reformatted" for each in changes) or diff.left_out
    tests, companions, runnable = list[FileNote](), list[FileNote](), set[str]()
    if is_real:
        signals = Signals(diff, changes, reached)
        runnable = signals.runnable
        tests = _probable(signals.ranked(signals.tests(), TEST_WEIGHTS, _MOST_NAMED), _TESTS_NAMED)
        companions = _probable(signals.ranked(signals.companions(), COMPANION_WEIGHTS, _MOST_NAMED), _COMPANIONS_NAMED)
    needed = missing_columns(diff, changes) | other_schemas(diff, changes)
    companions = [*starmap(FileNote, needed.items()), *(each for each in companions if each.path not in needed)]
    edited = (each.path for each in diff.files if each.new and role_in(graph, each.path) == Role.TEST)
    own = (path for path in edited if path in runnable or names_a_test(path))  # The index may lack one.
    tests = [*(FileNote(path, "is part of the change") for path in own), *tests]
    users = [path for path in reached.files if role_in(graph, path) != Role.TEST]
    wider = [Dependent(path, reached.way(path), reached.line(path), False) for path in users[:_MAX_ENTRIES]]
    # A new name or place changes nothing for code that reaches it through other code.
    far = [] if all(map(_keeps_behaviour, changes)) else wider[:_DEPENDENTS]
    elsewhere = beyond(changes, reached.changed) if beyond else []
    broken_elsewhere = sum(each.broken for each in elsewhere)
    records = crossed_records(snapshot, diff, changes)
    changes = [each for each in changes if not each.is_implied]
    changes.sort(key=lambda each: (_STATUSES.index(each.status), role_in(graph, each.item.path)))

    sure, possible, mentions = ([each for each in breaks.found if each.surety == surety] for surety in _GROUPS)
    files = list(_by_file(changes))
    more_tests = len(runnable.intersection(reached.files) - {each.path for each in tests})
    listings = [
        Listing("Broken", len(sure), (_break_line(each, diff) for each in sure)),
        Listing("In other projects", len(elsewhere), map(_elsewhere_line, elsewhere)),
        Listing("Changed", len(files), iter(files[:_CHANGED_FILES])),
        Listing(
            "Possibly broken", len(possible), (_break_line(each, diff) for each in possible[:_POSSIBLE_BREAKS]), 0.7
        ),
        Listing("Tests to run", len(tests) + more_tests, map(_file_line, tests[: _MOST_NAMED + _TESTS_NAMED])),
        Listing("May need the change too", len(companions), map(_file_line, companions)),
        Listing("Decisions and rules", len(records), (f"- {line}" for _, line in records[:_RECORDS])),
        Listing("Dependents", len(users) * bool(far), (f"- {place(e.path, e.line)} {e.reason}" for e in far), 0.5),
    ]
    stale = sum(record.stale for record, _ in records)
    summary = " ".join(
        filter(
            None,
            [
                _totals(diff, changes, len(sure) + broken_elsewhere, possible, stale),
                *_notes(snapshot, diff),
                *breaks.notes,
            ],
        )
    )
    report = Report(
        diff.span.title + _subject(snapshot, diff),
        summary,
        listings,
        listed=_holders([*sure, *possible[:_POSSIBLE_BREAKS]]),
        unlisted=_holders([*possible[_POSSIBLE_BREAKS:], *mentions]),
        holders_heading="Further lines with a removed name",
    )
    uses = [Dependent(each.path, each.reason, each.match.line, each.surety == "broken") for each in breaks.found]
    named = {each.path for each in uses}
    return Changes(
        text=fitted(report, "", budget, count),
        symbols=[_symbol(each) for each in changes[:_MAX_ENTRIES]],
        dependents=[*uses, *elsewhere, *(each for each in wider if each.path not in named)][:_MAX_ENTRIES],
        tests=tests[:_MAX_ENTRIES],
        companions=companions,
        memories=[record for record, _ in records[:_MAX_ENTRIES]],
        broken=len(sure) + broken_elsewhere,
        stale=stale,
        left_out=len(diff.left_out),
    )


def _keeps_behaviour(change: SymbolChange) -> bool:
    is_only_placed = change.status in ("renamed", "moved") and not change.is_edited
    return is_only_placed or change.follows_rename or change.status == "reformatted"


def _probable(ranked: Sequence[Related], least: int) -> list[FileNote]:
    return [FileNote(each.path, each.reason) for at, each in enumerate(ranked) if at < least or each.share >= _PROBABLE]


def _subject(snapshot: Snapshot, diff: Diff) -> str:
    if not (diff.span.end and diff.span.is_one_commit):
        return ""
    return f": {one_line(mask_secrets(message_of(snapshot.root, diff.span.end)).partition(chr(10))[0])}"


def _totals(diff: Diff, changes: Sequence[SymbolChange], sure: int, possible: Sequence[Break], stale: int) -> str:
    if not (size := len({*diff.by_path, *diff.left_out, *diff.memory_files})):
        return "Nothing has changed."
    statuses = Counter(each.status for each in changes)
    kinds = [
        f"{statuses[each]:,} {'with a new signature' if each == 'signature' else each}"
        for each in _STATUSES
        if statuses[each]
    ]
    text = f"{counted(len(changes), 'change')} in " * bool(kinds) + counted(size, "file")
    text += f": {', '.join(kinds)}." if kinds else "."
    text += f" It breaks {counted(sure, 'line')}" if sure else " No sure break was found"
    text += f", and possibly {len(possible):,}{' more' * bool(sure)}." if possible and sure else "."
    text += f" {counted(len(possible), 'line')} may be broken." * bool(possible and not sure)
    return text + f" It makes {counted(stale, 'memory', 'memories')} stale." * bool(stale)


def _notes(snapshot: Snapshot, diff: Diff) -> Iterator[str]:
    yield snapshot.pending_note
    yield work_tree_note(snapshot.root).removeprefix("> ")
    yield diff.span.note
    if diff.files and not diff.after.is_work_tree:
        yield f"Lines and quotes are from {diff.after.name}; dependents, tests and other files are the work tree's."
    by_reason: dict[str, list[str]] = {}
    for path, reason in diff.left_out.items():
        by_reason.setdefault(reason, []).append(one_line(path, 100))
    parts = [
        f"{counted(len(paths), 'file')} ({reason})" if reason == "ignored" else f"{some(paths, 2)} ({reason})"
        for reason, paths in by_reason.items()
    ]
    yield f"Not read: {'; '.join(parts[:8])}." * bool(parts)


def _symbol(change: SymbolChange) -> ChangedSymbol:
    item, old = change.item, change.old
    reason = {"signature": "signature changed", "reformatted": "only layout or comments changed"}.get(change.status)
    if old and change.status == "renamed":
        reason = f"renamed from {code_span(old.name)}" + f" in {one_line(old.path, 200)}" * (old.path != item.path)
    elif old and change.status == "moved":
        reason = f"moved from {one_line(old.path, 200) if old.path != item.path else code_span(old.name)}"
    if old and change.is_edited and change.status in ("renamed", "moved"):
        reason = f"{reason} and changed"
    return ChangedSymbol(item.path, reason or change.status, item.name, item.kind, change.status, item.line)


def _by_file(changes: Sequence[SymbolChange]) -> Iterator[str]:
    """A line for each file, and the weightiest changes first."""
    files: dict[str, list[ChangedSymbol]] = {}
    for change in (each for each in changes if not each.follows_rename):
        files.setdefault(change.item.path, []).append(_symbol(change))
    for path, symbols in files.items():
        parts = []
        for reason, same in groupby(symbols, lambda each: each.reason):
            names = [_label(each, len(symbols) == 1) for each in same]
            parts.append(f"{some(list(filter(None, names)), _NAMES_OF_A_FILE)} {reason}".strip())
        rest = f"; and {len(parts) - _NAMES_OF_A_FILE:,} more" * (len(parts) > _NAMES_OF_A_FILE)
        yield f"- {one_line(path, 300)}: {'; '.join(parts[:_NAMES_OF_A_FILE])}{rest}"
    if following := sorted({one_line(each.item.path, 300) for each in changes if each.item.path not in files}):
        yield f"- Only a new name is put in: {some(following, _NAMES_OF_A_FILE, noun='file')}"


def _label(symbol: ChangedSymbol, is_alone: bool) -> str:
    if symbol.name:
        return f"{symbol.kind} " * (symbol.kind in ("key", "route", "field")) + code_span(one_line(symbol.name, 100))
    return "" if is_alone or symbol.status != "changed" else "other lines"


def _break_line(each: Break, diff: Diff) -> str:
    version = f" (at {diff.after.name})" if diff.span.end and not diff.after.is_work_tree else ""
    return f"- {place(each.path, each.match.line)}{version} {quote(each.match)} {each.reason}"


def _elsewhere_line(each: Dependent) -> str:
    return f"- {'Broken: ' * each.broken}{place(each.path, each.line)} {each.reason}"


def _file_line(each: FileNote) -> str:
    return f"- {one_line(each.path, 300)}: {each.reason}"


def _holders(found: Sequence[Break]) -> list[Holder]:
    held: dict[tuple[str, str], list[Break]] = {}
    for each in found:
        held.setdefault((each.surety, each.path), []).append(each)
    return [
        Holder(path, [each.match for each in same], _GROUPS[surety], False) for (surety, path), same in held.items()
    ]
