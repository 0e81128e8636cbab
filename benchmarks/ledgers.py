"""What the stress run did to a project, and so what Doclea may say about it. Nothing here asks Doclea."""

import math
import random
import re
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

_IN_CONTEXT = re.compile(r"`+ ?(?P<name>.+?) ?`+ \((?P<kind>\w+)\) (?P<path>.+):(?P<start>\d+)-(?P<end>\d+)")
_IN_DEFINITION = re.compile(r"(?P<kind>\w+) (?P<path>[^ :]+):(?P<start>\d+)-(?P<end>\d+)([;.].*)?")
_FRAGMENT = re.compile(r"Lines? (\d+)(-\d+)?:")
_FENCE = re.compile(r"`{3,}")
_NAMELESS = ("file", "module", "lines", "route")


class Violation(Exception):
    """Doclea broke a promise."""


@dataclass
class Quote:
    """The source that an answer shows for one symbol."""

    name: str
    path: str
    start: int
    end: int
    pieces: list[tuple[int | None, list[str]]] = field(default_factory=list)
    """Each with its first line's number, where the answer gives one."""

    def is_in(self, lines: list[str]) -> bool:
        def holds(first: int | None, piece: list[str]) -> bool:
            return any(lines[at - 1 : at - 1 + len(piece)] == piece for at in ([first] if first else range(1, end)))

        end = self.end + 1
        return self.name in "\n".join(lines[self.start - 1 : self.end]) and all(holds(*each) for each in self.pieces)


def quotes_in(answer: str) -> list[Quote]:
    """From `doclea_context`, or from `doclea_code` for a definition."""
    is_context = answer.startswith("# Context for:")
    lines = iter((answer.partition("\n## Code Relationships\n")[2] if is_context else answer).split("\n"))
    quotes: list[Quote] = []
    first = None
    for line in lines:
        if place := (_IN_CONTEXT if is_context else _IN_DEFINITION).fullmatch(line):
            name = "" if place["kind"] in _NAMELESS else place.groupdict().get("name", "")
            quotes.append(Quote(name, place["path"], int(place["start"]), int(place["end"])))
            first = quotes[-1].start if is_context else None
        elif fragment := _FRAGMENT.fullmatch(line):
            first = int(fragment[1])
        elif fence := _FENCE.match(line):
            if not quotes:
                raise Violation(f"Code is quoted from nowhere:\n{answer}")
            piece = list(iter(lines.__next__, fence[0]))
            # A definition may begin with the comment above it, so it is placed by its end.
            is_whole = not is_context and "Left out for the budget" not in answer
            quotes[-1].pieces.append((quotes[-1].end - len(piece) + 1 if is_whole else first, piece))
    return [quote for quote in quotes if quote.pieces]


@dataclass
class _Version:
    text: str
    since: float
    until: float = math.inf


class Sources:
    """Changes the project's files, and remembers from when to when each version may have been on disk."""

    def __init__(self, root: Path, paths: Iterable[str]) -> None:
        self.root = root
        self.lock = threading.RLock()
        self._versions: dict[str, list[_Version]] = defaultdict(list)
        for path in paths:
            self._versions[path].append(_Version((root / path).read_text("utf-8", "replace"), -math.inf))

    def text(self, path: str) -> str | None:
        with self.lock:
            return next((each.text for each in self._versions[path][-1:] if each.until == math.inf), None)

    def write(self, path: str, text: str, in_place: bool = False) -> None:
        """In place as some editors do, or by replacing the file as others do."""
        with self._changing({path: text}):
            (self.root / path).parent.mkdir(exist_ok=True)
            written = self.root / path if in_place else self.root.with_name("saving")
            written.write_text(text, "utf-8")
            written.replace(self.root / path)

    def rename(self, path: str, new_path: str) -> None:
        with self.lock, self._changing({path: None, new_path: self.text(path)}):
            (self.root / path).rename(self.root / new_path)

    def delete(self, path: str) -> None:
        with self._changing({path: None}):
            (self.root / path).unlink()

    def check(self, answer: str, asked: float) -> int:
        """Each quote must be of one version that was on disk at some time since `asked`. Returns how many there are."""
        quotes = quotes_in(answer)
        for quote in quotes:
            with self.lock:
                texts = [each.text for each in self._versions[quote.path] if each.until >= asked]
            if not any(quote.is_in(text.split("\n")) for text in texts):
                raise Violation(f"{quote.path}:{quote.start}-{quote.end} was not on disk as quoted:\n{answer}")
        return len(quotes)

    @contextmanager
    def _changing(self, texts: Mapping[str, str | None]) -> Iterator[None]:
        with self.lock:
            started = time.monotonic()
            yield
            for path, text in texts.items():
                for version in self._versions[path][-1:]:
                    version.until = min(version.until, time.monotonic())
                self._versions[path] += [] if text is None else [_Version(text, started)]


@dataclass
class Memory:
    id: str
    texts: set[str | None]
    """What it may hold; None for deleted. A call that was cut short leaves more than one possibility."""
    is_personal: bool = False


class Memories:
    """Every write that was acknowledged, and every one that may or may not have happened."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._all: dict[str, Memory] = {}
        self._free: list[Memory] = []
        self._tags: dict[str, set[str]] = defaultdict(set)

    @property
    def living(self) -> int:
        return len(self._free)

    def stored(self, memory_id: str, text: str, is_personal: bool = False) -> None:
        with self._lock:
            self._all[memory_id] = Memory(memory_id, {text}, is_personal)
            self._free.append(self._all[memory_id])

    def stored_by_several(self, memory_id: str, text: str, tag: str) -> None:
        """Each of them adds a tag, and all the tags must stay."""
        with self._lock:
            self._all[memory_id] = Memory(memory_id, {text})
            self._tags[memory_id].add(tag)

    @contextmanager
    def borrowed(self, chance: random.Random, personal: bool) -> Iterator[Memory | None]:
        """A memory that nobody else touches meanwhile, whoever wrote it last."""
        with self._lock:
            places = [at for at, each in enumerate(self._free) if personal or not each.is_personal]
            memory = self._free.pop(chance.choice(places)) if places else None
        try:
            yield memory
        finally:
            with self._lock:
                self._free += [memory] if memory and memory.texts != {None} else []

    def faults(self, exported: list[dict[str, Any]], files: list[Path]) -> list[str]:
        """Against an export and the memories' folders, once every write has been seen through."""
        found = {each["id"]: each for each in exported}
        faults = [f"The memory {name} was never acknowledged" for name in found.keys() - self._all.keys()]
        texts = Counter(each["content"] for each in exported)
        faults += [f"{count} memories hold {text!r}" for text, count in texts.items() if count > 1]
        for name, memory in self._all.items():
            if (text := found.get(name, {}).get("content")) not in memory.texts:
                faults.append(f"The memory {name} holds {text!r}, and not one of {memory.texts}")
            elif lost := self._tags[name] - set(found.get(name, {}).get("tags", ())):
                faults.append(f"The memory {name} has lost the tags {sorted(lost)}")
        strays = Counter(file.name for file in files) - Counter(f"{name}.md" for name in found)
        return faults + [f"{name} is litter among the memories" for name in strays]
