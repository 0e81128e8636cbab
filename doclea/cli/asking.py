"""The commands that answer."""

from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from doclea.cli.console import (
    JsonOption,
    ProjectOption,
    ProjectsOption,
    numbers,
    opened,
    opened_code,
    opened_together,
    pairs,
    read_objects,
    show,
    show_json,
    show_table,
    text_or_input,
    warn,
)
from doclea.cli.filters import Collections, Importance, Keywords, Tags, Type
from doclea.errors import DocleaError
from doclea.files.work_trees import texts_with_paths
from doclea.results import as_json
from doclea.settings import load_settings
from doclea.text.markdown import one_line

if TYPE_CHECKING:
    from doclea.context.answer import Answer, Evidence
    from doclea.requests import ContextRequest

_Budget = Annotated[int | None, Option("--budget", "--token-budget", help="The most tokens that the answer may take.")]
_LimitOptions = Annotated[str | None, Option(help="A JSON object; see docs/budgets.md.")]
_BAR_WIDTH = 30


def context(
    query: Annotated[str | None, Argument(help="A question, symbol, path or issue; - reads it from stdin.")] = None,
    keyword: Keywords = None,
    budget: _Budget = None,
    template: Annotated[Literal["default", "compact", "detailed"], Option(help="How much to show.")] = "default",
    evidence: Annotated[bool, Option("--evidence", help="Add why each piece was chosen or left out.")] = False,
    explain: Annotated[str | None, Option(help="Say why this path, symbol or memory id is left out.")] = None,
    code_graph: Annotated[bool, Option(help="Include code.")] = True,
    graphrag: Annotated[bool, Option(help="Include insights from the entity graph.")] = True,
    type: Type = None,
    tag: Tags = None,
    min_importance: Importance = None,
    collection: Collections = None,
    stale: Annotated[bool | None, Option("--stale/--no-stale", help="Only stale memories, or none.")] = None,
    path: Annotated[list[str] | None, Option(help="Only code and docs under this glob.")] = None,
    exclude_path: Annotated[list[str] | None, Option(help="No code or docs under this glob.")] = None,
    language: Annotated[list[str] | None, Option(help="Only code in this language.")] = None,
    messages: Annotated[Path | None, Option(help="A JSON file of earlier turns, {role, content}.")] = None,
    web_results: Annotated[Path | None, Option(help="A JSON file of {title, url, content}.")] = None,
    dynamic_limits: Annotated[bool, Option(help="Fit the number of sections to the budget and the question.")] = True,
    dynamic_limit_options: _LimitOptions = None,
    verbose: Annotated[bool, Option("--verbose", help="Show the messages read, the query used and the hits.")] = False,
    project: ProjectsOption = None,
    json: JsonOption = False,
) -> None:
    """Answer a question with code, decisions and their connections. Scans first if needed."""
    from doclea.requests import ContextRequest

    filters = {"type": type, "tags": tag, "min_importance": min_importance, "collections": collection, "stale": stale}
    request = ContextRequest.read(
        {
            "query": text_or_input(query),
            "keywords": keyword,
            "token_budget": budget,
            "template": template,
            "include_code_graph": code_graph,
            "include_graph_rag": graphrag,
            "include_evidence": True,
            "explain": explain,
            "filters": filters | {"paths": path, "exclude_paths": exclude_path, "languages": language},
            "messages": read_objects(messages),
            "web_results": read_objects(web_results),
            "enable_dynamic_limits": dynamic_limits,
            "dynamic_limit_options": dynamic_limit_options,
        }
    )
    with opened_together(project, about=texts_with_paths(request)) as opened_project:
        answer = opened_project.context(**request.model_dump())
    if verbose:
        _explain(answer, request, opened_project.root)
    if json:
        show_json(answer)
    else:
        show(answer.text)
        if evidence:
            _show_evidence(answer)
        for entry in (each for each in answer.evidence if each.explained):
            _show_explained(entry, next(each for each in answer.evidence if each.source == entry.source))


def _explain(answer: "Answer", request: "ContextRequest", root: Path) -> None:
    from doclea.query.conversation import read_turns, standalone_query

    metadata, local = answer.metadata, load_settings(root, {"rewrite": "local"})
    turns = standalone_query(request.query, read_turns(request.messages), local).turns
    warn(f"Messages read: {metadata.rewrite.messages_read}")
    for turn in turns[: metadata.rewrite.messages_read]:
        warn(f"  {turn.role}: {one_line(turn.text, 100)}")
    fallback = f"; {metadata.rewrite.fallback}" if metadata.rewrite.fallback else ""
    warn(f"Query used ({metadata.rewrite.method}{fallback}): {one_line(metadata.effective_query, 500)}")
    names = {"kag": "code", "graphrag": "entities", "web": "web"}
    relevant = (entry for entry in answer.evidence if entry.exclusion_reason != "low_relevance")
    hits = Counter(entry.memory.collection if entry.memory else names[entry.source] for entry in relevant)
    warn(f"Hits: {', '.join(f'{name} {hits[name]}' for name in dict.fromkeys(('memories', 'docs', 'commits', *hits)))}")
    warn(f"Limits: {metadata.limits.reasoning}\n")


