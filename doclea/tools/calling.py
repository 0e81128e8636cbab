"""The way of a call: check it, choose its project, run it, and then mask, cap and record what goes out."""

import logging
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from doclea.errors import DocleaError, shortened
from doclea.files.work_trees import texts_with_paths
from doclea.operations.budget import allocate_budget
from doclea.requests import BudgetRequest, ChangesRequest, CodeRequest, ContextRequest, SearchRequest, StoreRequest
from doclea.settings import Settings, load_settings
from doclea.text.secrets import mask_credentials, mask_secrets
from doclea.tools.capping import capped, dump
from doclea.tools.catalog import Tool
from doclea.tools.projects import Projects
from doclea.tools.recording import Finished
from doclea.tools.shown import ShownMemories

if TYPE_CHECKING:
    from doclea.project import Project

_ACROSS_PROJECTS = (ContextRequest, SearchRequest, CodeRequest, ChangesRequest)

_log = logging.getLogger(__name__)


def answer_call(
    projects: Projects, shown: ShownMemories, tool: Tool, given: Mapping[str, Any], host: str
) -> tuple[list[str], bool]:
    """The blocks to send, and whether they tell of an error."""
    started, project, problem = time.time_ns(), None, ""
    name, *more_names = projects.names_in(given.get("project"))

    def run(project: "Project", request: object) -> list[str]:
        assert tool.run
        if project.settings.shared and isinstance(request, StoreRequest) and request.scope == "personal":
            raise DocleaError("Leave out scope: this server is shared, so it keeps no personal memories.")
        try:
            return _outgoing(tool.run(project, request), project.settings)
        except DocleaError as error:
            raise DocleaError(_outgoing([shortened(str(error))], project.settings)[0]) from None

    try:
        request = tool.arguments.read({key: value for key, value in given.items() if key != "project"})
        if isinstance(request, BudgetRequest):
            settings = projects.settings(name)
            blocks = _outgoing([dump(allocate_budget(request, settings))], settings)
        else:
            if more_names and not isinstance(request, _ACROSS_PROJECTS):
                raise DocleaError(f"Give {tool.name} one project, of: {', '.join(projects.choices)}.")
            texts, crosses = texts_with_paths(request), bool(projects.choices) and _may_cross(request)
            if more_names or crosses:
                project = projects.group([name, *more_names], texts, crosses)
            else:
                project = projects.get(name, texts)
            blocks = shown.call(run, project, request)
            for other in more_names:
                shown.call(lambda *_: blocks, projects.get(other, texts), request)
    except DocleaError as error:
        problem = shortened(str(error))
    except Exception as error:
        _log.exception("%s failed", tool.name)
        advice = "Try again; if it goes on, run `doclea doctor` or `doclea scan --rebuild`."
        problem = f"{tool.name} failed ({type(error).__name__}: {mask_secrets(str(error))[:300]}). {advice}"
    if problem:
        blocks = _outgoing([problem], Settings())
        with suppress(DocleaError):  # The fault may lie in the settings.
            blocks = _outgoing([problem], projects.settings(name))
    with suppress(DocleaError):
        root = project.root if project else projects.root(name)
        settings = project.settings if project else load_settings(root)
        taken = (time.time_ns() - started) // 10**6
        projects.recorder.add(Finished(root, settings, host, tool.name, given, blocks, bool(problem), started, taken))
    return blocks, bool(problem)


def _may_cross(request: object) -> bool:
    """Whether the answer can lie in another project, as a route's callers do."""
    from doclea.query import read_query

    if isinstance(request, ContextRequest):
        query = read_query(request.query or "")
        return bool(query.relations or query.commit or "changes" in query.intents)
    return isinstance(request, ChangesRequest) or (
        isinstance(request, CodeRequest) and request.relation != "definition"
    )


def _outgoing(blocks: list[str], settings: Settings) -> list[str]:
    """Every result passes here. Text is masked as it is read, so this finds only what stands in a path or the like."""
    blocks[:] = capped([mask_credentials(block.encode("utf-8", "replace").decode()) for block in blocks], settings)
    return blocks
