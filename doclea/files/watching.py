"""Asking Linux whether files changed, where there are too many to look at every stamp before every answer.

The kernel queues an event before the write returns, so no thread listens: the queue is read when a call comes.
"""

import os
import stat
import sys
import weakref
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from doclea.files.stamps import Stamp, are_unchanged, stamp_parts

# Fewer stamps take under two milliseconds, and editors need the watches, of which a user has only so many.
_FEWEST_STAMPS = 500
_PART_OF_ALL_WATCHES = 0.25
# On any other, such as NFS or a folder shared with a virtual machine, the kernel does not see every write.
_LOCAL_FILE_SYSTEMS = {"ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "bcachefs", "tmpfs", "overlay"}


class Watch:
    """For one thread at a time. Only stamps say that something changed; events only say when to look at them."""

    def __init__(self) -> None:
        self._inotify: Any = None
        self._watches: set[int] = set()
        self._is_possible = sys.platform == "linux"
        self._verified: Mapping[str, Stamp | None] | None = None
        self._unwatched: dict[str, Stamp | None] = {}

    def are_unchanged(self, stamps: Mapping[str, Stamp | None], folders: Collection[str]) -> bool:
        """`stamps` has the `folders`, the root first, and files in them. Give the same object while it holds."""
        if self._is_possible and len(stamps) >= _FEWEST_STAMPS:
            with suppress(OSError):
                events = self._inotify.read(timeout=0) if self._inotify else ()
                if stamps is self._verified and not events:
                    return are_unchanged(self._unwatched)
                self._verified = None
                if self._watch(stamps, folders):
                    return self._verify(stamps, next(iter(folders)))
        return are_unchanged(stamps)

    def _watch(self, stamps: Collection[str], folders: Collection[str]) -> bool:
        from inotify_simple import INotify, flags

        self._is_possible = _is_local(next(iter(folders)), stamps) and len(folders) <= _watches_to_spare()
        if self._is_possible and self._inotify is None:
            self._inotify = INotify()
            weakref.finalize(self, self._inotify.close)
        entries = flags.CREATE | flags.DELETE | flags.MOVED_FROM | flags.MOVED_TO | flags.DELETE_SELF | flags.MOVE_SELF
        mask, known, self._watches = entries | flags.MODIFY | flags.ATTRIB | flags.CLOSE_WRITE, self._watches, set()
        try:
            self._watches = {self._inotify.add_watch(each, mask) for each in folders if self._is_possible}
        except FileNotFoundError:
            self._watches = known
            raise
        except OSError:  # There are no more watches, or a folder may not be read.
            self._is_possible = False
            self._inotify.close()
            return False
        for watch in known - self._watches:
            with suppress(OSError):  # It went with its folder.
                self._inotify.rm_watch(watch)
        return self._is_possible

    def _verify(self, stamps: Mapping[str, Stamp | None], root: str) -> bool:
        """No event tells of a root whose parent moved, or of a write through a hard link in some other folder."""
        self._unwatched = {root: stamps[root]}
        for (path, stamp), status in zip(stamps.items(), map(os.lstat, stamps), strict=True):
            if stamp_parts(status) != stamp:
                return False
            if status.st_nlink > 1 and not stat.S_ISDIR(status.st_mode):
                self._unwatched[path] = stamp
        self._verified = stamps
        return True


def _is_local(root: str, paths: Collection[str]) -> bool:
    import psutil

    mounts, top = {Path(each.mountpoint): each.fstype for each in psutil.disk_partitions(all=True)}, Path(root)
    own = next((mounts[folder] for folder in (top, *top.parents) if folder in mounts), None)
    has_mounts = any(each != top and (str(each) in paths or f"{each}/" in paths) for each in mounts)
    return own in _LOCAL_FILE_SYSTEMS and not has_mounts


def _watches_to_spare() -> float:
    return _PART_OF_ALL_WATCHES * int(Path("/proc/sys/fs/inotify/max_user_watches").read_bytes())
