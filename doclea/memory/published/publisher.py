"""Replacing one project's rows in a published table. LanceDB's commits keep publishers out of each other's way."""

import random
import re
import time
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from typing import TypeVar

from doclea.errors import DocleaError
from doclea.memory.index.rows import Row
from doclea.memory.index.shared_table import SharedTable
from doclea.memory.index.table import TableError, connect
from doclea.memory.published.naming import TABLE

Result = TypeVar("Result")

# A reader or a publisher may still be using a version this old.
_KEPT_VERSIONS = timedelta(hours=1)
_ATTEMPTS = 12
_CONFLICT = re.compile("conflict|already exists|contention|concurrent writers", re.I)
_OPTIONS = {"connect_timeout": "5s", "client_max_retries": "3"}


class Publisher:
    """Raises `DocleaError` if the store cannot be used."""

    def __init__(self, uri: str, model: str, model_key: str, width: int) -> None:
        self._uri, self._model_key = uri, model_key
        self._database = self._retrying(lambda: connect(uri, _OPTIONS))
        self.table = self._retrying(
            lambda: SharedTable.create(
                self._database, TABLE, model_key, width, embedding_model=model, id=uuid.uuid4().hex
            )
        )
        if self.table.labels["model_key"] != model_key:
            theirs = self.table.labels["embedding_model"]
            raise DocleaError(
                f"Nothing was published: {uri} holds vectors of {theirs}, and this is another "
                "model or revision. Set embedding_model to that one, or publish to another URI."
            )

    def projects(self) -> set[str]:
        return self._retrying(self.table.projects)

    def published(self, project: str) -> list[Row]:
        return self._retrying(lambda: self.table.of_project(project))

    def replace(self, project: str, rows: Sequence[Row]) -> None:
        """In one commit, so that a reader sees all the old rows or all the new."""
        self._retrying(lambda: self.table.write(rows, project, removed=None))

    def optimize(self, purge: bool = False) -> None:
        """If another publisher gets in the way, the rows are still found, and the next one indexes them."""
        with suppress(TableError):
            latest = SharedTable(self._database, TABLE, self._model_key)
            if purge or latest.is_worth_optimizing():
                latest.optimize(_KEPT_VERSIONS, purge)

    def _retrying(self, step: Callable[[], Result]) -> Result:
        attempt = 0
        while True:
            try:
                return step()
            except TableError as error:
                if (attempt := attempt + 1) == _ATTEMPTS or not _CONFLICT.search(str(error)):
                    raise DocleaError(
                        f"Could not publish to {self._uri}: {error.cause} "
                        "Check the URI, and the store's variables for its endpoint and credentials."
                    ) from error
            time.sleep(random.uniform(0, 0.5 * attempt))


def carried_over(rows: Sequence[Row], published: Sequence[Row]) -> list[Row] | None:
    """The rows with the vectors that were published, since CI starts with an empty cache. None if nothing differs.

    A row that is as it was keeps its commit, and so need not be written. One is written all the same, so that two
    publishers of one project conflict and their changes never mix.
    """
    vectors, earlier = {row.text_key(): row.vectors for row in published}, {row.record.id: row for row in published}
    same = {row.record.id for row in rows if row.record.id in earlier and _is_same(row, earlier[row.record.id])}
    if len(same) == len(rows) == len(published):
        return None
    same.discard(min((row.record.id for row in rows if row.record.id in earlier), default=""))
    return [
        earlier[row.record.id] if row.record.id in same else replace(row, vectors=vectors.get(row.text_key()))
        for row in rows
    ]


def _is_same(new: Row, old: Row) -> bool:
    """A memory that gives no dates has those of its checkout."""
    moments = {name: getattr(old.record, name) for name in ("commit", "created", "updated")}
    return (replace(new.record, **moments), new.spans, new.terms) == (old.record, old.spans, old.terms)
