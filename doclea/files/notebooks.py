"""Shows a Jupyter notebook as its cells, without their outputs."""

import json
import re
from collections.abc import Iterator
from typing import Any

CELL_HEADER = re.compile(r"# %% (?P<name>cell \d+) \[(?P<kind>[^\]]*)\]")

_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*+:)?|[\[\]{}]')
# The notebook, its list of cells, and the cell.
_CELL_DEPTH = 3


def notebook_text(saved: str) -> str:
    """Each cell under a header, with prose as comments. Raises ValueError if the text is no notebook.

    Jupyter saves each line of a cell on a line of its own, and there it stays, so that editors and grep agree on its
    number. In a file that is laid out otherwise, lines move down as far as they must.
    """
    try:
        notebook = json.loads(saved)
        cells = [cell for cell in notebook["cells"] if "source" in cell]
        language, lines = _language(notebook.get("metadata") or {}), list[str]()
        for number, (cell, start) in enumerate(zip(cells, _source_lines(saved), strict=True), 1):
            source, is_code = "".join(cell["source"] or ""), cell.get("cell_type") == "code"
            if source.strip():
                lines += [""] * (start - len(lines))
                lines.append(f"# %% cell {number} [{language if is_code else 'markdown'}]")
                body = source.replace("\r", "").removesuffix("\n").split("\n")
                shown = body if is_code else (f"# {line}".rstrip() for line in body)
                # A cell's own line that reads like a header is told from one by a space at its end.
                lines += (line + " " * bool(CELL_HEADER.fullmatch(line)) for line in shown)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError("not a notebook in Jupyter's format 4") from error
    return ("\n".join(lines) + "\n").encode("utf-8", "replace").decode()


def _language(metadata: dict[str, Any]) -> str:
    kernel, info = metadata.get("kernelspec") or {}, metadata.get("language_info") or {}
    return re.sub(r"[^\w#+]", "", kernel.get("language") or info.get("name") or "python").lower()


def _source_lines(saved: str) -> Iterator[int]:
    """How many lines precede each cell's `source` key."""
    depth = line = counted = 0
    in_cells = False
    for token in _TOKEN.finditer(saved):
        if not token[1]:
            depth += 1 if token[0] in "[{" else -1
        elif token[2] and depth == 1:
            in_cells = token[1] == '"cells"'
        elif token[2] and in_cells and depth == _CELL_DEPTH and token[1] == '"source"':
            line, counted = line + saved.count("\n", counted, token.start()), token.start()
            yield line
