"""Finds the places where a file may read or write a constant, a variable, a field or a property."""

import re
from collections.abc import Container, Iterator
from functools import cache

from tree_sitter import Language, Node, Query, QueryCursor

from doclea.graph.extract import facts as f
from doclea.graph.extract.bindings import Binder
from doclea.graph.extract.facts import Expr
from doclea.graph.extract.matches import MAX_DEPTH
from doclea.graph.extract.outline import Outline
from doclea.graph.model import VALUE_KINDS

# In these fields of its parent a name declares or labels something, as a keyword argument does.
_LABEL_FIELDS = ("name", "key", "label", "field", "declarator")
_WORD = re.compile(rb"[\w\x80-\xff]+|\$")

Read = tuple[str, Expr, int]
"""A name, what it stands for, and its offset."""


def find_reads(binder: Binder, used: set[int], sees_other_files: bool) -> Iterator[Read]:
    """`used` holds the offsets of the names that are already recorded, such as those of calls."""
    outline, build, source = binder.outline, binder.expressions, binder.source
    members = set()
    for pattern, captures in outline.matches.shapes.values():
        if pattern.role == "member" and (name := captures["name"][0]).start_byte not in used:
            members.add(name.start_byte)
            expr = build.value(captures.get(pattern.capture, [name])[0])
            if expr.op == f.MEMBER and expr.base != f.NOTHING and not outline.is_definition(name):
                yield expr.name, expr, name.start_byte

    values = {decl.name for decl in binder.facts.decls if decl.kind in VALUE_KINDS or decl.is_getter}
    values.update(binder.facts.imports)
    taken = used | members
    names = _all_names(outline) if sees_other_files else _names_among(values, outline, taken)
    left = {start: node for node in names if (start := node.start_byte) not in taken}
    for start in sorted(left):
        text = source.text(node := left[start])
        expr = build.name(text, start)
        if expr.op == f.NAME and expr.name == text and not outline.is_definition(node) and not _is_label(node):
            yield text, expr, start


def _all_names(outline: Outline) -> list[Node]:
    cursor = QueryCursor(_query_for(outline.matches.language, outline.rules.names))
    cursor.set_max_start_depth(MAX_DEPTH)
    return cursor.captures(outline.matches.root).get("name", [])


@cache
def _query_for(language: Language, kinds: frozenset[str]) -> Query:
    known = [kind for kind in sorted(kinds) if language.id_for_node_kind(kind, True)]
    return Query(language, " ".join(f"({kind}) @name" for kind in known))


def _names_among(names: set[str], outline: Outline, taken: Container[int]) -> Iterator[Node]:
    """They are looked for in the text, which is several times faster than a walk through the whole tree."""
    first_words = {word[0] for name in names if (word := _WORD.search(name.encode()))}
    root, data = outline.matches.root, outline.source.data
    cursor = root.walk()
    for start in [word.start() for word in _WORD.finditer(data) if word[0] in first_words]:
        if start not in taken:
            cursor.reset(root)
            for _ in range(MAX_DEPTH):
                if cursor.goto_first_child_for_byte(start) is None:
                    break
            if (node := cursor.node) and node.type in outline.rules.names and outline.source.text(node) in names:
                yield node


def _is_label(node: Node) -> bool:
    while (parent := node.parent) is not None and parent.byte_range == node.byte_range:
        node = parent
    return parent is not None and any(parent.child_by_field_name(field) == node for field in _LABEL_FIELDS)
