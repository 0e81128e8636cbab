"""Runs a language's query over a file and sorts the matches by what they mean."""

from dataclasses import dataclass, field
from functools import partial
from importlib.resources import files
from itertools import pairwise

from tree_sitter import Language, Node, Query, QueryCursor

from doclea.graph.extract.paths import split_path
from doclea.graph.extract.trees import mended_tree, syntax_tree
from doclea.graph.languages.rules import Rules

Captures = dict[str, list[Node]]

# Nothing that people write nests deeper, and queries slow down with depth.
MAX_DEPTH = 150
# Matches that have begun and not ended. Each step of a query costs up to the square of their number.
_MAX_PENDING = 400

# Matches that say what an expression, a type or a pattern is. They are looked up by node.
_SHAPES = frozenset(
    {"call", "new", "member", "index", "cast", "inner", "unwrap", "either", "all", "generic", "array", "map"}
    | {"typeof", "builtin", "require", "labelled", "destructure"}
)
# Matches that add up when they have the same `@name`, or with no name the same node.
_MERGED = frozenset({"definition", "lambda", "object", "parameter", "type_parameter"})
_LISTED = frozenset(
    {"variable", "assign", "narrow", "return", "scope", "namespace", "import", "export"}
    | {"reference", "comment", "attribute", "path", "tokens", "inert", "markup", "shown", "render", "provide"}
)


class Match:
    __slots__ = ("captures", "kind", "node", "pattern", "role", "settings")

    def __init__(self, pattern: "Pattern", captures: Captures) -> None:
        self.pattern = pattern.index
        self.role = pattern.role
        self.kind = pattern.kind
        self.settings = pattern.settings
        self.captures = captures
        self.node = captures[pattern.capture][0]

    def get(self, capture: str) -> Node | None:
        nodes = self.captures.get(capture)
        return nodes[0] if nodes else None

    @property
    def start(self) -> int:
        """A definition begins at its `@header`, if its node is only the body."""
        return (self.get("header") or self.node).start_byte

    def has(self, flag: str) -> bool:
        return flag in self.captures or flag in self.settings

    def absorb(self, other: "Match") -> None:
        """Take another match's captures. The pattern that is later in the query file decides the kind."""
        for capture, nodes in other.captures.items():
            known = self.captures.setdefault(capture, nodes)
            if known is not nodes and known != nodes:
                known += [node for node in nodes if len(known) < _MAX_PENDING and node not in known]
        self.settings = {**self.settings, **other.settings}
        if other.pattern > self.pattern:
            self.pattern, self.kind, self.node = other.pattern, other.kind, other.node


@dataclass(frozen=True, slots=True)
class Pattern:
    index: int
    capture: str
    role: str
    kind: str
    settings: dict[str, str | None]


@dataclass
class Matches:
    language: Language
    root: Node
    shapes: dict[int, tuple[Pattern, Captures]] = field(default_factory=dict)
    references: list[Node] = field(default_factory=list)
    by_role: dict[str, list[Match]] = field(default_factory=lambda: {role: [] for role in _MERGED | _LISTED})


class _Grammar:
    def __init__(self, rules: Rules, path: str) -> None:
        self.language = Language(rules.grammar(path))
        folder = files("doclea.graph.languages")
        source = "\n".join((folder / name).read_text(encoding="utf-8") for name in rules.queries(path))
        self.query = Query(self.language, source)
        self.patterns: dict[int, Pattern] = {}

    def learn(self, index: int, captures: Captures) -> Pattern:
        capture = next(name for name in captures if name.partition(".")[0] in _SHAPES | _MERGED | _LISTED)
        role, _, kind = capture.partition(".")
        pattern = self.patterns[index] = Pattern(index, capture, role, kind, self.query.pattern_settings(index))
        return pattern


_grammars: dict[tuple[Rules, str], _Grammar] = {}


def find_matches(rules: Rules, path: str, source: bytes) -> Matches:
    key = (rules, rules.dialect(path))
    grammar = _grammars.get(key) or _grammars.setdefault(key, _Grammar(rules, path))
    prepared = rules.prepare(source, partial(syntax_tree, grammar.language))
    found = Matches(grammar.language, mended_tree(grammar.language, prepared))
    cursor = QueryCursor(grammar.query, match_limit=_MAX_PENDING)
    cursor.set_max_start_depth(MAX_DEPTH)
    patterns, shapes, by_role = grammar.patterns, found.shapes, found.by_role
    merged: dict[tuple[str, int], Match] = {}
    for index, captures in cursor.matches(found.root):
        if not captures:
            continue
        pattern = patterns.get(index) or grammar.learn(index, captures)
        role = pattern.role
        if role in _SHAPES:
            node_id, shape = captures[pattern.capture][0].id, (pattern, captures)
            if shapes.setdefault(node_id, shape)[0].index < index:
                shapes[node_id] = shape
        elif role == "reference":
            found.references += captures[role]
        elif role in _MERGED:
            match = Match(pattern, captures)
            first = merged.setdefault((role, (match.get("name") or match.node).id), match)
            if first is match:
                by_role[role].append(match)
            else:
                first.absorb(match)
        else:
            by_role[role].append(Match(pattern, captures))
    if by_role["path"]:
        _unfold_paths(found, rules, source)
    return found


_STEP = Pattern(-1, "member", "member", "", {"static": None})
_ROOT = Pattern(-1, "member", "root", "", {})
_PLAIN = Pattern(-1, "inner", "inner", "", {})
_GENERIC = Pattern(-1, "generic", "generic", "", {})


def _unfold_paths(found: Matches, rules: Rules, source: bytes) -> None:
    """Reads `a::b::c<T>` as members, however its grammar nests it. Each name stands for the path up to it."""
    shapes, seen = found.shapes, set[int]()
    named = {name.id: match for match in found.by_role["definition"] if (name := match.get("name"))}
    for node in sorted((match.node for match in found.by_role["path"]), key=lambda n: (n.start_byte, -n.end_byte)):
        if node.id in seen:
            continue
        names, arguments = split_path(node, rules.paths, seen)
        if not names:
            continue
        if source.startswith((b"::", b"\\"), node.start_byte):
            shapes[names[0].id] = (_ROOT, {"name": names[:1]})
        for outer, name in pairwise(names):
            shapes[name.id] = (_STEP, {"receiver": [outer], "name": [name]})
        shapes.setdefault(node.id, (_GENERIC if arguments else _PLAIN, {"value": names[-1:], "argument": arguments}))
        if definition := named.get(node.id):
            definition.captures["name"] = names[-1:]
            if len(names) > 1:
                definition.captures["receiver"] = names[-2:-1]
