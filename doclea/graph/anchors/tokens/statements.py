"""Python's statements and blocks as tokens, in place of its line breaks and indentation."""

from collections.abc import Iterable, Iterator

from doclea.graph.anchors.tokens.groups import CLOSERS, OPENERS
from doclea.graph.anchors.tokens.lexer import LINE, STRING

BLOCK, END = "<block>", "<end>"

_COMPOUND = frozenset("if elif else for while try except finally with def class async case match".split())  # noqa: SIM905


def python_statements(tokens: Iterable[str]) -> Iterator[str]:
    """Each statement after as many marks as it is deep, which no width of indentation changes."""
    indents: list[int] = []
    for width, line in _logical_lines(tokens):
        indents = [*(indent for indent in indents if indent < width), width]
        depth = len(indents)
        for statement in _split_statements(line):
            is_docstring = all(token.startswith((STRING * 2, f"{STRING}r{STRING}")) for token in statement)
            if not is_docstring and statement not in (["pass"], ["..."]):
                yield from [BLOCK] * depth + _joined_strings(statement) + [END]
            depth += statement[-1:] == [BLOCK]


def _logical_lines(tokens: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    line: list[str] = []
    width = brackets = 0
    for token in (*tokens, LINE):
        if not token.startswith(LINE):
            line.append(token)
            brackets += (token in OPENERS) - (token in CLOSERS)
        elif brackets <= 0:
            if line:
                yield width, line
            line, width, brackets = [], len(token), 0
    if line:
        yield width, line


def _split_statements(line: list[str]) -> list[list[str]]:
    """`if a: b; c` as if it stood on three lines."""
    statements: list[list[str]] = [[]]
    brackets = 0
    for token in line:
        brackets += (token in OPENERS) - (token in CLOSERS)
        opens_block = token == ":" and len(statements) == 1 and line[0] in _COMPOUND
        if brackets == 0 and (token == ";" or opens_block):
            statements[-1] += [BLOCK] * opens_block
            statements.append([])
        else:
            statements[-1].append(token)
    return statements


def _joined_strings(tokens: list[str]) -> list[str]:
    """A long literal may be wrapped as several that stand side by side."""
    runs: list[list[str]] = []
    for token in tokens:
        if token.startswith(STRING) and runs and runs[-1][0].startswith(STRING):
            runs[-1].append(token)
        else:
            runs.append([token])
    return [run[0] if len(run) == 1 else _one_string(run) for run in runs]


def _one_string(literals: list[str]) -> str:
    parts = [literal[1:].split(STRING, 1) for literal in literals]
    prefix = "".join(sorted({letter for letters, _ in parts for letter in letters}))
    content = "".join(text for _, text in parts)
    return STRING + prefix + STRING + (content.replace("'", '"') if "f" in prefix else content)
