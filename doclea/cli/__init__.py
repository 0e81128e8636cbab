"""The command line."""

import errno
import gc
import os
import sqlite3
import sys
from io import TextIOWrapper

from doclea.errors import ArgumentError, DocleaError, shortened
from doclea.text.markdown import printable

_FLAGS = {
    "tokenBudget": "--budget",
    "totalTokens": "--total-tokens",
    "relatedFiles": "--related-file",
    "dynamicLimitOptions": "--dynamic-limit-options",
    "webResults": "--web-results",
    "filters.type": "--type",
    "filters.tags": "--tag",
    "filters.minImportance": "--min-importance",
    "filters.collections": "--collection",
    "filters.paths": "--path",
    "filters.excludePaths": "--exclude-path",
    "filters.languages": "--language",
}


def main() -> None:
    # Imports and indexes make many objects that live long, and looking among them for cycles only costs time.
    gc.set_threshold(200_000, 20, 50)
    # The matrices are small. A pool of threads for them would slow the start, and then spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from doclea.cli.app import app

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        # Typer would expand `*`, `?` and `~` on Windows, in questions and globs too.
        app(prog_name="doclea", windows_expand_args=False)
    except SystemExit as ending:
        # Typer makes a failure of a broken pipe, but whoever was reading has all they want, as with `| head`.
        if not _is_broken_pipe(ending.__context__):
            raise
    except (DocleaError, OSError, sqlite3.Error) as error:
        if not _is_broken_pipe(error):
            sys.exit(f"Error: {printable(shortened(str(_with_flag(error))))}")
    finally:
        _flush()
        gc.freeze()  # Or the interpreter would search the indexes for cycles on its way out.


def _with_flag(error: Exception) -> Exception:
    """An error names a tool's argument, and the user typed a flag."""
    if isinstance(error, ArgumentError):
        for name, flag in _FLAGS.items():
            if f"{error.argument}.".startswith(f"{name}."):
                return ArgumentError(flag + error.argument.removeprefix(name), error.problem)
    return error


def _flush() -> None:
    try:
        sys.stdout.flush()
    except OSError as error:
        # What is left in the buffer would fail again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not _is_broken_pipe(error):
            sys.exit(f"Error: The output cannot be written: {error.strerror}.")


def _is_broken_pipe(error: BaseException | None) -> bool:
    codes = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)
    return isinstance(error, OSError) and error.errno in codes and error.filename is None
