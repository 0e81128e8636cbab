"""Keeping the code index up with the disk. It stands alone, so that a command about code loads no memories."""

import gc
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from doclea.files.stamps import let_stamps_settle
from doclea.files.tree import FileTree, Listing
from doclea.graph import Lines
from doclea.graph.store.code_graph import CodeGraph
from doclea.graph.store.index import CodeIndex, CodeSnapshot
from doclea.graph.store.words import TextFiles
from doclea.indexing.location import index_folder, make_private
from doclea.settings import Settings
from doclea.text.markdown import counted

Progress = Callable[[str, int, int], None]
"""Told the stage, how much of it is done, and how much there is."""

# A file that was written a moment ago has no settled stamp, and one that keeps changing never gets one.
_SCAN_PASSES = 3
_SCANS_BETWEEN_FULL_COLLECTIONS = 50


@dataclass(frozen=True)
class CodeView:
    """The code, just checked against the disk."""

    root: Path
    graph: CodeGraph
    lines: Lines
    """A file's lines; None if it has changed since it was indexed."""
    texts: TextFiles
    skipped: tuple[Mapping[str, str], ...]
    """Why the code index, and the listing of files, left out each path."""
    pending_files: int

    @property
    def pending_note(self) -> str:
        return pending_note(self.pending_files) if self.pending_files else ""


def pending_note(files: int) -> str:
    return f"Still indexing: {counted(files, 'file')} pending, so this may be incomplete."


class CodeUpdater:
    def __init__(self, root: Path, settings: Settings, progress: Progress) -> None:
        self.folder = index_folder(settings, root)
        self.tree = FileTree(root, settings.ignore, [settings.cache_dir, settings.data_dir])
        self.index = CodeIndex(self.tree, self.folder)
        self.closed = threading.Event()
        self._progress = progress

    def update(self, rebuild: bool = False, meanwhile: Callable[[], object] | None = None) -> None:
        """`meanwhile` is called once the workers are busy. Sooner, it would hold the GIL while they wait to be fed."""
        for attempt in range(_SCAN_PASSES):
            if not (rebuild and attempt == 0) and not self.index.pending(self.index.snapshot(), self.tree.poll()):
                break
            if attempt:
                let_stamps_settle()
            for step in self.index.update(rebuild and attempt == 0):
                self._progress(*step)
                if meanwhile:
                    meanwhile()
                    meanwhile = None
                if self.closed.is_set():
                    return
            # A scan's resolver is a web of cycles, and a server looks for those so seldom that they would pile up.
            gc.collect(2 if gc.get_count()[2] >= _SCANS_BETWEEN_FULL_COLLECTIONS else 1)

    def view(self, listing: Listing, code: CodeSnapshot, other_pending_files: int = 0) -> CodeView:
        lines, texts = partial(self.index.lines, code.graph), self.index.words.at(listing)
        pending = self.index.pending(code, listing) + other_pending_files
        return CodeView(self.tree.root, code.graph, lines, texts, (code.skipped, listing.skipped), pending)


@contextmanager
def current_code(root: Path, settings: Settings, progress: Progress) -> Iterator[CodeView]:
    make_private(settings)
    updater = CodeUpdater(root, settings, progress)
    with closing(updater.index):
        updater.update()
        yield updater.view(updater.tree.poll(), updater.index.snapshot())
