"""The tests to run for a change, and the other files that probably need it too, each with its strongest reason.

Each file gets signals from history, names, the graph and shared words. `benchmarks/changes.py` fits their weights.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from posixpath import basename, dirname, splitext

import numpy as np

from doclea.files.locales import is_translation
from doclea.files.roles import Role, is_prose
from doclea.graph.changes.diffs import Diff, FileChange
from doclea.graph.changes.history import commits_before
from doclea.graph.changes.reached import Reached
from doclea.graph.changes.symbols import SymbolChange
from doclea.graph.extract.listings import stem_of
from doclea.graph.model import VALUE_KINDS
from doclea.graph.relations.neighbours import overridden, path_of
from doclea.graph.relations.occurrences import role_in
from doclea.graph.relations.subjects import named, some
from doclea.graph.store.rows import EDGE_KINDS
from doclea.text.markdown import code_span, counted, one_line
from doclea.text.secrets import MASK
from doclea.text.terms import split_identifier, stem

TEST_WEIGHTS = {
    "busy": 0.15, "like_name": 1.94, "names": 1.13, "names_a_test": 0.74, "new_words": 1.6, "old_words": 1.98,
    "reach": 1.54, "reaches": 0.61, "recent": 0.53, "same_folder": 1.07, "same_line": 0.2, "same_name": 0.2,
    "same_suffix": 0.99, "siblings": 0.56, "together": 2.81, "words": 3.09,
}  # fmt: skip
# `interface` is set by hand: too few of the commits change an override for a fit to see it.
COMPANION_WEIGHTS = {
    "interface": 1.0, "is_prose": 0.5, "like_name": 1.3, "names": 0.84, "names_a_test": 0.6, "neighbour": 0.68,
    "new_words": 1.1, "newly_used": 0.27, "old_words": 2.75, "reach": 0.49, "recent": 0.16, "same_folder": 0.23,
    "same_line": 1.91, "same_name": 0.64, "siblings": 0.44, "together": 2.49, "user": 0.6, "uses": 0.44,
    "words": 2.28,
}  # fmt: skip

_WORD = re.compile(r"[A-Za-z_]\w{2,60}", re.ASCII)
_NAMES_A_TEST = re.compile(r"(?i:^test|[._-](?:test|spec)s?\b)|[a-z](?:Tests?|Spec)\b")
_BY_CONTENT = {"reaches", "old_words", "new_words"}
_MAX_WORDS, _MAX_SOURCES = 600, 60
# A commit counts half after this many later ones.
_HALF_LIFE, _RECENT_HALF_LIFE = 400, 30
# A word that more of the files hold than this share, and this number, ties none of them together.
_COMMON_SHARE, _COMMON_FILES = 0.08, 8
_LINES_AROUND, _SIBLINGS = 2, 6
_READ_FOR_LINES = 12
_TELLING_LINE = 20
# A name with more definitions than this, such as `Page`, is no reason.
_NAMESAKES = 8
_FILES_OF_A_NAME = 3


@dataclass(frozen=True)
class Related:
    path: str
    reason: str
    share: float
    """Its probability among the candidates."""


class Signals:
    """By file and name, a strength from 0 to about 1, and what to say of it."""

    def __init__(self, diff: Diff, changes: Sequence[SymbolChange], reached: Reached) -> None:
        self._diff, self._changes, self._reached = diff, changes, reached
        self._graph, self._texts = diff.after.indexed.graph, diff.after.indexed.texts
        following = {each.item.path for each in changes} - {e.item.path for e in changes if not e.follows_rename}
        files = [each for each in diff.files if each.path not in following]
        self._files = ([each for each in files if not self._is_test(each.path)] or files)[:_MAX_SOURCES]
        self._present = self._texts.listing.files.keys()
        self.runnable = _runnable([path for path in self._graph.links if self._is_test(path)])
        self.values: dict[str, dict[str, float]] = {}
        self._reasons: dict[tuple[str, str], Callable[[], str]] = {}
        for gather in (self._history, self._names, self._links, self._words, self._same_lines):
            gather()
        self.values = {path: each for path, each in self.values.items() if self._is_candidate(path, each)}
        self._places()

    def tests(self) -> dict[str, dict[str, float]]:
        """Without a change to code, only those that hold one of its words."""
        has_code = any(self._is_code(file.path) for file in self._files)
        return {
            path: each
            for path, each in self.values.items()
            if path in self.runnable and (has_code or each.keys() & _BY_CONTENT)
        }

    def companions(self) -> dict[str, dict[str, float]]:
        return {
            path: each for path, each in self.values.items() if not self._is_test(path) and not is_translation(path)
        }

    def ranked(
        self, files: Mapping[str, Mapping[str, float]], weights: Mapping[str, float], most: int
    ) -> list[Related]:
        scores = {
            path: sum(weights.get(name, 0) * value for name, value in each.items()) for path, each in files.items()
        }
        top = max(scores.values(), default=0)
        total = sum(math.exp(score - top) for score in scores.values())
        best = sorted(scores, key=lambda path: (-scores[path], path))[:most]
        return [Related(path, self._reason(path, weights), math.exp(scores[path] - top) / total) for path in best]

    def _reason(self, path: str, weights: Mapping[str, float]) -> str:
        """A test's way to the change is always told."""
        told = [name for name in self.values[path] if (path, name) in self._reasons]
        told.sort(key=lambda name: (name != "reaches", -weights.get(name, 0) * self.values[path][name]))
        return "; ".join(dict.fromkeys(self._reasons[path, name]() for name in told[:2]))

    def _add(self, path: str, name: str, value: float, reason: Callable[[], str] | None = None) -> None:
        known = self.values.setdefault(path, {})
        if value > known.get(name, 0):
            known[name] = value
            if reason:
                self._reasons[path, name] = reason

    def _is_candidate(self, path: str, values: Mapping[str, float]) -> bool:
        has_reason = any((path, name) in self._reasons for name in values)
        return has_reason and path in self._present and path not in self._diff.touched

    def _is_test(self, path: str) -> bool:
        return role_in(self._graph, path) == Role.TEST

    def _history(self) -> None:
        span, indexed = self._diff.span, self._diff.after.indexed
        given = {each.old_path: each.path for each in self._files}
        commits = commits_before(indexed.root, span.start or "HEAD", self._present | given.keys())
        counts, pairs = Counter[str](), Counter[tuple[str, str]]()
        weights: dict[str, float] = defaultdict(float)
        shared: dict[tuple[str, str], float] = defaultdict(float)
        busy: dict[str, float] = defaultdict(float)
        recent: dict[str, float] = defaultdict(float)
        for age, paths in enumerate(commits):
            weight, own = 0.5 ** (age / _HALF_LIFE), [path for path in paths if path in given]
            for path in paths:
                busy[path] += weight
            for source in own:
                # The latest commits of a file say most, however old they are.
                worth = (weight + 0.5 ** (counts[source] / _RECENT_HALF_LIFE)) * len(own) ** 0.5
                counts[source] += 1
                weights[source] += worth
                for path in paths:
                    pairs[source, path] += 1
                    shared[source, path] += worth / max(1, len(paths) / 6) ** 0.5
            for path in paths if age < 10 * _RECENT_HALF_LIFE else ():
                recent[path] += 0.5 ** (age / _RECENT_HALF_LIFE)

        def told(source: str, path: str) -> str:
            often = f"{pairs[source, path]} of {counted(counts[source], 'commit')}"
            return f"changed with {code_span(basename(source))} in {often}"

        for (source, path), together in shared.items():
            # In a young repository, one commit made everything.
            reason = partial(told, source, path) if counts[source] > 1 else None
            self._add(path, "together", (together / (weights[source] + 2)) ** 0.5, reason)
        for path, weight in busy.items():
            self._add(path, "busy", math.log1p(weight) / 4)
            self._add(path, "recent", math.log1p(recent[path]))

    def _names(self) -> None:
        words = {path: _path_words(path) for path in self._present}
        holders = Counter(word for each in words.values() for word in each)
        worth = {word: math.log(1 + len(words) / count) for word, count in holders.items()}
        namesakes = Counter(map(basename, self._present))
        for source in (file.path for file in self._files):
            own = {word: part for word, part in _path_words(source).items() if word in worth}
            size, core = math.hypot(*(worth[word] * part for word, part in own.items())), _core(source)
            reason = partial("is named like {}".format, code_span(basename(source)))
            # A name that a framework gives to many files, such as `page.tsx`, leaves the telling to their folders.
            custom = set(core) if namesakes[basename(source)] > _FILES_OF_A_NAME else set()
            for path, theirs in words.items():
                if (shared := own.keys() & theirs.keys()) and (shared - custom or self._is_test(path)):
                    overlap = sum(worth[word] ** 2 * own[word] * theirs[word] for word in shared)
                    likeness = overlap / size / math.hypot(*(worth[word] * part for word, part in theirs.items()))
                    self._add(path, "like_name", likeness, reason if likeness > 0.4 else None)
                    if core and _core(path) == core:
                        self._add(path, "same_name", 1.0, reason)

    def _links(self) -> None:
        graph, reached = self._graph, self._reached
        for path, (steps, weight) in reached.files.items():
            name = "reaches" if self._is_test(path) else "uses"
            self._add(path, name, 1 / steps, partial(reached.way, path))
            self._add(path, "reach", math.log1p(weight) / 3)
        for file in self._files:
            self._links_of(file)
        for base in overridden(graph, reached.changed):
            others = [link.other for link in graph.incoming(base, ["overrides"])]
            for other in (base, *others):
                reason = f"{'declares' if other == base else 'also implements'} {named(graph.node(base))}"
                self._add(path_of(graph, other), "interface", len(others) ** -0.5, partial(str, reason))

    def _links_of(self, file: FileChange) -> None:
        graph, edges = self._graph, self._graph.edges
        nodes, added = graph.nodes_in(file.path), set(file.added) if self._diff.after.is_work_tree else set()
        changed, name = set(self._reached.changed), code_span(basename(file.path))
        for row in graph.edges_from(nodes).tolist():
            target, is_new = int(edges.target[row]), int(edges.line[row]) in added
            path = path_of(graph, target)
            self._add(path, "neighbour", 1.0)
            if edges.is_fact[row] and (
                is_new or (edges.source[row] in changed and not graph.is_file(edges.source[row]))
            ):
                verb = {"imports": "imports from", "renders": "renders"}.get(EDGE_KINDS[edges.kind[row]], "uses")
                told = partial(self._use, f"{'a new line' if is_new else 'changed code'} of {name} {verb}", target)
                self._add(path, "newly_used" if is_new else "used", 1.0, told)
        users = {path_of(graph, source) for source in np.unique(edges.source[graph.edges_into(nodes)]).tolist()}
        for path in users:
            self._add(path, "user", len(users) ** -0.25, partial(str, f"uses {name}"))

    def _use(self, start: str, target: int) -> str:
        node = self._graph.node(target)
        return f"{start} {f'its {named(node)}' if node.is_symbol else 'it'}"

    def _words(self) -> None:
        """Rare words that the change removes, adds or has around it, and the names of what it changes."""
        removed, added, around = (Counter[str]() for _ in range(3))
        for file in self._files:
            removed.update(self._words_of(file, file.removed_text))
            added.update(self._words_of(file, file.added_text))
            if file.old and file.new:
                near = {line + step for line in file.added for step in range(-_LINES_AROUND, _LINES_AROUND + 1)}
                around.update(
                    self._words_of(file, [file.new.lines[line - 1] for line in sorted(near & file.kept.keys())])
                )
        real = (each for each in self._changes if each.status != "reformatted" and not each.follows_rename)
        names = [each.item.last_name for each in real if each.item.symbols]
        kinds = {
            "old_words": (list(removed - added), "holds {}, which the change removes"),
            "new_words": (list(added - removed), "holds {}, which the change adds"),
            "words": ([*(removed & added), *around], "holds {}, as do the lines around the change"),
            "names": (names, "names {}"),
            "siblings": (list(self._siblings()), "holds {}, beside which a field or key was added"),
        }
        holding = self._texts.holding({word for words, _ in kinds.values() for word in words[:_MAX_WORDS]})
        own = {*names, *(each.old.last_name for each in self._changes if each.old and each.vanished)}
        usual = {name for name in own if len(self._graph.named(name)) > _NAMESAKES}
        limit = max(_COMMON_FILES, _COMMON_SHARE * len(self._present))
        for name, (words, told) in kinds.items():
            held: dict[str, dict[str, float]] = {}
            for word in words[:_MAX_WORDS]:
                paths = [path for path in holding.get(word, ()) if path not in self._diff.touched]
                # A plain word is shared by chance more often than an identifier is.
                worth = (1 if _is_identifier(word) or name == "names" else 0.3) / max(1, len(paths)) ** 0.5
                for path in paths if len(paths) <= limit else ():
                    held.setdefault(path, {})[word] = worth
            top = max((sum(each.values()) for each in held.values()), default=0)
            for path, each in held.items():
                # Such a word still counts, but is no reason to give.
                telling = {word: each[word] for word in each.keys() - usual if word in own or _is_identifier(word)}
                reason = partial(_with_words, told, telling) if telling else None
                self._add(path, name, (sum(each.values()) / (top + 0.5)) ** 0.75, reason)

    def _words_of(self, file: FileChange, lines: Sequence[str]) -> list[str]:
        """Outside code, only identifiers."""
        words = _WORD.findall("\n".join(lines).replace(MASK, ""))
        return words if self._is_code(file.path) else list(filter(_is_identifier, words))

    def _is_code(self, path: str) -> bool:
        return not is_prose(path) and role_in(self._graph, path) != Role.DATA

    def _same_lines(self) -> None:
        """A line that the change takes out may have a twin that needs the same."""
        added = {line.strip() for file in self._files for line in file.added_text}
        lines = {line.strip() for file in self._files for line in file.removed_text} - added
        telling = sorted((line for line in lines if len(line) >= _TELLING_LINE), key=lambda line: (-len(line), line))
        for line in telling[:_READ_FOR_LINES]:
            paths = [path for path in self._texts.that_may_hold(line) if path not in self._diff.touched]
            twins = [path for path in paths if line in self._texts.text(path)] if len(paths) <= _READ_FOR_LINES else []
            for path in twins:
                reason = f"still has the line {code_span(one_line(line, 70))}"
                self._add(path, "same_line", len(twins) ** -0.5, partial(str, reason))

    def _siblings(self) -> Iterator[str]:
        for new in (each.item for each in self._changes if each.status == "added" and not each.is_implied):
            if new.kind in VALUE_KINDS:
                owner = new.name.rpartition(".")[0]
                others = [each for each in self._diff.after.symbols(new.path) if each.kind in VALUE_KINDS]
                others = [each for each in others if each.qualified_name.rpartition(".")[0] == owner]
                others.sort(key=lambda each: abs(each.name_line - new.line))
                yield from (each.name for each in others[:_SIBLINGS] if each.name != new.last_name)
            elif new.kind == "key" and new.source:
                near = new.source.lines[max(0, new.line - 1 - _LINES_AROUND) : new.line + _LINES_AROUND]
                yield from (word for line in near for word in _WORD.findall(line)[:1])

    def _places(self) -> None:
        folders = {dirname(file.path) for file in self._files}
        suffixes = {splitext(file.path)[1] for file in self._files}
        for path, values in self.values.items():
            values["same_folder"] = float(dirname(path) in folders)
            values["same_suffix"] = float(splitext(path)[1] in suffixes)
            values["is_prose"] = float(is_prose(path))
            values["names_a_test"] = float(names_a_test(path))


