"""`sql --save`: a query's rows, kept as a table of the store."""

import re

lazy from duckdb import DuckDBPyConnection, DuckDBPyRelation
lazy from duckdb.sqltypes import DuckDBPyType

from fsel.runtime.errors import FselError
from fsel.runtime.progress import log
from fsel.sql import identifier
from fsel.store import plan, query, statements, views
from fsel.store.catalog import Catalog
from fsel.store.manifest import Entry, Manifest, Part, Piece
from fsel.store.writes import Write, committing, writing

_AS_THEY_ARE = re.compile(
    r"boolean|u?(tinyint|smallint|integer|bigint)|float|double|decimal|varchar|blob|bit|uuid|enum"
    r"|date|time|timestamp(_s|_ms|_ns| with time zone)?"
)
# DuckDB would round these on their way into Parquet. A sum of integers is a hugeint.
_AS_TEXT = ("hugeint", "uhugeint", "interval", "time with time zone")


def save(store: Catalog, text: str, name: str, replace: bool) -> Entry:
    """Keep the rows of the last statement in `text` as the table `name`."""
    _check_name(store.manifest(), name, replace)
    with query.connected(store, text) as (db, manifest):
        _check_not_sql(db, name)
        *earlier, last = db.extract_statements(text)
        if statements.kind_of(last) != "SELECT":
            raise FselError("With --save, the last statement must be a query, such as a SELECT.")
        with writing(store) as write:
            for statement in earlier:
                db.execute(statement.query).fetchall()
            result = statements.as_table(db, last)
            rows, (part, columns) = len(result), _write(db, write, result)
            pieces = {"rows": Piece(write.id, [part], facts={"rows": rows})}
            params = {"query": text, "columns": columns}
            entry = Entry("table", "query", pieces, params, _versions(store, manifest, text, name))
            with committing(store, write) as latest:
                _check_name(latest, name, replace)
                if latest.entries.get(name) != manifest.entries.get(name):
                    raise FselError(
                        f"Another command has just changed {name!r}. Run this one again."
                    )
                latest.entries[name] = entry
    if stale := [other for other, each in latest.entries.items() if name in each.inputs]:
        log.info("Built from the former table, and now stale: %s.", ", ".join(stale))
    return entry


def _check_name(manifest: Manifest, name: str, replace: bool) -> None:
    """Refuse a name that SQL would need quotes for, or take for something else."""
    if not re.fullmatch(r"[^\W\d_]\w{0,99}", name):
        raise FselError(
            f"{name!r} cannot name a table. Use up to 100 letters, digits and underscores, "
            "starting with a letter."
        )
    if name.lower() in views.own_names():
        raise FselError(f"{name!r} is one of fsel's own views or macros. Give --save another name.")
    for other, entry in manifest.entries.items():
        if other == name and entry.role != "table":
            raise FselError(f"{name!r} is the name of a {entry.role}. Give --save another.")
        if other == name and not replace:
            raise FselError(
                f"The table {name!r} exists. Add --replace to lose its rows, or give --save "
                "another name."
            )
        if other != name and other.lower() == name.lower() and entry.role == "table":
            raise FselError(f"SQL cannot tell {name!r} from the table {other!r}. Use one spelling.")


def _check_not_sql(db: DuckDBPyConnection, name: str) -> None:
    taken = """
        select keyword_name from duckdb_keywords() where keyword_category in ('reserved', 'type_function')
        union all select view_name from duckdb_views() where internal and schema_name != 'information_schema'
    """
    if (name.lower(),) in db.execute(taken).fetchall():
        raise FselError(f"{name!r} is one of SQL's own words. Give --save another name.")


def _write(
    db: DuckDBPyConnection, write: Write, result: DuckDBPyRelation
) -> tuple[Part, dict[str, str]]:
    """The result as a part, and the types that its view gives the columns."""
    kinds = dict(zip(result.columns, result.types, strict=True))
    stored = {column: _type(column, kind, in_file=True) for column, kind in kinds.items()}
    shown = {column: _type(column, kind, in_file=False) for column, kind in kinds.items()}
    part = write.query(views.SAVED, db, f"select {views.casts(stored)} from ({result.sql_query()})")
    # A view that failed would take all of views.sql with it, so it is tried before it is published.
    db.execute(f"select {views.casts(shown)} from {write.scan([part])} limit 1").fetchall()
    return part, shown


def _type(column: str, kind: DuckDBPyType, in_file: bool) -> str:
    """A type that Parquet keeps exactly and that older DuckDBs know, or an error."""

    def inner(place: int) -> str:
        child: DuckDBPyType = kind.children[place][1]  # type: ignore[assignment]
        return _type(column, child, in_file)

    if kind.id in ("list", "array"):
        return f"{inner(0)}[]"
    if kind.id == "map":
        return f"MAP({inner(0)}, {inner(1)})"
    if kind.id in ("struct", "tuple"):
        names = [name or f"v{place + 1}" for place, (name, _) in enumerate(kind.children)]
        fields = (f"{identifier(name)} {inner(place)}" for place, name in enumerate(names))
        return f"STRUCT({', '.join(fields)})"
    if kind.id == "null" or (in_file and kind.id in _AS_TEXT):
        return "VARCHAR"
    if kind.id in _AS_TEXT or _AS_THEY_ARE.fullmatch(kind.id):
        return str(kind)
    raise FselError(
        f"The column {column!r} holds {kind}, which cannot be saved. Cast it, as with ::varchar."
    )


def _versions(store: Catalog, manifest: Manifest, text: str, name: str) -> dict[str, str]:
    """What the rows were made from. A table made from its former self inherits that one's inputs."""
    read = plan.entries_read(store, manifest, text)
    former = read.pop(name).inputs if name in read else {}
    return {other: entry.version for other, entry in read.items()} | former
