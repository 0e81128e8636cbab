"""A filter on records, as a test of one record and as an expression that LanceDB applies before it searches."""

import unicodedata
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from doclea.files.filters import path_filter
from doclea.memory.record import COMMITS, DOCS, Record, RecordFilter


def record_test(wanted: RecordFilter) -> Callable[[Record], bool]:
    tags = set(map(_folded, wanted.tags))
    narrows_paths = bool(wanted.paths or wanted.exclude_paths)
    is_wanted_path = cache(path_filter(wanted.paths, wanted.exclude_paths))

    def lies_in_paths(record: Record) -> bool:
        if record.collection == COMMITS and record.related_files:
            return any(map(is_wanted_path, record.related_files))
        return record.collection != DOCS or is_wanted_path(record.path)

    def passes(record: Record) -> bool:
        return (
            (wanted.ids is None or record.id in wanted.ids)
            and record.id not in wanted.exclude_ids
            and record.project not in wanted.exclude_projects
            and (not wanted.collections or record.collection in wanted.collections)
            and (wanted.type is None or record.type == wanted.type)
            and record.importance >= (wanted.min_importance or 0)
            and (not tags or tags.issubset(map(_folded, record.tags)))
            and (not narrows_paths or lies_in_paths(record))
        )

    return passes


def filter_expressions(wanted: RecordFilter) -> list[Any]:
    """All of the filter but its globs, which LanceDB cannot match. Turn those into `ids` first."""
    from lancedb.expr import col

    expressions = [col("tags").contains(tag_text([tag])) for tag in wanted.tags]
    if wanted.min_importance:
        expressions.append(col("importance") >= wanted.min_importance)
    if wanted.type:
        expressions.append(col("type") == wanted.type)
    if wanted.collections:
        expressions.append(col("collection").isin(list(wanted.collections)))
    if wanted.ids is not None:
        expressions.append(col("id").isin(sorted(wanted.ids)))
    if wanted.exclude_ids:
        expressions.append(~col("id").isin(sorted(wanted.exclude_ids)))
    if wanted.exclude_projects:
        expressions.append(~col("project").isin(list(wanted.exclude_projects)))
    return expressions


def tag_text(tags: Iterable[str]) -> str:
    """Each tag on a line of its own, so that looking for one is looking for a substring."""
    return "".join(f"\n{_folded(tag)}\n" for tag in tags)


def _folded(label: str) -> str:
    return unicodedata.normalize("NFC", label).casefold()
