"""The `fsel` command. Each command parses, calls one method of `fsel.Store`, and prints."""

import atexit
import gc
import logging
import os
import sys
import warnings

from fsel.runtime.errors import FselError
from fsel.runtime.files import NO_ROOM
from fsel.runtime.progress import log
from fsel.runtime.wording import in_shell
lazy from fsel.cli.tree import tree as command_tree


def main(arguments: list[str] | None = None) -> None:
    """Run a command. A fault that the user can mend ends in one message, not a traceback."""
    if arguments is None:  # a process of its own
        # Searching the libraries' objects for cycles, as they load and at exit, costs 0.2 s.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    _show_notes()
    with in_shell():
        try:
            command_tree().main(arguments, prog_name="fsel")
        except BrokenPipeError:  # as in `fsel ... | head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(141)
        except Exception as error:
            if (message := _message(error)) is None:
                raise
            print(f"Error: {message}", file=sys.stderr)
            sys.exit(1)


def _show_notes() -> None:
    """Send notes and warnings to stderr, each once."""
    said: set[str] = set()

    def is_new(record: logging.LogRecord) -> bool:
        known = record.getMessage() in said
        said.add(record.getMessage())
        return not known or record.getMessage().endswith("%")

    handler = logging.StreamHandler(sys.stderr)
    handler.addFilter(is_new)
    log.handlers = [handler]
    log.setLevel(logging.INFO)
    warnings.showwarning = lambda message, *_, **__: log.warning("Warning: %s", message)


def _message(error: Exception) -> str | None:
    if isinstance(error, FselError):
        return str(error)
    duckdb = sys.modules.get("duckdb")
    if isinstance(error, MemoryError) or (
        duckdb and isinstance(error, duckdb.OutOfMemoryException)
    ):
        return "Out of memory. The store is as it was; try with fewer rows or features."
    if isinstance(error, OSError) and error.errno in NO_ROOM:
        where = f" at {error.filename}" if error.filename else ""
        return (
            f"The disk is full{where}. The store is as it was: free some space (`fsel clean`) "
            "and retry."
        )
    if isinstance(error, OSError) or (duckdb and isinstance(error, duckdb.IOException)):
        return f"{error}. Check the path, its permissions and the free space."
    return None
