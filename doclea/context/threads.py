"""Key-value pairs kept on disk under a thread's name, for later windows."""

import hashlib
import json
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from doclea.errors import DocleaError
from doclea.files.reading import UnreadableError, read_text
from doclea.files.writing import delete, delete_unfinished, write_atomically

FORMAT = 1
MAX_IDLE_SECONDS = 30 * 24 * 3600
MAX_THREAD_BYTES = 1024 * 1024

_LOCK_SECONDS = 20
_NAME_DIGITS = 32


def remember(folder: Path, thread: str, pairs: Mapping[str, str]) -> dict[str, str]:
    """Store the pairs and return all of the thread's, the given ones first. An empty value forgets its key."""
    digest = hashlib.sha256(thread.encode("utf-8", "surrogatepass")).hexdigest()
    path = folder / f"{digest[:_NAME_DIGITS]}.json"
    try:
        if not pairs and not path.exists():
            return {}
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "threads.lock", timeout=_LOCK_SECONDS):
            delete_unfinished(folder)
            _remove_idle(folder)
            stored = _read(path)
            merged = dict(pairs) | {key: value for key, value in stored.items() if key not in pairs}
            merged = {key: value for key, value in merged.items() if value != ""}
            if not merged:
                delete(path)
            elif list(merged.items()) == list(stored.items()):
                path.touch()
            else:
                write_atomically(path, _serialized(thread, merged))
            return merged
    except Timeout as error:
        raise DocleaError(f"Another process has held the threads in {folder} for too long; try again.") from error
    except OSError as error:
        raise DocleaError(f"The thread cannot be saved in {folder}: {error.strerror}. Make it writable.") from error


def _serialized(thread: str, pairs: Mapping[str, str]) -> str:
    text = json.dumps({"format": FORMAT, "thread": thread, "pairs": pairs}, indent=1)
    if len(text) > MAX_THREAD_BYTES:
        raise DocleaError("A thread holds at most 1 MB; forget keys by giving them empty values, or use a new thread.")
    return text


def _read(path: Path) -> dict[str, str]:
    """A file that cannot be understood is an error, so that it is never overwritten."""
    if not path.exists():
        return {}
    try:
        stored = json.loads(read_text(path))
        version, pairs = stored["format"], stored.get("pairs")
    except (UnreadableError, ValueError, LookupError, TypeError, RecursionError):
        version, pairs = FORMAT, None
    if version != FORMAT:
        raise DocleaError(f"The thread in {path} is in a newer format; upgrade Doclea or use another thread.")
    if not isinstance(pairs, dict) or not all(isinstance(value, str) for value in pairs.values()):
        raise DocleaError(f"The thread in {path} is damaged; fix or remove the file, or use another thread.")
    return pairs


def _remove_idle(folder: Path) -> None:
    oldest = time.time() - MAX_IDLE_SECONDS
    for path in folder.glob("[0-9a-f]" * _NAME_DIGITS + ".json"):
        with suppress(OSError):
            if path.stat().st_mtime < oldest:
                path.unlink()
