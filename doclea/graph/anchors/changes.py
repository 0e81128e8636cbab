"""What has become of an anchored symbol. Its old lines are those in git that have the anchor's fingerprint."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from doclea.files.git import git_folders, git_or_nothing
from doclea.files.roles import Role
from doclea.files.stamps import Stamp, stamp_of
from doclea.graph.anchors.anchoring import AnchorState
from doclea.graph.anchors.fingerprint import declarations, fingerprint_in, implemented
from doclea.graph.extract import parse
from doclea.graph.relations import Lines
from doclea.graph.store.code_graph import CodeGraph, Node
from doclea.memory.record import Anchor
from doclea.text.markdown import counted, printable
from doclea.text.secrets import MaskedLines, mask_secrets

# A question waits for this, so a history that is slow to walk goes unread.
_GIT_SECONDS = 1.5
_VERSIONS_LISTED, _VERSIONS_READ = 300, 12
_MAX_LINES, _MAX_WIDTH = 12, 160
# Comparing takes quadratic time.
_MAX_COMPARED_LINES, _MAX_NEW_SYMBOLS = 2000, 50
_ALIKE = 0.7
_TIME_AND_BLOBS = re.compile(r"^(\d+)\n+:\d+ \d+ ([0-9a-f]+) ([0-9a-f]+) ", re.MULTILINE)


@dataclass(frozen=True)
class Change:
    now: str = ""
    """The symbol's new name. For one that counts as removed, that of a new symbol which is much like it."""
    diff: str = ""
    """The lines taken out and put in, each after `-` or `+`. Empty if git does not have the old ones."""


@dataclass(frozen=True)
class _Earlier:
    lines: list[str]
    kind: str
    neighbours: frozenset[str]
    """The names of all symbols that the file had."""


def what_changed(root: Path, graph: CodeGraph, lines: Lines, state: AnchorState, times: Sequence[float] = ()) -> Change:
    """`times` are when the anchor may have been made, which tells where in a long history to look."""
    if state.status == "fresh":
        return Change()
    anchor, node = state.anchor, None if state.node is None else graph.node(state.node)
    earlier = None
    if folders := git_folders((root / anchor.path).parent):
        top, own, _ = folders
        watched = own / "HEAD", own / "logs" / "HEAD"
        path = (root / anchor.path).relative_to(top).as_posix()
        earlier = _earlier(top, path, anchor, tuple(times), tuple(map(stamp_of, watched)))
    if earlier and node is None:
        node = _successor(graph, lines, anchor.path, earlier)
    now = node.label if node and node.label != anchor.symbol else ""
    if not earlier or (node and lines(node.path) is None):
        return Change(now)
    return Change(now, _diff(earlier.lines, _lines_of(graph, lines, node) if node else []))


@lru_cache(maxsize=256)
def _earlier(
    top: Path, path: str, anchor: Anchor, times: tuple[float, ...], _state: tuple[Stamp | None, ...]
) -> _Earlier | None:
    options = "--format=%ct", "--raw", "--no-abbrev", "--no-renames", "-O/dev/null", f"-n{_VERSIONS_LISTED}"
    log = git_or_nothing(top, "--literal-pathspecs", "log", *options, "--", path, timeout=_GIT_SECONDS)
    commits = _TIME_AND_BLOBS.findall(log)
    commits.sort(key=lambda commit: min((abs(int(commit[0]) - time) for time in times), default=0))
    blobs = [f"HEAD:{path}", *(blob for _, *both in commits for blob in reversed(both) if blob.strip("0"))]
    for blob in list(dict.fromkeys(blobs))[:_VERSIONS_READ]:
        written = git_or_nothing(top, "cat-file", "blob", blob, timeout=_GIT_SECONDS)
        written = written.removeprefix("\ufeff").replace("\r\n", "\n")
        text = MaskedLines(written, mask_secrets(written, path))
        parsed = parse(path, "\n".join([*text, ""]))
        symbols, language = (parsed.symbols, parsed.language) if parsed else ([], None)
        named = (each for each in symbols if each.qualified_name == anchor.symbol)
        own = [Node(-1, path, Role.SOURCE, each.kind, each, language) for each in named]
        if own and fingerprint_in(text, own := implemented(own)) == anchor.fingerprint:
            return _Earlier(_spanned(text, own), own[0].kind, frozenset(each.qualified_name for each in symbols))
    return None


def _successor(graph: CodeGraph, lines: Lines, path: str, earlier: _Earlier) -> Node | None:
    """Of the symbols that are new in the file, the one that is most like the old lines."""
    nodes = (node for node in map(graph.node, graph.nodes_in(path)) if node.kind == earlier.kind)
    new = [node for node in nodes if node.label not in earlier.neighbours][:_MAX_NEW_SYMBOLS]

    def likeness(node: Node) -> float:
        both = (re.findall(r"\w+|\S", "\n".join(each)) for each in (earlier.lines, _lines_of(graph, lines, node)))
        before, after = (tokens[:_MAX_COMPARED_LINES] for tokens in both)
        return difflib.SequenceMatcher(None, before, after).ratio()

    return best if (best := max(new, key=likeness, default=None)) and likeness(best) >= _ALIKE else None


def _lines_of(graph: CodeGraph, lines: Lines, node: Node) -> list[str]:
    return _spanned(lines(node.path) or [], implemented(declarations(graph, node.label, node.path) or [node]))


def _spanned(text: list[str], nodes: Sequence[Node]) -> list[str]:
    spanned = (line for node in nodes for line in text[node.symbol.start_line - 1 : node.symbol.end_line])
    return [line for line in spanned if line.strip()][:_MAX_COMPARED_LINES]


def _diff(old: list[str], new: list[str]) -> str:
    """A line that is only indented differently is left out, unless nothing else has changed."""
    changed: list[str] = []
    for compared in (str.strip, str.rstrip):
        steps = difflib.SequenceMatcher(None, [*map(compared, old)], [*map(compared, new)], False).get_opcodes()
        changed = changed or [
            f"{sign}{line}"
            for step, old_start, old_end, new_start, new_end in steps
            if step != "equal"
            for sign, part in (("-", old[old_start:old_end]), ("+", new[new_start:new_end]))
            for line in part
        ]
    shown = [line if len(line) <= _MAX_WIDTH else f"{line[:_MAX_WIDTH]}..." for line in changed[:_MAX_LINES]]
    rest = [f"... {counted(len(changed) - _MAX_LINES, 'more line')}"] * (len(changed) > _MAX_LINES)
    return printable("\n".join(shown + rest))
