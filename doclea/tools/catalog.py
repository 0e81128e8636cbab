"""The tools: what an agent is told of each, and how a project's result becomes text."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from doclea import requests
from doclea.arguments import Arguments
from doclea.errors import DocleaError
from doclea.files.work_trees import work_tree_note, work_trees
from doclea.results import as_json
from doclea.tools.capping import Room, dump, trimmed, within_cap
from doclea.tools.evidence import evidence_block

if TYPE_CHECKING:
    from doclea.context.answer import Answer
    from doclea.project import Project

INSTRUCTIONS = (
    "Doclea knows this project's code, call graph, docs, commits and decisions. Call doclea_context before grep or "
    "reading files to find where or how something is done, or why. Always pass keywords: your guesses at the words "
    "and identifiers in the code. Use doclea_code for callers and impact before you change a symbol, and "
    "doclea_changes after. Keep the reason for a decision or fix with doclea_store."
)

# A search lists at most this many, and a memory asked for by its id gives the rest.
_MAX_RESULTS = 50
_LISTED_FIELDS = {"id", "title", "type", "tags", "importance", "path", "collection", "status", "stale", "relevance"}
_LISTED_FIELDS |= {"project", "commit"}


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    arguments: type[Arguments]
    run: Callable[["Project", Any], list[str]] | None
    """Takes the validated request and gives the text blocks. None for the one tool that needs no project."""
    effect: Literal["reads", "adds", "overwrites"] = "reads"
    """The most that it can do to the user's data. Hosts ask for approval by this."""


class PagedSearch(requests.SearchRequest):
    offset: int = Field(default=0, ge=0, description="With id: a nextOffset")


class Answered(list[str]):
    """The blocks of an answer, and a way to get it with its evidence later."""

    def __init__(self, blocks: list[str], explained: Callable[[], "Answer"]) -> None:
        super().__init__(blocks)
        self.explained = explained


def _context(project: "Project", request: requests.ContextRequest) -> list[str]:
    answer, explained = project.answer(within_cap(project.settings, request))
    if not request.include_evidence:
        return Answered([answer.text], explained)
    return Answered([answer.text, evidence_block(answer, Room(project.settings, after=answer.text))], explained)


def _search(project: "Project", request: PagedSearch) -> list[str]:
    if request.offset and request.id is None:
        raise DocleaError("Give offset only with the id of a memory. For more results, raise limit.")
    limit, room = min(request.limit, _MAX_RESULTS), Room(project.settings)
    memories = project.search(request.model_copy(update={"limit": limit + 1}))
    if request.id is not None:
        return [_page(as_json(memories[0]) | _tree(project), request.offset, room)]
    results = [
        trimmed({name: each for name, each in as_json(memory).items() if name in _LISTED_FIELDS and each is not None})
        | {"content": memory.excerpt, "isCut": memory.excerpt != memory.content.strip()}
        | ({"anchors": as_json([each for each in memory.anchors if each.status != "fresh"])} if memory.stale else {})
        for memory in memories[:limit]
    ]
    snapshot = project.snapshot(vectors=False, wait=False)
    pending = " ".join([snapshot.pending_note, *snapshot.library.published.notes]).strip()
    notes = ({"note": pending} if pending else {}) | _tree(project)

    def listed(shown: list[dict[str, Any]]) -> str:
        return dump({"results": shown, "hasMore": len(memories) > len(shown)} | notes)

    count = room.most(len(results), lambda count: listed(results[:count]))
    if results and not count:
        return [listed([room.fields(results[0] | {"content": "", "isCut": True}, lambda first: listed([first]))])]
    return [listed(results[:count])]


