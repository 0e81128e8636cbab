"""Keeping each call in the project's history. All the work is done on a thread, between calls."""

import json
import logging
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from doclea.results import as_json
from doclea.settings import Settings
from doclea.text.markdown import one_line
from doclea.text.secrets import mask_value
from doclea.tools.capping import dump, trimmed
from doclea.tools.catalog import Answered

if TYPE_CHECKING:
    from doclea.context.answer import Answer
    from doclea.operations.history import History, Outcome

# If the disk stalls, later calls go unrecorded rather than fill the memory.
_WAITING = 200
# Recording holds the GIL, so it waits for a pause this long, though never for long.
_PAUSE_SECONDS, _LATEST_SECONDS = 0.05, 1.0
_ARGUMENT_CHARACTERS, _ANSWER_CHARACTERS = 120_000, 200_000
_DEPTH, _VALUES = 8, 5000
_SUBJECTS = ("query", "symbol", "title", "content", "id", "revision", "model")
# An answer whose best section is less relevant than this is marked as weak.
_WEAK_BELOW = 0.5

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Finished:
    """A call that has been answered."""

    root: Path
    settings: Settings
    host: str
    tool: str
    arguments: Mapping[str, Any]
    blocks: Sequence[str]
    is_error: bool
    started: int
    """In nanoseconds, as `time.time_ns` counts them."""
    milliseconds: int


class Recorder:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "history")
        self._room = threading.Semaphore(_WAITING)
        self._histories: dict[tuple[Path, Path], History] = {}
        self._latest = 0
        self._calls: set[object] = set()
        self._last_answer = 0.0

    @contextmanager
    def answering(self) -> Iterator[None]:
        self._calls.add(call := object())
        try:
            yield
        finally:
            self._last_answer = time.monotonic()
            self._calls.remove(call)

    def add(self, finished: Finished) -> None:
        if finished.settings.history_calls and self._room.acquire(blocking=False):
            with suppress(RuntimeError):  # The server is closing.
                self._thread.submit(self._work, finished, time.monotonic() + _LATEST_SECONDS)

    def close(self) -> None:
        self._thread.shutdown()

    def _work(self, finished: Finished, latest: float) -> None:
        while (now := time.monotonic()) < latest and (self._calls or now < self._last_answer + _PAUSE_SECONDS):
            time.sleep(_PAUSE_SECONDS)
        try:
            self._record(finished)
        except Exception as error:
            _log.warning("A call could not be kept in the history: %s", error)
        self._room.release()

    def _record(self, finished: Finished) -> None:
        from doclea.operations.history import Call, Details, History, call_id

        place = finished.root, finished.settings.data_dir
        if place not in self._histories:
            self._histories[place] = History(*place)
            self._histories[place].remove_expired()
        answer = finished.blocks.explained() if isinstance(finished.blocks, Answered) else None
        arguments, is_cut = _bounded(finished.arguments)
        blocks = [block[:_ANSWER_CHARACTERS] for block in finished.blocks]
        named = (arguments[name] for name in _SUBJECTS if isinstance(arguments.get(name), str))
        # A coarse clock gives two calls one time.
        self._latest = max(self._latest + 1, finished.started)
        call = Call(
            id=call_id(self._latest),
            time=datetime.fromtimestamp(finished.started / 1e9, UTC).isoformat(timespec="seconds"),
            host=one_line(finished.host, 60),
            tool=finished.tool,
            project=str(finished.root).encode("utf-8", "replace").decode(),
            subject=one_line(next(named, answer.metadata.effective_query if answer else ""), 200),
            outcome="error" if finished.is_error else _outcome(finished, answer),
            milliseconds=finished.milliseconds,
        )
        details = Details(
            arguments=arguments,
            answer=blocks,
            metadata=as_json(answer.metadata) if answer else None,
            evidence=[trimmed(as_json(entry)) for entry in answer.evidence] if answer else [],
            max_answer_tokens=finished.settings.max_answer_tokens,
            is_cut=is_cut or blocks != list(finished.blocks),
        )
        self._histories[place].add(call, details, finished.settings.history_calls)


def _outcome(finished: Finished, answer: "Answer | None") -> "Outcome":
    if answer:
        # The review of a change is a section without evidence.
        relevances = [entry.relevance for entry in answer.evidence if entry.included]
        relevances = relevances or [1] * answer.metadata.sections_included
    elif finished.tool == "doclea_search" and "results" in (found := json.loads(finished.blocks[0])):
        relevances = [result.get("relevance", 1) for result in found["results"]]
    else:
        return "answered"
    is_weak = max(relevances, default=0) < _WEAK_BELOW or (answer is not None and answer.metadata.weak)
    return "empty" if not relevances else "weak" if is_weak else "answered"


def _bounded(arguments: Mapping[str, Any]) -> tuple[dict[str, Any], bool]:
    """Masked, and then cut if they are too long."""
    room = iter(range(_VALUES))
    whole = shorter = _masked("", arguments, _DEPTH, room)
    for characters in (100_000, 10_000, 1000, 100):
        if len(dump(shorter)) > _ARGUMENT_CHARACTERS:
            shorter = _cut(whole, characters)
    is_cut = shorter is not whole or next(room, None) is None
    return (shorter if len(dump(shorter)) <= _ARGUMENT_CHARACTERS else {}), is_cut


def _cut(value: Any, characters: int) -> Any:
    if isinstance(value, dict):
        return {name: _cut(each, characters) for name, each in value.items()}
    if isinstance(value, list):
        return [_cut(each, characters) for each in value]
    return value[:characters] if isinstance(value, str) else value


def _masked(name: str, value: Any, depth: int, room: Iterator[int]) -> Any:
    """Each item of a list or an object takes one of `room`, before any that is inside it."""
    if isinstance(value, str):
        # What lies beyond is never kept, and is too far from what is kept for a secret to span both.
        return mask_value(name, value[: 2 * _ARGUMENT_CHARACTERS])
    if not isinstance(value, Mapping | list):
        return value
    kept = [each for each, _ in zip(value if depth else (), room, strict=False)]
    if isinstance(value, list):
        return [_masked(name, each, depth - 1, room) for each in kept]
    return {_masked("", key, 0, room): _masked(key, value[key], depth - 1, room) for key in kept}
