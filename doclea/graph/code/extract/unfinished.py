"""The lines that someone may have been in the middle of typing."""

import re
from itertools import pairwise

_COMMENT = re.compile(rb"#|//|/\*|\*|--")
_UNINDENTED_BLOCK = re.compile(rb"(?:inline )?namespace\b|extern\b|switch\b")
_CLOSED_STRING = re.compile(rb'"(?:[^"\\]|\\.)*+"|\'(?:[^\'\\]|\\.)*+\'')
_CLOSES = re.compile(rb"[)\]}]")
_OPENS_BLOCK = re.compile(rb"^(?:def|defp|class|if|unless|while|for|begin|function)\b|\bdo(?: \|[^|]*\|)?$")
_MAX_LINE_BYTES = 300


def unfinished_lines(source: bytes, first_error: int) -> list[tuple[int, int]]:
    """The start and end of each, the likeliest first. Such a line opens something, and nothing is indented under it."""
    lines = [line.span() for line in re.finditer(rb"[^\n]+", source) if not line[0].isspace()]
    doubts = []
    for (start, end), (next_start, next_end) in pairwise([*lines, (0, 0)]):
        line, following = source[start:end], source[next_start:next_end]
        if len(line) > _MAX_LINE_BYTES or _indent(following) > _indent(line):
            continue
        is_closed_below = _indent(following) == _indent(line) and _CLOSES.match(following.lstrip())
        if not is_closed_below and not following.lstrip().startswith(b"{") and (doubt := _doubt(line.strip())):
            doubts.append((end < first_error, -doubt, abs(start - first_error), start, end))
    return [(start, end) for *_, start, end in sorted(doubts)]


def _indent(line: bytes) -> int:
    return len(line) - len(line.lstrip())


def _doubt(line: bytes) -> int:
    """From 3 for an open bracket down to 0. The weaker signs are also common in the text of long strings."""
    if _COMMENT.match(line) or _UNINDENTED_BLOCK.match(line):
        return 0
    code = _CLOSED_STRING.sub(b"_", line)
    if sum(map(code.count, b"([{")) > sum(map(code.count, b")]}")):
        return 3
    if _OPENS_BLOCK.search(code) or (b'"' in code and b'"""' not in line):
        return 2
    return int(code.endswith((b".", b"=")) or b"'" in code)
