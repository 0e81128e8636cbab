"""Telling the lines that query a database, in SQL or through a common library."""

import re
from collections.abc import Sequence

_SQL = re.compile(r"\b(?:SELECT\b(?s:.){0,2000}?\bFROM|INSERT\s+INTO|UPDATE\s+\S+\s+SET|DELETE\s+FROM)\b")
_LIBRARIES = (
    r"\b(?:session|db|conn|connection|cursor|tx)\.(?i:exec|query|scalar|commit|add\b|merge|delete|insert|select|update)",
    r"\.objects\.\w+\(",  # Django
    r"\b(?:prisma|db)\.\w+\.(?:find|create|update|upsert|delete|count)",
    r"\b[A-Z]\w+(?:\.|::)(?:where|find_by|findOne|findAll|findById|findOrFail|create!|update_all)",
    r"\.(?:save|update|destroy)!|\bDB::\w+\(|\.SaveChanges|\bsqlx::query",
    r"\b(?:jdbcTemplate|entityManager)\.\w+\(|@Query\(",
)
_CALL = re.compile("|".join(_LIBRARIES))


def queries_in(lines: Sequence[str]) -> list[int]:
    """The indexes of such lines. SQL says more than the call that runs it."""
    text = "\n".join(lines)
    found = [*_SQL.finditer(text)] or _CALL.finditer(text)
    return list(dict.fromkeys(text.count("\n", 0, each.start()) for each in found))
