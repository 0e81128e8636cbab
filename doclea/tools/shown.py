"""What one client has been shown of each memory, so that its updates lose no text that it has not seen."""

import json
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from doclea.errors import DocleaError, shortened
from doclea.memory.record import MEMORIES
from doclea.requests import StoreRequest

if TYPE_CHECKING:
    from doclea.project import Project

# Fewer letters than this can match by chance, and are not taken for a page of a long memory.
_LEAST_PAGE = 100
_ID = re.compile(r"[\w-]+")


class ShownMemories:
    """One for each client. It reads the text that goes out, so it holds for any tool, template and cut."""

    def __init__(self) -> None:
        self._whole: dict[tuple[Path, str], str] = {}
        """The text that was last shown whole. It is empty for a memory that was only ever shown in part."""
        self._paged: dict[tuple[Path, str], tuple[str, int]] = {}
        """A text that was shown from its start, and up to which letter."""
        self._odd_ids: tuple[object, list[str]] = None, []
        """Some records, and the ids of those of their memories that are not single words."""

    def call(self, run: Callable[["Project", Any], list[str]], project: "Project", request: object) -> list[str]:
        """Run a tool, and take in its result as the client gets it, be that an error."""
        try:
            blocks = run(project, self._guarded(project, request) if isinstance(request, StoreRequest) else request)
        except DocleaError as error:
            self._note(project, None, [shortened(str(error))])
            raise
        self._note(project, request, blocks)
        return blocks

    def _guarded(self, project: "Project", request: StoreRequest) -> StoreRequest:
        """The request, made to expect the text that the client knows."""
        known = self._whole.get((project.root, request.id or ""))
        if known is None or request.content is None or request.expected is not None:
            return request
        return request.model_copy(update={"expected": known})

    def _note(self, project: "Project", request: object, blocks: Sequence[str]) -> None:
        text = "\n".join(part for block in blocks for part in _texts(block))
        words = set(_ID.findall(text))
        records = project.records()
        known, odd_ids = self._odd_ids
        if known is not records:
            memories = (id for id, each in records.items() if each.collection == MEMORIES)
            _, odd_ids = self._odd_ids = records, [id for id in memories if not _ID.fullmatch(id)]
        ids = words.union(id for id in odd_ids if id in text)
        named = [each for id in ids if (each := records.get(id)) and each.collection == MEMORIES]
        letters = _letters(text) if named else ""
        for memory in named:
            key = project.root, memory.id
            if isinstance(request, StoreRequest) and request.id in (memory.id, None):
                own = request.content or f"{self._whole.get(key, '')}{request.append or ''}"
                if _letters(own) == _letters(memory.content):
                    self._whole[key] = memory.content
                if request.id and request.content is None:
                    continue
            self._see(key, memory.content, letters)

    def _see(self, key: tuple[Path, str], content: str, shown: str) -> None:
        if self._whole.setdefault(key, "") == content:
            return
        letters, paged = _letters(content), self._paged.get(key)
        start = paged[1] if paged and paged[0] == content else 0
        end = start + bisect_left(range(start + 1, len(letters) + 1), True, key=lambda n: letters[start:n] not in shown)
        if end == len(letters):
            self._whole[key] = content
            self._paged.pop(key, None)
        elif end - start >= _LEAST_PAGE:
            self._paged[key] = content, end


def _letters(text: str) -> str:
    """Rendering changes only marks and white space."""
    return re.sub(r"\W+", "", text)


def _texts(block: str) -> Iterable[str]:
    with suppress(ValueError):
        return list(_strings(json.loads(block)))
    return [block]


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
