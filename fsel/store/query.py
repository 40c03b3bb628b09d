"""A user's own SQL: one query, or the stock DuckDB shell."""

import math
import signal
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fsel.runtime.errors import FselError
from fsel.spec.record import Json
from fsel.sql import literal
from fsel.store import plan, views
from fsel.store.catalog import Catalog
from fsel.store.schema import TABLES

if TYPE_CHECKING:
    import polars as pl
    from duckdb import DuckDBPyConnection, DuckDBPyRelation

MACRO_NAMES = (
    "chi2, g2, gain, exact_log10_p (a, b, c, d); log10_p(x); "
    "entropy_of(counts); split_gain(branches); "
    "pmi, pmi_ratio, ratio_band, log_likelihood (n12, n1, n2, n); "
    "collocates, left_collocates, right_collocates (word)"
)


@contextmanager
def _connected_for(store: Catalog, query: str) -> Iterator["DuckDBPyConnection"]:
    """A connection with the views that `query` needs. Its errors become fsel's."""
    import duckdb

    manifest = plan.checked_for(store, query)
    with (
        store.connect_unchecked(manifest, views.needed(query)) as connection,
        tempfile.TemporaryDirectory() as spill,
    ):
        connection.execute(f"set temp_directory = {literal(spill)}")
        try:
            if not connection.extract_statements(query):
                raise FselError("The query is empty. Try: select * from sources")
            yield connection
        except duckdb.Error as error:
            raise FselError(str(error)) from error


def sql(store: Catalog, query: str) -> "pl.DataFrame":
    """The rows of an SQL query over the store's views and macros."""
    with _connected_for(store, query) as db:
        result = db.sql(query)  # None for a statement that gives no rows
        return (db.sql("select 1 where false") if result is None else result).pl()


def rows(store: Catalog, query: str) -> list[Json]:
    """The same as plain rows that JSON can hold: an infinity or NaN becomes None."""
    with _connected_for(store, query) as db:
        # `db.sql` would open the query's files twice, and find a pipe empty the second time.
        return plain_rows(db.execute(query))


def plain_rows(result: "DuckDBPyConnection | DuckDBPyRelation") -> list[Json]:
    names: dict[str, None] = {}
    for name, *_ in result.description:
        repeats = (f"{name}_{n}" for n in count(1))
        names[next(free for free in chain([name], repeats) if free not in names)] = None
    return [dict(zip(names, map(_plain, row), strict=True)) for row in result.fetchall()]


def _plain(value: Any) -> Any:
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return {str(k): _plain(v) for k, v in value.items()} if isinstance(value, dict) else value


def shell(store: Catalog, arguments: Sequence[str] = ()) -> int:
    """Run the stock DuckDB shell on the store, and return its exit status."""
    store.check(manifest := store.manifest())  # there is no telling what will be asked
    names = ", ".join(
        [*views.LISTINGS, *TABLES, "ratios", "cells", "feature_scores", "attribute_scores"]
    )
    if sys.stdin.isatty():
        for line in (f"Store: {store.path}", f"Views: {names}", f"Macros: {MACRO_NAMES}"):
            print(textwrap.fill(line, 88, subsequent_indent="  "), file=sys.stderr)
        print("Try:  from sources;   describe feature_scores;   .quit", file=sys.stderr)
    with tempfile.TemporaryDirectory() as folder:
        # A copy of views.sql that names the store: it is right even where that file cannot be
        # refreshed, and its path never passes through the shell's own quoting rules.
        script = Path(folder) / "views.sql"
        settings = (
            f"set autoinstall_known_extensions = false; set temp_directory = {literal(folder)};\n"
        )
        script.write_text(settings + store.root_statement() + views.script(manifest), "utf-8")
        quoted = str(script).replace("\\", "\\\\").replace('"', '\\"')
        command = [sys.executable, "-m", "duckdb_cli", "-cmd", f'.read "{quoted}"', *arguments]
        process = subprocess.Popen(command)
        previous = signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C belongs to the shell
        try:
            return process.wait()
        finally:
            signal.signal(signal.SIGINT, previous)
