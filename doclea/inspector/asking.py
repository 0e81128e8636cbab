"""An answer under trial weights, past the cache, with every candidate that was considered for it."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import Field

from doclea.context import explaining, pipeline
from doclea.context.answer import Answer, Evidence
from doclea.context.evidence import evidence_for
from doclea.context.fusion import Ranked
from doclea.context.packing import Packed
from doclea.files.work_trees import texts_with_paths
from doclea.inspector.controls import Trial
from doclea.inspector.marks import LabelsFile, Mark, Marks, Question
from doclea.operations.paths import with_plain_globs, with_work_tree
from doclea.project import review_for
from doclea.query import read_query
from doclea.query.conversation import read_turns, standalone_query
from doclea.requests import ContextRequest
from doclea.settings import MIN_TOKEN_BUDGET
from doclea.tools.capping import within_cap
from doclea.tools.projects import Projects


class Asking(Trial):
    request: ContextRequest
    project: str | None = None
    """With the cap, what the server of a recorded call had."""
    max_answer_tokens: int | None = Field(None, ge=MIN_TOKEN_BUDGET)


def ask(projects: Projects, labels: LabelsFile, given: Mapping[str, Any]) -> dict[str, Any]:
    asking, timings = Asking.read(given), pipeline.Timings()
    project = projects.get(asking.project, texts_with_paths(asking.request))
    with timings.stage("freshness"):
        snapshot = project.snapshot()
    settings = asking.settings(project.root)
    settings = settings.model_copy(update={"max_answer_tokens": asking.max_answer_tokens or settings.max_answer_tokens})
    request = within_cap(settings, asking.request)
    rewrite = standalone_query(request.query, read_turns(request.messages), settings)
    filters = with_plain_globs(request.filters, project.root)
    # A label goes into git, so it holds the turns as they were read, masked, and no path of this machine.
    turns = [{"role": turn.role, "content": turn.text} for turn in rewrite.turns]
    question = Question(query=rewrite.asked, keywords=request.keywords, filters=filters, messages=turns)
    request = request.model_copy(update={"include_evidence": True, "filters": filters})
    query, candidates = read_query(rewrite.query), []
    request = request.model_copy(update={"token_budget": settings.budget(request.token_budget)})
    if not (answer := review_for(project, query, request, rewrite, timings)):
        answer, retrieval = explaining.answer(with_work_tree(snapshot), request, rewrite, settings, timings)
        candidates = _every_candidate(answer, retrieval.ranking)
    return {
        "text": answer.text,
        "metadata": answer.metadata,
        "candidates": candidates,
        "idleTables": ["code", "plain"] if query.is_report else ["report"],
        "explained": next((entry for entry in answer.evidence if entry.explained), None),
        "question": question.written(),
        "marks": labels.marks(question, snapshot),
        "covered": labels.covered(question, snapshot, candidates),
    }


def mark(projects: Projects, labels: LabelsFile, given: Mapping[str, Any]) -> Marks:
    fields = {name: value for name, value in given.items() if name != "project"}
    return labels.mark(Mark.read(fields), projects.get(given.get("project")).snapshot(vectors=False))


def _every_candidate(answer: Answer, ranking: Sequence[Ranked]) -> list[Evidence]:
    """An agent's evidence names only some of those left out."""
    listed, query = {entry.id: entry for entry in answer.evidence}, answer.metadata.effective_query
    return [listed.get(ranked.candidate.id) or evidence_for(query, [ranked], Packed("", 0))[0] for ranked in ranking]
