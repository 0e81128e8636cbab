"""What an agent is told without asking: the briefing, and the rules of a file."""

import posixpath
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from doclea.budget.tokens import count_tokens
from doclea.context import briefing
from doclea.context.retrievers.rag import record_filter
from doclea.context.retrievers.rules import file_rules
from doclea.indexing.snapshot import Snapshot
from doclea.memory.index.filters import record_test
from doclea.memory.record import Record
from doclea.operations.paths import in_project, with_plain_globs
from doclea.requests import BriefRequest, Filters, RulesRequest
from doclea.results import Briefing
from doclea.settings import Settings


def brief(snapshot: Snapshot, request: BriefRequest, settings: Settings) -> Briefing:
    count = partial(count_tokens, tokenizer=settings.tokenizer)
    budget = settings.budget(request.token_budget)
    briefed = briefing.brief(snapshot, _outside(snapshot, request.exclude_paths), budget, count)
    return Briefing(briefed.text, count(briefed.text), list(briefed.lines))


def rules_for(snapshot: Snapshot, request: RulesRequest, settings: Settings) -> str:
    path = posixpath.normpath(in_project(request.path, snapshot.root).replace("\\", "/"))
    if Path(path).is_absolute() or path.partition("/")[0] == "..":
        return ""
    count = partial(count_tokens, tokenizer=settings.tokenizer)
    budget = settings.budget(request.token_budget)
    return file_rules(snapshot, path, _outside(snapshot, request.exclude_paths), budget, count)


def _outside(snapshot: Snapshot, globs: Sequence[str]) -> Callable[[Record], bool]:
    return record_test(record_filter(with_plain_globs(Filters(exclude_paths=list(globs)), snapshot.root), snapshot))
