"""The patterns of an ignore file, matched as git matches them.

Git asks about each entry as it walks down, and a pattern that names a folder says nothing of what is in it. `pathspec`
judges whole paths instead, so that `!src` brings back every ignored file below it and `logs/**` shuts out `!logs/keep`.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

_BRACKETS = r"\[[!^]?+\]?+(?:\[:\w+:\]|\\.|[^\]])*+\]"
_NAME = re.compile(rf"((?:\\[^/]|{_BRACKETS}|[^/])*+)/", re.DOTALL)
_TOKEN = re.compile(rf"\\.|{_BRACKETS}|\*+|.", re.DOTALL)
_CHOICE = re.compile(r"\[:(\w+):\]|\\?(.)(?:-\\?(.))?", re.DOTALL)
_CLASSES = {"alpha": "a-zA-Z", "digit": "0-9", "alnum": "a-zA-Z0-9", "lower": "a-z", "upper": "A-Z"}
_CLASSES |= {"space": r"\s", "blank": r" \t", "xdigit": "0-9a-fA-F", "punct": r"!-/:-@\[-`{-~"}
_NEVER = "(?!)"
_MAX_PATTERN = 1000


@dataclass(frozen=True)
class Patterns:
    lines: Sequence[str]
    ignore_case: bool = False

    def verdict(self, path: str) -> bool | None:
        """Whether this entry is ignored, or None if no pattern speaks of it. A folder's path ends with `/`."""
        expression, subject = (self._for_folders, path) if path.endswith("/") else (self._for_files, f"{path}/")
        match = expression.fullmatch(composed(subject))
        return not self._globs[match.lastindex - 1].startswith("!") if match and match.lastindex else None

    @cached_property
    def _globs(self) -> list[str]:
        """Last first: the last pattern that matches wins, and of an expression's branches the first."""
        lines = (composed(line) for line in reversed(self.lines) if len(line) <= _MAX_PATTERN)
        return [glob for line in lines if (glob := _without_trailing_spaces(line)) and not glob.startswith("#")]

    @cached_property
    def _for_folders(self) -> re.Pattern[str]:
        return self._any_of([_path(glob) for glob in self._globs])

    @cached_property
    def _for_files(self) -> re.Pattern[str]:
        return self._any_of([_NEVER if glob.endswith("/") else _path(glob) for glob in self._globs])

    def _any_of(self, branches: list[str]) -> re.Pattern[str]:
        return re.compile("|".join(f"{branch}()" for branch in branches), re.IGNORECASE if self.ignore_case else 0)


def composed(name: str) -> str:
    """macOS may spell an accent as a character of its own, where git and editors spell the letter with it."""
    return unicodedata.normalize("NFC", name)


def _without_trailing_spaces(line: str) -> str:
    kept = line.rstrip(" ")
    is_escaped = (len(kept) - len(kept.rstrip("\\"))) % 2
    return line[: len(kept) + is_escaped]


def _path(glob: str) -> str:
    """An expression for a path in which every name ends with `/`."""
    glob = glob.removeprefix("!").removesuffix("/")
    names = _NAME.findall(f"{glob.removeprefix('/')}/") if "/" in glob else ["**", glob]
    runs = [""]
    for name in [*names, "*"] if _spans_folders(names[-1]) else names:
        if _spans_folders(name):
            runs.append("")
        else:
            runs[-1] += f"{_name(name)}/"
    return _with_gaps(runs, "(?:[^/]*+/)*")


def _spans_folders(name: str) -> bool:
    return len(name) > 1 and not name.strip("*")


def _name(glob: str) -> str:
    runs = [""]
    for token in _TOKEN.findall(glob):
        if token.startswith("*"):
            runs.append("")
        elif token in ("[", "\\"):  # Left open, which makes git pass over the pattern.
            return _NEVER
        else:
            runs[-1] += "[^/]" if token == "?" else _one_of(token[1:-1]) if token[0] == "[" else re.escape(token[-1])
    return _with_gaps(runs, "[^/]*")


def _one_of(choices: str) -> str:
    is_negated = choices.startswith(("!", "^"))
    ranges = "".join(
        _CLASSES.get(named, "/") if named else f"{re.escape(first)}-{re.escape(max(first, last))}"
        for named, first, last in _CHOICE.findall(choices[is_negated:])
    )
    return f"(?!/)[{'^' * is_negated}{ranges}]"


def _with_gaps(runs: list[str], gap: str) -> str:
    """An inner run stays at the first place where it fits, so that many stars cannot take exponential time."""
    if len(runs) == 1:
        return runs[0]
    return "".join([runs[0], *(f"(?>{gap}?{run})" for run in runs[1:-1]), gap, runs[-1]])
