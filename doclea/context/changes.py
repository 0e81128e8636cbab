"""The review of a change as data. Attributes are snake_case; as JSON they are camelCase."""

from doclea.results import FileNote, Result


class ChangedSymbol(Result, frozen=True):
    path: str
    reason: str
    name: str
    """Empty for a file, or for its lines outside any symbol."""
    kind: str
    """A symbol's kind, `key` or `file`."""
    status: str
    """`removed`, `renamed`, `signature`, `moved`, `changed`, `added` or `reformatted`."""
    line: int


class Dependent(Result, frozen=True):
    path: str
    reason: str
    line: int
    broken: bool
    project: str | None = None
    """Another project that it is in. Its path then starts with that name."""


class CrossedRecord(Result, frozen=True):
    path: str
    """For a commit, the file that loses its lines."""
    reason: str
    id: str
    title: str
    stale: bool
    """This change makes it stale."""


class Changes(Result, frozen=True):
    """Each list is best first, and has at most 500 entries."""

    text: str
    """Markdown, within the token budget."""
    symbols: list[ChangedSymbol]
    dependents: list[Dependent]
    tests: list[FileNote]
    companions: list[FileNote]
    memories: list[CrossedRecord]
    broken: int
    """How many lines are surely broken."""
    stale: int
    left_out: int
    """How many changed files were not read."""
