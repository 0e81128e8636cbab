"""Writing files whole or not at all."""

import os
import secrets
import stat
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_TEMPORARY = ".doclea-{}.tmp"
# Windows' "access denied" and "sharing violation", and how long to wait before each new try.
_IN_USE = (5, 32)
_PAUSES = (0.01, 0.03, 0.1, 0.3, 1.0)


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace a file so that a crash or a full disk leaves the old content or the new, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(_TEMPORARY.format(secrets.token_hex(6)))
    try:
        with temporary.open("xb") as file:
            with suppress(OSError):  # The file may be new, and some file systems have no modes.
                temporary.chmod(stat.S_IMODE(path.stat().st_mode) | stat.S_IWUSR)
            file.write(content.encode("utf-8") if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        _once_free(lambda: temporary.replace(path))
    finally:
        with suppress(OSError):
            temporary.unlink()


def delete(path: Path) -> None:
    _once_free(lambda: path.unlink(missing_ok=True))


def is_unfinished(name: str) -> bool:
    """Whether a file of this name is being written by `write_atomically`, or was when its writer died."""
    start, end = _TEMPORARY.split("{}")
    return name.startswith(start) and name.endswith(end)


def delete_unfinished(folder: Path, older_than: float = 0.0) -> None:
    """Without an age in seconds, the caller must hold a lock that every writer to the folder takes."""
    for path in folder.glob(_TEMPORARY.format("*")):
        with suppress(OSError):
            if abs(time.time() - path.stat().st_mtime) >= older_than:
                path.unlink()


def _once_free(change: Callable[[], object]) -> None:
    """Windows neither replaces nor deletes a file while anyone has it open, be it a reader or a virus scanner."""
    for pause in _PAUSES:
        try:
            change()
            return
        except OSError as error:
            if getattr(error, "winerror", None) not in _IN_USE:
                raise
        time.sleep(pause)
    change()
