"""The tables that a project's migrations leave behind, when they are replayed in the order of their names."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from doclea.files.roles import migrations_folder
from doclea.graph.languages.schemas.ddl import Step, builder_steps, sql_steps
from doclea.graph.store.words import TextFiles

# Words that a file must hold to be read in each way.
_IN_SQL = [case(f"{verb} table") for verb in ("create", "alter", "drop", "rename") for case in (str.lower, str.upper)]
_IN_A_BUILDER = ["Schema Illuminate", "knex schema"]
_UNDOING_FILE = re.compile(r"[._/]down\.sql$|(?:^|/)U\d[^/]*__")
_DOING, _UNDOING = (
    re.compile(rf"(?i)\b{way}(?:grade)?\s*+(?:\(|[=:]\s*+(?:async|function|\())|(?:def|goose|migrate)[ :]{way}\b")
    for way in ("up", "down")
)
_DIGITS = re.compile(r"\d{1,20}")


@dataclass
class Migrated:
    name: str
    path: str
    line: int
    """Where it is created."""
    columns: dict[str, str] = field(default_factory=dict)
    """The declaration of each."""


def migrated(texts: TextFiles, is_own: Callable[[str], bool]) -> list[Migrated]:
    """A project that has moved from SQL to a schema builder, or back, has two histories. The fuller one counts."""

    def replayed(marks: Iterable[str], read: Callable[[str], Iterable[Step]]) -> list[Migrated]:
        tables: dict[str, Migrated] = {}
        for path in sorted(filter(is_own, {path for each in marks for path in texts.that_may_hold(each)}), key=_order):
            text = "" if _UNDOING_FILE.search(path) else _forward(texts.text(path))
            steps, line, counted = list(read(text)), 1, 0
            for step in steps if _migrates(path) else _without_teardown(steps):
                line, counted = line + text.count("\n", counted, step.offset), step.offset
                if not step.column:
                    _change_table(tables, step, Migrated(step.table, path, line))
                elif table := tables.get(step.table.casefold()):
                    _change_column(table.columns, step)
        return list(tables.values())

    return max(replayed(_IN_SQL, sql_steps), replayed(_IN_A_BUILDER, builder_steps), key=len)


def _migrates(path: str) -> bool:
    return bool(migrations_folder(path)) or "migrat" in path.lower()


def _without_teardown(steps: list[Step]) -> list[Step]:
    """Code that drops most of the tables that it names does so to start anew."""
    kept = [step for step in steps if step.verb != "drop" or step.column]
    return kept if 2 * (len(steps) - len(kept)) > len({step.table for step in steps}) else steps


def _order(path: str) -> tuple[bool, str]:
    """Other code sets up the tables that the migrations start from."""
    return _migrates(path), _DIGITS.sub(lambda number: number[0].zfill(20), path)


def _forward(text: str) -> str:
    """With empty lines for the part that undoes it."""
    if not (down := _UNDOING.search(text)):
        return text
    end = up.start() if (up := _DOING.search(text, down.end())) else len(text)
    return text[: down.start()] + "\n" * text.count("\n", down.start(), end) + text[end:]


def _change_table(tables: dict[str, Migrated], step: Step, new: Migrated) -> None:
    key = step.table.casefold()
    if step.verb == "create" or (step.verb == "ensure" and key not in tables):
        tables[key] = new
    elif step.verb in ("drop", "rename") and (old := tables.pop(key, None)) and step.verb == "rename":
        old.name, tables[step.text.casefold()] = step.text, old


def _change_column(columns: dict[str, str], step: Step) -> None:
    key, text = step.column.casefold(), " ".join(step.text.split())
    if step.verb == "create" or (step.verb == "ensure" and key not in columns):
        columns[key] = text
    elif step.verb == "alter" and key in columns:
        columns[key] += f", then {text}"
    elif step.verb in ("drop", "rename") and (old := columns.pop(key, None)) and step.verb == "rename":
        columns[text.casefold()] = re.sub(rf"(?i)\b{step.column}\b", text, old, count=1)
