"""Publishing a project's memories, decision records and documents."""

import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from doclea.embeddings.embedder import Embedder
from doclea.errors import ArgumentError, DocleaError
from doclea.files.git import git_or_nothing
from doclea.files.tree import FileTree
from doclea.memory.files.store import MemoryStore
from doclea.memory.index.catalog import Catalog
from doclea.memory.index.rows import Row, rows_of
from doclea.memory.published.naming import project_name
from doclea.memory.published.publisher import Publisher, carried_over
from doclea.memory.record import MEMORIES
from doclea.memory.sources.base import Source
from doclea.memory.sources.folders import DocumentSource, MemorySource
from doclea.results import FileNote, Published
from doclea.settings import Settings, collection_uri
from doclea.workers import usable_cores


def publish(
    root: Path, settings: Settings, uri: str, name: str | None, remove: bool, progress: Callable[[str, int, int], None]
) -> Published:
    try:
        uri = collection_uri(uri)
    except ValueError as error:
        raise ArgumentError("uri", str(error)) from None
    if name is not None and not re.fullmatch(r"\w[\w./ -]{0,199}", name):
        raise ArgumentError("name", "use up to 200 letters, digits, spaces and the marks . / _ -")
    name, commit = name or project_name(root), git_or_nothing(root, "rev-parse", "HEAD").strip()
    rows, skipped = ([], []) if remove else _rows(root, settings, name, commit)
    if not rows and not remove:
        raise DocleaError(f"{root} has no memories or documents to publish. To withdraw {name}, add --remove.")

    embedder = Embedder(settings.embedding_model, settings.cache_dir)
    if not embedder.load():
        raise DocleaError(f"Nothing was published, since the embedding model did not load: {embedder.failure}")
    publisher = Publisher(uri, settings.embedding_model, embedder.model_key, embedder.encode(["width"]).shape[1])
    if remove and name not in (projects := publisher.projects()):
        raise DocleaError(f"{name} is not published there. Give --name one of: {', '.join(sorted(projects)[:20])}.")
    if (changed := carried_over(rows, publisher.published(name))) is not None:
        embedded: list[Row] = []
        with ThreadPoolExecutor(usable_cores()) as threads:
            for row in threads.map(lambda row: row.embedded(embedder), changed):
                embedded.append(row)
                progress("Embedding", len(embedded), len(rows))
        publisher.replace(name, embedded)
    publisher.optimize(purge=remove)
    memories = sum(row.record.collection == MEMORIES for row in rows)
    return Published(uri, name, commit, memories, len(rows) - memories, skipped)


def _rows(root: Path, settings: Settings, name: str, commit: str) -> tuple[list[Row], list[FileNote]]:
    """Read apart from the library, so that no personal memory can show even as the successor of a record."""
    documents = DocumentSource(root)
    documents.listing = FileTree(root, settings.ignore, [settings.cache_dir, settings.data_dir]).poll()
    folders = MemoryStore(root, settings).folders.values()
    sources: list[Source] = [*(MemorySource(each) for each in folders if each.scope == "project"), documents]
    contents = Catalog(sources).refresh(sources, None)
    known = contents.records.keys() | {record.path for record in contents.records.values()}
    records = (
        # Anchors can be checked only against the code, which a reader does not have.
        replace(
            each, project=name, commit=commit, anchors=(), supersedes=tuple(filter(known.__contains__, each.supersedes))
        )
        for each in contents.records.values()
        if each.scope == "project"
    )
    return rows_of(records), [FileNote(*problem) for problem in contents.problems.values()]
