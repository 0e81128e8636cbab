"""A symbol's definition, callers, callees, implementations or impact."""

from functools import partial

from doclea.budget.tokens import count_tokens
from doclea.errors import DocleaError
from doclea.files.work_trees import check_work_tree, work_tree_note
from doclea.graph.relations import Reporter, describe
from doclea.indexing.code import CodeView
from doclea.requests import CodeRequest
from doclea.settings import Settings


def describe_code(code: CodeView, request: CodeRequest, settings: Settings) -> str:
    check_work_tree(code.root, request)
    count, budget = partial(count_tokens, tokenizer=settings.tokenizer), settings.budget(request.token_budget)
    note = f"> {code.pending_note}\n\n" if code.pending_files else ""
    if (tree := work_tree_note(code.root)) and count(note + tree) < budget // 2:
        note += f"{tree}\n\n"
    reporter = Reporter(code.graph, code.lines, code.texts)
    try:
        return note + describe(reporter, request.symbol, request.relation, request.depth, budget - count(note), count)
    except DocleaError as error:
        raise DocleaError(f"{code.pending_note} {error}".strip()) from None
