"""The environment variables that a project's code reads."""

import re
from collections.abc import Iterator

from doclea.files.roles import Role
from doclea.graph.languages.conventions import opens_comment
from doclea.graph.relations.occurrences import role_in
from doclea.graph.relations.reports import Reporter

# Words that a file must hold.
_MARKS = ("env", "ENV", "_ENV", "environ", "getenv", "Getenv", "LookupEnv", "get_env", "GetEnvironmentVariable")
# As in `process.env.PORT`, `os.environ.get("PORT")`, `ENV["PORT"]` and a helper such as `env_int("PORT")`.
# Rack's `env[...]` is a request.
_READ = re.compile(
    r"""(?:\benv\.|(?!(?<!process\.)env\[)(?i:env)\w{0,20}+(?:(?:\.|::)\w{1,20}+)?!?[(\[]\s*+["'])"""
    r"""([A-Z][A-Z\d_]{1,80}+)\b(?!["']\] *=[^=])"""
)


def variables_read(reporter: Reporter) -> Iterator[tuple[str, str, int]]:
    """Each name, with a file and a line that reads it."""
    paths = sorted({path for mark in _MARKS for path in reporter.texts.that_may_hold(mark)})
    for path in (path for path in paths if role_in(reporter.graph, path) == Role.SOURCE and reporter.allowed(path)):
        text, line, counted = "\n".join(reporter.lines(path) or ()), 1, 0
        for found in _READ.finditer(text):
            line, counted = line + text.count("\n", counted, found.start(1)), found.start(1)
            if not opens_comment(text[max(0, found.start() - 200) : found.start()].rpartition("\n")[2]):
                yield found[1], path, line
