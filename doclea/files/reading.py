"""Reading users' files as text, whatever they were saved in."""

import io
import os
import re
import stat
from pathlib import Path

import chardet

from doclea.files.notebooks import notebook_text
from doclea.files.roles import is_env_template

MAX_FILE_BYTES = 2 * 1024 * 1024
# Most of a notebook is outputs, which are not read.
_MAX_NOTEBOOK_BYTES = 64 * 1024 * 1024
_SNIFF_BYTES = 4096
_VARIABLE = re.compile(r"[# ]*(?:export +)?[A-Z][A-Z0-9_]{0,80} ?=")


class UnreadableError(Exception):
    """A file that is not to be read as text. The message is the reason."""


def read_text(path: Path, max_bytes: int = MAX_FILE_BYTES) -> str:
    return read_encoded(path, max_bytes)[0]


def read_encoded(path: Path, max_bytes: int = MAX_FILE_BYTES, encoding: str = "") -> tuple[str, str]:
    """The text and its encoding. Detecting that takes five times as long as the rest, so an index remembers it."""
    data = read_bytes(path, _MAX_NOTEBOOK_BYTES if path.suffix.lower() == ".ipynb" else max_bytes)
    encoding = encoding or encoding_of(data)
    return text_of(path.name, data, max_bytes, encoding), encoding


def text_of(name: str, data: bytes, max_bytes: int = MAX_FILE_BYTES, encoding: str = "") -> str:
    """Of a notebook, its cells. Of a template for `.env` only the variables' names, since its values may be real."""
    text = decode(data, encoding)
    if is_env_template(name):
        return "\n".join(found[0] if (found := _VARIABLE.match(line)) else "" for line in text.split("\n"))
    if not name.lower().endswith(".ipynb"):
        return text
    try:
        text = notebook_text(text)
    except ValueError as error:
        raise UnreadableError(str(error)) from error
    if len(text) > max_bytes:
        raise UnreadableError(f"its cells are larger than {max_bytes / 2**20:g} MB")
    return text


def read_bytes(path: Path, max_bytes: int = MAX_FILE_BYTES) -> bytes:
    """The content of a regular file. It follows no symbolic link and never blocks on a pipe."""
    flags = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0)
    try:
        if not hasattr(os, "O_NOFOLLOW") and path.is_symlink():
            raise UnreadableError("symbolic link")
        descriptor = os.open(path, flags)
        try:
            if not stat.S_ISREG((status := os.fstat(descriptor)).st_mode):
                raise UnreadableError("not a regular file")
            if status.st_size > max_bytes:
                raise UnreadableError(f"larger than {max_bytes / 2**20:g} MB")
            with io.FileIO(descriptor, closefd=False) as file:
                return file.readall()
        finally:
            os.close(descriptor)
    except OSError as error:
        raise UnreadableError(f"cannot be read: {error.strerror}") from error


def encoding_of(data: bytes) -> str:
    """The codec that reads these bytes and writes them back."""
    found = chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data) + 1)["encoding"]
    return found or "utf-8"


def decode(data: bytes, encoding: str = "") -> str:
    """The text, with `\\n` line ends. As for git, a file with a NUL near its start is binary."""
    text = data.decode(encoding or encoding_of(data), "replace")
    if "\0" in text[:_SNIFF_BYTES]:
        raise UnreadableError("binary")
    if "\r" not in text:
        return text
    # A stray carriage return ends no line for git or grep, unless the file has no other kind.
    return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
