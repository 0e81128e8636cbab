"""A project and the operations on it. The tools and the commands are thin layers over this."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Literal, Self

from msgspec.structs import replace

from doclea.arguments import as_text, takes
from doclea.context import explaining, pipeline
from doclea.context.answer import Answer
from doclea.context.cache import AnswerCache, cache_key
from doclea.context.changes import Changes
from doclea.context.evidence import evidence_for
from doclea.context.window import Window
from doclea.errors import ArgumentError, DocleaError
from doclea.files.work_trees import check_work_tree, work_tree_note
from doclea.graph.relations import export_graph
from doclea.indexing.code import Progress
from doclea.indexing.location import find_root, make_private
from doclea.indexing.scheduler import Scheduler
from doclea.indexing.snapshot import Snapshot
from doclea.memory.files.importing import Imported
from doclea.memory.record import Record
from doclea.operations import briefing, memories
from doclea.operations.budget import allocate_budget
from doclea.operations.code import describe_code
from doclea.operations.history import History
from doclea.operations.paths import with_plain_globs, with_work_tree
from doclea.operations.status import status_of
from doclea.operations.storing import Storing
from doclea.operations.window import window_for
from doclea.query import Query, read_query
from doclea.query.conversation import Rewrite, read_turns, standalone_query
from doclea.requests import (
    BriefRequest,
    BudgetRequest,
    ChangesRequest,
    CodeRequest,
    ContextRequest,
    RulesRequest,
    SearchRequest,
    StatusRequest,
    StoreRequest,
    WindowRequest,
)
from doclea.results import Briefing, Budget, Memory, Published, Status, StoredMemory
from doclea.settings import Settings, load_settings


class Project:
    """Every operation first catches up with the disk. Safe to share between threads.

    Bad input raises `DocleaError`, whose message says what to change.
    """

    def __init__(self, root: Path, settings: Settings, scheduler: Scheduler, storing: Storing) -> None:
        """Use `Project.open`."""
        self.root = root
        self.settings = settings
        self._scheduler = scheduler
        self._storing = storing
        self._cache = AnswerCache(settings)

    @classmethod
    def open(
        cls,
        path: str | os.PathLike[str] | None = None,
        *,
        settings: Mapping[str, Any] | None = None,
        background: bool = False,
        progress: Progress | None = None,
    ) -> Self:
        """Open the project at `path`, or the one around the current folder.

        `settings` win over those in files and variables. With `background`, indexing runs on other threads and an
        operation waits for it only a few seconds. `progress` is told each stage's name, work done and total.
        """
        root = find_root(path)
        loaded = load_settings(root, settings)
        make_private(loaded)
        scheduler = Scheduler(root, loaded, background, progress)
        return cls(root, loaded, scheduler, Storing(root, loaded, scheduler, background))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._storing.close()
        self._scheduler.close()

    def scan(self, *, vectors: bool = True, rebuild: bool = False) -> Status:
        """Bring every index up to date. Without `vectors`, stop once words and graphs are ready."""
        self._scheduler.scan(vectors, rebuild)
        return self.status()

    @takes(ContextRequest, include_evidence=True)
    def context(self, request: ContextRequest) -> Answer:
        """Answer a question with code, decisions and their connections, within the token budget."""
        return self.answer(request)[0]

    def answer(self, request: ContextRequest) -> tuple[Answer, Callable[[], Answer]]:
        """For front ends: the answer, and a way to get it with its evidence later."""
        check_work_tree(self.root, request)
        request = request.model_copy(update={"filters": with_plain_globs(request.filters, self.root)})
        timings = pipeline.Timings()
        with timings.stage("rewrite"):
            rewrite = standalone_query(request.query, read_turns(request.messages), self.settings)
            if rewrite.asked != request.query:
                ContextRequest.read({"query": rewrite.asked})
        query = read_query(rewrite.query)
        if review := review_for(self, query, request, rewrite, timings):
            return review, lambda: review
        self._scheduler.prepare(query.summary)
        with timings.stage("freshness"):
            snapshot = self.snapshot()
        if request.explain:  # It rests on more than the cache watches.
            explained, _ = explaining.answer(with_work_tree(snapshot), request, rewrite, self.settings, timings)
            return explained, lambda: explained
        with timings.stage("cache"):
            key = cache_key(request, rewrite) + work_tree_note(self.root).encode("utf-8", "replace")
            # These answers also rest on documents and skipped files, which the cache does not watch.
            is_literal = query.exact or query.phrase or query.key or query.versioned or query.relations
            key += snapshot.texts.version if is_literal else b""
            cached = self._cache.get(key, snapshot)
        if cached:
            metadata = replace(cached.answer.metadata, cache_hit=True, stage_timings=dict(timings))
            hit = Answer(cached.answer.text, metadata, cached.evidence() if request.include_evidence else [])
            return hit, lambda: replace(hit, evidence=cached.evidence())
        answer, retrieval = pipeline.answer(with_work_tree(snapshot), request, rewrite, self.settings, timings)
        if kept := self._cache.put(key, answer, retrieval, request, snapshot):
            return answer, lambda: replace(answer, evidence=kept.evidence())
        later = partial(evidence_for, answer.metadata.effective_query, retrieval.ranking, retrieval.packed)
        return answer, lambda: replace(answer, evidence=answer.evidence or later())

    @takes(BriefRequest)
    def brief(self, request: BriefRequest) -> Briefing:
        """What to know before starting: the project, its rules, recent decisions and the work in progress."""
        return briefing.brief(self.snapshot(vectors=False, wait=request.wait), request, self.settings)

    @takes(RulesRequest)
    def rules_for(self, request: RulesRequest) -> str:
        """Markdown on the rules that govern a file, which need not exist yet. Empty if there are none."""
        return briefing.rules_for(self.snapshot(vectors=False, wait=request.wait), request, self.settings)

    @takes(CodeRequest)
    def code(self, request: CodeRequest) -> str:
        """Markdown on a symbol's definition, callers, callees, implementations or impact."""
        return describe_code(self.snapshot(vectors=False), request, self.settings)

    @takes(ChangesRequest)
    def changes(self, request: ChangesRequest) -> Changes:
        """Review a commit, a branch, a range or, by default, all that differs from the default branch."""
        from doclea.operations import changes

        return changes.changes(self.snapshot(vectors=False), request, self.settings)

    @takes(WindowRequest)
    def window(self, request: WindowRequest) -> Window:
        """An agent's whole prompt, in five sections, each under a hard limit of characters."""
        return window_for(self.snapshot(), request, self.settings)

    @takes(BudgetRequest)
    def allocate_budget(self, request: BudgetRequest) -> Budget:
        """Split a model's context window between system prompt, context, user and response."""
        return allocate_budget(request, self.settings)

    @takes(StoreRequest)
    def store(self, request: StoreRequest) -> StoredMemory:
        """Store a memory or, given an `id`, update the given fields of one."""
        return self._storing.store(request)

    @takes(SearchRequest)
    def search(self, request: SearchRequest) -> list[Memory]:
        """Search memories, documents and commits. With no query, list memories; with an `id`, give that one."""
        return memories.search(self.snapshot(vectors=bool(request.query)), request, self.settings)

    def delete(self, id: str, *, forever: bool = False) -> None:
        """Delete a memory. `restore` brings it back for 30 days, unless it is deleted `forever`."""
        self._scheduler.library.delete(id, forever)
        if forever:
            self._scheduler.purge()
            History(self.root, self.settings.data_dir).forget(id)

    def restore(self, id: str, *, steps: int = 1) -> StoredMemory:
        """Bring back a deleted memory, or the text that its last update replaced. More `steps` go further back."""
        return self._storing.restore(id, steps)

    def export_memories(self, *, personal: bool = False) -> Iterator[dict[str, Any]]:
        """Each memory's content and all its front matter. Personal memories are left out unless asked for."""
        return self._scheduler.library.files.export(personal)

    def import_memories(
        self, memories: str | Iterable[str | Mapping[str, Any]], *, overwrite: bool = False
    ) -> Imported:
        """Store an export, as dictionaries or as JSON Lines: all of it or, if one is bad, none.

        A memory that is newer than its line stays, unless `overwrite`. The result is the number stored, with the
        attributes `created`, `replaced` and `skipped`.
        """
        if not isinstance(memories, Iterable):
            raise DocleaError("Give import_memories the text of JSON Lines, an open file or dictionaries.")
        lines = [memories] if isinstance(memories, str | Mapping) else memories
        return self._storing.import_lines("\n".join(as_text(line).removesuffix("\n") for line in lines), overwrite)

    def publish(self, uri: str, *, name: str | None = None, remove: bool = False) -> Published:
        """Replace what the project has published at `uri` with its memories and documents as they are now."""
        from doclea.operations.publishing import publish

        return publish(self.root, self.settings, uri, name, remove, self._scheduler.progress)

    def export_graph(self, format: Literal["jsonl", "graphml"] = "jsonl", *, guesses: bool = False) -> Iterator[str]:
        """The code graph, in pieces of text to be written one after another."""
        if format not in ("jsonl", "graphml"):
            raise DocleaError("Change format to jsonl or graphml.")
        return export_graph(self.snapshot(vectors=False).graph, format, guesses)

    @takes(StatusRequest)
    def status(self, request: StatusRequest) -> Status:
        """What is indexed and how the cache is doing. It does not wait for an index that is behind."""
        snapshot = self._scheduler.snapshot(vectors=False, wait=False, count_vectors=True)
        if request.clear_cache:
            self._cache.clear()
        return status_of(
            snapshot, self._cache.stats(snapshot), [*self.settings.warnings[:20], *self._scheduler.failures()]
        )

    def records(self) -> Mapping[str, Record]:
        """What the last operation saw of memories, documents and commits. For front ends, as `snapshot` is."""
        return self._scheduler.library.records()

    def snapshot(self, *, vectors: bool = True, wait: bool = True) -> Snapshot:
        """The indexes as they are now, for front ends that look inside the pipeline. Its fields may change."""
        return self._scheduler.snapshot(vectors, wait)


def review_for(
    project: Project, query: Query, request: ContextRequest, rewrite: Rewrite, timings: pipeline.Timings
) -> Answer | None:
    """A question about a change is answered by reviewing it, with no search."""
    if not (_is_about_a_change(query) and request.include_code_graph):
        return None
    from doclea.operations import changes

    with timings.stage("freshness"):
        snapshot = project.snapshot(vectors=False)
    review = changes.answer(snapshot, query, request, rewrite, project.settings, timings, project.changes)
    if review and request.explain:
        raise ArgumentError("explain", "a review of a change ranks nothing, so leave it out.")
    return review


def _is_about_a_change(query: Query) -> bool:
    """An issue that proposes a patch among much else is still an issue."""
    if query.diff:
        return 2 * len(query.diff) > len(query.text) or "changes" in query.intents
    return query.commit is not None or (query.intents == {"changes"} and not query.is_report)
