"""What a user reads on a button or a link, from the markup around it."""

import re
from collections.abc import Sequence
from itertools import islice, takewhile

_ATTRIBUTES = r"""(?:"[^"]*+"|'[^']*+'|\{[^{}]*+\}|=>|[^<>]){0,400}+"""
_OPENING = re.compile(rf"<([A-Za-z][\w.-]*+)({_ATTRIBUTES})>")
_SUBMITS = re.compile(r"""(?i)(?:\w+-)?(?:button|btn)\b(?!.*type=["']button)|input\b.*type=["']submit""", re.DOTALL)
_TOLD = re.compile(r"""(?<![\w:-])(?:value|aria-label|title|label)=["']([^"'{]+)""")
_LINES_OF_A_TAG, _LINES_OF_A_FORM, _LONGEST_LINE, _LONGEST_LABEL = 8, 150, 500, 60
# Of one line, and the buttons of one form.
_ELEMENTS = 6


def labels_at(lines: Sequence[str], line: int) -> list[str]:
    """Those of the element whose opening tag is on a line, or for a form those of its buttons. See `plain`."""
    around = [each[:_LONGEST_LINE] for each in lines[max(0, line - _LINES_OF_A_TAG) : line + _LINES_OF_A_FORM]]
    at = min(line, _LINES_OF_A_TAG) - 1
    start = sum(map(len, around[:at])) + at
    text, end = "\n".join(around), start + len("".join(around[at : at + 1]))
    before = takewhile(lambda tag: tag.start() < end, _OPENING.finditer(text))
    labels = []
    for tag in islice((tag for tag in before if tag.end() > start), _ELEMENTS):
        inside = _inside(text, tag)
        if tag[1].lower().endswith("form"):
            buttons = islice((each for each in _OPENING.finditer(inside) if _SUBMITS.match(each[0], 1)), _ELEMENTS)
            labels += [label for each in buttons for label in _labels(inside, each)]
        else:
            labels += _labels(text, tag)
    return labels


def plain(text: str) -> str:
    """Its words in lower case, with a space on both sides of each."""
    return " ".join(["", *re.findall(r"[^\W_]+", text.casefold()), ""])


def _labels(text: str, tag: re.Match[str]) -> list[str]:
    shown = [*_TOLD.findall(tag[2]), re.sub(r"<[^<>]*+>", " ", _inside(text, tag))]
    return [label for label in map(plain, shown) if 0 < len(label.strip()) <= _LONGEST_LABEL]


def _inside(text: str, tag: re.Match[str]) -> str:
    end = -1 if tag[0].endswith("/>") else text.find(f"</{tag[1]}", tag.end())
    return text[tag.end() : end] if end >= 0 else text[tag.end() :] * (tag[1].lower() == "form")
