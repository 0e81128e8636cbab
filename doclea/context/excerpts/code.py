"""Source, cut at lines. Whatever stands inside a fence is exactly what is on disk."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from itertools import groupby, takewhile

import numpy as np

from doclea.arrays import scaled
from doclea.graph.model import Symbol
from doclea.graph.store.code_graph import Node
from doclea.graph.store.passages import COMMENT_MARKS, docstring_lines
from doclea.text.markdown import counted, fenced
from doclea.text.terms import word_terms, words_in

# A matching line lends this much of its worth to the next one, and so on, so fragments come with their context.
_CONTEXT_DECAY = 0.8
_CONTEXT_LINES = 11
_LENT = np.array([_CONTEXT_DECAY ** abs(step) for step in range(-_CONTEXT_LINES, _CONTEXT_LINES + 1)])
# With nothing else to go by, a passage is read from the top.
_TOP_WORTH = 0.35
# What a line of the best passage is worth before its own words count, and how slowly that falls with a passage's odds.
_PASSAGE_WORTH, _BY_ODDS, _LEAST_ODDS = 2.0, 0.4, 0.01
# In less room than this, the matching lines come before the signature, which the heading nearly gives.
_SIGNATURE_FROM = 700
# The first paragraph of a docstring says what a function is for. The rest matches any question and answers few.
_SUMMARY_LINES = 4
_SUMMARY_WORTH = 0.6
_FOCUS_WORTH = 8
# The rest of a docstring is left out only if it is longer than this; marking the gap has its cost too.
_SHORT_DOCSTRING = 300
# A gap this short costs more to mark than to show.
_SHORTEST_GAP = 3
_FRAGMENT_OVERHEAD = 32
_MAX_SIGNATURE_LINES = 8
_MAX_SCORED_LINES = 150


class CodeExcerpt:
    """The best passages come first, and in each the lines that match and those around them."""

    def __init__(
        self,
        node: Node,
        lines: Sequence[str],
        importance: Mapping[str, float],
        passages: Mapping[range, float],
        focus: Collection[int] = (),
        left_out: Sequence[Symbol] = (),
    ) -> None:
        """`focus` has lines that must be seen. `left_out` has inner symbols that are shown some other way."""
        self._first = node.symbol.start_line
        self._lines = lines[self._first - 1 : node.symbol.end_line]
        self._language = node.language
        self._node, self._importance, self._passages, self._focus = node, importance, passages, focus
        self._offered = np.ones(len(self._lines), bool)
        for inner in left_out:
            self._offered[max(0, inner.start_line - self._first) : inner.end_line - self._first + 1] = False
        # Comments among the inner symbols are about those.
        first_inner = min((inner.start_line - self._first for inner in left_out), default=len(self._lines))
        for at in range(max(0, first_inner), len(self._lines)):
            if self._offered[at] and self._lines[at].lstrip().startswith(COMMENT_MARKS):
                self._offered[at] = False
        self._costs = np.fromiter(map(len, self._lines), np.int64) + 1
        docstring = docstring_lines(lines, node.symbol)
        self._docstring = (
            range(docstring.start + 1 - self._first, docstring.stop + 1 - self._first) if docstring else range(0)
        )
        summary = takewhile(lambda at: self._lines[at].strip(), self._docstring[:_SUMMARY_LINES])
        ends = [at for at in summary if self._lines[at].rstrip("\"' ").endswith(".")]
        self._summary = range(self._docstring.start, ends[-1] + 1) if ends else self._docstring[:2]

    @property
    def size(self) -> int:
        return int(self._costs[self._offered].sum())

    @property
    def essential_size(self) -> int:
        """Without the rest of a long docstring."""
        rest = int(self._costs[self._summary.stop : self._docstring.stop].sum())
        return self.size if rest <= _SHORT_DOCSTRING else max(0, self.size - rest) + _FRAGMENT_OVERHEAD

    def cut(self, size: int) -> tuple[str, bool]:
        """Fenced fragments of about `size` characters at most, and whether anything is left out."""
        # Numbering a fragment and marking the cut can cost more than the lines that they save.
        if self._offered.all() and self.size <= size + _FRAGMENT_OVERHEAD:
            return fenced("\n".join(self._lines), self._language), False
        worth, signature = self._worth.copy(), self._signature_lines()
        worth[signature.start : signature.stop] += 10 * (size >= _SIGNATURE_FROM or bool(self._focus))
        order = np.argsort(-worth, kind="stable")
        order = order[self._offered[order] & (self._costs[order] <= size)]
        room = size
        for _ in range(4):
            runs = self._runs(order[: np.searchsorted(np.cumsum(self._costs[order]), room, "right")])
            spent = sum(int(self._costs[start:end].sum()) + _FRAGMENT_OVERHEAD for start, end in runs)
            if spent <= size + _FRAGMENT_OVERHEAD:
                break
            room = room * size // spent
        if not runs:
            return "", True
        parts = [self._fragment(start, end) for start, end in runs]
        left_out = len(self._lines) - sum(end - start for start, end in runs)
        return "\n".join([*parts, f"[... {counted(left_out, 'more line')}]"] if left_out else parts), left_out > 0

    def _fragment(self, start: int, end: int) -> str:
        first, last = self._first + start, self._first + end - 1
        label = f"Line {first}" if first == last else f"Lines {first}-{last}"
        return f"{label}:\n" + fenced("\n".join(self._lines[start:end]), self._language)

    def _runs(self, chosen: np.ndarray) -> list[tuple[int, int]]:
        runs: list[tuple[int, int]] = []
        numbers = sorted(at for at in chosen.tolist() if self._lines[at].strip())
        for _, group in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
            run = [at for _, at in group]
            start = run[0]
            if runs and start - runs[-1][1] <= _SHORTEST_GAP and self._costs[runs[-1][1] : start].sum() < 200:
                start = runs.pop()[0]
            runs.append((start, run[-1] + 1))
        return runs

    def _signature_lines(self) -> range:
        if not self._node.is_symbol:
            return range(0)
        start = self._node.symbol.name_line - self._first
        depth = 0
        for end, line in enumerate(self._lines[start : start + _MAX_SIGNATURE_LINES], start + 1):
            depth += line.count("(") - line.count(")")
            if depth <= 0 or line.rstrip().endswith("{"):
                return range(start, end)
        return range(start, start + _MAX_SIGNATURE_LINES)

    @cached_property
    def _worth(self) -> np.ndarray:
        count = len(self._lines)
        likelihood, from_top = np.full(count, _LEAST_ODDS**_BY_ODDS), np.arange(count)
        for passage, odds in self._passages.items():
            own = slice(max(0, passage.start - self._first), max(0, passage.stop - self._first))
            likelihood[own] = max(odds, _LEAST_ODDS) ** _BY_ODDS
            from_top[own] -= max(own.start, self._docstring.stop)
        scored = np.argsort(-likelihood * self._offered, kind="stable")[:_MAX_SCORED_LINES].tolist()
        words = {at: words_in(self._lines[at][:300]) for at in scored if at not in self._docstring}
        asked, matches = self._importance.keys(), np.zeros(count)
        matching = {word for word in set().union(*words.values()) if not asked.isdisjoint(word_terms(word))}
        for at, in_line in words.items():
            if found := matching.intersection(in_line):
                matches[at] = sum(self._importance[term] for term in asked & {t for w in found for t in word_terms(w)})

        margin = np.zeros(_CONTEXT_LINES)
        around = np.concatenate([margin, matches, margin])[np.arange(count)[:, None] + np.arange(len(_LENT))]
        worth = _PASSAGE_WORTH + scaled(around @ _LENT) + _TOP_WORTH / (1 + np.abs(from_top) / 15)
        worth[self._docstring.start : self._docstring.stop] = 0
        worth[self._summary.start : self._summary.stop] = _PASSAGE_WORTH + _SUMMARY_WORTH
        worth *= likelihood
        for line in self._focus:
            worth = np.maximum(worth, _FOCUS_WORTH * _CONTEXT_DECAY ** np.abs(np.arange(count) + self._first - line))
        return np.asarray(worth)
