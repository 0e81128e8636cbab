"""What a change leaves broken: uses of what is gone, and calls that a changed signature no longer fits.

A break is sure only on evidence, most often that a line was bound to the symbol before and is bound to nothing now.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from posixpath import basename
from typing import Literal

from doclea.files.locales import is_catalog, is_translation
from doclea.files.roles import Role, role_of
from doclea.graph.changes.calls import LENIENT_LANGUAGES, Signature, call_at
from doclea.graph.changes.diffs import Diff
from doclea.graph.changes.symbols import Item, SymbolChange, may_change_routes
from doclea.graph.changes.texts import undefined_keys
from doclea.graph.changes.versions import Target
from doclea.graph.extract.listings import stem_of
from doclea.graph.languages.conventions import calls_base_method, can_call, conventions_of, opens_comment
from doclea.graph.model import CALLABLE_KINDS, FACT_CONFIDENCE, FILE_KEY, Symbol
from doclea.graph.relations.occurrences import standing_of, symbols_named
from doclea.graph.store.code_graph import Node
from doclea.graph.store.words import Match, matches_in
from doclea.text.markdown import code_span, counted, one_line
from doclea.text.terms import split_identifier

Surety = Literal["broken", "possible", "mention"]

_MAX_NAMES, _MAX_RESOLVED_FILES, _MAX_BASES = 300, 400, 12
# A name that is on more lines than this, and that means other things too, says nothing by itself.
_MAX_COMMON_LINES = 40


@dataclass(frozen=True)
class Break:
    path: str
    match: Match
    surety: Surety
    reason: str


class Breaks:
    def __init__(self, diff: Diff, changes: Sequence[SymbolChange]) -> None:
        self._diff, self._before, self._after = diff, diff.before, diff.after
        self._changes = changes
        self._targets_before, self._targets_after = cache(diff.before.targets), cache(diff.after.targets)
        self._find = cache(diff.after.find)
        self._resolved: set[str] = set()
        self.notes: list[str] = []
        """What was not checked."""
        found: dict[tuple[str, int], Break] = {}
        for each in sorted(self._all(), key=lambda each: ("broken", "possible", "mention").index(each.surety)):
            found.setdefault((each.path, each.match.line), each)
        self.found = list(found.values())
        """One for each line, the surest first."""

    def _all(self) -> Iterator[Break]:
        gone = [each for each in self._changes if each.vanished and each.item.kind != "route"]
        gone = [each for each in gone if each.item.kind != "key" or not is_translation(each.item.path)]
        gone.sort(key=lambda each: (each.item.kind == "key", role_of(each.item.path), each.is_implied))
        if len(gone) > _MAX_NAMES:
            self.notes.append(f"Uses were sought for {_MAX_NAMES} of the {len(gone):,} removed or moved names.")
        for change in gone[:_MAX_NAMES]:
            old = change.old
            assert old is not None
            yield from {"file": self._of_file, "key": self._of_key}.get(old.kind, self._of_symbol)(change, old)
        for change in self._changes:
            if change.old and change.new and change.new.kind in CALLABLE_KINDS and change.status != "reformatted":
                yield from self._of_signature(change.old, change.new)
        yield from self._of_imports()
        yield from self._of_routes()
        for path, match, reason in undefined_keys(self._diff):
            yield Break(path, match, "possible", reason)
        if len(self._resolved) > _MAX_RESOLVED_FILES:
            self.notes.append(f"Beyond {_MAX_RESOLVED_FILES} files, uses were judged by their names alone.")

    def _of_symbol(self, change: SymbolChange, old: Item) -> Iterator[Break]:
        graph, symbol, name = self._after.indexed.graph, old.symbols[0], old.last_name
        what = f"{code_span(old.name)}, which {_fate(change)}"
        node = Node(-1, old.path, Role.SOURCE, old.kind, symbol, old.language)
        words = conventions_of(node.language).spellings(symbol)
        holders = {path: matches for word in words for path, matches in self._find(word).items()}
        namesakes = [(path, each) for path in holders for each in self._symbols(path, name)]
        defined = {
            (path, each.name_line) for path, each in namesakes if (path, each.qualified_name) != (old.path, old.name)
        }
        yield from self._of_overrides(old, {path for path, _ in defined}, what) if change.status != "moved" else ()
        is_telling = len(split_identifier(name)) > 1 and not defined
        may_remain = self._may_remain(old, is_telling)
        in_settings = re.compile(rf"\b{re.escape(stem_of(old.path))}[.:]{re.escape(old.name)}\b")
        loose: list[Break] = []
        for path, matches in holders.items():
            bound = {
                each.line for each in self._targets_after(path) if _is_symbol(name, each) and not _is_to(old, each)
            }
            if not (matches := [m for m in matches if m.line not in bound and (path, m.line) not in defined]):
                continue
            was = {line: each for line, each in self._kept_targets(path) if each.name in (name, *words)}
            is_doubtful = may_remain or self._imports_anew(path, name)
            for match in matches:
                if (target := was.get(match.line)) and _is_to(old, target):
                    yield Break(path, match, "possible" if is_doubtful else "broken", f"uses {what}")
                    continue
                standing = standing_of(graph, path, match, node)
                if standing in ("string", "data") and in_settings.search(match.text) and _has_left(change):
                    is_live = role_of(path) in (Role.SOURCE, Role.TEST, Role.DATA) and not is_doubtful
                    yield Break(path, match, "broken" if is_live and not defined else "possible", f"names {what}")
                elif change.status == "moved" and not _has_left(change):
                    continue
                elif old.kind in CALLABLE_KINDS and self._is_open_call(path, match.line, node):
                    is_sure = is_telling and not is_doubtful
                    yield Break(
                        path, match, "broken" if is_sure else "possible", f"{'calls' if is_sure else 'may call'} {what}"
                    )
                elif change.status != "moved":
                    is_live = standing in ("code", "string", "data") and (is_telling or standing == "code")
                    loose.append(Break(path, match, "possible" if is_live else "mention", f"holds the name of {what}"))
        if is_telling or len(loose) <= _MAX_COMMON_LINES:
            yield from loose
        else:
            kept = [each for each in loose if each.surety == "possible" and old.kind in CALLABLE_KINDS]
            yield from (Break(each.path, each.match, "mention", each.reason) for each in kept)
            if rest := len(loose) - len(kept):
                self.notes.append(f"{code_span(name)} is on {counted(rest, 'more line')} that nothing ties to it.")

    def _of_overrides(self, old: Item, paths: Iterable[str], what: str) -> Iterator[Break]:
        for path in paths if old.kind == "method" else ():
            overriding = {each.line for each in self._targets_after(path) if each.kind == "overrides"}
            for line, target in self._kept_targets(path):
                if target.kind == "overrides" and _is_to(old, target) and line not in overriding:
                    yield Break(path, self._match(path, line), "possible", f"overrides {what}")

    def _of_file(self, change: SymbolChange, old: Item) -> Iterator[Break]:
        what = f"{one_line(old.path, 200)}, which {_fate(change)}"
        for path in {*self._find(stem_of(old.path)), *self._find("-".join(split_identifier(stem_of(old.path))))}:
            if path in self._after.indexed.graph.links or path in self._diff.by_path or not self._after.is_indexed:
                yield from self._lost(path, lambda each: each.path == old.path and each.key == FILE_KEY, f"uses {what}")
        name = basename(old.path)
        is_unique = not any(path != old.path for path in self._after.indexed.graph.paths_ending(name))
        for path, matches in self._find(name if is_unique and not change.new else old.path).items():
            for match in matches:
                is_live = standing_of(self._after.indexed.graph, path, match) not in ("comment", "document")
                yield Break(path, match, "possible" if is_live else "mention", f"names {what}")

    def _of_key(self, change: SymbolChange, old: Item) -> Iterator[Break]:
        """Code may leave out the language at a key's start, or put the file's name there."""
        if any(each.new and each.new.kind == "key" and each.new.name == old.name for each in self._changes):
            return
        stem, last = stem_of(old.path), old.name.rpartition(".")[2]
        whole = old.name.removeprefix(f"{stem}.")
        spellings = [whole] * ("." in whole) + [last] * (len(split_identifier(last)) > 1 and not is_catalog(old.path))
        for spelling in spellings or [whole] * (len(split_identifier(whole)) > 1):
            for path, matches in self._find(spelling).items():
                for match in matches if not is_catalog(path) and path != old.path else ():
                    standing = standing_of(self._after.indexed.graph, path, match)
                    is_quoted = match.text[match.start - 1 : match.start] in "\"'" and match.text[match.end :][:1] in (
                        "'",
                        '"',
                    )
                    is_sure = is_catalog(old.path) and "." in spelling and is_quoted and standing in ("string", "code")
                    surety: Surety = "mention" if standing in ("comment", "document") else "possible"
                    reason = f"uses the key {code_span(spelling)}, which was removed from {one_line(old.path, 200)}"
                    if is_quoted or not match.text[match.end :].startswith(("-", ".")):
                        yield Break(path, match, "broken" if is_sure else surety, reason)

    def _of_signature(self, old: Item, new: Item) -> Iterator[Break]:
        if old.signatures == new.signatures:
            return
        facts = self._after.declarations(new.path)
        was, now = (
            [Signature.of(decl, [*chain(*item.signatures)], facts.language) for decl in decls if decl.key in item.keys]
            for item, decls in ((old, self._before.declarations(old.path).decls), (new, facts.decls))
        )
        owner = new.name.rpartition(".")[0] if new.kind == "constructor" else ""
        keys, name = {*new.keys, *filter(None, [owner])}, owner.rpartition(".")[2] or new.last_name
        # Each old parameter is still there in its place, and the new ones can be left out.
        is_extended = (
            was and now and now[0].least <= was[0].least and _is_extended(old.signatures[0], new.signatures[0])
        )
        for path, matches in ({} if is_extended else self._find(name)).items():
            calls = {
                e.line for e in self._targets_after(path) if e.kind == "calls" and e.path == new.path and e.key in keys
            }
            file, source = self._diff.by_path.get(path), self._after.source(path) if calls else None
            for match in (match for match in matches if match.line in calls):
                assert source is not None
                call = call_at(source.lines, match.line, name, facts.language) if facts.language else None
                objections = [each.objection(call) for each in now] if call else []
                if call and objections and all(objections) and not all(each.objection(call) for each in was):
                    is_sure = facts.language not in LENIENT_LANGUAGES
                    yield Break(
                        path,
                        match,
                        "broken" if is_sure else "possible",
                        f"calls {code_span(new.name)} and {objections[0]}",
                    )
                elif file is None or all(line in file.kept for line in _lines_of_call(source.lines, match)):
                    yield Break(
                        path, match, "possible", f"calls {code_span(new.name)}, whose signature changed, as before"
                    )

    def _of_imports(self) -> Iterator[Break]:
        """A name that a file no longer imports or passes on, while it or its importers still use it."""
        graph = self._after.indexed.graph
        for file in (file for file in self._diff.files if file.old and file.new and file.removed):
            old, new = self._before.declarations(file.old_path), self._after.declarations(file.path)
            for name in {*old.imports, *old.exports} - {*new.imports, *new.exports, *(decl.name for decl in new.decls)}:
                if any(decl.name == name for decl in old.decls) or any(
                    matches_in(each, name) for each in file.added_text
                ):
                    continue
                links = (link for index in graph.nodes_in(file.path)[:1] for link in graph.incoming(index, ["imports"]))
                importers = {graph.node(link.other).path for link in links}
                reason = f"uses {code_span(name)}, which {one_line(file.path, 200)} no longer imports or passes on"
                for path in {file.path, *importers} & self._find(name).keys():
                    if path == file.path or not self._imports_anew(path, name):
                        yield from self._lost(path, partial(_is_symbol, name), reason)

    def _of_routes(self) -> Iterator[Break]:
        """Requests and renders that the old routes and templates answered, and the new ones do not."""
        if not may_change_routes(self._diff) or self._before.joiner.targets == self._after.joiner.targets:
            return
        for path, used in self._after.used().items():
            was, now = (version.joiner.join(path, used).edges for version in (self._before, self._after))
            answered = {(edge.kind, edge.line): edge.name for edge in now if edge.confidence >= FACT_CONFIDENCE}
            guessed = {(edge.kind, edge.line) for edge in now}
            for edge in (edge for edge in was if edge.kind in ("requests", "renders")):
                is_fact = edge.confidence >= FACT_CONFIDENCE
                if (edge.kind, edge.line) not in (answered if is_fact else guessed):
                    what = code_span(edge.name) if edge.kind == "requests" else one_line(edge.target_path, 200)
                    is_sure = is_fact and (edge.kind, edge.line) not in guessed
                    reason = f"{edge.kind} {what}, which is gone or has another name"
                    yield Break(path, self._match(path, edge.line), "broken" if is_sure else "possible", reason)
                elif is_fact and (taker := answered[edge.kind, edge.line]).count("{") > edge.name.count("{"):
                    reason = f"requests {code_span(edge.name)}, which is gone, so {code_span(taker)} takes it"
                    yield Break(path, self._match(path, edge.line), "possible", reason)

    def _lost(self, path: str, is_meant: Callable[[Target], bool], reason: str) -> Iterator[Break]:
        for line, target in self._kept_targets(path):
            if is_meant(target) and not any(
                (each.line, each.name) == (line, target.name) and (each.key != FILE_KEY or target.key == FILE_KEY)
                for each in self._targets_after(path)
            ):
                yield Break(path, self._match(path, line), "broken", reason)

    def _kept_targets(self, path: str) -> Iterator[tuple[int, Target]]:
        """Where the lines that a file still has led before, each with its new number."""
        self._resolved.add(path)
        if len(self._resolved) > _MAX_RESOLVED_FILES or path in self._diff.left_out:
            return
        file = self._diff.by_path.get(path)
        moved = {old: new for new, old in file.kept.items()} if file else {}
        for target in self._targets_before(file.old_path if file else path):
            if line := moved.get(target.line) if file else target.line:
                yield line, target

    def _may_remain(self, old: Item, is_telling: bool) -> bool:
        """Whether something that is no symbol may stand in for it: a library's method, an import or an assignment."""
        if old.kind == "method" and any(
            calls_base_method(line, "\0") and old.last_name in line for line in old.text.split("\n")
        ):
            return True
        owner = old.name.rpartition(".")[0]
        if not is_telling and self._has_library_base(old.path, owner):
            return True
        file = self._diff.by_path.get(old.path)
        added = matches_in("\n".join(file.added_text), old.last_name) if file else []
        return any(not opens_comment(match.text[: match.start]) for match in added)

    def _has_library_base(self, path: str, key: str, depth: int = 0) -> bool:
        declared = next((decl for decl in self._after.declarations(path).decls if decl.key == key), None)
        symbol = next((each for each in self._after.symbols(path) if each.key == key), None)
        if declared is None or symbol is None or not declared.extends:
            return False
        header = range(symbol.start_line, symbol.name_line + 4)
        bases = [each for each in self._targets_after(path) if each.kind == "extends" and each.line in header]
        return len(bases) < len(declared.extends) or any(
            depth == _MAX_BASES or self._has_library_base(base.path, base.key, depth + 1) for base in bases
        )

    def _imports_anew(self, path: str, name: str) -> bool:
        if (file := self._diff.by_path.get(path)) is None or not file.added:
            return False
        old, new = self._before.declarations(file.old_path).imports, self._after.declarations(path).imports
        return name in new and new[name] != old.get(name)

    def _is_open_call(self, path: str, line: int, node: Node) -> bool:
        return can_call(self._after.language(path), node.language) and self._after.is_open_call(
            path, line, node.symbol.name
        )

    def _symbols(self, path: str, name: str) -> list[Symbol]:
        if self._after.is_indexed:
            return [node.symbol for node in symbols_named(self._after.indexed.graph, name) if node.path == path]
        return [symbol for symbol in self._after.symbols(path) if symbol.name == name]

    def _match(self, path: str, line: int) -> Match:
        source = self._after.source(path)
        return Match(line, "".join(source.lines[line - 1 : line]) if source else "", 0, 0)


def _is_to(item: Item, target: Target) -> bool:
    return (target.path, target.key.partition("#")[0]) == (item.path, item.name)


def _is_symbol(name: str, target: Target) -> bool:
    return target.name == name and target.key != FILE_KEY


def _fate(change: SymbolChange) -> str:
    if change.new is None:
        return "was removed"
    if change.status == "renamed":
        return f"was renamed to {code_span(change.new.name)}"
    return f"moved to {one_line(change.new.path, 200) if _has_left(change) else code_span(change.new.name)}"


def _has_left(change: SymbolChange) -> bool:
    """Whether its old file no longer has anything of its name."""
    return change.status != "moved" or change.item.path != (change.old and change.old.path)


def _is_extended(old: Sequence[str], new: Sequence[str]) -> bool:
    head = next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), len(old))
    rest = old[head:]
    return len(new) > len(old) and rest[:1] == [")"] and new[len(new) - len(rest) :] == rest


def _lines_of_call(lines: Sequence[str], match: Match) -> Iterator[int]:
    depth = 0
    for number in range(match.line, len(lines) + 1):
        text = lines[number - 1][match.start if number == match.line else 0 :]
        depth += text.count("(") - text.count(")")
        yield number
        if depth <= 0:
            return
