"""Which records name a file, by its path, by a folder above it or by a glob."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from doclea.errors import DocleaError
from doclea.files.filters import path_filter, without_braces
from doclea.files.ignoring import nfc
from doclea.memory.record import Record

_WILDCARD = re.compile(r"[*?{]|^!")
_LINES = re.compile(r"(:\d+|#L\d+)(-L?\d+)?$")
# Seen from a subfolder, the repository's `**/*.py` is `../**/*.py`, and `../` holds all that there is.
_FROM_ABOVE = re.compile(r"^(\.\./)*\.\.$|^(\.\./)+(?=\*|$)")


class Scopes:
    def __init__(self, records: Iterable[Record]) -> None:
        self._by_path: dict[str, list[str]] = {}
        self._by_globs: dict[tuple[str, ...], list[str]] = {}
        for record in records:
            names = [_FROM_ABOVE.sub("", _LINES.sub("", nfc(name))) or "**" for name in record.related_files]
            if globs := tuple(name for name in names if name in (".", "/") or _WILDCARD.search(name)):
                self._by_globs.setdefault(globs, []).append(record.id)
            for name in names:
                self._by_path.setdefault(name.strip("/"), []).append(record.id)

    def naming(self, root: Path, path: str) -> Iterator[tuple[str, str]]:
        """Each record's id, with the name or glob that covers the path.

        A name such as `views.py` may leave out the folders above it, unless the top of the project has that name.
        """
        parts = (path := nfc(path)).split("/")
        for start in range(len(parts)):
            for end in range(len(parts), start, -1):
                ids = self._by_path.get(name := "/".join(parts[start:end]), ())
                if ids and not (start and (root / name).exists()):
                    yield from ((id, "/".join(parts[:end])) for id in ids)
        for glob, covers, ids in self._matchers:
            if covers(path):
                yield from ((id, glob) for id in ids)

    @cached_property
    def _matchers(self) -> list[tuple[str, Callable[[str], bool], list[str]]]:
        matchers = []
        for globs, ids in self._by_globs.items():
            exceptions = [glob[1:] for glob in globs if glob.startswith("!")]
            for glob in (glob for glob in globs if not glob.startswith("!")):
                with suppress(DocleaError):  # What is no glob covers nothing.
                    wanted = without_braces(["**" if glob in (".", "/") else glob])
                    matchers.append((glob, path_filter(wanted, without_braces(exceptions)), ids))
        return matchers
