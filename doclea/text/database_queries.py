"""Telling the lines that query a database, in SQL or through a common library."""

import re
from collections.abc import Sequence

_SQL = re.compile(r"\b(?:SELECT\b(?s:.){0,2000}?\bFROM|INSERT\s+INTO|UPDATE\s+\S+\s+SET|DELETE\s+FROM)\b")
_LIBRARIES = (
    r"\b(?:session|db|conn|connection|cursor|tx)\.(?i:exec|query|scalar|commit|add\b|merge|delete|insert|select|update)",
    r"\b(?:DB|db|tx)\.(?:Create|Save|Delete|Where|Model|First|Find|Preload)\(",  # GORM
    r"\.objects\.\w+\(|(?<!ctx|ext)\.save\((?:\)|update_fields)|super\(\)\.save\(",  # Django and Mongoose; no canvas
    r"\b(?:prisma|db|tx)\.\w+\.(?:find|create|update|upsert|delete|count)",
    r"\w\.\w+\.(?:find(?:Many|Unique|First)|(?:create|update|upsert|delete)\w*\(\{\s*+(?:where|data)\b)",  # Prisma
    r"\b[A-Z]\w+(?:\.|::)(?:where|find_by|findOne|findAll|findById|findOrFail|create!|update_all)",
    r"\.(?:save|update|destroy)!|@\w+\.(?:save|update|destroy)\b|\bDB::\w+\(|\.SaveChanges|\bsqlx::query",
    r"->(?:save|delete|forceDelete|restore|newQuery)\(\)|(?<!\$this)->update\(|::query\(\)",  # Eloquent
    r"\(\)->(?:create|save|attach|detach|sync|\w+OrCreate)\(",
    r"\b(?:jdbcTemplate|entityManager)\.\w+\(|@Query\(",
)
_CALL = re.compile("|".join(_LIBRARIES))
_WRITE = re.compile(
    r"\b(?:INSERT|UPDATE|DELETE)\b|OrCreate\(|[.>:](?i:add\b|save|create|update|upsert|insert|delete|destroy|restore|commit)"
)
# A variable's declaration, with its type first or last.
_REPOSITORY = re.compile(r"(?:Repository|Dao)(?:<[\w, ]*+>)? ++(\w++) *+[;,)=]|\b(\w++): *+\w*(?:Repository|Dao)\b")


def queries_in(lines: Sequence[str]) -> list[int]:
    """The indexes of such lines. SQL says more than the call that runs it."""
    text = "\n".join(lines)
    found = [*_SQL.finditer(text)] or _CALL.finditer(text)
    return list(dict.fromkeys(text.count("\n", 0, each.start()) for each in found))


def is_write(query: str) -> bool:
    return _WRITE.search(query) is not None


def repository_calls(file: str, lines: Sequence[str]) -> list[int]:
    """The indexes of the lines that call a repository of this file, whose methods Spring Data or TypeORM supplies."""
    names = {first or last for first, last in _REPOSITORY.findall(file)} if "Repo" in file or "Dao" in file else ()
    call = re.compile(rf"\b(?:{'|'.join(sorted(names))})(?:\.\w+\(|::)")
    return [at for at, line in enumerate(lines) if call.search(line)] if names else []
