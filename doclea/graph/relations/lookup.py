"""From a symbol as someone wrote it to the nodes that it can mean."""

import re
from collections.abc import Sequence
from posixpath import splitext
from unicodedata import normalize

from doclea.files.roles import Role
from doclea.graph.languages.conventions import root_package_file
from doclea.graph.model import TYPE_KINDS
from doclea.graph.store.code_graph import CodeGraph, Node
from doclea.graph.store.routes import routes_at
from doclea.graph.store.units import LINES

_MAX_CHARACTERS = 1000
_PLACE = re.compile(r"(.+?)(?::L?|#L)(\d{1,9})(?:[:-]L?\d{1,9})?")
_IN_FILE = re.compile(r"(.+?\.\w{1,8})(?:::|[:# ])(.+)")
_GO_RECEIVER = re.compile(r"\((?:\w+ )?\*?([\w.]+)\) ?\.?(?=\w)")
_TYPE_ARGUMENTS = re.compile(r"<[^<>]*>|\[[^\[\]]*\]")
_ARGUMENTS_OR_ARITY = re.compile(r"(?<=[\w?!]) ?\(.*|/\d{1,2}$")
_KEYWORD = re.compile(r"(?:async )?(?:def|class|function|func|fn|fun|struct|interface|trait|enum|type) +")
_SEPARATOR = re.compile(r"::|->|(?<!^)(?<!\.)#|[.:/\\]")
_OPERATOR = re.compile(r"(.*\w)(?:#|\.|::)([-+*/%<=>!~&|^\[\]]+@?|operator\b[^\w(]+)")
_SILENT_QUALIFIERS = frozenset({"", "crate", "self", "super", "this", "prototype", "Companion"})
_FOLDER_FILES = frozenset({"__init__", "index", "mod"})
# A component goes by its file's name.
_COMPONENTS = (".vue", ".svelte", ".astro", ".razor")
_MAX_ANCESTORS = 50


def find_symbols(graph: CodeGraph, text: str) -> list[int]:
    """What a name, a qualified name, a node's id, a URL, a path or `path:line` can mean, the likeliest first."""
    text = text.strip().strip("`'\"").strip()
    if not text or len(text) > _MAX_CHARACTERS:
        return []
    if (exact := graph.find(text)) is not None:
        return [exact]
    if (place := _PLACE.fullmatch(text)) and (paths := _paths(graph, place[1])):
        return _ranked(graph, [at for path in paths if (at := _symbol_at(graph, path, int(place[2]))) is not None])
    if (split := _IN_FILE.fullmatch(text)) and (paths := _paths(graph, split[1])):
        return _ranked(graph, _by_name(graph, split[2], paths))
    if (routes := routes_at(graph, text)) and (text[0] != "/" or not _paths(graph, text)):
        return _ranked(graph, routes)
    files = (path for suffix in ("", *_COMPONENTS) for path in _paths(graph, text + suffix))
    return _ranked(graph, _by_name(graph, text) or [graph.nodes_in(path).start for path in files])


def _paths(graph: CodeGraph, written: str) -> list[str]:
    """macOS may store an accent as a character of its own, where a keyboard types it with its letter."""
    spellings = dict.fromkeys([written, *(normalize(form, written) for form in ("NFC", "NFD"))])
    return next(filter(None, map(graph.paths_ending, spellings)), [])


def name_parts(text: str) -> list[str]:
    """`(*Engine).Run`, `Engine::<T>::Run()` and `Engine#Run` all give `Engine`, `Run`."""
    if operator := _OPERATOR.fullmatch(text):
        return [*name_parts(operator[1]), operator[2]]
    text = _GO_RECEIVER.sub(r"\1.", text[keyword.end() :] if (keyword := _KEYWORD.match(text)) else text)
    for _ in range(3):
        text = _TYPE_ARGUMENTS.sub("", text)
    *qualifiers, name = _SEPARATOR.split(_ARGUMENTS_OR_ARITY.sub("", text).lstrip("@"))
    return [*(part for part in qualifiers if part.lstrip("$") not in _SILENT_QUALIFIERS), name]


