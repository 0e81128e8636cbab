"""Each relation of a symbol as a summary and lists, before any budget is applied."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from doclea.files.roles import Role, migrations_folder
from doclea.graph import Lines
from doclea.graph.languages.conventions import conventions_of, is_stored
from doclea.graph.model import CALLABLE_KINDS, TYPE_KINDS
from doclea.graph.relations import neighbours, subtypes
from doclea.graph.relations.dependents import Dependents
from doclea.graph.relations.doubts import doubts_about, untraced
from doclea.graph.relations.listings import Listing, Report
from doclea.graph.relations.neighbours import Use, only, path_of
from doclea.graph.relations.occurrences import role_in
from doclea.graph.relations.reach import MAX_STEPS, Hop
from doclea.graph.relations.storage import Trace
from doclea.graph.relations.subjects import (
    Subject,
    located,
    name_of,
    named,
    outside_filters,
    place,
    quoted,
    some,
)
from doclea.graph.relations.testing import name_at
from doclea.graph.store.code_graph import CodeGraph
from doclea.graph.store.words import TextFiles
from doclea.text.markdown import counted

# Past this many at one step a list of the next is of no use, and impact is the thing to ask for.
_MAX_FOLLOWED = 100
_FURTHER_SHARE = 0.4
_NAMES_IN_A_LINE, _LINES_OF_A_USE = 3, 10
_ONLY_RESOLVED = " Only resolved links are followed."


@dataclass(frozen=True)
class Reporter:
    graph: CodeGraph
    lines: Lines
    texts: TextFiles
    allowed: Callable[[str], bool] = lambda _: True

    def callers(self, subject: Subject, depth: int | None = None) -> Report:
        graph, main = self.graph, subject.main
        everywhere = neighbours.callers(graph, self.lines, subject)
        calls = only(graph, everywhere, self.allowed)
        others = only(graph, neighbours.other_uses(graph, subject), self.allowed)
        if is_stored(main.language, main.kind):  # Migrations are its history, and are only named.
            others = [use for use in others if not migrations_folder(path_of(graph, use.source))]
        imports: dict[int, int] = {}
        if main.is_symbol:  # An import is told with its file's first use.
            first = {graph.file_of[use.source]: use.source for use in (calls + others)[::-1] if use.kind != "imports"}
            told = [use for use in others if use.kind == "imports" and graph.file_of[use.source] in first]
            imports = {first[graph.file_of[use.source]]: use.lines[0] for use in told}
            others = [use for use in others if use.kind != "imports" or graph.file_of[use.source] not in first]

        def item(use: Use) -> str:
            return f"- {self._site(use, imports.pop(use.source, None))}"

        is_called = bool(calls) or main.kind in CALLABLE_KINDS
        summary = f"{located(main)} has {self._tally(calls, 'caller') if is_called else self._tally(others, 'use')}"
        if is_stored(main.language, main.kind) and not others:
            summary = f"{located(main)} is in the database's schema"
        if indirect := sum(use.is_indirect and use.kind == "calls" for use in calls):
            summary += (
                f", {'all' if indirect == len(calls) > 1 else f'{indirect:,}'} through a method that it overrides"
            )
        if requests := sum(use.is_indirect and use.kind == "requests" for use in calls):
            summary += f", {requests:,} over HTTP"
        if others and is_called:
            summary += f"{'; and' if calls else ', but'} {counted(len(others), 'use')} without a call"
        summary += f".{outside_filters(len(everywhere) - len(calls))}"

        def further(use: Use) -> list[Use]:
            source = graph.node(use.source)
            return neighbours.callers(graph, self.lines, Subject((source,)))

        def leading_on(use: Use) -> str:
            source = graph.node(use.source)
            return f"- {name_of(source)} {place(source.path, use.lines[0])} calls {named(graph.node(use.target))}"

        beyond = _levels(calls, further, lambda use: use.source, depth, subject)
        listings = [
            Listing("Callers", len(calls), map(item, calls)),
            *(
                Listing(f"Callers {steps} steps away{cut}", len(uses), map(leading_on, uses), _FURTHER_SHARE)
                for steps, uses, cut in beyond
            ),
            Listing("Other uses", len(others), map(item, others), 0.5),
        ]
        title = f"{'Callers' if is_called else 'Uses'} of {main.label}"
        related = [use.source for use in calls + others if use.kind != "imports"]
        return self._with_doubts(Report(title, summary, listings, related), subject)

    def callees(self, subject: Subject, depth: int | None = None) -> Report:
        graph = self.graph
        everywhere = neighbours.callees(graph, subject)
        calls = [use for use in everywhere if self.allowed(path_of(graph, use.target))]
        summary = f"{located(subject.main)} calls {counted(len(calls), 'symbol')} of this project."
        summary += outside_filters(len(everywhere) - len(calls)) + untraced(graph, subject.main)
        inside = [index for node in subject.nodes for index in neighbours.members(graph, node)]
        if unbound := graph.open_calls_in(inside):
            summary += f" {counted(unbound, 'call')} in it could not be resolved."

        def further(use: Use) -> list[Use]:
            target = graph.node(use.target)
            return [] if target.kind in TYPE_KINDS else neighbours.callees(graph, Subject((target,)))

        def item(use: Use) -> str:
            overrides = len({link.other for link in graph.incoming(use.target, ["overrides"])})
            note = f" (or {'its override' if overrides == 1 else f'one of its {overrides:,} overrides'})"
            source = graph.node(use.source)
            site = _lines(use.lines) if source.path == subject.main.path else place(source.path, use.lines[0])
            caller = "" if use.source in subject.indexes else f" in {name_of(source)}"
            return f"- {located(graph.node(use.target))}{note if overrides else ''}, at {site}{caller}"

        listings = [Listing("Callees", len(calls), map(item, calls))] + [
            Listing(f"Callees {steps} steps away{cut}", len(uses), map(item, uses), _FURTHER_SHARE)
            for steps, uses, cut in _levels(calls, further, lambda use: use.target, depth, subject)
        ]
        return Report(f"Calls made by {subject.main.label}", summary, listings, [use.target for use in calls])

    def implementations(self, subject: Subject, depth: int | None = None) -> Report:
        graph, main = self.graph, subject.main
        everywhere = subtypes.implementations(graph, subject, depth)
        found = only(graph, everywhere, self.allowed)
        noun = "override" if main.kind in CALLABLE_KINDS and not main.symbol.is_stub else "implementation"
        summary = f"{located(main)} has {self._tally(found, 'subclass' if main.kind == 'class' else noun)}."
        summary += outside_filters(len(everywhere) - len(found))
        if bases := self.bases(subject):
            summary += f" It {bases}."
        summary += " Lambdas are not counted." * subtypes.takes_lambdas(graph, main)

        def item(use: Use) -> str:
            through = "" if use.target in subject.indexes else f", through {named(graph.node(use.target))}"
            source = graph.node(use.source)
            is_holder = main.kind not in CALLABLE_KINDS and source.kind in subtypes.HOLDS_AN_EXPRESSION
            held = f"{conventions_of(main.language).anonymous_type} in "
            return f"- {held * is_holder}{located(source)}{through}"

        fitting = (link.other for link in graph.incoming(main.index, ("implements", "overrides"), possible=True))
        alike = [node for node in map(graph.node, fitting) if self.allowed(node.path)]
        summary += f" By the names of their methods, {len(alike):,} more may fit it." * bool(alike)
        listings = [
            Listing("Implementations", len(found), map(item, found)),
            Listing("Possible implementations", len(alike), (f"- Possibly {located(node)}" for node in alike), 0.5),
        ]
        related = [*(use.source for use in found), *(node.index for node in alike)]
        return Report(f"Implementations of {main.label}", summary, listings, related)

    def tests(self, subject: Subject) -> Report:
        found = Dependents(self.graph, self.lines, self.allowed, subject, None)
        *listings, related = found.tests()
        report = Report(f"Tests that reach {subject.main.label}", found.summary(), listings, related)
        full = self._with_doubts(report, subject, _ONLY_RESOLVED)
        tests = [holder for holder in (*full.listed, *full.unlisted) if role_in(self.graph, holder.path) == Role.TEST]
        return replace(report, summary=full.summary, listed=tests)

    def impact(self, subject: Subject, depth: int | None = None) -> Report:
        found = Dependents(self.graph, self.lines, self.allowed, subject, depth)
        (direct, further, related), (tests, other_tests, _) = found.code(), found.tests()
        listings = [direct, tests, further, found.possible(), other_tests]
        report = Report(f"Impact of changing {subject.main.label}", found.summary(), listings, related)
        return self._with_doubts(report, subject, _ONLY_RESOLVED)

    def path(self, start: Subject, goal: Subject, hops: Sequence[Hop]) -> Report:
        graph = self.graph
        title = f"Path from {start.main.label} to {goal.main.label}"
        if not hops:
            caveat = "One may still run through a callback or a call that could not be resolved."
            summary = f"No chain of resolved calls leads from {located(start.main)} to {located(goal.main)}. {caveat}"
            return Report(title, summary, (), [goal.main.index])

        def item(hop: Hop) -> str:
            source, target = graph.node(hop.source), graph.node(hop.target)
            if not hop.line:
                return f"- {named(source)} {hop.way} {located(target)}"
            site = f"{place(source.path, hop.line)}{quoted(self.lines, source.path, hop.line)}"
            return f"- {named(source)} {hop.way} {named(target)} at {site}"

        chain = [hops[0].source, *(hop.target for hop in hops)]
        summary = f"{counted(len(hops), 'step')}: {' -> '.join(named(graph.node(index)) for index in chain)}"
        related = [index for index in chain if index != start.main.index]
        return Report(title, summary, [Listing("Steps", len(hops), map(item, hops))], related)

    def trace(self, found: Trace) -> Report:
        start, end = found.start, found.end
        itself = Report("", f"{located(end)} queries it itself.")
        steps = self.path(start, Subject((end,)), found.hops) if found.hops else itself
        sites = [f"{place(end.path, line)}{quoted(self.lines, end.path, line)}" for line in found.lines]
        items = [f"- {named(end)} queries the database at {site}" for site in sites]
        items += [f"- {located(table)} declares the table" for table in found.tables]
        summary = steps.summary + ". There may be other ways." * bool(found.hops)
        summary += "" if found.lines else " No query was recognised beyond that."
        clients = [
            f"- {'Possibly requested' if possible else 'Requested'} by {self._site(use)}"
            for possible in (False, True)
            for use in neighbours.uses_of(self.graph, start.indexes, ["requests"], possible)
            if self.graph.roles[use.source] in (Role.SOURCE, Role.GENERATED)
        ]
        first = Listing("Clients", len(clients), iter(clients[:_NAMES_IN_A_LINE]))
        listings = [first, *steps.listings, Listing("Query", len(items), iter(items))]
        goal = "the database" if found.lines else end.label
        return Report(f"Path from {start.main.label} to {goal}", summary, listings, [end.index])

    def bases(self, subject: Subject) -> str:
        """Such as "extends `A` a.py:1 and implements `B` b.py:1"."""
        links = [
            link for i in subject.indexes for link in self.graph.outgoing(i, ("extends", "implements", "overrides"))
        ]
        by_kind: dict[str, dict[str, None]] = {}
        for link in links:
            by_kind.setdefault(link.kind, {})[located(self.graph.node(link.other))] = None
        return " and ".join(f"{kind} {some(list(names), _NAMES_IN_A_LINE)}" for kind, names in by_kind.items())

    def _with_doubts(self, report: Report, subject: Subject, caveat: str = "") -> Report:
        doubts = doubts_about(self.graph, self.texts, self.allowed, subject)
        possible = (
            Listing(heading, len(uses), (f"- Possibly {self._site(use)}" for use in uses), share)
            for heading, uses, share in (
                ("Possible callers", doubts.callers, 0.25),
                ("Possible uses, by name alone", doubts.uses, 0.5),
            )
        )
        summary = report.summary + doubts.summary + (untraced(self.graph, subject.main) or caveat)
        listings = [*report.listings, *possible]
        return replace(report, summary=summary, listings=listings, listed=doubts.listed, unlisted=doubts.unlisted)

    def _site(self, use: Use, import_line: int | None = None) -> str:
        source = self.graph.node(use.source)
        first, *rest = use.lines
        notes = [f"through {named(self.graph.node(use.target))}"] if use.is_indirect else []
        notes += [f"also {_lines(rest)}"] if rest else []
        notes += [f"import at {import_line}"] if import_line else []
        quote = quoted(self.lines, source.path, first) if use.kind != "imports" else " imports it"
        remarks = f" ({'; '.join(notes)})" if notes else ""
        return f"{name_at(self.lines, source, first)} {place(source.path, first)}{quote}{remarks}"

    def _tally(self, uses: list[Use], noun: str) -> str:
        if not uses:
            return f"no known {noun}"
        sources = list({use.source for use in uses})
        tests = int(np.count_nonzero(self.graph.roles[sources] == Role.TEST))
        total = counted(len(sources), noun, "subclasses" if noun == "subclass" else None)
        files = counted(len(np.unique(self.graph.file_of[sources])), "file")
        return f"{total} in {files}{f' ({tests:,} in tests)' if tests else ''}"


def _levels(
    level: list[Use], further: Callable[[Use], list[Use]], end: Callable[[Use], int], depth: int | None, root: Subject
) -> Iterator[tuple[int, list[Use], str]]:
    """The uses at each further step, each symbol where it is nearest, and a remark if there are more than these."""
    seen = {*root.indexes, *map(end, level)}
    for steps in range(2, min(depth or 1, MAX_STEPS) + 1):
        following: dict[int, Use] = {}
        for use in (use for nearer in level[:_MAX_FOLLOWED] for use in further(nearer)):
            if end(use) not in seen:
                following.setdefault(end(use), use)
        yield (
            steps,
            list(following.values()),
            f" (from the first {_MAX_FOLLOWED} only, and none further)" * (len(level) > _MAX_FOLLOWED),
        )
        if len(level) > _MAX_FOLLOWED:
            return
        level = list(following.values())
        seen |= following.keys()


def _lines(numbers: Sequence[int]) -> str:
    return f"{'line' if len(numbers) == 1 else 'lines'} {some(list(map(str, numbers)), _LINES_OF_A_USE)}"
