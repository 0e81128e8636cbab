"""Paths and globs as agents write them: often absolute, and with the braces of their other tools."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from doclea.errors import DocleaError
from doclea.requests import Filters

_CHOICES = re.compile(r"\{([^{},]*,[^{}]*)\}")
_MAX_GLOBS = 1000
# Matching tries every way to share a path among these, which takes exponential time. A lone `*` has only one way.
_OPEN_WILDCARD = re.compile(r"\*\*+|(?<=[^/\\])\*|\*(?=[^/\\])")
_MAX_WILDCARDS = 6


def in_project(path: str, root: Path) -> str:
    """An absolute path in the project is made relative. Any other stays as it is."""
    if Path(path).is_absolute():
        with suppress(ValueError):
            return Path(path).relative_to(root).as_posix()
        with suppress(ValueError, OSError, RuntimeError):
            return Path(path).resolve().relative_to(root).as_posix()
    return path


def with_plain_globs(filters: Filters, root: Path) -> Filters:
    globs = {"paths": _plain(filters.paths, root), "exclude_paths": _plain(filters.exclude_paths, root)}
    return filters.model_copy(update=globs)


def _plain(globs: Sequence[str], root: Path) -> list[str]:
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
            relative = in_project(glob, root)
            # A leading slash ties it to the root, as the absolute path was.
            plain.append(relative if relative in (glob, ".") else f"/{relative}")
        if len(plain) + len(pending) > _MAX_GLOBS:
            raise DocleaError(f"The braces in filters make more than the limit of {_MAX_GLOBS:,} globs. Use fewer.")
    return plain
