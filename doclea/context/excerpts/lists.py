"""A list whose most important lines come first, cut from its end."""

from collections.abc import Sequence

from doclea.context.excerpts.prose import CUT_MARK


def cut_list(lines: Sequence[str], size: int, least: int = 0) -> tuple[str, bool]:
    """The lines that fit in `size` characters, but at `least` that many, and whether any are left out."""
    for count, line in enumerate(lines):
        size -= len(line) + 1
        if size < 0 and count >= least:
            return "\n".join([*lines[:count], CUT_MARK]), True
    return "\n".join(lines), False