def _show_explained(entry: "Evidence", best: "Evidence") -> None:
    show(f"\n{entry.id}, rank {entry.rank}: {entry.reason}")
    if best is not entry and entry.signals:
        names = best.signals | entry.signals
        rows = [(name, *(f"{each.signals.get(name, 0):.2f}" for each in (entry, best))) for name in names]
        show("")
        show_table(
            ("Signal", "It", best.title), [("relevance", f"{entry.relevance:.2f}", f"{best.relevance:.2f}"), *rows]
        )


def _show_evidence(answer: "Answer") -> None:
    metadata = answer.metadata
    show(f"\n{metadata.total_tokens:,} of {metadata.token_budget:,} tokens, by the {metadata.route} route\n")
    rows = [(e.rank, e.source, f"{e.relevance:.2f}", e.tokens, one_line(e.id, 70), e.reason) for e in answer.evidence]
    show_table(("Rank", "Source", "Relevance", "Tokens", "Id", "Reason"), rows)


def brief(budget: _Budget = None, project: ProjectOption = None, json: JsonOption = False) -> None:
    """What to know before starting: the project, its rules, recent decisions and the work in progress."""
    with opened(project) as opened_project:
        briefing = opened_project.brief(budget)
    show_json(briefing) if json else show(briefing.text)


def code(
    symbol: Annotated[str, Argument(help="A name, a qualified name, or path:line.")],
    relation: Annotated[
        Literal["definition", "callers", "callees", "implementations", "impact"], Option(help="What to show.")
    ] = "definition",
    depth: Annotated[int | None, Option(help="How many steps to follow.")] = None,
    budget: _Budget = None,
    project: ProjectsOption = None,
    json: JsonOption = False,
) -> None:
    """Show a symbol's definition, callers, callees, implementations or impact."""
    from doclea.operations.code import describe_code
    from doclea.requests import CodeRequest

    request = CodeRequest.read({"symbol": symbol, "relation": relation, "depth": depth, "token_budget": budget})
    if project and len(project) > 1:
        with opened_together(project, about=[symbol]) as group:
            text = group.code(request)
    else:
        with opened_code(project[0] if project else None, about=[symbol]) as (view, settings):
            text = describe_code(view, request, settings)
    show_json({"text": text}) if json else show(text)


def window(
    query: Annotated[str, Option(help="What to retrieve for.")],
    instructions: Annotated[str, Option(help="How the agent is to work.")] = "",
    goal: Annotated[str, Option(help="What it is to achieve.")] = "",
    memory: Annotated[list[str] | None, Option(help="KEY=VALUE, most important first.")] = None,
    tool_output: Annotated[list[str] | None, Option(help="NAME=TEXT, oldest first.")] = None,
    thread: Annotated[str | None, Option(help="Keep the pairs under this name for later calls.")] = None,
    limit: Annotated[list[str] | None, Option(help="SECTION=CHARACTERS.")] = None,
    verbose: Annotated[bool, Option("--verbose", help="Add a bar of each section's use.")] = False,
    project: ProjectOption = None,
    json: JsonOption = False,
) -> None:
    """Build a whole prompt in five sections, each under a hard limit."""
    with opened(project) as opened_project:
        result = opened_project.window(
            query,
            instructions=instructions,
            goal=goal,
            memory=dict(pairs("--memory", memory)),
            tool_outputs=[{"name": name, "output": text} for name, text in pairs("--tool-output", tool_output)],
            thread=thread,
            limits=numbers("--limit", limit),
        )
    show_json({"text": result.text, **result.model_dump()}) if json else show(result.text)
    for section in result.sections if verbose else ():
        used = len(section.text) / max(1, section.limit)
        colour = "green" if used < 0.7 else "yellow" if used < 0.95 else "red"
        bar = typer.style(("█" * round(used * _BAR_WIDTH)).ljust(_BAR_WIDTH, "░"), fg=colour)
        typer.echo(f"{section.label:<13}{bar} {len(section.text)}/{section.limit}", err=True)


def budget(
    model: Annotated[str | None, Option(help="A model's name.")] = None,
    total_tokens: Annotated[int | None, Option(help="The size of the window. It wins over --model.")] = None,
    preset: Annotated[str, Option(help="balanced, contextHeavy, conservative or chat.")] = "balanced",
    override: Annotated[list[str] | None, Option(help="CATEGORY=TOKENS.")] = None,
    query: Annotated[str | None, Option(help="Adds the limits that suit this question.")] = None,
    dynamic_limit_options: _LimitOptions = None,
    project: ProjectOption = None,
    json: JsonOption = False,
) -> None:
    """Split a model's context window between system prompt, context, user and response."""
    from doclea.indexing.location import find_root
    from doclea.operations.budget import allocate_budget
    from doclea.requests import BudgetRequest

    root = find_root(project) if project else None
    with suppress(DocleaError):
        root = root or find_root()
    arguments = {"model": model, "total_tokens": total_tokens, "preset": preset, "query": query}
    extras = {"overrides": numbers("--override", override), "dynamic_limit_options": dynamic_limit_options}
    result = allocate_budget(BudgetRequest.read(arguments | extras), load_settings(root))
    if json:
        return show_json(result)
    parts = as_json(result)
    show_table(("Part", "Tokens"), [(name, parts[name]) for name in ("system", "context", "user", "response", "total")])
    if result.limits:
        show(f"\n{result.limits.reasoning}")
    return None
