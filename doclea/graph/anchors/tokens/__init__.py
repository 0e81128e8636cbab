"""Code as tokens, without what formatters add, remove and respell.

Users' memory files hold hashes of these tokens, so this folder is frozen: any change to what it yields needs a new
`fingerprint.SCHEME`. It imports nothing else of Doclea's, and no grammar.
"""

import re

from doclea.graph.anchors.tokens.braces import without_idle_braces
from doclea.graph.anchors.tokens.groups import CLOSERS, OPENERS, Item, flattened, groups_in, is_operand, nested
from doclea.graph.anchors.tokens.lexer import LINE, SCRIPTS, STRING, lex
from doclea.graph.anchors.tokens.punctuation import without_idle_punctuation
from doclea.graph.anchors.tokens.statements import python_statements

__all__ = ["canonical_tokens"]

_INTERPOLATED = re.compile(r"\{([^{}]*+)\}")
_PLAIN_KEY = re.compile(rf"{STRING}{STRING}([\w$]+)")


def canonical_tokens(text: str, language: str | None, function: str = "") -> list[str]:
    """The same for two texts that differ only in layout, comments and docstrings.

    If the text's lines are those of a `function`, whatever encloses it on the same lines is left out.
    """
    tokens = lex(text, language)
    if language == "python":
        tokens = python_statements(tokens)
    kept = [_with_tidy_code(token) for token in tokens if not token.startswith(LINE)]
    root = nested(_without_enclosure(kept, function) if function in kept else kept)
    for group in groups_in(root):
        group.items = without_idle_braces(group.items, language)
        if group.opener in ("", "{") and language in SCRIPTS:
            group.items = _with_bare_keys(group.items)
    return flattened(root, lambda group: without_idle_punctuation(group, language))


def _with_tidy_code(token: str) -> str:
    """Formatters reach into the code that a string interpolates."""
    prefix = token[1:].partition(STRING)[0] if token.startswith(STRING) else ""
    if "f" not in prefix and "i" not in prefix:
        return token
    return _INTERPOLATED.sub(lambda code: f"{{{' '.join(canonical_tokens(code[1], 'javascript'))}}}", token)


def _with_bare_keys(items: list[Item]) -> list[Item]:
    """`{"a": 1, "b"() {}}` is `{a: 1, b() {}}`."""
    result = list(items)
    for at, item in enumerate(items):
        before = items[at - 1] if at else ","
        after = [each if isinstance(each, str) else each.opener for each in items[at + 1 : at + 3]]
        is_key = after[:1] in ([":"], ["("]) or after == ["?", ":"]
        # Without semicolons, a member of an interface follows the type of the one before it.
        starts_member = before in (",", ";") or (is_operand(before) and before != "case")
        if is_key and starts_member and isinstance(item, str) and (key := _PLAIN_KEY.fullmatch(item)):
            result[at] = key[1]
    return result


def _without_enclosure(tokens: list[str], name: str) -> list[str]:
    """`class A { a() {} b() { x } }` gives `b() { x }` for `b`."""
    opened: list[str] = []
    start, at_name = 0, tokens.index(name)
    for at, token in enumerate(tokens[:at_name]):
        opened = [*opened, token] if token in OPENERS else opened[:-1] if token in CLOSERS else opened
        if opened[-1:] == ["{"] and token in ("{", "}", ";", ",") and "(" not in opened:
            start = at + 1
    start, depth = start if "{" in opened else 0, 0
    for at in range(start, len(tokens)):
        depth += (tokens[at] in OPENERS) - (tokens[at] in CLOSERS)
        is_followed = start and depth == 0 and tokens[at] == "}" and tokens[at + 1 : at + 2] not in (["{"], ["=>"])
        if at > at_name and (depth < 0 or is_followed):
            return tokens[start : at + (depth == 0)]
    return tokens[start:]
