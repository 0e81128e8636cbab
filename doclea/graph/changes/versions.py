"""The project at another moment: the index, with the files that differed then read from git or from a patch."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cached

from doclea.files.reading import UnreadableError, read_text, text_of
from doclea.files.revisions import read_blobs
from doclea.files.roles import is_prose, reason_to_skip_text
from doclea.graph.extract.facts import Facts, decode_facts
from doclea.graph.links.find import parse_with_sites
from doclea.graph.links.join import Joiner
from doclea.graph.links.linker import FileLinker
from doclea.graph.links.model import Declared, Linked, Used
from doclea.graph.links.templates import is_template
from doclea.graph.model import FACT_CONFIDENCE, ParsedFile, Resolution, Symbol
from doclea.graph.store.code_graph import CodeGraph
from doclea.graph.store.tables import StoredWorkspace
from doclea.graph.store.words import Match, TextFiles, matches_in
from doclea.text.secrets import MaskedLines, mask_secrets

# A review is asked for again after each edit, and most of its files are then the same.
_CACHED_CHARACTERS = 8_000_000


@dataclass(frozen=True)
class Indexed:
    """The work tree."""

    root: Path
    graph: CodeGraph
    texts: TextFiles
    workspace: StoredWorkspace
    is_behind: bool = False
    """A scan is under way, so a file of the change may be unread or unlinked."""


class Target(NamedTuple):
    """Where a name on a line leads."""

    line: int
    name: str
    kind: str
    path: str
    key: str


class Source:
    """One text of one file, parsed when that is needed."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.size = len(text)
        self.lines = MaskedLines(text, mask_secrets(text, path))

    @cached_property
    def text(self) -> str:
        """With its secrets masked."""
        return "\n".join([*self.lines, ""])

    @cached_property
    def parsed(self) -> tuple[ParsedFile | None, bytes | None]:
        if is_prose(self.path) or reason_to_skip_text(self.text):
            return None, None
        try:
            return parse_with_sites(self.path, self.text)
        except Exception:  # As in a scan, one odd file must not cost the whole answer.
            return None, None


@cached(LRUCache(_CACHED_CHARACTERS, getsizeof=lambda source: min(source.size, _CACHED_CHARACTERS)), lock=Lock())
def source_of(path: str, text: str) -> Source:
    return Source(path, text)


