"""Several projects, asked as one."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import zip_longest
from typing import TypeVar

from msgspec.structs import replace

from doclea.arguments import takes
from doclea.budget.tokens import count_tokens
from doclea.context import pipeline
from doclea.context.across import answer_across
from doclea.context.answer import Answer
from doclea.context.briefing import asks_for_briefing
from doclea.context.changes import Changes, Dependent
from doclea.errors import ArgumentError, DocleaError
from doclea.graph.across.crossings import Member
from doclea.graph.across.dependents import affected
from doclea.graph.across.joined import JoinedTexts, joined_graph
from doclea.graph.changes.symbols import SymbolChange
from doclea.graph.relations import Reporter, describe
from doclea.graph.relations.subjects import subjects_of
from doclea.indexing.snapshot import Snapshot
from doclea.memory.published.reading import PublishedReads
from doclea.memory.record import COMMITS, DOCS, MEMORIES
from doclea.operations import changes, memories
from doclea.operations.paths import in_project, with_plain_globs
from doclea.project import Project, review_for
from doclea.query import Query, read_query
from doclea.query.conversation import Rewrite, read_turns, standalone_query
from doclea.requests import ChangesRequest, CodeRequest, ContextRequest, SearchRequest
from doclea.results import Memory
from doclea.settings import MIN_TOKEN_BUDGET

Result = TypeVar("Result")

_PATHS_NOTE = "Each path starts with its project's name.\n\n"


class ProjectGroup(Project):
    """`context`, `search`, `code` and `changes` answer for all that are `asked`, by the settings of the first.

    Callers and dependents are followed into the other projects too. The group opens and closes none of them.
    """

    def __init__(self, projects: Mapping[str, Project], asked: Sequence[str]) -> None:
        self._projects, self._first = projects, projects[asked[0]]
        self.asked = {name: projects[name] for name in asked}
        super().__init__(self._first.root, self._first.settings, self._first._scheduler, self._first._storing)
        self._count = partial(count_tokens, tokenizer=self.settings.tokenizer)

    def answer(self, request: ContextRequest) -> tuple[Answer, Callable[[], Answer]]:
        if request.explain and len(self.asked) > 1:
            raise ArgumentError("explain", "ask only the project that holds it.")
        if request.explain:
            return self._first.answer(request)
        timings = pipeline.Timings()
        with timings.stage("rewrite"):
            rewrite = standalone_query(request.query, read_turns(request.messages), self.settings)
        query = read_query(rewrite.query)
        if whole := self._review(query, request, rewrite, timings) or self._briefings(query, request):
            return whole, lambda: whole
        with timings.stage("freshness"):
            snapshots = self._searched(vectors=True)
            every = self._snapshots(self._projects) if query.relations else {}
            joined = self._joined(every) if every else None
        if not joined and len(self.asked) == 1:
            return self._first.answer(request)
        each = {
            name: (
                snapshots[name],
                request.model_copy(update={"filters": with_plain_globs(request.filters, project.root)}),
                project.settings,
            )
            for name, project in self.asked.items()
        }
        notes = _pending_notes({name: each for name, each in every.items() if name not in self.asked})
        answer = answer_across(each, rewrite, joined, notes, timings)
        return answer if request.include_evidence else replace(answer, evidence=[]), lambda: answer

    @takes(SearchRequest)
    def search(self, request: SearchRequest) -> list[Memory]:
        found: dict[tuple[str | None, str], Memory] = {}
        snapshots = self._searched(vectors=bool(request.query))
        lists = self._of_each(
            lambda name: [(name, each) for each in memories.search(snapshots[name], request, self.asked[name].settings)]
        )
        for name, memory in (each for row in zip_longest(*lists.values()) for each in row if each):
            owned = replace(memory, project=name) if memory.collection in (MEMORIES, DOCS, COMMITS) else memory
            found.setdefault((owned.project, owned.id), owned)
        return sorted(found.values(), key=lambda memory: -(memory.relevance or 0))[: request.limit]

    @takes(CodeRequest)
    def code(self, request: CodeRequest) -> str:
        is_alone = len(self.asked) == 1
        snapshots = self._snapshots(self.asked if is_alone and request.relation == "definition" else self._projects)
        # An absolute path lies in one of the projects, and a name that only one of those asked has is that one's.
        symbols = {name: in_project(request.symbol, project.root) for name, project in self.asked.items()}
        holders = {
            name: found for name in self.asked if (found := subjects_of(snapshots[name].graph, symbols[name])[0])
        }
        subjects = [(name, subject.main) for name, found in holders.items() for subject in found]
        joined = self._joined(snapshots, even_if_unlinked=not is_alone)
        if joined is None or (is_alone and len(subjects) != 1):
            return str(self._first.code(request))
        symbol = request.symbol
        if len(subjects) == 1:
            [(name, node)] = subjects
            symbol = f"{name}/{node.id}"
        head = "".join([*(f"> {note}\n\n" for note in _pending_notes(snapshots)[:1]), _PATHS_NOTE])
        room = self.settings.budget(request.token_budget) - self._count(head)
        reporter = Reporter(joined.graph, joined.lines, joined)
        return head + describe(reporter, symbol, request.relation, request.depth, room, self._count)

    @takes(ChangesRequest)
    def changes(self, request: ChangesRequest) -> Changes:
        snapshots = self._snapshots(self._projects)
        joined = JoinedTexts.of(_members(snapshots))

        def review(name: str, budget: int) -> Changes:
            own = request.model_copy(update={"token_budget": budget})
            snapshot = _with_pending(snapshots[name], snapshots.values())
            return changes.changes(snapshot, own, self.asked[name].settings, partial(_beyond, joined, name))

        budget = self.settings.budget(request.token_budget)
        if len(self.asked) == 1:
            return review(next(iter(self.asked)), budget)
        reviews = self._of_each(partial(review, budget=budget))
        changed = [name for name, each in reviews.items() if each.symbols or each.left_out] or [next(iter(reviews))]
        share = budget // len(changed) - max(self._count(f"[{name}] \n\n") for name in changed) - 2
        if len(changed) > 1 and share < MIN_TOKEN_BUDGET // 2:
            raise DocleaError(f"{len(changed)} projects have changes. Raise tokenBudget, or name fewer of them.")
        fitting = {n: reviews[n] if self._count(reviews[n].text) <= share else review(n, share) for n in changed}
        return _merged(fitting)

    def snapshot(self, *, vectors: bool = True, wait: bool = True) -> Snapshot:
        """The first project's, which counts the files that are pending in all."""
        first, *others = (project.snapshot(vectors=vectors, wait=wait) for project in self.asked.values())
        return _with_pending(first, [first, *others])

    def _review(
        self, query: Query, request: ContextRequest, rewrite: Rewrite, timings: pipeline.Timings
    ) -> Answer | None:
        review = review_for(self, query, request, rewrite, timings)
        if review and query.diff and len(self.asked) > 1:
            raise DocleaError(f"Ask only the project that this diff is of, one of: {', '.join(self.asked)}.")
        return review

    def _briefings(self, query: Query, request: ContextRequest) -> Answer | None:
        """Each project's, one after another, in equal parts of the budget."""
        if not asks_for_briefing(query):
            return None
        budget = self.settings.budget(request.token_budget)
        if (share := budget // len(self.asked) - 2 * (len(self.asked) > 1)) < MIN_TOKEN_BUDGET:
            raise DocleaError(f"Raise tokenBudget for a briefing on {len(self.asked)} projects, or name fewer of them.")
        own = request.model_copy(update={"token_budget": share})
        answers = {name: project.answer(own)[0] for name, project in self.asked.items()}
        text, parts = "\n\n".join(each.text for each in answers.values()), [each.metadata for each in answers.values()]
        sums = {field: sum(getattr(each, field) for each in parts) for field in ("sections_included", "rag_sections")}
        entries = [(name, entry) for name, each in answers.items() for entry in each.evidence]
        evidence = [replace(entry, rank=rank, project=name) for rank, (name, entry) in enumerate(entries, 1)]
        return Answer(text, replace(parts[0], total_tokens=self._count(text), token_budget=budget, **sums), evidence)

    def _of_each(self, ask: Callable[[str], Result]) -> dict[str, Result]:
        """An id or a revision is in one project only, so a refusal counts only if all refuse."""
        results, refusals = {}, []
        for name in self.asked:
            try:
                results[name] = ask(name)
            except DocleaError as error:
                refusals.append(error)
        if not results:
            raise refusals[0]
        return results

    @staticmethod
    def _snapshots(projects: Mapping[str, Project], vectors: bool = False) -> dict[str, Snapshot]:
        """Side by side, so that a call waits for unfinished indexes once and not once for each."""
        with ThreadPoolExecutor(len(projects)) as threads:
            taken = threads.map(lambda project: project.snapshot(vectors=vectors), projects.values())
            return dict(zip(projects, taken, strict=True))

    def _searched(self, vectors: bool) -> dict[str, Snapshot]:
        """The published collections are the same for all, so the first project alone reads them."""
        snapshots = self._snapshots(self.asked, vectors)
        own = [name for each in snapshots.values() for name in each.library.published.own_projects]
        for at, (name, snapshot) in enumerate(snapshots.items()):
            published = PublishedReads(() if at else snapshot.library.published.collections, own)
            library = dataclasses.replace(snapshot.library, published=published)
            snapshots[name] = dataclasses.replace(snapshot, library=library)
        return snapshots

    def _joined(self, snapshots: Mapping[str, Snapshot], even_if_unlinked: bool = False) -> JoinedTexts | None:
        """The asked projects with those that links tie to them, or may once they are indexed. None if none is."""
        members = _members(snapshots)
        linked = joined_graph(members).linked_with(self.asked) if len(members) > 1 else set(snapshots)
        pending = {name for name, each in snapshots.items() if each.pending_files}
        linked |= pending
        joined = JoinedTexts.of([each for each in members if each.name in linked]) if len(linked) > 1 else None
        return joined if joined and (even_if_unlinked or pending or joined.graph.crossings) else None


def _pending_notes(snapshots: Mapping[str, Snapshot]) -> list[str]:
    return [f"{each.pending_note} ({name})" for name, each in snapshots.items() if each.pending_files]


def _with_pending(snapshot: Snapshot, of: Iterable[Snapshot]) -> Snapshot:
    return dataclasses.replace(snapshot, pending_files=sum(each.pending_files for each in of))


def _members(snapshots: Mapping[str, Snapshot]) -> list[Member]:
    return [Member(name, each.graph, each.lines, each.texts, each.workspace) for name, each in snapshots.items()]


def _beyond(joined: JoinedTexts, name: str, changed: Sequence[SymbolChange], nodes: Sequence[int]) -> list[Dependent]:
    found = affected(joined, name, changed, nodes)
    return [Dependent(*each, project=joined.graph.split(each.path)[0]) for each in found]


def _merged(reviews: Mapping[str, Changes]) -> Changes:
    """Every path then starts with its project's name, as those of other projects' dependents already do."""
    lists = {
        field: [
            entry if getattr(entry, "project", None) else replace(entry, path=f"{name}/{entry.path}")
            for name, review in reviews.items()
            for entry in getattr(review, field)
        ]
        for field in ("symbols", "dependents", "tests", "companions", "memories")
    }
    totals = {
        field: sum(getattr(each, field) for each in reviews.values()) for field in ("broken", "stale", "left_out")
    }
    text = "\n\n".join(f"# [{name}] {review.text.removeprefix('# ')}" for name, review in reviews.items())
    return replace(next(iter(reviews.values())), text=text, **lists, **totals)
