"""Stack frames in pasted text."""

import re
from dataclasses import dataclass
from itertools import pairwise
from urllib.parse import unquote

_PYTHON = re.compile(r'File "([^"\n]{1,400})", line (\d{1,7})(?:, in ([\w<>.]{1,200}))?')
# IPython and pytest name the function after the path; IPython may leave the line out.
_NOTEBOOK = re.compile(r"(?:File )?((?:[A-Za-z]:\\[^:]{1,400}?|\S{1,400})\.py)(?::(\d{1,7}))?[,:]? in ([\w<>.]{1,200})")
# Java, JavaScript, Go, Rust, Ruby, C#, PHP and compilers: a path, then a line.
_LOCATED = re.compile(
    r"""(?<![\w./\\@~%+$-])
        ((?:[\w./\\@~%+$-]|(?<=[/\\])(?:\[{1,2}[\w.-]{1,60}\]{1,2}|\([\w-]{1,60}\))){1,400}  # with routes: /(shop)/[id]
         \.[a-zA-Z]{1,6})
        (?:\?[\w=&.]{1,60})?(?::|:line\ |\(|\ on\ line\ )(\d{1,7})""",
    re.VERBOSE,
)
_FUNCTION_BEFORE = re.compile(r"at (?:async |new )?([\w$.<>]{1,300})(?: \[as [\w$]{1,100}\])? ?\(")
# Go names it on the line above. A closure, such as `run.func1`, has no name of its own.
_GO_FUNCTION = re.compile(r"\S{1,400}?\.(?!func\d)(\w{1,200})(?:\[\.\.\.\])?\([^()]*\)")
# A trace in a JSON log or a repr, with its line ends escaped. In `C:\new` no frame follows the `\n`.
_ESCAPED_FRAME = re.compile(r'\\n(?: |\\t){1,8}(?:at |File \\?")')
_ESCAPE = re.compile(r'\\([nrt"\\])')
_ESCAPED = {"n": "\n", "r": "\n", "t": "\t"}
_SEPARATORS = re.compile(r"[/\\]+")
_MAX_LINE = 1000


@dataclass(frozen=True)
class Frame:
    path: str
    line: int
    """0 if it is not given."""
    function: str
    """The last name alone; empty if it is not given."""


def stack_frames(text: str) -> list[Frame]:
    """The frames, innermost first. Python prints them the other way round from most languages."""
    innermost_last, innermost_first = [], []
    if _ESCAPED_FRAME.search(text):
        text = _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[1]), text)
    lines = [line[:_MAX_LINE].strip() for line in text.splitlines()]
    for above, line in pairwise(["", *lines]):
        if match := _PYTHON.search(line) or _NOTEBOOK.match(line):
            innermost_last.append(_frame(match[1], match[2], match[3]))
        else:
            function = _FUNCTION_BEFORE.match(line) or (_GO_FUNCTION.fullmatch(above) if ".go:" in line else None)
            innermost_first += [_frame(unquote(m[1]), m[2], function and function[1]) for m in _LOCATED.finditer(line)]
    return innermost_last[::-1] + innermost_first


def _frame(path: str, line: str | None, function: str | None) -> Frame:
    return Frame(_SEPARATORS.sub("/", path), int(line or 0), (function or "").rpartition(".")[2])
