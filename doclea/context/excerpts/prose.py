"""Prose, cut at sentences."""

import re
from collections import Counter
from collections.abc import Sequence, Set
from functools import cached_property, partial

from doclea.text.markdown import contained
from doclea.text.sentences import Span, cut_text, merged, sentence_spans
from doclea.text.terms import terms

CUT_MARK = "[...]"
# Of a longer text, only the opening and the matching passages are looked at.
_LONG_TEXT, _OPENING = 30_000, 3000
# Only a sentence longer than this is ever cut.
_LONG_SENTENCE = 400
_SHORTEST_CUT = 100
_ROW = re.compile(r"[ \t]*(?:\||[-*+] )")
_LONG_LIST, _MAX_ROWS, _BEST_ROWS = 6, 100, 3
# A row tells if it holds a term that only one other does, or as much in commoner ones.
_TELLING = 0.5


class ProseExcerpt:
    """A list's best rows and the best passage come first, then the opening, then the other matches, then the rest."""

    def __init__(
        self, text: str, passages: Sequence[Span] = (), asked: Set[str] = frozenset(), is_markdown: bool = True
    ) -> None:
        """`asked` are the question's terms that the text holds."""
        self._contained = partial(contained, has_fences=is_markdown)
        self._text = text
        self._passages, self._asked = passages, asked

    def cut(self, size: int) -> tuple[str, bool]:
        """Markdown of about `size` characters at most, and whether anything is left out."""
        text = self._text
        if len(text.strip()) <= size:
            return self._contained(text.strip("\n").rstrip()), False
        sentences = self._sentences
        if size and sentences and sentences[0][1] - sentences[0][0] <= _LONG_SENTENCE:
            size = max(size, sentences[0][1] - sentences[0][0] + 1)
        chosen: list[Span] = []
        for start, end in sentences:
            size -= end - start + 1
            if size < 0:
                break
            chosen.append((start, end))
        if not chosen:
            room = size + sentences[0][1] - sentences[0][0] if sentences else 0
            return self._part_of(text[slice(*sentences[0])], room) if room >= _SHORTEST_CUT else "", True

        runs: list[Span] = []
        for start, end in sorted(chosen):
            if runs and not text[runs[-1][1] : start].strip():
                start = runs.pop()[0]
            runs.append((start, end))
        parts = [self._contained(text[start:end].strip()) for start, end in runs]
        opening = [""] if text[: runs[0][0]].strip() else []
        closing = [""] if text[runs[-1][1] :].strip() else []
        return _joined([*opening, *parts, *closing]), True

    def _part_of(self, sentence: str, room: int) -> str:
        """A block of code is cut at a line, and anything else at a word."""
        whole_lines = sentence[:room].rpartition("\n")[0]
        if sentence.lstrip().startswith(("```", "~~~")) and "\n" in whole_lines:
            return _joined([self._contained(whole_lines), ""])
        return self._contained(cut_text(sentence, room))

    def first_line(self, size: int) -> str:
        sentences = self._sentences
        return cut_text(" ".join(self._text[slice(*sentences[0])].split()), size) if sentences else ""

    @cached_property
    def _sentences(self) -> list[Span]:
        """The best first. Packing tries several sizes, so they are found once."""
        text = self._text
        regions = [(0, len(text))] if len(text) <= _LONG_TEXT else merged([(0, _OPENING), *self._passages])
        sentences = [(at + start, at + end) for at, stop in regions for start, end in sentence_spans(text[at:stop])]

        def priority(sentence: Span) -> float:
            matches = (n for n, (start, end) in enumerate(self._passages) if sentence[0] < end and start < sentence[1])
            return min(next(matches, len(self._passages) + 1), 0.5 if sentence == sentences[0] else len(text))

        return list(dict.fromkeys([*self._best_rows(sentences), *sorted(sentences, key=priority)]))

    def _best_rows(self, sentences: Sequence[Span]) -> list[Span]:
        """The rows of a long list or table stand alone, and a passage is only some that happen to be neighbours."""
        rows = [span for span in sentences if _ROW.match(self._text, span[0])][:_MAX_ROWS]
        if len(rows) < _LONG_LIST or not self._asked:
            return []
        held = {row: self._asked & set(terms(self._text[slice(*row)][:_LONG_SENTENCE])) for row in rows}
        holders = Counter(term for found in held.values() for term in found)
        worth = {row: sum(1 / holders[term] for term in sorted(found)) for row, found in held.items()}
        best = sorted(rows, key=lambda row: -worth[row])[:_BEST_ROWS]
        return [row for row in best if worth[row] >= _TELLING]


def _joined(parts: list[str]) -> str:
    """A mark beside a fence or a row gets a line of its own, or that would stop being one."""
    text = parts[0]
    for part in parts[1:]:
        before = "\n" if text.endswith(("```", "~~~", "|")) else " "
        after = "\n" if part.startswith(("```", "~~~")) or _ROW.match(part) else " "
        text += f"{before}{CUT_MARK}{after}{part}"
    return text.strip()
