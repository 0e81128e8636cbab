"""The lines for `AGENTS.md` or `CLAUDE.md` that make an agent use Doclea."""

from pathlib import Path

from doclea.errors import DocleaError
from doclea.files.config.changes import Change, read_exactly
from doclea.hosts.catalog import Host

INSTRUCTIONS = """\
## Doclea
- Before you search or read files, ask `doclea_context`. Give it the question, symbol, error or issue as it is, and as
  `keywords` the words that you would grep for.
- Before you change a symbol, see what depends on it with `doclea_code`. Review the change with `doclea_changes`.
- When you settle a decision or solve something hard, save it and the reason with `doclea_store`.
"""
# Users' files still hold these, which the first release wrote.
_EARLIER = """\
## Doclea
- Before you search or read files, ask `doclea_context`. Give it the question, symbol, error or issue as it is.
- Before you change a symbol, see what depends on it with `doclea_code`.
- When you settle a decision or solve something hard, save it and the reason with `doclea_store`.
"""


def add_instructions(host: Host, root: Path) -> Change:
    """To the file that the host reads now, since a new one could hide it. The user's own words on Doclea stay."""
    path = _files_read_by(host, root)[0]
    before = read_exactly(path, inside=root)
    text = _renewed(before or "")
    if "doclea_context" in text:
        return Change(path, before, text)
    gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
    return Change(path, before, text + _with_line_ends_of(text, gap + INSTRUCTIONS))


def remove_instructions(host: Host, root: Path) -> Change:
    """From the first file that has them. Lines that the user has edited stay."""
    for path in _files_read_by(host, root):
        before = read_exactly(path, inside=root)
        if before is None or (text := _renewed(before)) == INSTRUCTIONS:
            return Change(path, before, None)
        lines = _with_line_ends_of(text, INSTRUCTIONS)
        after = text.replace(_with_line_ends_of(text, f"\n{INSTRUCTIONS}"), "", 1).removeprefix(lines)
        if after != before:
            break
    return Change(path, before, after)


def _renewed(text: str) -> str:
    return text.replace(_with_line_ends_of(text, _EARLIER), _with_line_ends_of(text, INSTRUCTIONS))


def _files_read_by(host: Host, root: Path) -> list[Path]:
    if not host.instructions_file:
        raise DocleaError(f"{host.title} reads no instructions file; leave out --instructions to see the lines.")
    return [root / name for name in host.instructions_precedence if (root / name).is_file()] or [
        root / host.instructions_file
    ]


def _with_line_ends_of(text: str, lines: str) -> str:
    return lines.replace("\n", "\r\n") if "\r\n" in text else lines