def ancestors(graph: CodeGraph, index: int) -> list[int]:
    """The types that a type extends or implements, the nearest first."""
    found = [index]
    for known in found:
        bases = [link.other for link in graph.outgoing(known, ("extends", "implements"))]
        found += [base for base in dict.fromkeys(bases) if base not in found][: _MAX_ANCESTORS - len(found)]
    return found[1:]


def _by_name(graph: CodeGraph, text: str, paths: Sequence[str] = ()) -> list[int]:
    *qualifiers, name = name_parts(text)
    if qualifiers and not paths and root_package_file(qualifiers[0]) in graph.file_numbers:
        paths = [file.path for file in graph.files if "/" not in file.path]
        return _by_name(graph, ".".join([*qualifiers[1:], name]), paths)
    # A name may hold separators itself, as an operator or an Elixir module does.
    readings: list[tuple[list[str], str]] = [([], text), (qualifiers, name)] if text != name else [([], name)]
    for prefix, last in readings:
        indexes = graph.named(last).tolist()
        if paths:
            indexes = [index for index in indexes if graph.files[graph.file_of[index]].path in paths]
        scored = [(_mismatch(graph.node(index), prefix, last), index) for index in indexes]
        if fits := [(mismatch, index) for mismatch, index in scored if mismatch is not None]:
            best = min(fits)[0]
            # `Store.dispatch` is a member of that type, even an unlisted one, and not `Dispatch` in store.ts.
            if best[0] and best[1] and _is_a_type(graph, prefix[-1]):
                break
            return [index for mismatch, index in fits if mismatch == best]
    return _inherited(graph, qualifiers, name) if qualifiers and len(graph.named(name)) else []


def _is_a_type(graph: CodeGraph, name: str) -> bool:
    return any(node.symbol.name == name and node.kind in TYPE_KINDS for node in map(graph.node, graph.named(name)))


def _mismatch(node: Node, qualifiers: list[str], name: str) -> tuple[bool, int] | None:
    """Whether the name's case is off, and how loosely the qualifiers fit; None if they do not."""
    other_case = node.symbol.name != name
    if not qualifiers:
        return other_case, 0
    owners = node.symbol.qualified_name.split(".")[:-1]
    if owners[-len(qualifiers) :] == qualifiers:
        return other_case, 0
    *folders, stem = splitext(node.path)[0].split("/")
    wanted = _folded(qualifiers)
    whole = _folded([*folders, *([] if stem in _FOLDER_FILES else [stem]), *owners])
    # In Go and on the JVM a package is a folder, and the file has no part in a name.
    if wanted in (whole[-len(wanted) :], _folded([*folders, *owners])[-len(wanted) :]):
        return other_case, 1
    # A package re-exports what its modules define, so folders may be left out; a member's type may not.
    remaining = iter(whole)
    if all(part in remaining for part in wanted) and (not owners or whole[-1] == wanted[-1]):
        return other_case, 2
    return None


def _folded(parts: Sequence[str]) -> list[str]:
    return [part.casefold().replace("-", "_") for part in parts]


def _inherited(graph: CodeGraph, qualifiers: list[str], name: str) -> list[int]:
    *outer, owner = qualifiers
    members = [graph.node(index) for index in graph.named(name)]
    found: list[int] = []
    for node in map(graph.node, graph.named(owner)):
        if node.kind in TYPE_KINDS and (fit := _mismatch(node, outer, owner)) and not fit[0]:
            labels = [f"{graph.node(base).label}.{name}" for base in ancestors(graph, node.index)]
            nearest = next((label for label in labels if any(member.label == label for member in members)), None)
            found += [member.index for member in members if member.label == nearest and member.index not in found]
    return found


def _symbol_at(graph: CodeGraph, path: str, line: int) -> int | None:
    index = graph.at_line(path, line)
    return graph.nodes_in(path).start if index is not None and graph.kinds[index] == LINES else index


def _ranked(graph: CodeGraph, indexes: list[int]) -> list[int]:
    def rank(index: int) -> tuple[bool, bool, bool, float, int, int]:
        node = graph.node(index)
        is_minor = node.kind in ("constructor", "field", "module")
        use = -float(graph.centrality[index]), -len(graph.neighbours(index, inward=True)[0])
        return node.role != Role.SOURCE, node.symbol.is_stub, is_minor, *use, index

    return sorted(indexes, key=rank) if len(indexes) > 1 else indexes
