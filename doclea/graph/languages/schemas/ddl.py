"""What a migration does to tables and columns, be it SQL, SQL inside other code, or calls of a schema builder."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from doclea.graph.languages.schemas.scanning import Schema
from doclea.graph.languages.schemas.sql import COLUMN, NAME, is_column

Verb = Literal["create", "ensure", "alter", "drop", "rename"]
"""To `ensure` is to create unless it exists."""

# A string that speaks of a table is the SQL itself.
_HIDDEN = re.compile(r"--[^\n]*+|/\*.*?(?:\*/|\Z)|(?P<kept>'[^'\n]{0,20}\btable\b)|'[^'\n]*+'", re.I | re.S)
_IF = r"(?P<if>IF\s++(?:NOT\s++)?EXISTS\s++)?"
_OTHER = NAME.replace("<name>", "<other>")
_STATEMENT = re.compile(
    rf"\b(?P<verb>CREATE|ALTER|DROP|RENAME)\s++TABLE\s++{_IF}(?:ONLY\s++)?{NAME}(?:\s++(?:RENAME\s++)?TO\s++{_OTHER})?\s*+",
    re.I,
)
_CLAUSE = re.compile(
    rf"(?<=[,\s])(?P<verb>ADD|ALTER|DROP|RENAME|MODIFY|CHANGE)\s++(?:COLUMN\s++)?{_IF}(?P<declaration>{NAME})"
    rf"(?:(?=\s++(?:TO\s++)?(?P<rest>{_OTHER}))|)",
    re.I,
)
_COMMA = re.compile(r",\s*+")
_UP_TO_A_LONE_QUOTE = re.compile(r"""(?:[^"`\n]|"[^"\n]*+"|`[^`\n]*+`)*+""")

_QUOTED = r"""["'](\w{1,100})["']"""
# As Knex and Laravel write them.
_ON_A_TABLE = re.compile(
    r"(?:\bSchema::|\bschema\s*+\.|\)\s*+\.(?=\w{1,6}Table|table\())(create|drop|rename|alter|table)(?:Table)?(\w*+)"
    rf"\(\s*+{_QUOTED}(?:,\s*+{_QUOTED})?"
)
_ON_A_COLUMN = re.compile(r"\b(?:table|t|blueprint)\s*+(?:->|\.)((\w++)\(([^()]*+)(?:[^;\n]|\n\s*+(?=\.|->))*+)")
_NO_COLUMN = re.compile(r"drop|rename|index|unique|primary|foreign$|fullText|spatialIndex|comment|check")


class Step(NamedTuple):
    offset: int
    verb: Verb
    table: str
    column: str = ""
    """Without one, it is done to the table."""
    text: str = ""
    """The new name, or what is said of the column."""


def sql_steps(text: str) -> Iterator[Step]:
    schema = Schema("sql", text, _HIDDEN)
    for found, limit in _with_ends(_STATEMENT.finditer(schema.code), len(text)):
        verb, table, start = found["verb"].lower(), found["name"], found.end()
        if verb == "drop" or found["other"]:
            yield Step(found.start(), "rename" if found["other"] else "drop", table, text=found["other"] or "")
        elif verb == "alter":
            yield from _alterations(
                schema, table, start, end if (end := schema.code.find(";", start, limit)) > 0 else limit
            )
        elif schema.code.startswith("(", start):
            made: Verb = "ensure" if found["if"] else "create"
            yield Step(found.start(), made, table)
            for column, end in schema.members(COLUMN, start + 1, min(schema.closed(start) - 1, limit)):
                if is_column(schema, column):
                    yield Step(column.start(), made, table, column["name"], _said(schema, column.start(), end))


def _alterations(schema: Schema, table: str, start: int, end: int) -> Iterator[Step]:
    """A clause's own words, as in `ALTER size DROP DEFAULT`, start no other."""
    starts = {start, *(comma.end() for comma in _COMMA.finditer(schema.code, start, end))}
    found = [each for each in schema.outermost(_CLAUSE, start, end) if each.start() in starts]
    for clause, stop in _with_ends(found, end):
        if not is_column(schema, clause):
            continue
        verb, column = clause["verb"].lower(), clause["name"]
        if verb in ("rename", "change") and clause["other"]:
            yield Step(clause.start(), "rename", table, column, clause["other"])
        if verb == "change" and clause["other"]:
            yield Step(clause.start(), "create", table, clause["other"], _said(schema, clause.start("rest"), stop))
        elif verb in ("add", "modify"):
            yield Step(clause.start(), "create", table, column, _said(schema, clause.start("declaration"), stop))
        elif verb != "rename":
            said = _said(schema, clause.end(), stop)
            yield Step(clause.start(), "drop" if verb == "drop" else "alter", table, column, said)


def _said(schema: Schema, start: int, end: int) -> str:
    """Up to the end of its line, or of the string that holds the SQL."""
    code = schema.code[start:end]
    start += len(code) - len(code.lstrip())
    line = _UP_TO_A_LONE_QUOTE.match(schema.text, start, end)
    return line[0].partition(" --")[0].rstrip(", \t") if line else ""


def builder_steps(text: str) -> Iterator[Step]:
    for call, end in _with_ends(_ON_A_TABLE.finditer(text), len(text)):
        verb, condition, table, new = call.groups()
        if verb == "create":
            yield Step(call.start(), "ensure" if condition else "create", table)
        elif verb in ("drop", "rename"):
            yield Step(call.start(), "rename" if new else "drop", table, text=new or "")
        for found in _ON_A_COLUMN.finditer(text, call.end(), end):
            declaration, method, names = re.sub(r"\n\s*", "", found[1]), found[2], re.findall(_QUOTED, found[3])
            if method.startswith("dropColumn"):
                yield from (Step(found.start(), "drop", table, name) for name in names)
            elif method == "renameColumn" and len(names) == 2:
                yield Step(found.start(), "rename", table, *names)
            elif method.endswith("Nullable") and names:
                yield Step(found.start(), "alter", table, names[0], method)
            elif method.startswith("drop") and not names:  # As `dropTimestamps()` undoes `timestamps()`.
                yield Step(found.start(), "drop", table, method.removeprefix("drop"))
            elif not _NO_COLUMN.match(method):
                yield Step(found.start(), "create", table, names[0] if names else method, declaration)


def _with_ends(matches: Iterable[re.Match[str]], end: int) -> Iterator[tuple[re.Match[str], int]]:
    """Each reaches to the start of the next."""
    found = list(matches)
    return zip(found, [*(each.start() for each in found), end][1:], strict=True)
