"""SQL: tables and their columns, views, routines, types, and queries that a comment names."""

import re
from itertools import pairwise

from doclea.graph.languages.rules import words
from doclea.graph.languages.schemas.scanning import Schema
from doclea.graph.model import SymbolKind

_HIDDEN = re.compile(r"--[^\n]*+|/\*.*?(?:\*/|\Z)|'(?:[^'\\\n]|\\[^'\n]|\\'(?![,);\s]))*+\\?'?", re.DOTALL)
NAME = r"""(?:["`\[]?\w++["`\]]?\.){0,2}["`\[]?(?P<name>[^\W\d]\w*+)["`\]]?"""
_STATEMENT = re.compile(
    r"\b(?P<verb>CREATE|ALTER)\s++(?:(?:OR|REPLACE|ALTER|TEMP|TEMPORARY|UNLOGGED|VIRTUAL|MATERIALIZED|FOREIGN|EXTERNAL"
    r"|GLOBAL|UNIQUE)\s++){0,4}(?P<what>TABLE|VIEW|FUNCTION|PROCEDURE|TRIGGER|TYPE|INDEX)\s++"
    rf"(?:(?:CONCURRENTLY|IF|NOT|EXISTS|ONLY)\s++){{0,4}}(?!ON\b){NAME}\s*+",
    re.IGNORECASE,
)
_KINDS: dict[str, SymbolKind] = {"table": "struct", "view": "struct", "type": "type", "index": "constant"}
COLUMN = re.compile(rf"(?<=[(,])\s*+{NAME}")
_ADDED = re.compile(
    rf"\b(?:ADD\s++(?:(?:COLUMN|IF|NOT|EXISTS)\s++){{0,4}}|RENAME\s++COLUMN\s++\S++\s++TO\s++){NAME}", re.I
)
_CONSTRAINT = re.compile(
    r"(?:CONSTRAINT|PRIMARY|FOREIGN|UNIQUE|CHECK|EXCLUDE|LIKE|FULLTEXT|SPATIAL)\b"
    r"|(?:KEY|INDEX)\b\s*+[\w`\"]*+\s*+\((?!\d)",
    re.IGNORECASE,
)
# sqlc, yesql, aiosql, HugSQL and PgTyped.
_QUERY = re.compile(r"(?:--|/\*)[ \t]*+(?:name:|:name|@name)[ \t]*+(?P<name>\w[\w-]*+)")
_END = re.compile(
    r"(?P<quote>\$\w*+\$).*?(?:(?P=quote)|\Z)|\bEND\s++(?:IF|LOOP|WHILE)\b|\b(?:BEGIN|CASE|END)\b|;", re.I | re.S
)
_USED = re.compile(
    rf"\b(?:FROM|JOIN|INTO|UPDATE|REFERENCES|TABLE|ON|CALL|FUNCTION|PROCEDURE)\s++(?:ONLY\s++)?{NAME}(?!\.)", re.I
)
_BLOCKS = words("begin case")


def read(path: str, text: str) -> Schema:
    schema = Schema("sql", text, _HIDDEN)
    code = schema.code
    for query, following in pairwise([*_QUERY.finditer(text), None]):
        if query:
            body = code[query.end() : following.start() if following else None]
            schema.declare(query, "function", query.end() + len(body.rstrip()))
    named = set()
    for found, following in pairwise([*_STATEMENT.finditer(code), None]):
        if found is None:
            continue
        what, end = found["what"].lower(), _end(code, found.end(), following.start() if following else len(code))
        end = max(end, found.end("name"))
        if found["verb"].lower() == "create":
            named.add(found.start("name"))
            schema.declare(found, _KINDS.get(what, "function"), end, known_as=found["name"].lower())
            if what == "table" and code.startswith("(", found.end()):
                _columns(schema, COLUMN, found.end() + 1, min(schema.closed(found.end()) - 1, end), "")
        elif what == "table":
            _columns(schema, _ADDED, found.end(), end, found["name"])
    used = (found for found in _USED.finditer(code) if found.start("name") not in named)
    schema.references += [(found["name"].lower(), found.start("name")) for found in used]
    return schema


def _columns(schema: Schema, pattern: re.Pattern[str], start: int, end: int, table: str) -> None:
    for column, column_end in schema.members(pattern, start, end):
        if is_column(schema, column):
            schema.declare(column, "field", column_end, table)


def is_column(schema: Schema, found: re.Match[str]) -> bool:
    """For a match that ends in a `NAME`, where a constraint may stand too."""
    is_quoted = found.end() > found.end("name")
    return is_quoted or not _CONSTRAINT.match(schema.code, found.start("name"))


def _end(code: str, start: int, limit: int) -> int:
    """After the semicolon that is outside the statement's body."""
    depth = 0
    for found in _END.finditer(code, start, limit):
        word = found[0].lower()
        depth += (word in _BLOCKS) - (word == "end")
        if word == ";" and depth <= 0:
            return found.end()
    return start + len(code[start:limit].rstrip())
