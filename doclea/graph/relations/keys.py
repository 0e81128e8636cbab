"""Every file and line that holds one identifier, key, route or string, the definition first."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from doclea.files.roles import Role, is_prose
from doclea.graph.relations.doubts import unsearched
from doclea.graph.relations.holders import Holder, folded
from doclea.graph.relations.lookup import find_symbols
from doclea.graph.relations.occurrences import edge_sites, role_in
from doclea.graph.store.code_graph import CodeGraph, Node
from doclea.graph.store.words import Match, TextFiles
from doclea.text.markdown import code_span, counted, one_line

_DEFINED, _HANDLED, _DOCUMENTS = "Defined", "Handled", "Documents"
_BY_ROLE = {
    Role.SOURCE: "Code",
    Role.DATA: "Settings and data",
    Role.TEST: "Tests",
    Role.EXAMPLE: "Examples",
    Role.GENERATED: "Generated",
    Role.VENDORED: "Vendored",
}
_REQUESTED, _POSSIBLY_REQUESTED = "Requested", "Possibly requested"
_ORDER = [_DEFINED, _HANDLED, _REQUESTED, _POSSIBLY_REQUESTED, *_BY_ROLE.values(), _DOCUMENTS]
# How JSON, YAML and PHP's arrays begin an entry, and how properties, INI and TOML do.
_ENTRY = re.compile(r"""\s*["']?([\w$@][\w$@./-]{0,200})["']?\s*(?:=|:(?!//))""")
_OPENS_JSON = re.compile(r'[\s\[]*+\{\s*+"')
_JSON_TOKEN = re.compile(
    r'"(?P<key>[\w$@][\w$@./-]{0,200})"\s*+:|"(?:[^"\\\n]|\\.)*+"?|//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)|[{}\n]'
)
_KEYED = (".json", ".jsonc", ".json5", ".arb", ".yml", ".yaml", ".toml", ".ini", ".cfg", ".properties")
_MAX_DEPTH = 12
_DOTTED = re.compile(r"[\w-]+(?:\.[\w-]+)+")


@dataclass(frozen=True)
class KeyUses:
    summary: str
    holders: list[Holder]
    paths: frozenset[str]
    definitions: list[Node]


def key_uses(graph: CodeGraph, texts: TextFiles, allowed: Callable[[str], bool], key: str) -> KeyUses | None:
    """None if no file holds it."""
    nodes = [node for node in map(graph.node, find_symbols(graph, key)) if _is_meant(node, key) and allowed(node.path)]
    routes = [node.index for node in nodes if node.kind == "route"]
    lines = {(path, match.line): match for path, matches in texts.find(key).items() for match in matches}
    entries = dict(_entries(texts, key))
    groups = {site: _DOCUMENTS if is_prose(site[0]) else _BY_ROLE[role_in(graph, site[0])] for site in lines}
    groups |= dict.fromkeys(edge_sites(graph, routes, facts=False), _POSSIBLY_REQUESTED)
    groups |= dict.fromkeys(edge_sites(graph, routes), _REQUESTED)
    groups |= dict.fromkeys([*entries, *((node.path, node.symbol.name_line) for node in nodes)], _DEFINED)
    handlers = (graph.node(link.other) for route in routes for link in graph.outgoing(route, ["routes"]))
    groups |= {(node.path, node.symbol.name_line): _HANDLED for node in handlers}
    lines |= entries

    held: dict[tuple[str, str], list[Match]] = {}
    for (path, line), group in sorted(groups.items()):
        if allowed(path):
            held.setdefault((group, path), []).append(lines.get((path, line)) or _line(texts, path, line))
    if not held:
        return None
    order = sorted(held, key=lambda each: (_ORDER.index(each[0]), role_in(graph, each[1]), each[1]))
    paths, total = frozenset(path for _, path in held), sum(map(len, held.values()))
    summary = f"{code_span(one_line(key, 80))} is on {counted(total, 'line')} in {counted(len(paths), 'file')}."
    holders = folded([Holder(path, held[group, path], group) for group, path in order])
    return KeyUses(summary + unsearched(texts), holders, paths, nodes)


def _is_meant(node: Node, key: str) -> bool:
    return node.kind == "route" or (node.is_symbol and key.removesuffix("()").endswith(node.symbol.name))


def _line(texts: TextFiles, path: str, line: int) -> Match:
    return Match(line, "".join(texts.text(path).split("\n", line)[line - 1 : line]), 0, 0)


def _entries(texts: TextFiles, key: str) -> Iterator[tuple[tuple[str, int], Match]]:
    """Where data gives a dotted key its value, whether it is written whole or nested part by part."""
    if not _DOTTED.fullmatch(key):
        return
    last = key.rpartition(".")[2]
    # A file may itself be the first part, as with Laravel's and i18next's translations.
    for path in texts.that_may_hold(key.partition(".")[2]):
        stem = path.rpartition("/")[2].partition(".")[0]
        if not is_prose(path) and (has_keys(path) or key.startswith(f"{stem}.")):
            lines = text.split("\n") if last in (text := texts.text(path)) else []
            for whole, line in keys_in(lines):
                if f".{stem}.{whole}".endswith(f".{key}"):
                    start = max(0, lines[line - 1].find(last))
                    yield (path, line), Match(line, lines[line - 1], start, start + len(last))


def has_keys(path: str) -> bool:
    return path.lower().endswith(_KEYED)


def keys_in(lines: Sequence[str]) -> Iterator[tuple[str, int]]:
    """The dotted name and the line of each entry of a data file."""
    text = "\n".join(lines)
    return _keys_of_json(text) if _OPENS_JSON.match(text) else _keys_by_indentation(lines)


def _keys_of_json(text: str) -> Iterator[tuple[str, int]]:
    """However it is laid out."""
    around, line = [""], 1
    for token in _JSON_TOKEN.finditer(text):
        if token["key"]:
            around[-1] = token["key"]
            yield ".".join(filter(None, around[-_MAX_DEPTH:])), line
        elif token[0] == "{":
            around.append("")
        elif token[0] == "}" and len(around) > 1:
            around.pop()
        line += token[0].count("\n")


def _keys_by_indentation(lines: Sequence[str]) -> Iterator[tuple[str, int]]:
    around: list[tuple[int, str]] = []
    for number, line in enumerate(lines, 1):
        if entry := _ENTRY.match(line):
            depth = len(line) - len(line.lstrip())
            while around and around[-1][0] >= depth:
                around.pop()
            around.append((depth, entry[1]))
            yield ".".join(key for _, key in around[-_MAX_DEPTH:]), number
