"""The sources that are files: folders of memories, and trees of documents."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from pathlib import Path

from doclea.files.reading import UnreadableError, read_text
from doclea.files.roles import is_prose
from doclea.files.stamps import Stamp
from doclea.files.tree import FileTree, Listing
from doclea.memory.files.folder import MemoryFolder
from doclea.memory.record import COMMITS, DOCS, MEMORIES, Record
from doclea.memory.sources.base import Parsed, Stamps
from doclea.memory.sources.documents import parse_document
from doclea.text.keys import text_key
from doclea.text.secrets import mask_secrets


class _FileSource(ABC):
    def __init__(self, prefix: str, folder: Path, shown: str) -> None:
        self.prefix = prefix
        self.folder = folder
        self.shown = shown
        """What stands before a file's name in a record's path."""
        self.problems: dict[str, str] = {}
        self._stamps: Stamps = {}

    def read(self, wanted: Stamps, digests: Mapping[str, int], stop: float) -> Iterator[Parsed]:
        for key, stamp in wanted.items():
            yield self._read_file(key, stamp, digests.get(key))
            if time.monotonic() > stop:
                return

    def _read_file(self, key: str, stamp: Stamp, known_digest: int | None) -> Parsed:
        name = key.removeprefix(self.prefix)
        try:
            text = self._text(name)
            if (digest := text_key(text)) == known_digest:
                return Parsed(key, stamp, digest, None)
            records, complaint = self._parse(mask_secrets(text), name, stamp)
        except UnreadableError as error:
            return Parsed(key, stamp, problem=(self.shown + name, str(error)))
        return Parsed(key, stamp, digest, records, (self.shown + name, complaint) if complaint else None)

    def _text(self, name: str) -> str:
        return read_text(self.folder / name)

    @abstractmethod
    def _parse(self, text: str, name: str, stamp: Stamp) -> tuple[list[Record], str]:
        """The file's records, and what in it had to be passed over."""

    def _unless_same(self, stamps: Stamps) -> Stamps:
        if stamps != self._stamps:
            self._stamps = stamps
        return self._stamps


class MemorySource(_FileSource):
    def __init__(self, memories: MemoryFolder) -> None:
        super().__init__(f"{MEMORIES}:{memories.shown}", memories.path, memories.shown)
        self._memories = memories
        self._scanned: Stamps | None = None

    def scan(self, deadline: float | None) -> Stamps:
        if (stamps := self._memories.scan()) is not self._scanned:
            self._unless_same({self.prefix + name: stamp for name, stamp in stamps.items()})
        self._scanned, self.problems = stamps, self._memories.problems
        return self._stamps

    def _text(self, name: str) -> str:
        return self._memories.text(name)

    def _parse(self, text: str, name: str, stamp: Stamp) -> tuple[list[Record], str]:
        record, complaint = self._memories.parse(text, name, stamp)
        return [record], complaint


class DocumentSource(_FileSource):
    """The project's own documents, from whichever listing it was last given."""

    def __init__(self, folder: Path, collection: str = DOCS, shown: str = "") -> None:
        super().__init__(f"{collection}:{shown}", folder, shown)
        self.listing = Listing()
        self._collection = collection
        self._scanned: Listing | None = None
        self._is_prose: dict[str, bool] = {}

    def scan(self, deadline: float | None) -> Stamps:
        if (listing := self.listing) is not self._scanned:
            if listing.files.keys() != self._is_prose.keys():
                earlier = self._is_prose
                self._is_prose = {path: earlier[path] if path in earlier else is_prose(path) for path in listing.files}
            self._unless_same({self.prefix + path: listing.files[path] for path, ok in self._is_prose.items() if ok})
            self._scanned = listing
        return self._stamps

    def _parse(self, text: str, name: str, stamp: Stamp) -> tuple[list[Record], str]:
        return parse_document(text, name, self.shown + name, self._collection), ""


class CollectionSource(DocumentSource):
    """A further collection, named in the user's settings."""

    def __init__(self, folder: Path, collection: str) -> None:
        super().__init__(folder, collection, f"{folder.as_posix()}/")
        self._tree: FileTree | None = None

    def scan(self, deadline: float | None) -> Stamps:
        if self._collection in (MEMORIES, DOCS, COMMITS):
            self.problems = {str(self.folder): f"the name {self._collection} is taken; rename this collection"}
            return self._stamps
        missing = f"the collection {self._collection} is not a folder; correct it in your settings"
        self.problems = {} if self.folder.is_dir() else {str(self.folder): missing}
        self._tree = self._tree or FileTree(self.folder)
        self.listing = self._tree.poll()
        return super().scan(deadline)
