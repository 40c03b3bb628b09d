"""Asking DuckDB which parts a query reads, so that only those need checking."""

import re
import stat
from contextlib import suppress
from pathlib import Path

lazy import duckdb
lazy from duckdb import DuckDBPyConnection, StatementType

from fsel import sql
from fsel.store import views
from fsel.store.catalog import Catalog
from fsel.store.damage import are_small, damaged
from fsel.store.manifest import Entry, Manifest, Part
from fsel.store.schema import TABLES, Table

_STAND_IN = "fsel_stand_in_"

# Their parts add columns to the view, whether or not a query reads any of their rows.
_SHAPING = {name for name, table in TABLES.items() if table.takes_further_columns}


def checked_for(store: Catalog, manifest: Manifest, query: str) -> Manifest:
    """`manifest`, with at least the parts that `query` needs. All of them are whole."""
    tables = views.needed(query, manifest)
    parts = [part for part in manifest.parts() if tables is None or part.table in tables]
    if are_small(parts) and not damaged(store.path, parts):
        return manifest
    read = parts_read(store, manifest, query)
    store.check(manifest.only(lambda _, part: part in read and part.table not in _SHAPING))
    return manifest.only(lambda _, part: part in read or part.table in _SHAPING)


def entries_read(store: Catalog, manifest: Manifest, query: str) -> dict[str, Entry]:
    """The sources, datasets and saved tables whose rows `query` can read."""
    read = parts_read(store, manifest, query)
    return {name: e for name, e in manifest.entries.items() if not read.isdisjoint(e.parts())}


def parts_read(store: Catalog, manifest: Manifest, query: str) -> set[Part]:
    """The parts whose rows `query` can read; if DuckDB cannot say, all of the tables that it names.

    The query is planned over views in which an empty table stands in for each source's or dataset's
    files, since a damaged file could mislead the planner. A condition such as `source = 'x'` drops
    the other stand-ins from the plan.
    """
    needed = views.needed(query, manifest)
    tables = {*views.own_names(), *sql.FILES, views.SAVED} if needed is None else needed
    store.check(manifest, _SHAPING & tables)
    groups: list[list[Part]] = []
    with sql.connect(macros=()) as db:

        def stand_in(parts: list[Part], table: Table) -> str:
            name = f"{_STAND_IN}{len(groups)}"
            groups.append(parts)
            db.execute(f"create table {name} as {_no_rows(parts, table)}")
            return name

        db.execute(store.root_statement())
        db.execute(views.script(manifest, tables, stand_in))
        try:
            plan = None if reads_a_pipe(query) else _plan(db, query)
        except duckdb.Error:  # running it will report the mistake, if it is one
            plan = None
    if plan is not None:
        planned = set(re.findall(rf"{_STAND_IN}(\d+)", plan))
        groups = [parts for number, parts in enumerate(groups) if str(number) in planned]
    read = {part for parts in groups for part in parts}
    if plan is None and needed is not None:
        unnamed = manifest.saved().keys() - views.saved_in(query, manifest)
        read -= {part for name in unnamed for part in manifest.entries[name].parts()}
    return read


def reads_a_pipe(query: str) -> bool:
    """Whether it names a file that can be read only once. Merely planning it would do that."""
    for text in re.findall(r"'((?:[^']|'')*)'", query):
        with suppress(OSError, ValueError):
            mode = Path(text.replace("''", "'")).stat().st_mode
            if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
                return True
    return False


def _no_rows(parts: list[Part], table: Table) -> str:
    if table.takes_further_columns:
        return f"from {views.scan(parts, table)} limit 0"
    return views.no_rows(views.stored_columns(table))


def _plan(db: DuckDBPyConnection, query: str) -> str | None:
    """None for anything but one plain query: what a later statement reads depends on the earlier."""
    # Statistics would show that the stand-ins are empty.
    db.execute("set disabled_optimizers = 'statistics_propagation'")
    if [each.type for each in db.extract_statements(query)] != [StatementType.SELECT]:
        return None
    [(_, plan)] = db.execute(f"explain (format json) {query}").fetchall()
    return str(plan)
