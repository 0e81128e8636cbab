"""What may use a symbol although no edge says so, and all else that holds its name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

from doclea.files.roles import Role
from doclea.graph.languages.conventions import is_called_implicitly, is_stored
from doclea.graph.model import CALLABLE_KINDS
from doclea.graph.relations import neighbours
from doclea.graph.relations.holders import Holder
from doclea.graph.relations.neighbours import Use, only
from doclea.graph.relations.occurrences import Occurrence, Standing, occurrences, role_in
from doclea.graph.relations.subjects import Subject, some
from doclea.graph.store.code_graph import CodeGraph, Node
from doclea.graph.store.words import TextFiles
from doclea.text.markdown import code_span, counted, one_line

# Beyond these, code that merely holds the name is listed by file.
_POSSIBLE_USES = 10
_GROUPS: dict[Standing, str] = {
    "bound": "Bound to it",
    "open": "Possibly bound to it",
    "export": "Exported",
    "code": "Possible use",
    "string": "In a string",
    "data": "In settings or data",
    "unrelated": "In other code",
    "comment": "In a comment",
    "document": "In a document",
    "other": "Another symbol of this name",
}
_ORDER = list(_GROUPS)
_PASSED_ON = " An import of a name that it only passes on counts for the file that defines the name."


@dataclass(frozen=True)
class Doubts:
    summary: str
    callers: list[Use]
    """Calls and requests that may be to it."""
    uses: list[Use]
    """The likeliest of the code that holds its name without an edge."""
    listed: list[Holder]
    unlisted: list[Holder]


def doubts_about(graph: CodeGraph, texts: TextFiles, allowed: Callable[[str], bool], subject: Subject) -> Doubts:
    main = subject.main
    possible = only(graph, neighbours.possible_callers(graph, main), allowed)
    found = [
        each for each in occurrences(graph, texts, subject) if each.standing != "definition" and allowed(each.path)
    ]

    def likelihood(each: Occurrence) -> tuple[Role, int, bool]:
        """A longer spelling is less often there by chance."""
        is_member = each.match.text[: each.match.start].endswith((".", "->", ":"))
        length = each.match.end - each.match.start
        return role_in(graph, each.path), -length, is_member != (main.label != main.symbol.name)

    sites: dict[int, list[Occurrence]] = {}
    for each in sorted((each for each in found if each.standing == "code"), key=likelihood):
        source = graph.at_line(each.path, each.match.line)
        if source is not None and (source in sites or len(sites) < _POSSIBLE_USES):
            sites.setdefault(source, []).append(each)
    lines = {at: sorted(each.match.line for each in held) for at, held in sites.items()}
    uses = [Use(at, main.index, "references", tuple(held)) for at, held in lines.items()]
    in_uses = {each for held in sites.values() for each in held}
    listed = [each for each in found if each.standing in ("bound", "open") or each in in_uses]
    unlisted = [each for each in found if each.standing not in ("bound", "open") and each not in in_uses]
    summary = _unbound(possible, main.symbol.name) + _by_name(found) + _unseen(graph, subject, bool(listed))
    return Doubts(summary + unsearched(texts), possible, uses, _holders(graph, listed), _holders(graph, unlisted))


def unsearched(texts: TextFiles) -> str:
    paths = [one_line(path, 100) for path in texts.too_large]
    return f" Too large to search: {some(paths, 2)}." if paths else ""


def untraced(graph: CodeGraph, node: Node) -> str:
    if is_stored(node.language, node.kind):
        return " Code reaches it by name, so its uses there are only possible ones."
    is_traced = node.language is None or neighbours.has_calls(graph, node.language)
    return "" if is_traced else f" The index holds no call in any {node.language} file."


def _holders(graph: CodeGraph, found: Sequence[Occurrence]) -> list[Holder]:
    ordered = sorted(found, key=lambda each: (_ORDER.index(each.standing), role_in(graph, each.path), each.path))
    return [
        Holder(path, [each.match for each in same], _GROUPS[standing], standing in ("code", "string", "data"))
        for (standing, path), same in groupby(ordered, lambda each: (each.standing, each.path))
    ]


def _unbound(possible: list[Use], name: str) -> str:
    calls = [use for use in possible if use.kind == "calls"]
    unbound, fitted = (sum(len(use.lines) for use in calls if use.is_indirect is way) for way in (False, True))
    others = sum(len(use.lines) for use in possible if use.kind != "calls")
    ways = [f"{counted(unbound, 'unresolved call')} of the name {code_span(name)}"] * bool(unbound)
    ways += [f"{counted(fitted, 'call')} through an interface that it fits"] * bool(fitted)
    ways += [counted(others, "uncertain link")] * bool(others)
    return f" {' and '.join(ways)} may be to it too." if ways else ""


def _by_name(found: Sequence[Occurrence]) -> str:
    rest = [each for each in found if each.standing not in ("bound", "open")]
    exports, uses, others = (sum(each.standing == kind for each in rest) for kind in ("export", "code", "other"))
    sizes = {"export": exports, "possible use": uses, "mention": len(rest) - exports - uses - others}
    parts = [counted(size, noun) for noun, size in sizes.items() if size]
    parts += [f"{others:,} of another symbol"] * bool(others)
    where = f"{counted(len(rest), 'more line')} in {counted(len({each.path for each in rest}), 'file')}"
    return f" Its name is on {where}: {', '.join(parts)}." if rest else ""


def _unseen(graph: CodeGraph, subject: Subject, is_used: bool) -> str:
    """The uses that would not even show as its name."""
    main = subject.main
    if not main.is_symbol:
        passes_on = graph.outgoing(main.index, ["imports"]) and not neighbours.other_uses(graph, subject)
        return _PASSED_ON * bool(passes_on)
    if main.kind == "route":
        return " Clients outside this project may request it."
    if main.kind in CALLABLE_KINDS - {"constructor"} and is_called_implicitly(main.language, main.symbol.name):
        return " The language calls it without naming it, which is not followed."
    if is_used or neighbours.routes_to(graph, subject.indexes):
        return ""
    if main.kind in CALLABLE_KINDS and main.symbol.start_line < main.symbol.name_line:
        return " What it is decorated with may register it with a framework."
    return " A library or the language may still call it." * (main.kind == "method")
