"""Telling cheaply whether a file has changed."""

import os
import secrets
import time
from collections.abc import Mapping
from itertools import compress
from operator import attrgetter, eq, ne

Stamp = tuple[int, int, int, int]
"""Size, mtime, ctime and inode. Equal stamps mean equal content; unequal ones mean "read it and see"."""

# File times advance in ticks, so a second write within the tick of the first would leave the stamp as it was.
_TICK_NS = 20_000_000
_COARSE_TICK_NS = 2_000_000_000

stamp_parts = attrgetter("st_size", "st_mtime_ns", "st_ctime_ns", "st_ino")


def stamp_of(path: str | os.PathLike[str]) -> Stamp | None:
    """None if nothing is there. A file written this very tick gets a stamp that equals no other."""
    try:
        status = os.lstat(path)
    except (OSError, ValueError):
        return None
    changed, now = status.st_ctime_ns, time.time_ns()
    if os.name == "nt":  # There, ctime is the time of creation.
        changed = status.st_mtime_ns
    age = abs(now - changed)
    unsettled = age < _TICK_NS or (age < _COARSE_TICK_NS and changed % 1_000_000_000 == 0)
    # Stamps are stored as 64-bit numbers. ReFS has longer inodes, and a file's time can be any year.
    inode = ~secrets.randbits(62) if unsettled else status.st_ino % 2**64
    return status.st_size, _within_64_bits(status.st_mtime_ns), _within_64_bits(status.st_ctime_ns), inode


def let_stamps_settle() -> None:
    """Wait until whatever has been written so far gets a stamp that lasts, unless file times are whole seconds."""
    time.sleep(1.25 * _TICK_NS / 1e9)


def _within_64_bits(nanoseconds: int) -> int:
    return nanoseconds if -(2**63) <= nanoseconds < 2**63 else nanoseconds % 2**63


def are_unchanged(stamps: Mapping[str, Stamp | None]) -> bool:
    """Every answer waits for this, so it runs no Python for each file."""
    try:
        return all(map(eq, map(stamp_parts, map(os.lstat, stamps)), stamps.values()))
    except OSError:
        return False


def changed_stamps(stamps: Mapping[str, Stamp | None]) -> dict[str, Stamp | None]:
    """The new stamps of the paths that may have changed. While none is gone, it is as quick as `are_unchanged`."""
    try:
        paths = list(compress(stamps, map(ne, map(stamp_parts, map(os.lstat, stamps)), stamps.values())))
    except OSError:
        paths = list(stamps)
    return {path: stamp_of(path) for path in paths}
