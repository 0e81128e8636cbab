"""Bringing the stored index up to date: parse the files that changed, then mend the links that this affects."""

import logging
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn, TypeVar

from doclea.errors import DocleaError
from doclea.files.database import Database
from doclea.files.roles import role_of
from doclea.files.stamps import Stamp, stamp_of
from doclea.graph.links.model import Linked
from doclea.graph.model import Resolution
from doclea.graph.store import joining, tables
from doclea.graph.store.joining import BoundRow
from doclea.graph.store.rows import FileRow, read_file
from doclea.graph.store.words import WordRow
from doclea.workers import Workers

if TYPE_CHECKING:
    from doclea.graph.links.linker import FileLinker

Item = TypeVar("Item")
Step = tuple[str, int, int]
"""A stage of the work, how much of it is done, and how much there is."""

# Starting the workers pays for itself with this much to parse, or this many files to link.
_PARALLEL_BYTES = 600_000
_PARALLEL_LINKS = 400
# Large files lie side by side. In one batch, they would keep one worker busy while the others wait.
_BATCH_FILES, _BATCH_BYTES = 24, 200_000

_log = logging.getLogger(__name__)


def scan(database: Database, root: Path, files: Mapping[str, Stamp], words: dict[str, WordRow]) -> Iterator[Step]:
    """Make the index match `files`, yielding after each stored batch. The caller holds the writer's lock.

    `words` is filled for the files that are parsed, so that the word index need not read and mask them again.
    """

    def write_files(connection: sqlite3.Connection, rows: list[FileRow]) -> None:
        tables.write_files(connection, rows)
        words.update((row.path, row.words) for row in rows if row.words)

    with database.transaction() as connection:
        stamps = tables.read_stamps(connection)
        digests = dict(connection.execute("SELECT path, digest FROM seen"))
    if removed := stamps.keys() - files.keys():
        with database.transaction(write=True) as connection:
            tables.write_files(connection, [], removed)
    # Sources before tests and examples, so that an unfinished index is as useful as it can be.
    changed = sorted((path for path in files if stamps.get(path) != files[path]), key=lambda p: (role_of(p), p))

    tasks = [[(path, digests.get(path)) for path in batch] for batch in _batches(changed, files)]
    is_parallel = sum(files[path][0] for path in changed) > _PARALLEL_BYTES
    # One large file keeps only one worker busy, and each of the others would load the grammars for nothing.
    with Workers(len(tasks)) if is_parallel else Workers() as workers:
        if is_parallel:
            parsed = _read_in_workers(workers, root, tasks)
        else:
            parsed = (_read_files(root, batch) for batch in tasks)
        yield from _store("Parsing", len(changed), parsed, database, write_files)

        with database.transaction(write=True) as connection:
            paths = tables.files_to_resolve(connection)
        if is_parallel or len(paths) > _PARALLEL_LINKS:
            linked = workers.map(partial(_link_in_worker, database.path), _batches(paths, files), _linking_crashed)
        else:
            linker = _linker(database)
            linked = (_link_files(database, linker, batch) for batch in _batches(paths, files))
        yield from _store("Linking", len(paths), linked, database, joining.write_bound)
    joining.join(database, root)


def _store(
    stage: str, total: int, batches: Iterator[list[Item]], database: Database, write: Callable[..., None]
) -> Iterator[Step]:
    done = 0
    with database.transaction() as connection:
        epoch, _ = tables.read_state(connection)
    for rows in batches:
        with database.transaction(write=True) as connection:
            if tables.read_state(connection)[0] != epoch:
                return  # The index was deleted meanwhile, and the next scan starts over.
            write(connection, rows)
        done += len(rows)
        yield stage, done, total


def _batches(paths: Iterable[str], files: Mapping[str, Stamp]) -> Iterator[list[str]]:
    batch, size = list[str](), 0
    for path in paths:
        batch.append(path)
        size += files[path][0]
        if len(batch) >= _BATCH_FILES or size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _read_in_workers(
    workers: Workers, root: Path, batches: Iterable[Sequence[tuple[str, int | None]]]
) -> Iterator[list[FileRow]]:
    """A file that crashes a grammar is found by trying its batch again one by one, and is skipped."""

    def on_crash(batch: Sequence[tuple[str, int | None]]) -> list[FileRow]:
        if len(batch) == 1:
            return [FileRow(batch[0][0], stamp_of(root / batch[0][0]), skipped="crashed the parser")]
        return [row for rows in _read_in_workers(workers, root, ([task] for task in batch)) for row in rows]

    return workers.map(partial(_read_files, root), batches, on_crash)


def _linking_crashed(_: object) -> NoReturn:
    raise DocleaError("A worker process died in the middle of its task. Check the free memory, and try again.")


def _read_files(root: Path, batch: Sequence[tuple[str, int | None]]) -> list[FileRow]:
    rows = []
    for path, digest in batch:
        try:
            rows.append(read_file(root, path, digest))
        except Exception as error:  # One odd file must not cost the project its index.
            rows.append(FileRow(path, stamp_of(root / path), skipped=f"could not be parsed ({type(error).__name__})"))
    return rows


def _linker(database: Database) -> "FileLinker":
    from doclea.graph.links.linker import FileLinker

    return FileLinker(tables.StoredWorkspace(database))


@cache
def _worker_linker(path: Path) -> tuple[Database, "FileLinker"]:
    database = tables.open_database(path)
    return database, _linker(database)


def _link_in_worker(database_path: Path, paths: Sequence[str]) -> list[BoundRow]:
    return _link_files(*_worker_linker(database_path), paths)


def _link_files(database: Database, linker: "FileLinker", paths: Sequence[str]) -> list[BoundRow]:
    rows = []
    for path in paths:
        try:
            with database.transaction():  # One for all of its look-ups.
                linked = linker.link(path)
        except (LookupError, ValueError, TypeError, AttributeError, RecursionError):
            _log.exception("The calls in %s could not be resolved", path)
            linked = Linked(Resolution([], [], [], set()))
        rows.append(joining.bound_row(path, linked))
    return rows