def _page(memory: dict[str, Any], offset: int, room: Room) -> str:
    """As much of the text from `offset` as fits. The other fields may take half of the room."""
    content = memory["content"]
    if offset > len(content):
        raise DocleaError(f"Lower offset: the memory has {len(content):,} characters.")
    if room.holds(whole := dump(memory | {"content": content[offset:]})):
        return whole
    fields = room.fields(memory | {"content": "", "nextOffset": len(content)}, lambda fewer: 2 * dump(fewer))
    fields.pop("nextOffset", None)

    def page(length: int) -> str:
        end = offset + length
        return dump(fields | {"content": content[offset:end]} | ({"nextOffset": end} if end < len(content) else {}))

    return page(max(1, room.most(len(content) - offset, page)))


def _window(project: "Project", request: requests.WindowRequest) -> list[str]:
    """Over the cap, the longest sections are given lower limits. The work tree is named apart from the prompt."""
    from doclea.context.window import DEFAULT_LIMITS

    room, window = Room(project.settings), project.window(request)

    def cut(length: int) -> str:
        return "\n\n".join(f"{each.label}: {each.text[:length]}" for each in window.sections)

    note = work_tree_note(project.root)

    while not room.holds(window.text + note) and (longest := max(len(each.text) for each in window.sections)):
        most = min(room.most(longest, cut), longest * 9 // 10)
        limits = {name: min(each.limit, most) for name, each in zip(DEFAULT_LIMITS, window.sections, strict=True)}
        window = project.window(request.model_copy(update={"limits": limits}))
    return [window.text, *filter(None, [note])]


def _tree(project: "Project") -> dict[str, str]:
    return {"workTree": str(project.root)} if work_trees(project.root) else {}


def _delete(project: "Project", request: requests.DeleteRequest) -> list[str]:
    project.delete(request.id)
    return [dump({"id": request.id, "deleted": True})]


TOOLS = (
    Tool(
        "doclea_context",
        "Answer a question about this project with the relevant code, the decisions behind it and how they connect, "
        "within a token budget. Use it first: unlike grep it finds code by meaning, knows callers, and knows why. "
        "Always pass keywords. Quoted code is what is on disk now.",
        requests.ContextRequest,
        _context,
    ),
    Tool(
        "doclea_code",
        "A symbol's definition, callers, callees, implementations, or impact (what depends on it, and which tests "
        "reach it). Unlike grep it follows imports and types, and tells known calls from possible ones.",
        requests.CodeRequest,
        lambda project, request: [project.code(request)],
    ),
    Tool(
        "doclea_changes",
        "Review a change before you finish it: what it breaks, tests to run, forgotten files, decisions that apply.",
        requests.ChangesRequest,
        lambda project, request: [project.changes(request).text],
    ),
    Tool(
        "doclea_store",
        "Remember a decision, fix or convention with its reason, when the code alone would not tell the next reader. "
        "It is saved as Markdown in the repository. If similar memories are reported, update or supersede them.",
        requests.StoreRequest,
        lambda project, request: [dump(trimmed(as_json(project.store(request))) | _tree(project))],
        # A text that it replaces can be restored. Marked destructive, it would be cancelled under `codex exec`.
        effect="adds",
    ),
    Tool(
        "doclea_search",
        "Search memories, docs and commits by meaning, which grep cannot; no code. filters alone lists; id alone gives "
        "one memory.",
        PagedSearch,
        _search,
    ),
    Tool("doclea_delete", "Delete a memory that is wrong.", requests.DeleteRequest, _delete, effect="overwrites"),
    Tool(
        "doclea_window",
        "Build a whole prompt (instructions, goal, memory, retrieval, tool outputs) under hard character limits.",
        requests.WindowRequest,
        _window,
        effect="adds",
    ),
    Tool(
        "allocate_budget",
        "Split a model's context window into token budgets. Its context part is a tokenBudget for doclea_context.",
        requests.BudgetRequest,
        None,
    ),
    Tool(
        "doclea_status",
        "Index progress, skipped files and cache statistics. Check it when an answer seems to miss something.",
        requests.StatusRequest,
        lambda project, request: [dump(project.status(request))],
    ),
)
