"""What to know before starting work on a project."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from doclea.context.digest import Entry, Part, digest, record_entry
from doclea.context.retrievers.rag import checked
from doclea.context.retrievers.reversals import is_in_force
from doclea.context.retrievers.rules import is_rule
from doclea.files.branch import branch_of, latest_commits
from doclea.files.work_trees import work_tree_note
from doclea.graph.entities.commands import commands, guides
from doclea.graph.entities.project import description
from doclea.graph.relations.subjects import some
from doclea.indexing.snapshot import Snapshot
from doclea.memory.files.fields import seconds_of
from doclea.memory.record import DOCS, MEMORIES, Hit, Record
from doclea.memory.sources.rules import EVERYTHING
from doclea.query import Query
from doclea.text.markdown import code_span, counted, one_line
from doclea.text.secrets import mask_secrets

BRIEFING_TOKENS = 999

_RULES, _DECISIONS, _STALE, _NAMES, _GUIDES = 10, 5, 5, 6, 2
_SIZES = (100, 200, 400)
# From here up a memory of any type is something that everybody should know.
_ESSENTIAL = 0.8


@dataclass(frozen=True)
class Briefed:
    text: str
    lines: dict[str, str]
    """Of the records that it shows, by id."""


def asks_for_briefing(query: Query) -> bool:
    """It also says what the project is and how to build it."""
    return "briefing" in query.intents and query.intents <= {"briefing", "overview", "build", "recent"}


def brief(
    snapshot: Snapshot, passes: Callable[[Record], bool], budget: int, count: Callable[[str], int], commits: int = 0
) -> Briefed:
    """With so many of the latest `commits`."""
    own = (each for each in snapshot.library.records().values() if each.collection in (MEMORIES, DOCS))
    records = [each for each in own if is_in_force(each) and passes(each)]
    # A decision record often has no date, and then its number tells its age.
    records.sort(key=lambda each: (seconds_of(each.created), each.path, each.start_line), reverse=True)
    states = {each.id: checked(snapshot, Hit(each, 0)).anchors for each in records if each.anchors}
    changes = {id: [each for each in anchors if each.status != "fresh"] for id, anchors in states.items()}
    stale = [each for each in records if changes.get(each.id)]
    decisions = [each for each in records if each.type == "decision"]
    recent = decisions[:_DECISIONS]
    rules = _rules([each for each in records if each not in recent])

    def entry(record: Record, note: str = "") -> Entry:
        return record_entry(record, f"{note} {'[Stale]' * bool(changes.get(record.id))}".strip(), _SIZES)

    def stale_entry(record: Record) -> Entry:
        names = some([f"{code_span(each.anchor.symbol)} {each.status}" for each in changes[record.id]], 2)
        return record_entry(record, f"{names} since:", (0,))

    latest = latest_commits(snapshot.root, commits) if commits else []
    parts = [
        *_introduction(snapshot),
        Part("## Rules", [*map(entry, rules[:_RULES]), *_scoped_files(records)], len(rules[_RULES:])),
        Part("## Recent decisions", [entry(each, each.created[:10]) for each in recent]),
        Part("## Stale memories", list(map(stale_entry, stale[:_STALE])), len(stale[_STALE:])),
        Part("## Work in progress", _work(snapshot)),
        Part("## Latest commits", [Entry([one_line(mask_secrets(each))]) for each in latest]),
    ]
    lacking = [name for name, found in (("rules", rules), ("decisions", decisions)) if not found]
    remarks = [
        work_tree_note(snapshot.root),
        f"> {snapshot.pending_note}" * bool(snapshot.pending_files),
        f"No {' or '.join(lacking)} are recorded." if lacking == ["decisions"] or len(lacking) == 2 else "",
        "No memory is stale." * bool(states and not stale and not snapshot.pending_files),
    ]
    opening = "\n\n".join(filter(None, [f"# Briefing on {one_line(snapshot.root.name, 40)}", *remarks]))
    budget = min(budget, BRIEFING_TOKENS)
    return Briefed(*digest(opening if 2 * count(opening) <= budget else "# Briefing", parts, budget, count))


def _introduction(snapshot: Snapshot) -> list[Part]:
    sentence = description(snapshot.library.records(), snapshot.entities.own_names)
    steps = [Entry([line]) for line in commands(snapshot.graph, snapshot.lines, snapshot.texts.listing.skipped)]
    if not steps:
        steps = [record_entry(each, sizes=_SIZES) for each in guides(snapshot.library.records())[:_GUIDES]]
    return [Part("## What it is", [Entry([sentence])] if sentence else []), Part("## How to build and test it", steps)]


def _rules(newest_first: Sequence[Record]) -> list[Record]:
    """By importance. Among equals come patterns, then the whole project's rules files, then older decisions."""
    memories = (each for each in newest_first if each.collection == MEMORIES)
    rules = [each for each in memories if is_rule(each) or each.importance >= _ESSENTIAL]
    written = [each for each in newest_first if each.collection == DOCS and EVERYTHING in each.related_files]
    rules += sorted({each.content: each for each in written}.values(), key=lambda each: (each.path, each.start_line))
    return sorted(rules, key=lambda each: (-each.importance, each.type != "pattern", each.collection != DOCS))


def _scoped_files(records: Sequence[Record]) -> list[Entry]:
    scoped = (each for each in records if each.collection == DOCS and is_rule(each))
    paths = sorted({one_line(each.path) for each in scoped if EVERYTHING not in each.related_files})
    return [Entry([f"Rules for parts of the code: {some(paths, n)}" for n in (2, _NAMES)])] if paths else []


def _work(snapshot: Snapshot) -> list[Entry]:
    if (branch := branch_of(snapshot.root)) is None:
        return []
    place = f"On {code_span(branch.name)}" if branch.name else "On a detached HEAD"
    ahead = f", ahead of {code_span(branch.base)}" * bool(branch.subjects)
    subjects = [f'"{one_line(mask_secrets(subject), 80)}"' for subject in branch.subjects]
    lists = {
        "Uncommitted": branch.uncommitted,
        "Commits, newest first": subjects,
        "Changed by those": branch.committed if subjects else [],
    }
    lines = [
        Entry([f"{name}: {some([one_line(each) for each in items], n)}" for n in (2, _NAMES)])
        for name, found in lists.items()
        if (items := [each for each in found if ".doclea/memories/" not in each])
    ]
    new = sum(".doclea/memories/" in path for path in branch.uncommitted)
    lines += [Entry([f"Uncommitted in .doclea/memories: {counted(new, 'file')}"])] * bool(new)
    return [Entry([f"{place}{ahead}{', with nothing uncommitted' * (not branch.uncommitted)}"]), *lines]
