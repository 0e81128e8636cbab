"""Where sentences end, and texts split or cut there. A span is `(start, end)`, with no blank space at either end."""

import re
from collections.abc import Iterator

Span = tuple[int, int]

ELLIPSIS = "..."

_LINE = re.compile(r"[^\n]*\n?")
_FENCE = re.compile(r"[ \t]*+(`{3,}+(?![^`\n]*+`)|~{3,}+)")
# A heading, a table row, or a rule or underline.
_OWN_LINE = re.compile(r" {0,3}(?:#{1,6}\s|\||([-=*_^])\1{2,}+\s*+$)")
_LIST_MARK = re.compile(r"[ \t]*+(?:[-*+•]|\d{1,3}[.)])[ \t]")
_STOP = re.compile(
    r"""`[^`\n]{1,200}+`                                            # inline code, to step over it
      | (?P<spaced>[.!?…](?<![.!?…]{2})[.!?…]*+)["'”’»)\]*_]*+(?=\s)
      | (?P<unspaced>[。！？।؟]++)[」』”’）]*+""",
    re.VERBOSE,
)
_LAST_WORD = re.compile(r"(?<![\w./-])[^\W\d_][\w.]{0,7}\Z")
_NEXT_CHARACTER = re.compile(r"\s*+(.?)")
_INITIALS = re.compile(r"(?:[A-Za-z]{1,2}\.)+[A-Za-z]")
_WORD = re.compile(r"\S+")

_NEVER_LAST = frozenset({"e.g", "i.e", "eg", "ie", "cf", "vs", "viz", "mr", "mrs", "dr", "prof", "approx", "incl"})
_SOMETIMES_LAST = frozenset({"etc", "al", "inc", "ltd", "co", "corp", "jr", "sr", "resp", "esp", "dept", "misc"})
_BEFORE_A_NUMBER = frozenset({"no", "fig", "vol", "p", "pp", "ch", "sec", "eq", "ver", "v", "ca", "ref", "art"})
_TITLES = frozenset({"Ms", "St", "Mt"})


def sentence_spans(text: str) -> list[Span]:
    """Blank lines, list items and headings end a sentence too, and a fenced block is one whole."""
    return list(_sentences(text))


def merged(spans: list[Span]) -> list[Span]:
    """In order, with those that touch or overlap as one."""
    apart: list[Span] = []
    for start, end in sorted(spans):
        if apart and start <= apart[-1][1]:
            apart[-1] = apart[-1][0], max(end, apart[-1][1])
        else:
            apart.append((start, end))
    return apart


def first_sentence(text: str) -> str:
    return text[slice(*next(_sentences(text), (0, 0)))]


def passage_spans(text: str, size: int = 500) -> list[Span]:
    """Runs of whole sentences of up to `size` characters, which together cover the text.

    A sentence or code block longer than that is split at lines, and a line at words.
    """
    size = max(size, 1)
    passages: list[Span] = []
    for sentence in _sentences(text):
        for start, end in _pieces(text, *sentence, size):
            if passages and end - passages[-1][0] <= size:
                passages[-1] = (passages[-1][0], end)
            else:
                passages.append((start, end))
    return passages


def cut_text(text: str, limit: int) -> str:
    """As many whole sentences as fit in `limit` characters; if none does, as many words as fit before `...`."""
    text = text.strip()
    if len(text) <= limit:
        return text
    if whole := whole_sentences(text, limit):
        return whole
    room = limit - len(ELLIPSIS)
    if room <= 0:
        return ELLIPSIS if room == 0 else ""
    word_ends = [word.end() for word in _WORD.finditer(text, 0, room + 1) if word.end() <= room]
    return text[: word_ends[-1] if word_ends else room] + ELLIPSIS


def whole_sentences(text: str, limit: int) -> str:
    """The longest start of the text that ends at a sentence and has at most `limit` characters."""
    kept = 0
    for _, end in _sentences(text):
        if end > limit:
            break
        kept = end
    return text[:kept]


def _sentences(text: str) -> Iterator[Span]:
    for start, end, is_prose in _blocks(text):
        if is_prose:
            mark = _LIST_MARK.match(text, start, end)
            for stop in _STOP.finditer(text, mark.end() if mark else start, end):
                if stop["unspaced"] or (stop["spaced"] and _ends_sentence(text, stop)):
                    yield from _trimmed(text, start, stop.end())
                    start = stop.end()
        yield from _trimmed(text, start, end)


def _blocks(text: str) -> Iterator[tuple[int, int, bool]]:
    """Stretches that no sentence crosses, some of them blank, and whether each may hold several sentences."""
    start, fence = 0, ""
    for match in _LINE.finditer(text):
        line = match[0]
        if fence:
            bare = line.strip()
            if bare.startswith(fence) and not bare.strip(fence[0]):
                yield start, match.end(), False
                start, fence = match.end(), ""
        elif line[:1].isalpha():
            continue
        elif line.isspace() or _LIST_MARK.match(line):
            yield start, match.start(), True
            start = match.start()
        elif opening := _FENCE.match(line):
            yield start, match.start(), True
            start, fence = match.start(), opening[1]
        elif _OWN_LINE.match(line):
            yield start, match.start(), True
            yield match.start(), match.end(), False
            start = match.end()
    yield start, len(text), not fence


def _ends_sentence(text: str, stop: re.Match[str]) -> bool:
    ahead = _NEXT_CHARACTER.match(text, stop.end())
    following = ahead[1] if ahead else ""
    marks, at = stop["spaced"], stop.start()
    if at == 0 or text[at - 1].isspace():  # An operator or a directive, as in `a ? b : c` and `.. note::`.
        return marks == "." and following.isupper()
    if marks != ".":
        trails_off_or_is_quoted = marks[-1] in ".…" or stop.end() > stop.end("spaced")
        return not (trails_off_or_is_quoted and following.islower())
    last = _LAST_WORD.search(text, max(at - 8, 0), at)
    word = last[0] if last else ""
    folded = word.lower()
    if folded in _NEVER_LAST or word in _TITLES or (folded in _BEFORE_A_NUMBER and following.isdigit()):
        return False
    if folded in _SOMETIMES_LAST or _INITIALS.fullmatch(word):
        return following.isupper()
    return not (len(word) == 1 and word.isupper() and _is_initial(text, at - 1))


def _is_initial(text: str, at: int) -> bool:
    """A capital letter opens a name ("by J. Smith", "John F. Kennedy") or closes a sentence ("written in C.")."""
    before = text[max(at - 20, 0) : at].split()
    return not before or before[-1] == "by" or before[-1].istitle()


def _pieces(text: str, start: int, end: int, size: int) -> Iterator[Span]:
    if end - start <= size:
        yield start, end
        return
    for line in _LINE.finditer(text, start, end):
        for line_start, line_end in _trimmed(text, *line.span()):
            if line_end - line_start <= size:
                yield line_start, line_end
                continue
            for word in _WORD.finditer(text, line_start, line_end):
                yield from ((at, min(at + size, word.end())) for at in range(word.start(), word.end(), size))


def _trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    part = text[start:end].lstrip()
    if part:
        yield end - len(part), end - len(part) + len(part.rstrip())
