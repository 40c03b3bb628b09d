"""A user's own SQL: one query, or the stock DuckDB shell."""

import math
import re
import signal
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import Any

lazy import duckdb
lazy import polars as pl
lazy from duckdb import DuckDBPyConnection, DuckDBPyRelation, Statement

from fsel.runtime.errors import FselError
from fsel.runtime.progress import log
from fsel.spec.record import Json
from fsel.sql import identifier, literal
from fsel.store import plan, statements, views
from fsel.store.catalog import Catalog
from fsel.store.manifest import Manifest

KEEPING_WORK = """\
What you create here is lost when you quit. To keep a query's rows:
  as a table of the store, outside this shell:  fsel sql --save NAME "QUERY"
  in a database of your own:  attach 'mine.duckdb'; create table mine.NAME as QUERY;"""
_OUTPUT_FLAGS = {"-box", "-csv", "-json", "-line", "-list", "-markdown", "-noheader", "-table"}


@contextmanager
def connected(store: Catalog, query: str) -> Iterator[tuple[DuckDBPyConnection, Manifest]]:
    """A connection with the views that `query` needs, and the manifest that they show.

    DuckDB's errors become fsel's.
    """
    manifest = store.manifest()
    checked = plan.checked_for(store, manifest, query)
    with (
        store.connect_unchecked(checked, views.needed(query, manifest)) as db,
        tempfile.TemporaryDirectory() as spill,
    ):
        db.execute(f"set temp_directory = {literal(spill)}")
        try:
            if not db.extract_statements(query):
                raise FselError("The query is empty. Try: select * from sources")
            _note_stale(store, manifest, query)
            yield db, manifest
        except duckdb.Error as error:
            raise FselError(str(error)) from error


def _note_stale(store: Catalog, manifest: Manifest, query: str) -> None:
    named = views.saved_in(query, manifest)
    stale = {name: manifest.stale_inputs(manifest.entries[name]) for name in named}
    if not any(stale.values()):
        return
    read = plan.entries_read(store, manifest, query)  # the name may be a column's, or in a string
    for name, inputs in stale.items():
        if inputs and name in read:
            log.warning("%r is stale: %s changed after it was saved.", name, " and ".join(inputs))


def sql(store: Catalog, query: str) -> pl.DataFrame:
    """The rows of an SQL query over the store's views and macros."""
    with connected(store, query) as (db, _):
        return statements.run(db, query, partial(_frame, db))


def _frame(db: DuckDBPyConnection, statement: Statement) -> pl.DataFrame:
    # `db.sql` opens a query's files twice, and would find a pipe empty the second time.
    if statements.kind_of(statement) == "SELECT" and plan.reads_a_pipe(statement.query):
        result = statements.as_table(db, statement)
    elif (result := db.sql(statement.query)) is None:  # a statement that gives no rows
        result = db.sql("select 1 where false")
    # Polars has no type for an interval of months and days, so that comes as text.
    if any(kind.id == "interval" for kind in result.types):
        result = result.project(
            ", ".join(
                f"#{n}{'::varchar' if kind.id == 'interval' else ''} as {identifier(name)}"
                for n, (name, kind) in enumerate(zip(result.columns, result.types, strict=True), 1)
            )
        )
    return result.pl()


def rows(store: Catalog, query: str) -> list[Json]:
    """The same as plain rows that JSON can hold: an infinity or NaN becomes None."""
    with connected(store, query) as (db, _):
        return statements.run(db, query, lambda last: plain_rows(db.execute(last.query)))


def plain_rows(result: DuckDBPyConnection | DuckDBPyRelation) -> list[Json]:
    names: dict[str, None] = {}
    for name, *_ in result.description:
        repeats = (f"{name}_{n}" for n in count(1))
        names[next(free for free in chain([name], repeats) if free not in names)] = None
    return [dict(zip(names, map(_plain, row), strict=True)) for row in result.fetchall()]


def _plain(value: Any) -> Any:
    if value is None or type(value) in (str, int):  # most values, and quick to tell
        return value
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return {str(k): _plain(v) for k, v in value.items()} if isinstance(value, dict) else value


def greeting(store: Catalog, manifest: Manifest) -> str:
    """What there is to query, and how to keep work."""
    own = views.own_names()
    listed = {
        "Views": [name for name, kind in own.items() if kind == "view"],
        "Macros": [name for name, kind in own.items() if kind == "macro" and name[0] != "_"],
        "Saved tables": list(manifest.saved()),
    }
    lines = [
        textwrap.fill(f"{title}: {', '.join(names)}", 88, subsequent_indent="  ")
        for title, names in listed.items()
        if names
    ]
    examples = "Try:  from sources;   describe feature_scores;   from collocates('strong');   .quit"
    return "\n".join([f"Store: {store.path}", *lines, KEEPING_WORK, examples])


def _needed_by_shell(arguments: Sequence[str], manifest: Manifest) -> set[str] | None:
    """As `views.needed`, if the shell is to run one piece of SQL and end. A dot command is not SQL."""
    match arguments:
        case [*flags, "-c", query] if _OUTPUT_FLAGS.issuperset(flags):
            return None if re.search(r"(?m)^\s*\.", query) else views.needed(query, manifest)
    return None


def shell(store: Catalog, arguments: Sequence[str] = ()) -> int:
    """Run the stock DuckDB shell on the store, and return its exit status."""
    store.check(manifest := store.manifest())  # there is no telling what will be asked
    if sys.stdin.isatty():
        print(greeting(store, manifest), file=sys.stderr)
    with tempfile.TemporaryDirectory() as folder:
        # A copy of views.sql that names the store: it is right even where that file cannot be
        # refreshed, and its path never passes through the shell's own quoting rules.
        script = Path(folder) / "views.sql"
        settings = (
            f"set autoinstall_known_extensions = false; set temp_directory = {literal(folder)};\n"
        )
        definitions = views.script(manifest, _needed_by_shell(arguments, manifest))
        script.write_text(settings + store.root_statement() + definitions, "utf-8")
        quoted = str(script).replace("\\", "\\\\").replace('"', '\\"')
        command = [sys.executable, "-m", "duckdb_cli", "-cmd", f'.read "{quoted}"', *arguments]
        process = subprocess.Popen(command)
        previous = signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C belongs to the shell
        try:
            return process.wait()
        finally:
            signal.signal(signal.SIGINT, previous)