def names_a_test(path: str) -> bool:
    """Helpers and fixtures lie among the tests too."""
    return _NAMES_A_TEST.search(basename(path)) is not None


def _runnable(paths: Sequence[str]) -> set[str]:
    """Where over a third of a language's test files say so in their names, its others are helpers."""
    votes = Counter[str]()
    for path in paths:
        votes[splitext(path)[1]] += 2 if names_a_test(path) else -1
    return {path for path in paths if names_a_test(path) or votes[splitext(path)[1]] <= 0}


def _is_identifier(word: str) -> bool:
    return len(split_identifier(word)) > 1


def _with_words(sentence: str, worths: Mapping[str, float]) -> str:
    words = sorted(worths, key=lambda word: (-worths[word], word))
    return sentence.format(some([code_span(word) for word in words[:2]], 2))


@lru_cache(maxsize=50_000)
def _core(path: str) -> tuple[str, ...]:
    """The words of a file's name, without those that only say that it is a test."""
    return tuple(stem(word) for word in split_identifier(stem_of(path)) if word not in ("test", "tests", "spec"))


@lru_cache(maxsize=50_000)
def _path_words(path: str) -> dict[str, float]:
    """Those of its folder count half."""
    return dict.fromkeys(map(stem, split_identifier(basename(dirname(path)))), 0.5) | dict.fromkeys(_core(path), 1.0)