class Version:
    """Also the resolver's workspace. It lists the files that it has parsed, and else those that the index lists."""

    def __init__(self, indexed: Indexed, name: str, differing: Mapping[str, str | Source | None]) -> None:
        """`differing` has a blob's id, a text or nothing for each path that is not as in the work tree."""
        self.indexed, self.name, self._differing = indexed, name, differing
        self.edited: Sequence[str] = ()
        """The files of the change."""
        self._blobs: dict[str, bytes | None] = {}
        self._sources: dict[str, Source | None] = {}
        self._linked: dict[str, Linked] = {}

    @property
    def is_work_tree(self) -> bool:
        return not self._differing

    @property
    def is_indexed(self) -> bool:
        """Whether the index can be trusted to say where each line leads."""
        return self.is_work_tree and not self.indexed.is_behind

    def load(self, paths: Iterable[str]) -> None:
        """Many files in one call of git."""
        ids = [id for path in paths if isinstance(id := self._differing.get(path), str) and id not in self._blobs]
        self._blobs |= dict.fromkeys(ids) | read_blobs(self.indexed.root, ids)

    def read(self, path: str) -> Source | None:
        """None if there is no such file. Raises UnreadableError if it has no text."""
        if path not in self._sources:
            self._sources[path] = self._read(path)
        return self._sources[path]

    def source(self, path: str) -> Source | None:
        with suppress(UnreadableError):
            return self.read(path)
        return None

    def symbols(self, path: str) -> list[Symbol]:
        """Without routes, which no file has on its own."""
        graph = self.indexed.graph
        if path in self._unindexed:
            return parsed.symbols if (parsed := self._parsed(path)[0]) else []
        return [
            node.symbol for node in map(graph.node, graph.nodes_in(path)) if node.is_symbol and node.kind != "route"
        ]

    def language(self, path: str) -> str | None:
        if path not in self._unindexed:
            return self.indexed.graph.language(path)
        return parsed.language if (parsed := self._parsed(path)[0]) else None

    def find(self, text: str) -> dict[str, list[Match]]:
        """As `TextFiles.find`."""
        found = {path: held for path, held in self.indexed.texts.find(text).items() if path not in self._differing}
        self.load(self._differing)
        for path, given in self._differing.items():
            may_hold = text.encode() in (self._blobs[given] or b"") if isinstance(given, str) else given is not None
            if may_hold and (source := self.source(path)) and (matches := matches_in(source.text, text)):
                found[path] = matches
        return found

    def declarations(self, path: str) -> Facts:
        return decode_facts(data) if (data := self.facts(path)) else Facts("")

    def targets(self, path: str) -> list[Target]:
        """The facts among the edges that leave a file."""
        if not self.is_indexed:
            linked = self.link(path)
            routed = (edge for route in linked.declared.routes for edge in route.edges)
            edges = (edge for edge in (*linked.resolution.edges, *routed) if edge.confidence >= FACT_CONFIDENCE)
            return [Target(edge.line, edge.name, edge.kind, edge.target_path, edge.target) for edge in edges]
        graph = self.indexed.graph
        return [
            Target(link.line, name, link.kind, (node := graph.node(link.other)).path, node.symbol.key)
            for _, name, link in graph.named_edges(path)
            if link.confidence >= FACT_CONFIDENCE
        ]

    def is_open_call(self, path: str, line: int, name: str) -> bool:
        if not self.is_indexed:
            return any((call.line, call.name) == (line, name) for call in self.link(path).resolution.open_calls)
        nodes = self.indexed.graph.nodes_in(path)
        return any(at == line and source in nodes for source, at in self.indexed.graph.open_calls(name))

    def link(self, path: str) -> Linked:
        if path not in self._linked:
            try:
                self._linked[path] = self._linker.link(path)
            except (LookupError, ValueError, TypeError, AttributeError, RecursionError):
                # A file that the index lists may have said something else then.
                self._linked[path] = Linked(Resolution([], [], [], set()), Declared(), Used())
        return self._linked[path]

    @cached_property
    def joiner(self) -> Joiner:
        """Its routes and templates."""
        paths = {*self.indexed.graph.file_numbers, *self._unindexed}
        return Joiner(self._declared, sorted(path for path in paths if self._exists(path) and is_template(path)))

    def routes(self) -> list[tuple[str, Symbol]]:
        return [(path, route) for path in sorted(self._declared) for route in self.joiner.join(path, Used()).routes]

    def used(self) -> dict[str, Used]:
        """What each file requests and renders. Of other files than the change's, only if they are still the same."""
        used = {path: each for path, each in self.indexed.workspace.used().items() if path not in self._unindexed}
        return used | {
            path: self.link(path).used for path in self.edited if path in self._unindexed and self.sites(path)
        }

    def facts(self, path: str) -> bytes | None:
        if path not in self._unindexed:
            return self.indexed.workspace.facts(path)
        return parsed.facts if (parsed := self._parsed(path)[0]) else None

    def sites(self, path: str) -> bytes | None:
        return self._parsed(path)[1] if path in self._unindexed else self.indexed.workspace.sites(path)

    def files_defining(self, name: str) -> Sequence[str]:
        stored = self.indexed.workspace.files_defining(name)
        kept = (path for path in stored if self._exists(path) and path not in self._reparsed)
        return sorted({*kept, *self._defined.get(name, ())})

    @cached_property
    def _declared(self) -> dict[str, Declared]:
        stored = self.indexed.workspace.declared()
        linked = [path for path in sorted(self._unindexed & {*stored, *self.edited}) if self.sites(path)]
        declared = {path: each for path, each in stored.items() if path not in self._unindexed}
        return declared | {path: self.link(path).declared for path in linked}

    @cached_property
    def _linker(self) -> FileLinker:
        return FileLinker(self)

    @cached_property
    def _unindexed(self) -> set[str]:
        return {*self._differing, *(self.edited if self.indexed.is_behind else ())}

    @cached_property
    def _reparsed(self) -> set[str]:
        return self._unindexed.intersection(self.edited)

    @cached_property
    def _defined(self) -> dict[str, list[str]]:
        defined: dict[str, list[str]] = {}
        for path in self._reparsed:
            for name in parsed.defined if (parsed := self._parsed(path)[0]) else ():
                defined.setdefault(name, []).append(path)
        return defined

    def _exists(self, path: str) -> bool:
        return self._differing.get(path, "") is not None

    def _parsed(self, path: str) -> tuple[ParsedFile | None, bytes | None]:
        return source.parsed if (source := self.source(path)) else (None, None)

    def _read(self, path: str) -> Source | None:
        if path not in self._differing:
            listing = self.indexed.texts.listing
            is_listed = path in listing.files or path in listing.skipped_text
            return source_of(path, read_text(self.indexed.root / path)) if is_listed else None
        if not isinstance(given := self._differing[path], str):
            return given
        self.load([path])
        if (data := self._blobs[given]) is None:
            raise UnreadableError("too large, or missing from this clone")
        return source_of(path, text_of(path, data))
