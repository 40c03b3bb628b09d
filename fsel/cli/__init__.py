"""The `fsel` command. Each command parses, calls one method of `fsel.Store`, and prints."""

import atexit
import gc
import os
import sys
from typing import Annotated

import typer

import fsel
from fsel.cli import features, ingest, learn, present, store
from fsel.cli.base import group, show_notes
from fsel.runtime.errors import FselError
from fsel.runtime.files import NO_ROOM

app = group(
    "Which few of your million sparse features matter, and what do you lose by dropping the "
    "rest?\n\nStart with `fsel demo`. Data flows: ingest, features, then select or sweep."
)
app.add_typer(ingest.app, name="ingest")
app.add_typer(features.app, name="features")
app.add_typer(present.explain, name="explain")
for module in (learn, present, store):
    app.add_typer(module.app)


def _version(asked: bool) -> None:
    if asked:
        print(f"fsel {fsel.__version__}")
        raise typer.Exit


@app.callback()
def _before(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    show_notes()


def main(arguments: list[str] | None = None) -> None:
    """Run a command. A fault that the user can mend ends in one message, not a traceback."""
    if arguments is None:  # a process of its own
        # Searching the libraries' objects for cycles, as they load and at exit, costs 0.2 s.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(arguments, prog_name="fsel")
    except BrokenPipeError:  # as in `fsel ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except Exception as error:
        if (message := _message(error)) is None:
            raise
        print(f"Error: {message}", file=sys.stderr)
        sys.exit(1)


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
