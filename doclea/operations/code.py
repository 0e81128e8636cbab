"""A symbol's definition, callers, callees, implementations or impact."""

from functools import partial

from doclea.budget.tokens import count_tokens, tokens_at_most
from doclea.errors import DocleaError
from doclea.files.work_trees import check_work_tree, work_tree_note
from doclea.graph.relations import Reporter, describe
from doclea.indexing.code import CodeView
from doclea.requests import CodeRequest
from doclea.settings import Settings


def describe_code(code: CodeView, request: CodeRequest, settings: Settings) -> str:
    check_work_tree(code.root, request)
    budget, tokenizer = settings.budget(request.token_budget), settings.tokenizer
    note = f"> {code.pending_note}\n\n" if code.pending_files else ""
    if (tree := work_tree_note(code.root)) and count_tokens(note + tree, tokenizer) < budget // 2:
        note += f"{tree}\n\n"
    room = budget - count_tokens(note, tokenizer) if note else budget
    reporter = Reporter(code.graph, code.lines, code.texts)
    count = partial(tokens_at_most, limit=room, tokenizer=tokenizer)
    try:
        return note + describe(reporter, request.symbol, request.relation, request.depth, room, count)
    except DocleaError as error:
        raise DocleaError(f"{code.pending_note} {error}".strip()) from None
