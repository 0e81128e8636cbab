"""The commas, semicolons and parentheses that change nothing."""

from doclea.graph.anchors.tokens.groups import Group, Item, is_block, is_operand
from doclea.graph.anchors.tokens.lexer import C_LIKE, NEEDS_SEMICOLONS
from doclea.graph.anchors.tokens.statements import BLOCK, END

_HAS_ONE_TUPLES = frozenset({"python", "rust"})

# How tightly the operators bind on which the languages agree. At 0 stands what ends an expression.
_BINDING = {
    token: strength
    for strength, tokens in enumerate(
        (
            "( ) [ ] { } , ; = += -= *= /= %= |= &= => -> return assert throw raise while elif del case "
            f"{END} {BLOCK}",
            "? : if else for lambda yield := ??",
            "|| or",
            "&& and",
            "not",
            "== != === !== < > <= >= in is instanceof",
            "+ -",
            "* / // %",
        )
    )
    for token in tokens.split()
}
_COMPARISON = _BINDING["=="]
_ATOM = len(_BINDING)
_CASTS = frozenset({"as", "satisfies"})
_WORD_OPERATORS = _CASTS | {"await", "new", "typeof", "void", "delete", "function"}
_BEFORE_A_BARE_TUPLE = ("=", "return", "yield", "del", "for", "with", "import", BLOCK)
_HEADS = frozenset({"if", "?", ":", "else", "yield", "for", "with", "import", "...", "of"})
_BEFORE_A_GROUP = frozenset({"await", "typeof", "with", "import", "...", "of"})


def without_idle_punctuation(group: Group, language: str | None) -> list[Item]:
    """A group's items, each inner group between its brackets unless those change nothing."""
    items, result = group.items, list[Item]()
    for at, item in enumerate(items):
        before = items[at - 1] if at else "("
        after = items[at + 1] if at + 1 < len(items) else ")"
        if isinstance(item, Group):
            is_method = at > 1 and items[at - 2] in (".", "?.")
            is_condition = language in C_LIKE and before in ("if", "for", "while")
            is_grouping = item.opener == "(" and _opens_expression(before) and not (is_method or is_condition)
            is_subscript = item.opener == "[" and language == "python" and not _opens_expression(before)
            is_tuple = is_subscript or (is_grouping and language in _HAS_ONE_TUPLES and before != "import")
            if item.items[-1:] == [","] and not (is_tuple and item.items.count(",") == 1):
                item.items.pop()
            is_lone_parameter = item.opener == "(" and after == "=>" and len(item.items) == 1
            is_idle = is_lone_parameter or (is_grouping and _is_idle(item, before, after, group.opener, language))
            result += [item] if is_idle else [item.opener, item, ")"]
        elif (item == "|" and before in ("=", ":", "(", "<", ",", "=>", "?", "extends", "as")) or (
            item == "," and after in (">", "{")
        ):  # A union that is wrapped gains a bar in front.
            continue
        elif item != ";" or group.opener == "(" or language in NEEDS_SEMICOLONS:
            result.append(item)
    return result


def _opens_expression(before: Item) -> bool:
    """Otherwise a bracket holds the arguments of a call."""
    return isinstance(before, str) and (before in _BINDING or before in _BEFORE_A_GROUP) and before != ">"


def _is_idle(group: Group, before: Item, after: Item, outer: str, language: str | None) -> bool:
    """Whether what is inside binds more tightly than what is on either side."""
    if not group.items or after == "=>":
        return False
    # A word after the bracket starts the next statement.
    starts_anew = isinstance(after, str) and after.isidentifier() and after not in _BINDING and after not in _CASTS
    right = 0 if starts_anew or after in (":", "for", "if") or is_block(after) else _strength(after, _ATOM - 1)
    is_head = before in _HEADS or (before == "in" and after == BLOCK)
    left = 0 if is_head else _strength(before, _ATOM - 1)
    if "," in group.items:
        return language == "python" and not outer and before in _BEFORE_A_BARE_TUPLE and (right == 0 or after == "in")
    inside = min(map(_inner_strength, group.items))
    if after in ("for", "if") and inside <= 1 and language == "python":
        return after == "for" and "for" not in group.items
    if "for" in group.items and language == "python" and (before, after, outer) != ("(", ")", "("):
        return False
    return inside > left and (inside > right or inside == right > _COMPARISON or inside == right in (2, 3))


def _strength(item: Item, unknown: int) -> int:
    return _BINDING.get(item, unknown) if isinstance(item, str) else unknown


def _inner_strength(item: Item) -> int:
    if isinstance(item, Group) or item in (".", "?.", "::"):
        return _ATOM
    is_atom = is_operand(item) and item not in _WORD_OPERATORS
    return max(1, _BINDING.get(item, _ATOM if is_atom else _ATOM - 2 if item in ("!", "await") else 1))
