"""The MCP server, and serving it on stdio. The handshake and the list of tools need none of the heavy libraries.

This uses the SDK's low-level server, since its high-level one passes over unknown arguments in silence.
"""

import itertools
import os
import signal
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Any

import anyio
import anyio.to_thread
import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError

from doclea.errors import nearest
from doclea.tools.calling import answer_call
from doclea.tools.catalog import INSTRUCTIONS, TOOLS, Tool
from doclea.tools.hooks import HOOK_TOOL, rules_for_edit
from doclea.tools.host_watch import wait_for_host
from doclea.tools.malloc import limit_arenas, return_freed_memory
from doclea.tools.projects import Projects
from doclea.tools.schemas import flat_schema
from doclea.tools.shown import ShownMemories
from doclea.tools.stdin import RepairedInput

# Loading the libraries would slow the handshake, so it starts after the tools are listed, or after this long.
_START_SECONDS = 1.0
_CLOSING_SECONDS = 3.0
_CALLS_AT_ONCE = 40
# A call this slow has loaded or rebuilt something, and left large temporary arrays behind.
_SLOW_CALL_SECONDS = 0.3
# Quick calls leave less, but it adds up.
_CALLS_BETWEEN_TRIMS = 50

_TOOLS = {tool.name: tool for tool in TOOLS}
_HOOK = types.Tool(
    name=HOOK_TOOL,
    description="For Claude Code's hooks only.",
    input_schema={"type": "object", "properties": {"path": {"type": "string"}}},
    annotations=types.ToolAnnotations(read_only_hint=True),
)
_calls = itertools.count(1)


def offered_tools(read_only: bool) -> list[Tool]:
    return [tool for tool in TOOLS if tool.effect == "reads" or not read_only]


def listed_tools(project_names: Sequence[str] = (), tools: Sequence[Tool] = TOOLS) -> list[types.Tool]:
    def listed(tool: Tool) -> types.Tool:
        schema = flat_schema(tool.arguments)
        if tool.run:
            choices = (
                f"{', '.join(project_names)}; several with commas; * for all; or a work tree"
                if project_names
                else "A work tree"
            )
            described = {"description": f"{choices}'s path"} if tool is TOOLS[0] else {}
            schema["properties"]["project"] = {"type": "string", **described}
        if project_names and tool.run:
            schema["required"] = [*schema.get("required", []), "project"]
        hints = types.ToolAnnotations(read_only_hint=tool.effect == "reads", open_world_hint=False)
        if tool.effect != "reads":
            hints.destructive_hint = tool.effect == "overwrites"
        meta = {"anthropic/alwaysLoad": True} if tool.name == "doclea_context" else None
        return types.Tool(
            name=tool.name, description=tool.description, input_schema=schema, annotations=hints, _meta=meta
        )

    return [listed(tool) for tool in tools]


def call_tool(
    projects: Projects, shown: ShownMemories, name: str, given: dict[str, Any], host: str = ""
) -> types.CallToolResult:
    started = time.monotonic()
    with projects.recorder.answering():
        blocks, is_error = answer_call(projects, shown, _TOOLS[name], given, host)
    if time.monotonic() - started > _SLOW_CALL_SECONDS or next(_calls) % _CALLS_BETWEEN_TRIMS == 0:
        in_background(return_freed_memory)
    content: list[types.ContentBlock] = [types.TextContent(type="text", text=block) for block in blocks]
    return types.CallToolResult(content=content, is_error=is_error)


def build_server(
    projects: Projects,
    tools: Sequence[Tool],
    shown_to: Callable[[ServerRequestContext[Any, Any]], ShownMemories],
    on_listed: Callable[[], None] = lambda: None,
) -> Server[Any]:
    """`shown_to` gives what the client of a request has read."""
    limit_arenas()
    names = [tool.name for tool in tools]
    # The streams are served by the default pool of threads, and would stall if calls could fill it.
    calls = anyio.CapacityLimiter(_CALLS_AT_ONCE)
    # Only Claude Code sets this variable, and no other host should pay for the hooks' tool.
    for_hooks = [_HOOK] if "CLAUDE_PROJECT_DIR" in os.environ else []

    async def on_list_tools(*_: object) -> types.ListToolsResult:
        listed = listed_tools(projects.choices, tools)
        on_listed()
        return types.ListToolsResult(tools=listed + for_hooks)

    async def on_call_tool(
        context: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        given, client = call.arguments or {}, context.session.client_params
        if call.name == HOOK_TOOL:
            work = partial(_call_hook, projects, given)
        elif call.name in names:
            host = client.client_info.name if client else ""
            work = partial(call_tool, projects, shown_to(context), call.name, given, host)
        elif call.name in _TOOLS:
            raise MCPError(types.INVALID_PARAMS, f"This server is read-only, so it has no {call.name}.")
        else:
            message = f"Unknown tool {call.name[:80]!r}; did you mean {nearest(call.name, names)[0]!r}?"
            raise MCPError(types.INVALID_PARAMS, message)
        # A cancelled call gives up its place at once. The thread's own limiter is held until the thread ends.
        async with calls:
            return await anyio.to_thread.run_sync(work, abandon_on_cancel=True, limiter=anyio.CapacityLimiter(1))

    return Server(
        "doclea",
        version=metadata.version("doclea"),
        instructions=INSTRUCTIONS,
        on_list_tools=on_list_tools,
        on_call_tool=on_call_tool,
    )


def _call_hook(projects: Projects, given: dict[str, Any]) -> types.CallToolResult:
    text = rules_for_edit(projects.holding, given.get("path"))
    return types.CallToolResult(content=[types.TextContent(type="text", text=text)])


def serve(paths: Sequence[Path], read_only: bool = False) -> None:
    """Serve until the host closes the stream or dies. It does not return."""
    projects, shown, listed = Projects(paths), ShownMemories(), threading.Event()
    server = build_server(projects, offered_tools(read_only), lambda _: shown, listed.set)

    def start() -> None:
        if listed.wait(_START_SECONDS):
            time.sleep(0.02)  # For the list to reach the host.
        projects.start()

    async def run() -> None:
        async with stdio_server(RepairedInput()) as (reading, writing):
            in_background(start)
            await server.run(reading, writing, server.create_initialization_options())
            close_and_exit(projects)

    parent = os.getppid()
    in_background(lambda: _exit_with(parent, projects))
    # Ctrl+C ends it at once, as SIGTERM does.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        anyio.run(run)
    except* OSError:
        pass  # The host no longer reads.
    close_and_exit(projects)


def _exit_with(parent: int, projects: Projects) -> None:
    """A dead host's end of the pipe can stay open in its other children, so the end of input is not enough."""
    wait_for_host(parent)
    close_and_exit(projects)


def close_and_exit(projects: Projects) -> None:
    """Every write is atomic, so there is no need to wait for a download or a long scan."""
    in_background(projects.close).join(_CLOSING_SECONDS)
    os._exit(0)


def in_background(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread
