"""Editing users' TOML and JSON settings, so that everything else in them means what it did."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from doclea.errors import DocleaError
from doclea.files.config import jsonc, toml


def parse(path: Path, text: str) -> dict[str, Any]:
    try:
        document = toml.load(text) if path.suffix == ".toml" else jsonc.load(text)
    except (ValueError, RecursionError) as error:
        language = "TOML" if path.suffix == ".toml" else "JSON"
        raise DocleaError(f"Fix {path}, which is not valid {language}: {error}.") from error
    if not isinstance(document, dict):
        raise DocleaError(f"Fix {path}: it must be an object.")
    return document


def edited(path: Path, text: str, keys: Sequence[str], value: object) -> str:
    """The file's text with `value` at `keys`, or for None without that key. A table is merged into the one there.

    An edit is parsed again, and accepted only if this one value is all that changed.
    """
    expected = parse(path, text)
    table = _table_at(path, expected, keys[:-1])
    present = table.pop(keys[-1], None)
    if value == present:
        return text
    if isinstance(value, dict) and isinstance(present, dict):
        for key, inner in value.items():
            text = edited(path, text, (*keys, key), inner)
        return text
    if value is not None:
        table[keys[-1]] = value
    for candidate in toml.edits(text, keys, value) if path.suffix == ".toml" else [jsonc.edit(text, keys, value)]:
        with suppress(DocleaError, RecursionError):
            found = parse(path, candidate)
            _table_at(path, found, keys[:-1])  # A TOML table with no header of its own goes with its last key.
            if found == expected:
                return candidate
    raise DocleaError(f"Doclea cannot change {'.'.join(keys)} in {path} safely; edit it by hand.")


def _table_at(path: Path, table: dict[str, Any], keys: Sequence[str]) -> dict[str, Any]:
    for key in keys:
        if not isinstance(table := table.setdefault(key, {}), dict):
            raise DocleaError(f"Fix {path}: {key!r} must be an object.")
    return table
