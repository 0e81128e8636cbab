"""Tests as people know them: by their titles, and by their ties to code that no call shows."""

import zlib

from doclea.files.roles import Role
from doclea.graph import Lines
from doclea.graph.languages.conventions import block_title
from doclea.graph.relations.subjects import name_of
from doclea.graph.store.code_graph import CodeGraph, Node
from doclea.text.markdown import code_span, one_line
from doclea.text.terms import split_identifier, terms

_LINES_SEARCHED = 500
# One word, such as `parse`, is in the names of tests of many things.
_LEAST_WORDS = 2


def name_at(lines: Lines, node: Node, line: int) -> str:
    """Where tests are blocks and not functions, as in Jest and RSpec, a line goes by the title around it."""
    text = (lines(node.path) or []) if node.role == Role.TEST and not node.is_symbol else []
    depth = float("inf")
    for written in reversed(text[max(0, line - _LINES_SEARCHED) : line]):
        indent = len(written) - len(written.lstrip())
        if written.strip() and indent < depth:
            if title := block_title(written):
                return f"test {code_span(one_line(title, 80))}"
            depth = indent
    return name_of(node)


def named_after(graph: CodeGraph, node: Node) -> list[Node]:
    """The tests whose names hold the symbol's."""
    words = split_identifier(node.symbol.name)
    if not node.is_symbol or len(terms(" ".join(words))) < _LEAST_WORDS:
        return []
    wanted, longest = _letters(node.symbol.name), max(words, key=len).encode()
    tests = (file for file in graph.files if file.role == Role.TEST)
    paths = (file.path for file in tests if longest in zlib.decompress(file.symbols).lower())
    nodes = (graph.node(index) for path in paths for index in graph.nodes_in(path))
    functions = (each for each in nodes if each.kind in ("function", "method"))
    return [test for test in functions if wanted in (name := _letters(test.symbol.name)) and "test" in name]


def _letters(name: str) -> str:
    return name.replace("_", "").lower()
