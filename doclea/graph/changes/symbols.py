"""What changed, by symbol, key and route. Moves, renames and reformatting are told from real changes."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, zip_longest
from typing import Literal

from doclea.graph.anchors.tokens import canonical_tokens
from doclea.graph.changes.diffs import Diff, FileChange
from doclea.graph.changes.versions import Source, Version
from doclea.graph.languages import language_of
from doclea.graph.model import CALLABLE_KINDS, FILE_KEY, Symbol
from doclea.graph.relations.keys import has_keys, keys_in
from doclea.graph.store.words import matches_in

Status = Literal["removed", "renamed", "signature", "moved", "changed", "added", "reformatted"]

# The share of their pairs of tokens that two symbols have in common if one was made of the other.
_ALIKE = 0.6
# Shorter code, such as `LIMIT = 10`, is the same by chance, so only its place can show that it was renamed.
_TELLING_TOKENS = 16
_MAX_PAIRS = 40_000


@dataclass(frozen=True)
class Item:
    """A symbol with its overloads, a key, a route or a file, in one version."""

    path: str
    name: str
    """Qualified. Empty for a file, or for its top-level code."""
    kind: str
    line: int
    symbols: Sequence[Symbol] = ()
    source: Source | None = None
    own_lines: Sequence[int] = ()
    """Without those of its members."""
    language: str | None = None

    @property
    def last_name(self) -> str:
        return self.symbols[0].name if self.symbols else self.name

    @property
    def keys(self) -> list[str]:
        return [symbol.key for symbol in self.symbols] or [FILE_KEY]

    @cached_property
    def text(self) -> str:
        return "\n".join(self.source.lines.original[line - 1] for line in self.own_lines) if self.source else ""

    @cached_property
    def tokens(self) -> list[str]:
        tokens = self._tokens(self.text)
        while tokens[:1] in (["export"], ["default"]):
            del tokens[0]
        return tokens[:-1] if tokens[-1:] in ([","], [";"]) else tokens

    @cached_property
    def signatures(self) -> list[list[str]]:
        """From the name on, since a decorator or a modifier changes no call."""
        return sorted(self._tokens("f" + each.signature.partition(each.name)[2].rstrip(":{ ")) for each in self.symbols)

    @cached_property
    def pairs(self) -> set[tuple[str, str]]:
        return set(pairwise(["", *("" if token == self.last_name else token for token in self.tokens), ""]))

    def _tokens(self, text: str) -> list[str]:
        return canonical_tokens(text, self.language) if self.language else text.split()


@dataclass(frozen=True)
class SymbolChange:
    status: Status
    old: Item | None
    new: Item | None
    is_implied: bool = False
    """It only goes along with the type or file around it."""
    follows_rename: bool = False
    """It only spells the new name of something else."""

    @property
    def item(self) -> Item:
        item = self.new or self.old
        assert item is not None
        return item

    @property
    def is_edited(self) -> bool:
        """Whether more than its name and place is new."""
        if self.old is None or self.new is None:
            return True
        # It may call something else of its old name.
        differing = {pair for pair in zip_longest(self.old.tokens, self.new.tokens) if pair[0] != pair[1]}
        return not differing <= {(self.old.last_name, self.new.last_name)}

    @property
    def vanished(self) -> Item | None:
        """What is no longer there under its name and path."""
        is_there = self.old and self.new and (self.old.path, self.old.name) == (self.new.path, self.new.name)
        return None if is_there else self.old


def symbol_changes(diff: Diff) -> list[SymbolChange]:
    changes: list[SymbolChange] = []
    gone, come = list[Item](), list[Item]()
    for file in (file for file in diff.files if file.path not in diff.left_out):
        old, new = _items(diff.before, file.old), _items(diff.after, file.new)
        within = [
            SymbolChange(status, old[name], new[name])
            for name in new
            if name and name in old and (status := _status(file, old[name], new[name]))
        ]
        gone += (item for name, item in old.items() if name and name not in new)
        come += (item for name, item in new.items() if name and name not in old)
        changes += [*_file_change(file, old, new, bool(within) or old.keys() != new.keys()), *within]
    changes = _with_implied([*changes, *_paired(diff, gone, come), *_route_changes(diff)])
    renames = renames_in(changes)
    return [replace(each, follows_rename=True) if _follows(each, renames) else each for each in changes]


def renames_in(changes: Sequence[SymbolChange]) -> dict[str, str]:
    """The new name for each old one."""
    return {each.old.last_name: each.item.last_name for each in changes if each.old and each.status == "renamed"}


def _follows(change: SymbolChange, renames: Mapping[str, str]) -> bool:
    if not (renames and change.old and change.status == "changed"):
        return False
    return [renames.get(token, token) for token in change.old.tokens] == [
        renames.get(token, token) for token in change.item.tokens
    ]


def _items(version: Version, source: Source | None) -> dict[str, Item]:
    if source is None:
        return {}
    path, size, language = source.path, len(source.lines), version.language(source.path)
    owners = [""] * (size + 1)
    groups: dict[str, list[Symbol]] = {}
    for symbol in (each for each in version.symbols(path) if not rebinds(each, source)):
        groups.setdefault(symbol.qualified_name, []).append(symbol)
        lines = range(symbol.start_line, min(symbol.end_line, size) + 1)
        # What a function's line assigns is still the function's work.
        around = groups.get(owners[symbol.name_line]) if symbol.name_line <= size else None
        if not around or around[0].kind not in CALLABLE_KINDS or symbol.kind in CALLABLE_KINDS:
            owners[lines.start : lines.stop] = [symbol.qualified_name] * len(lines)
    keys = dict(keys_in(source.lines)) if not groups and has_keys(path) else {}
    for key, line in keys.items():
        # A line of several keys is the first one's, unless it opens the whole object.
        owners[line] = owners[line] or key * (not source.lines[line - 1].lstrip().startswith(("{", "[")))
    own: dict[str, set[int]] = {name: {each.name_line for each in same} for name, same in groups.items()}
    for line, owner in enumerate(owners[1:], 1):
        own.setdefault(owner, set()).add(line)

    def item(name: str, kind: str, line: int) -> Item:
        lines = sorted(each for each in own.get(name, ()) if each <= size)
        return Item(
            path,
            name,
            kind,
            line,
            groups.get(name, ()),
            source,
            lines,
            language if name in groups else language_of(path),
        )

    items = {name: item(name, same[0].kind, same[0].name_line) for name, same in groups.items()}
    return {"": item("", "file", 1)} | items | {key: item(key, "key", line) for key, line in keys.items()}


def rebinds(symbol: Symbol, source: Source) -> bool:
    """Whether a field only wraps the method of its name, as `this.close = this.close.bind(this)` does."""
    line = "".join(source.lines[symbol.name_line - 1 : symbol.name_line])[:300] if symbol.kind == "field" else ""
    target, _, value = line.partition("=")
    return target.strip().endswith(f".{symbol.name}") and bool(matches_in(value, target.strip()))


def _status(file: FileChange, old: Item, new: Item) -> Status | None:
    is_edited = _holds_any(old.own_lines, file.removed) or _holds_any(new.own_lines, file.added)
    if not is_edited or [*filter(None, old.text.split("\n"))] == [*filter(None, new.text.split("\n"))]:
        return "moved" if old.path != new.path else None
    if old.kind == "key" and (not (old.text and new.text) or old.text.strip(", \t") == new.text.strip(", \t")):
        return None
    if old.tokens == new.tokens:
        return "moved" if old.path != new.path else "reformatted"
    return "signature" if new.kind in CALLABLE_KINDS and old.signatures != new.signatures else "changed"


def _holds_any(lines: Sequence[int], others: Sequence[int]) -> bool:
    return any((at := bisect_left(others, line)) < len(others) and others[at] == line for line in lines)


def _file_change(
    file: FileChange, old: dict[str, Item], new: dict[str, Item], has_more: bool
) -> Iterator[SymbolChange]:
    if not old or not new:
        yield SymbolChange("added" if new else "removed", old.get(""), new.get(""))
    elif file.path != file.old_path:
        yield SymbolChange("moved", old[""], new[""])
    elif (status := _status(file, old[""], new[""])) == "changed" or not has_more:
        line = next((line for line in new[""].own_lines if line not in file.kept), 1)
        yield SymbolChange(status or "reformatted", old[""], replace(new[""], line=line))


def _paired(diff: Diff, gone: list[Item], come: list[Item]) -> Iterator[SymbolChange]:
    """The most alike first, each once."""
    now_at = {file.old_path: file.path for file in diff.files}
    by_name: dict[str, list[Item]] = {}
    for new in come:
        by_name.setdefault(new.last_name, []).append(new)
    scored: list[tuple[float, Item, Item]] = []
    for old in (old for old in gone if old.symbols):
        for new in come if len(gone) * len(come) <= _MAX_PAIRS else by_name.get(old.last_name, ()):
            is_here, is_namesake = now_at.get(old.path) == new.path, old.last_name == new.last_name
            if new.symbols and (new.kind == old.kind or {new.kind, old.kind} <= CALLABLE_KINDS):
                likeness = len(old.pairs & new.pairs) / len(old.pairs | new.pairs)
                is_telling = len(old.tokens) >= _TELLING_TOKENS
                is_in_place = is_here and _takes_place(diff.by_path[new.path], old, new)
                if likeness >= _ALIKE and (is_namesake or is_in_place or (is_telling and (is_here or likeness == 1))):
                    scored.append((likeness + is_namesake + is_here / 2 + is_in_place / 2, old, new))
    taken: set[int] = set()
    for _, old, new in sorted(scored, key=lambda each: -each[0]):
        if taken.isdisjoint((id(old), id(new))):
            taken |= {id(old), id(new)}
            yield SymbolChange("moved" if old.last_name == new.last_name else "renamed", old, new)
    yield from (SymbolChange("removed", old, None) for old in gone if id(old) not in taken)
    yield from (SymbolChange("added", None, new) for new in come if id(new) not in taken)


def _takes_place(file: FileChange, old: Item, new: Item) -> bool:
    above = next((file.kept[line] for line in range(new.line, 0, -1) if line in file.kept), 0)
    return old.line > above and all(_holds_any([line], file.removed) for line in range(above + 1, old.line + 1))


def _route_changes(diff: Diff) -> Iterator[SymbolChange]:
    if not may_change_routes(diff):
        return
    old, new = (
        {route.name: Item(path, route.name, "route", route.name_line) for path, route in each.routes()}
        for each in (diff.before, diff.after)
    )
    yield from (SymbolChange("removed", item, None) for item in old.values() if item.name not in new)
    yield from (SymbolChange("added", None, item) for item in new.values() if item.name not in old)


def may_change_routes(diff: Diff) -> bool:
    """Without a route or a template now, or a framework's code before, there is nothing to compare."""
    return any(diff.before.sites(each.old_path) or diff.after.sites(each.path) or not each.new for each in diff.files)


def _with_implied(changes: list[SymbolChange]) -> list[SymbolChange]:
    def ends(change: SymbolChange, outer: bool) -> tuple[tuple[str, str] | None, ...]:
        return tuple(
            (item.path, item.name.rpartition(".")[0] if outer else item.name) if item else None
            for item in (change.old, change.new)
        )

    wholes = {ends(each, False) for each in changes if each.status in ("added", "removed", "moved", "renamed")}
    return [
        replace(each, is_implied=True)
        if each.item.name
        and each.item.kind != "route"
        and each.status in ("added", "removed", "moved")
        and ends(each, True) in wholes
        and (each.status != "moved" or not each.is_edited)
        else each
        for each in changes
    ]
