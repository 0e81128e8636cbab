"""Ways to edit a TOML file.

One table can be written with a header, dotted keys or braces, and in several places. Rather than work out which,
`edits` offers each way in turn, and its caller takes the first whose result has the right meaning.
"""

import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

_BOM = "\ufeff"
_LINE = re.compile(r".*\n|.+")


def load(text: str) -> Any:
    return tomllib.loads(text.removeprefix(_BOM))


def edits(text: str, keys: Sequence[str], value: Any) -> Iterator[str]:
    """Texts that may have `value` at `keys`, or for None lack that key. The tidiest come first."""
    is_crlf = 0 < text.count("\r\n") == text.count("\n")
    plain = text.removeprefix(_BOM).replace("\r\n", "\n" if is_crlf else "\r\n")
    for candidate in _edits(plain, tuple(keys), value):
        yield _BOM * text.startswith(_BOM) + candidate.replace("\n", "\r\n" if is_crlf else "\n")


def _edits(text: str, keys: tuple[str, ...], value: Any) -> Iterator[str]:
    if value is None:
        yield _without_table(text, keys)
    else:
        ended = text + "\n" * (text[-1:] not in ("", "\n"))
        # At the end of the file, a new table separates no comment from what it describes.
        table, values = (keys, value) if isinstance(value, dict) else (keys[:-1], {keys[-1]: value})
        body = "".join(_assignment((key,), inner) for key, inner in values.items())
        appended = ended + "\n" * bool(text) + f"[{_dotted(table)}]\n{body}"
        if isinstance(value, dict):
            yield appended
        yield from _with_assignment(ended, keys, value)
        yield appended
    # For what lines cannot do: tables in braces, and values that exist. tomlkit misplaces new tables among dotted keys.
    with suppress(TOMLKitError, ValueError, LookupError, RecursionError):
        document = parent = tomlkit.parse(text)
        for key in keys[:-1]:
            parent = parent.setdefault(key, {})
        if value is None:
            del parent[keys[-1]]
        else:
            parent[keys[-1]] = _inline(value)
        yield document.as_string()


def _with_assignment(text: str, keys: tuple[str, ...], value: Any) -> Iterator[str]:
    """With a new line at the end of each section that encloses the key, innermost first."""
    lines = _LINE.findall(text)
    ends: dict[tuple[str, ...], int] = {(): 0}
    section: tuple[str, ...] = ()
    for number, line in enumerate(lines, 1):
        section = _header(line) or section
        if not _is_blank_or_comment(line):
            ends[section] = number
    for depth in reversed(range(len(keys))):
        if (end := ends.get(keys[:depth])) is not None:
            yield "".join([*lines[:end], _assignment(keys[depth:], value), *lines[end:]])


def _without_table(text: str, keys: tuple[str, ...]) -> str:
    """Comments stay. tomlkit would delete those above the next table with this one."""
    kept: list[str] = []
    is_inside = False
    for line in _LINE.findall(text):
        if header := _header(line):
            is_inside = header[: len(keys)] == keys
            if is_inside and kept and kept[-1].isspace():
                kept.pop()
        if not is_inside or _is_blank_or_comment(line):
            kept.append(line)
    return "".join(kept)


def _header(line: str) -> tuple[str, ...]:
    """The keys of a `[table]` or `[[array]]` line, and none for any other."""
    keys: tuple[str, ...] = ()
    with suppress(ValueError):
        table = tomllib.loads(line) if line.lstrip().startswith("[") else {}
        while table and isinstance(table, dict):
            [(key, table)] = table.items()
            keys += (key,)
    return keys


def _is_blank_or_comment(line: str) -> bool:
    return line.lstrip()[:1] in ("", "#")


def _assignment(keys: Sequence[str], value: Any) -> str:
    return f"{_dotted(keys)} = {_inline(value).as_string()}\n"


def _dotted(keys: Sequence[str]) -> str:
    return ".".join(tomlkit.key(key).as_string() for key in keys)


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return tomlkit.item(value)
    table = tomlkit.inline_table()
    table.update({key: _inline(inner) for key, inner in value.items()})
    return table
