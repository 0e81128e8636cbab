"""Tokens nested by their brackets. Nothing here recurses, since brackets may nest to any depth."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

OPENERS, CLOSERS = frozenset("([{"), frozenset(")]}")


@dataclass(eq=False)
class Group:
    """A pair of brackets and what is between them."""

    opener: str
    items: list["Item"] = field(default_factory=list)


Item = str | Group


def nested(tokens: Iterable[str]) -> Group:
    stack = [Group("")]
    for token in tokens:
        if token in OPENERS:
            stack[-1].items.append(group := Group(token))
            stack.append(group)
        elif token in CLOSERS and len(stack) > 1:
            stack.pop()
        else:
            stack[-1].items.append(token)
    return stack[0]


def groups_in(root: Group) -> Iterator[Group]:
    """Each before those inside it, so the caller may rewrite its items."""
    pending = [root]
    while pending:
        yield (group := pending.pop())
        pending += [item for item in group.items if isinstance(item, Group)]


def flattened(root: Group, spelled: Callable[[Group], list[Item]]) -> list[str]:
    tokens: list[str] = []
    pending: list[Item] = [root]
    while pending:
        if isinstance(item := pending.pop(), str):
            tokens.append(item)
        else:
            pending += reversed(spelled(item))
    return tokens


def is_block(item: Item) -> bool:
    return isinstance(item, Group) and item.opener == "{"


def is_operand(item: Item) -> bool:
    """A word, a literal or a group."""
    return isinstance(item, Group) or item[0].isalnum() or item[0] in "_$'\""
