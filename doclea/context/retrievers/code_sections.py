"""A node of the code graph as a section: where it is, how it connects, and its source."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from posixpath import dirname

import numpy as np
from numpy.typing import NDArray

from doclea.context.answer import CodeProvenance
from doclea.context.candidate import Candidate, Content, Section
from doclea.context.excerpts.code import CodeExcerpt
from doclea.graph.model import CALLABLE_KINDS, TYPE_KINDS, EdgeKind, Symbol
from doclea.graph.relations.neighbours import constructed, overridden
from doclea.graph.store.code_graph import CodeGraph, Node
from doclea.graph.store.rows import EDGE_KINDS
from doclea.graph.store.units import FILE
from doclea.text.markdown import code_span, contained, counted, one_line
from doclea.text.sentences import cut_text, first_sentence
from doclea.text.terms import terms

_NAMES_IN_A_LIST = 5
# A type or file up to this long is shown whole. A longer one is shown as a list of its members.
_OUTLINE_LINES = 50
_OUTLINE_MEMBERS = 24
# A few stray lines say less than a pointer with the docstring's first sentence.
_POINTER_BELOW = 200
_SUMMARY_CHARACTERS = 140
_MANY_VARIANTS = 3
# Room for a signature and a line that a call or a stack frame points at.
_AROUND_A_LINE = 450

_INCOMING: dict[str, tuple[EdgeKind, ...]] = {
    "Handles": ("routes",),
    "Called by": ("calls",),
    "Referenced by": ("references",),
    "Implemented by": ("implements", "overrides"),
    "Extended by": ("extends",),
}
_THROUGH_A_BASE = "Its interface is called by"
_OUTGOING: dict[str, tuple[EdgeKind, ...]] = {
    "Calls": ("calls",),
    "Extends": ("extends",),
    "Implements": ("implements",),
    "Overrides": ("overrides",),
}


def title_of(node: Node) -> str:
    return f"{node.path}:{node.symbol.start_line}" if node.kind == "lines" else node.label


def is_outlined(node: Node, roominess: float) -> bool:
    is_container = node.kind in (*TYPE_KINDS, "module", "file")
    return is_container and node.symbol.end_line - node.symbol.start_line >= _OUTLINE_LINES * roominess


def code_provenance(graph: CodeGraph, node: Node) -> CodeProvenance:
    symbol = node.symbol
    callers, calls = graph.call_counts(node.index)
    return CodeProvenance(
        node.id, node.kind, symbol.name, node.path, symbol.start_line, symbol.end_line, callers, calls
    )


@dataclass
class Quote:
    """What is to be shown of a node. Later hits inside it add their passages."""

    node: Node
    lines: Sequence[str]
    passages: dict[range, float]
    focus: Collection[int] = ()
    """Lines that must be seen."""
    shown_inside: Sequence[Symbol] = ()
    """Inner symbols that have sections of their own."""
    is_outlined: bool = False
    is_leading: bool = False
    """It is among the best few, and so is worth its connections."""
    is_asked_for: bool = False
    """It is shown with all of its docstring."""
    appetite: float = 1.0
    twin: Node | None = None
    """A better hit that is so alike that this one needs only a pointer."""


def code_candidate(graph: CodeGraph, quote: Quote, importance: Mapping[str, float], relevance: float) -> Candidate:
    node = quote.node
    provenance, content = partial(code_provenance, graph, node), partial(_content, graph, quote, importance)
    return Candidate(node.id, title_of(node), "kag", relevance, provenance, content, group=node.path)


def _content(graph: CodeGraph, quote: Quote, importance: Mapping[str, float]) -> Content:
    node = quote.node
    frame = Section(one_line(title_of(node)), lead=place(node), is_cut=True)
    if twin := quote.twin:
        like = f"Much like {code_span(twin.label)} at {one_line(twin.path, 400)}:{twin.symbol.start_line}."
        return Content(0, lambda size: replace(frame, facts=(like,)))
    members = [graph.node(child).symbol for child in graph.children(node.index)] if quote.is_outlined else []
    members = [member for member in members if member.kind not in ("field", "route")]
    excerpt = CodeExcerpt(node, quote.lines, importance, quote.passages, quote.focus, [*members, *quote.shown_inside])

    @cache
    def context() -> list[str]:
        # Python's docstring is inside the quoted lines. Other languages keep theirs above them.
        doc = [contained(_summary(node))] if node.symbol.doc and node.language != "python" else []
        outline = [_outline(members, importance, node.kind == "file")] if members else []
        return [*doc, *_connections(graph, node), *outline]

    def cut(size: int) -> Section:
        if size < min(_POINTER_BELOW, excerpt.essential_size):
            summary = _summary(node) if size else ""
            return replace(frame, facts=(contained(summary),) if summary else ())
        body, is_cut = excerpt.cut(size)
        details = one_line(node.symbol.doc, 1000) if node.language != "python" else ""
        return replace(
            frame, facts=tuple(context() if quote.is_leading else ()), body=body, details=details, is_cut=is_cut
        )

    most = None if quote.is_asked_for else excerpt.essential_size
    return Content(excerpt.size, cut, quote.appetite, _AROUND_A_LINE * bool(quote.focus), most)


def place(node: Node) -> str:
    where = one_line(f"{node.path}:{node.symbol.start_line}-{node.symbol.end_line}", 400)
    return f"{code_span(node.symbol.name)} ({node.kind}) {where}"


def _summary(node: Node) -> str:
    return cut_text(" ".join(first_sentence(node.symbol.doc).split()), _SUMMARY_CHARACTERS)


def _connections(graph: CodeGraph, node: Node) -> list[str]:
    if node.kind == "file":
        return []
    linked: dict[str, list[int]] = {}
    for labels, inward in ((_INCOMING, True), (_OUTGOING, False)):
        others, found = graph.neighbours(node.index, inward)
        linked |= {label: others[_is_among(kinds)[found]].tolist() for label, kinds in labels.items()}
    made = constructed(graph, node)
    linked["Called by"] += [link.other for index in made for link in graph.incoming(index)]
    # Behind an interface, only its tests call an implementation directly.
    bases = [base for base in overridden(graph, [node.index]) if graph.units["is_stub"][base]]
    linked[_THROUGH_A_BASE] = [link.other for base in bases for link in graph.incoming(base)]
    if any(linked[label] for label in _INCOMING if label != "Referenced by"):
        del linked["Referenced by"]
    lists = {label: _names(graph, node, others) if others else "" for label, others in linked.items()}
    name = graph.node(made[0]).symbol.name if made else node.symbol.name
    if node.kind in CALLABLE_KINDS and not linked["Handles"] and (unbound := graph.open_call_count(name)):
        doubt = f"{counted(unbound, 'unresolved call')} of this name"
        lists["Called by"] = f"{lists['Called by']}; also {doubt}" if lists["Called by"] else f"none known; {doubt}"
    return [*(f"{label}: {names}" for label, names in lists.items() if names), *_variants(graph, node)]


@cache
def _is_among(kinds: tuple[EdgeKind, ...]) -> NDArray[np.bool_]:
    return np.isin(EDGE_KINDS, kinds)


def _variants(graph: CodeGraph, node: Node) -> list[str]:
    """An answer shows only a few of a name that a whole folder of files defines."""
    if not node.is_symbol or node.label != node.symbol.name or len(named := graph.named(node.label)) <= _MANY_VARIANTS:
        return []
    folder = dirname(node.path)
    files = set(graph.file_of[named[graph.kinds[graph.parents[named]] == FILE]].tolist())
    others = sum(dirname(graph.files[file].path) == folder for file in files) - 1
    return [f"Also defined in {others:,} other files of its folder."] if others >= _MANY_VARIANTS else []


def _names(graph: CodeGraph, node: Node, linked: Sequence[int]) -> str:
    """The product's own code before its tests."""
    others = [other for other in dict.fromkeys(linked) if other != node.index]
    first = [others[at] for at in graph.roles[others].argsort(kind="stable")[:_NAMES_IN_A_LIST]]
    labels = list(dict.fromkeys(one_line(graph.node(other).label, 80) for other in first))
    more = len(others) - _NAMES_IN_A_LIST
    return ", ".join(labels) + (f" and {more:,} more" if more > 0 else "")


def _outline(members: Sequence[Symbol], importance: Mapping[str, float], is_file: bool) -> str:
    """The members that match the question, then the public ones, in their order in the file."""

    def worth(member: Symbol) -> tuple[float, bool]:
        return -sum(importance.get(term, 0.0) for term in terms(member.name)), member.name.startswith("_")

    distinct = list({member.name: member for member in members}.values())
    listed = sorted(sorted(distinct, key=worth)[:_OUTLINE_MEMBERS], key=lambda member: member.start_line)
    more = len(distinct) - len(listed)
    names = ", ".join(f"{one_line(member.name, 80)}:{member.name_line}" for member in listed)
    return f"{'Defines' if is_file else 'Members'}: {names}" + (f" and {more:,} more" if more else "")
