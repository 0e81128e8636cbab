"""The braces around a single statement, which formatters add and remove."""

from itertools import groupby, pairwise

from doclea.graph.anchors.tokens.groups import Group, Item, is_block, is_operand
from doclea.graph.anchors.tokens.lexer import C_LIKE, NEEDS_SEMICOLONS

_HEADS = frozenset({"if", "elseif", "for", "foreach", "while"})
_INFIX = frozenset({"in", "instanceof", "as", "satisfies", "is", "to"})
_PREFIX = _INFIX | {"return", "throw", "new", "await", "yield", "typeof", "void", "delete", "async", "function"}


def without_idle_braces(items: list[Item], language: str | None) -> list[Item]:
    result: list[Item] = []
    pending = items[::-1]
    while pending:
        item, after = pending.pop(), pending[-1] if pending else ""
        if not isinstance(item, Group) or item.opener != "{" or not result:
            result.append(item)
        elif language == "rust" and result[-1] in ("=>", "|", "||"):
            if result[-1] == "=>" and after != ",":
                pending.append(",")
            if (expression := _rust_expression(item.items)) is None:
                result.append(item)
            else:
                pending += reversed(expression)
        elif language in C_LIKE and _ends_in_head(result) and _is_idle(item.items, after, language):
            pending += reversed(item.items)
        else:
            result.append(item)
    return result


def _rust_expression(body: list[Item]) -> list[Item] | None:
    """The body of a match arm or a closure, as it is written when it fits on its line."""
    if body[:1] in (["return"], ["break"], ["continue"]) and body[-1] == ";":
        body = body[:-1]
    return body if body and ";" not in body else None


def _ends_in_head(items: list[Item]) -> bool:
    return items[-1] in ("else", "do") or (len(items) > 1 and _is_head(items[-2], items[-1]))


def _is_head(keyword: Item, condition: Item) -> bool:
    return keyword in _HEADS and isinstance(condition, Group) and condition.opener == "("


def _is_idle(body: list[Item], after: Item, language: str | None) -> bool:
    if not body or (after in ("else", "elseif") and body[0] in _HEADS):  # The `else` might go to an inner `if`.
        return False
    branches = (list(branch) for is_else, branch in groupby(body, lambda item: item == "else") if not is_else)
    return all(_is_one_statement(branch, language) for branch in branches)


def _is_one_statement(items: list[Item], language: str | None) -> bool:
    start = 0
    while start + 1 < len(items) and _is_head(items[start], items[start + 1]):
        start += 2
    for one, other in pairwise(item for item in items[start:] if item not in ("++", "--")):
        if one == ";" or (is_block(one) and other not in (";", ".")):
            return False
        # Where semicolons are optional, an operand straight after another starts a statement.
        is_adjacent = is_operand(one) and one not in _PREFIX and isinstance(other, str) and is_operand(other)
        if is_adjacent and other not in _INFIX and language not in NEEDS_SEMICOLONS:
            return False
    return True
