"""Anchoring memories to the code: at once or, if the index is behind, when it has caught up."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from doclea.errors import DocleaError
from doclea.files.stamps import stamp_of
from doclea.files.writing import delete, write_atomically
from doclea.graph.anchors import anchors_for, reanchor
from doclea.graph.relations.subjects import subjects_of
from doclea.indexing.snapshot import Snapshot
from doclea.memory.files.memory_file import file_name
from doclea.memory.record import Anchor, Record
from doclea.text.keys import text_key


def named_anchors(
    snapshot: Snapshot | None, symbols: Sequence[str], text: str, files: Sequence[str], strict: bool
) -> list[Anchor]:
    """For `symbols` and the code that the text names. Unless `strict`, a symbol that is not found keeps its name."""
    if snapshot is None:
        return [Anchor(symbol) for symbol in symbols]
    found = [symbol for symbol in symbols if strict or subjects_of(snapshot.graph, symbol)[0]]
    anchors = anchors_for(snapshot.graph, snapshot.lines, found, text, files)
    return [*anchors, *(Anchor(symbol) for symbol in symbols if symbol not in found)]


def renewed(snapshot: Snapshot, anchors: Sequence[Anchor]) -> list[Anchor]:
    """For the code as it is now. An anchor in a file that is not checked out, or not opened, stays as it is."""
    is_out_of_sight = snapshot.library.files.is_out_of_sight
    return [
        new
        for anchor in anchors
        for new in ([anchor] if is_out_of_sight(anchor.path) else reanchor(snapshot.graph, snapshot.lines, [anchor]))
    ]


class _Job(msgspec.Struct, frozen=True):
    id: str
    vouched_text: int | None
    """The key of the text whose old anchors are to be renewed, if any are."""


class PendingAnchors:
    """The memories that wait for their anchors. Each is a file in the data folder, so that it outlasts the process."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def __bool__(self) -> bool:
        return bool(self._files())

    def add(self, memory: Record, renew: bool) -> bool:
        """False if it could not be written down."""
        job = _Job(memory.id, text_key(memory.content) if renew else None)
        with suppress(OSError):
            write_atomically(self._folder / f"{file_name(memory.id)}.json", msgspec.json.encode(job))
            return True
        return False

    def finish(self, snapshot: Snapshot) -> None:
        """The snapshot must have no files pending."""
        for file in self._files():
            stamp = stamp_of(file)
            # A memory that is gone or unreadable by now needs no anchors.
            with suppress(OSError, DocleaError, msgspec.DecodeError):
                _anchor(snapshot, msgspec.json.decode(file.read_bytes(), type=_Job), file.stat().st_mtime_ns)
            if stamp and (now := stamp_of(file)) and now[:2] == stamp[:2]:
                with suppress(OSError):
                    delete(file)

    def _files(self) -> list[Path]:
        with suppress(OSError):
            return list(self._folder.glob("*.json"))
        return []


def _anchor(snapshot: Snapshot, job: _Job, stored_at: int) -> None:
    memory, anchors = snapshot.library.get(job.id), []
    for anchor in memory.anchors:
        # Nobody has vouched for code that was edited after the store.
        is_edited = (stamp := stamp_of(snapshot.root / anchor.path)) and stamp[1] > stored_at
        if not anchor.fingerprint:
            files = [anchor.path] if anchor.path else memory.related_files
            try:
                anchors += named_anchors(snapshot, [anchor.symbol], "", files, strict=True)
            except DocleaError:
                anchors.append(anchor)
        elif job.vouched_text == text_key(memory.content) and not is_edited:
            anchors += renewed(snapshot, [anchor])
        else:
            anchors.append(anchor)
    named = named_anchors(snapshot, (), f"{memory.title}\n{memory.content}", memory.related_files, strict=True)
    anchors += [each for each in named if all(each.symbol != other.symbol for other in anchors)]
    snapshot.library.files.store(id=memory.id, expected=memory.content, anchors=anchors)
