"""Narrowing by path."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from pathspec import GitIgnoreSpec

from doclea.errors import DocleaError
from doclea.files.ignoring import nfc

_CHOICES = re.compile(r"\{([^{},]*,[^{}]*)\}")
_SET = re.compile(r"\[[!^]?(-?(?:[\w.+#@$ ]-?)++)\]")
_MAX_GLOBS = 1000
# Matching tries every way to share a path among these, which takes exponential time. A lone `*` has only one way.
_OPEN_WILDCARD = re.compile(r"\*\*+|(?<=[^/\\])\*|\*(?=[^/\\])")
_MAX_WILDCARDS = 6


def path_filter(include: Sequence[str], exclude: Sequence[str]) -> Callable[[str], bool]:
    """A test for paths, by globs as in `.gitignore`. A folder stands for all that it holds."""
    wanted, unwanted = _spec(tuple(include)), _spec(tuple(exclude))
    return lambda path: (not include or wanted.match_file(nfc(path))) and not unwanted.match_file(nfc(path))


def without_braces(globs: Sequence[str]) -> list[str]:
    """`*.{ts,tsx}` is `*.ts` and `*.tsx`. A glob that would be slow to match is refused."""
    plain: list[str] = []
    pending = list(reversed(globs))
    while pending:
        glob = pending.pop()
        if braces := _CHOICES.search(glob):
            before, after = glob[: braces.start()], glob[braces.end() :]
            pending += (before + choice.strip() + after for choice in reversed(braces[1].split(",")))
        elif len(_OPEN_WILDCARD.findall(glob)) > _MAX_WILDCARDS:
            raise DocleaError(
                f"The glob {glob[:80]!r} has more than the limit of {_MAX_WILDCARDS} wildcards. Use fewer."
            )
        else:
            plain.append(glob)
        if len(plain) + len(pending) > _MAX_GLOBS:
            raise DocleaError(f"The braces in filters make more than the limit of {_MAX_GLOBS:,} globs. Use fewer.")
    return plain


@lru_cache(maxsize=2)  # One call asks for the same two several times.
def _spec(globs: tuple[str, ...]) -> GitIgnoreSpec:
    cleaned = (nfc(glob).replace("\\", "/").removeprefix("./") for glob in globs)
    try:
        return GitIgnoreSpec.from_lines(reading for glob in cleaned for reading in _readings(glob))
    except (ValueError, re.error) as error:
        raise DocleaError(f"{error}. Write paths as in .gitignore, such as src/api or **/*.py.") from error


def _readings(glob: str) -> list[str]:
    """Brackets are as often part of a name, as in `pages/[id]`, as they are a set of characters."""
    if "[" not in glob:
        return ["*" if glob in ("", ".") else glob]
    sets = _SET.findall(glob)
    is_ordered = all(first <= last for each in sets for first, last in re.findall(r"(.)-(.)", each))
    return [glob.replace("[", "\\[")] + [glob] * (is_ordered and len(sets) == glob.count("["))
