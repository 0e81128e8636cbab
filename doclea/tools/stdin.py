"""The host's messages, read so that no line can exhaust memory and none is refused for a flaw in its text."""

import codecs
import json
import os
import re
import sys
from collections.abc import Awaitable, Callable

import anyio
import anyio.to_thread
from mcp.os.win32.utilities import rebind_std_handle_to_fd

from doclea.arguments import MAX_CALL_BYTES

# Escapes can make text three times as long, and a call within its limit must get through.
_MAX_LINE_BYTES = 4 * MAX_CALL_BYTES
_EDGE_BYTES = 4096
# Clients write a request's id either before its parameters or after them.
_ID = rb'"id"\s*:\s*(-?[1-9]\d{0,17}|0|"[ !#-\[\]-~]*")'
_ID_FIRST, _ID_LAST = re.compile(rb"^\s*\{[^{]*?" + _ID), re.compile(_ID + rb"[^{}]*\}\s*$")
_ESCAPE = re.compile(r"\\(?:\\|ud[89ab]..\\ud[c-f]..|(ud[89a-f]..))", re.IGNORECASE)


class Messages(anyio.AsyncFile[str]):
    """Takes over the standard input. `refuse` is given the id of each request that is too long to read."""

    def __init__(self, refuse: Callable[[int | str | None], Awaitable[None]]) -> None:
        super().__init__(sys.stdin)
        self._refuse = refuse
        self._wire = os.fdopen(os.dup(0), "rb", closefd=False)
        # No child or library may read the messages. On Windows, a pending read would even block their start.
        with open(os.devnull, "rb") as nothing:  # noqa: PTH123
            os.dup2(nothing.fileno(), 0)
        rebind_std_handle_to_fd(0)

    async def readline(self) -> str:
        while not isinstance(line := await anyio.to_thread.run_sync(self._next, abandon_on_cancel=True), str):
            found = _ID_FIRST.search(line[0]) or _ID_LAST.search(line[1])
            await self._refuse(json.loads(found[1]) if found else None)
        return line

    def _next(self) -> str | tuple[bytes, bytes]:
        """A line, or the two ends of one that is too long."""
        part = self._wire.readline(_MAX_LINE_BYTES)
        if len(part) < _MAX_LINE_BYTES:
            return _mended(part)
        head, tail = part[:_EDGE_BYTES], part[-_EDGE_BYTES:]
        while part and not part.endswith(b"\n"):
            part = self._wire.readline(MAX_CALL_BYTES)
            tail = (tail + part[-_EDGE_BYTES:])[-_EDGE_BYTES:]
        return head, tail


def _mended(line: bytes) -> str:
    """The SDK refuses a byte order mark, and half an emoji, which a host leaves when it cuts a string."""
    text = line.removeprefix(codecs.BOM_UTF8).decode("utf-8", "replace")
    return _ESCAPE.sub(lambda escape: "\ufffd" if escape[1] else escape[0], text)
