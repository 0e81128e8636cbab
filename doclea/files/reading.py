"""Reading users' files as text, whatever they were saved in."""

import codecs
import os
import stat
from contextlib import suppress
from pathlib import Path

MAX_FILE_BYTES = 2 * 1024 * 1024

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SNIFF_BYTES = 4096


class UnreadableError(Exception):
    """A file that is not to be read as text. The message is the reason."""


def read_text(path: Path, max_bytes: int = MAX_FILE_BYTES) -> str:
    """The text of a regular file, with `\\n` line ends. It follows no link and never blocks on a pipe."""
    flags = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0)
    try:
        if not hasattr(os, "O_NOFOLLOW") and path.is_symlink():
            raise UnreadableError("symbolic link")
        descriptor = os.open(path, flags)
        try:
            if not stat.S_ISREG(os.fstat(descriptor).st_mode):
                raise UnreadableError("not a regular file")
            with os.fdopen(descriptor, "rb", closefd=False) as file:
                data = file.read(max_bytes + 1)
        finally:
            os.close(descriptor)
    except OSError as error:
        raise UnreadableError(f"cannot be read: {error.strerror}") from error
    if len(data) > max_bytes:
        raise UnreadableError(f"larger than {max_bytes / 2**20:g} MB")
    return decode(data)


def decode(data: bytes) -> str:
    """Text from UTF-8, UTF-16, UTF-32 or Windows-1252, with `\\n` line ends."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None) or _unmarked_utf16(data)
    if encoding:
        text = data.decode(encoding, "replace")
    else:
        try:
            text = data.decode("utf-8")
        except UnicodeDecodeError:
            text = _decode_legacy(data)
    if "\0" in text[:_SNIFF_BYTES]:
        raise UnreadableError("binary")
    if "\r" not in text:
        return text
    # A stray carriage return ends no line for git or grep, unless the file has no other kind.
    return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")


def encoded_like(old: bytes, text: str) -> bytes:
    """New text for a file, with its line ends. Bytes that were only guessed to be Windows-1252 stay what they were."""
    if old.count(b"\r\n") == old.count(b"\n") > 0:
        text = text.replace("\n", "\r\n")
    with suppress(UnicodeError, UnreadableError):
        if not old.isascii() and decode(old).encode("cp1252") == old.replace(b"\r\n", b"\n"):
            legacy = text.encode("cp1252")
            if decode(legacy) == text.replace("\r\n", "\n"):
                return legacy
    return text.encode()


def _unmarked_utf16(data: bytes) -> str | None:
    head = data[:_SNIFF_BYTES]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if min(even, odd) == 0 and max(even, odd) > len(head) / 4:
        return "utf-16-le" if odd else "utf-16-be"
    return None


def _decode_legacy(data: bytes) -> str:
    """UTF-8 with a damaged byte still has more good non-ASCII characters than bad ones; Latin-1 has almost none."""
    text = data.decode("utf-8", "replace")
    damaged = text.count("\ufffd")
    non_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return text if non_ascii > 2 * damaged else data.decode("cp1252", "replace")
