"""Telling whether a user's statements leave work behind that ends with the connection."""

from collections.abc import Callable

lazy from duckdb import DuckDBPyConnection, DuckDBPyRelation, Statement, token_type, tokenize

from fsel.runtime.errors import FselError
from fsel.runtime.progress import log

_CHANGES = {"CREATE", "INSERT", "UPDATE", "DELETE", "MERGE_INTO", "ALTER", "DROP"}
_OUTPUTS = {"SELECT", "COPY", "COPY_DATABASE", "EXPORT", "EXECUTE", "EXPLAIN", "PRAGMA"}
_HOW_TO_KEEP = "To keep a query's rows as a table of the store, give the query alone with --save."

# All that is in memory, with enough about each table to see it change.
_IN_MEMORY = """
    select * exclude (database_name) from (
        select database_name, table_name, temporary, table_oid, estimated_size, column_count
        from duckdb_tables()
        union all select database_name, view_name, true, view_oid, 0, 0 from duckdb_views()
    )
    where database_name in ('memory', 'temp')
"""


def kind_of(statement: Statement) -> str:
    """Such as SELECT or CREATE. Any statement with a PIVOT has the type MULTI."""
    if statement.type.name != "MULTI":
        return statement.type.name
    first = next(at for at, token in tokenize(statement.query) if token == token_type.keyword)
    start = statement.query.encode()[first:].decode().upper()
    return next((kind for kind in _CHANGES if start.startswith(kind)), "SELECT")


def run[Rows](db: DuckDBPyConnection, query: str, fetch: Callable[[Statement], Rows]) -> Rows:
    """Run the statements, the last one through `fetch`. A change that nothing uses is an error."""
    statements = db.extract_statements(query)
    kinds = list(map(kind_of, statements))
    last = max((at for at, kind in enumerate(kinds) if kind in _CHANGES | _OUTPUTS), default=0)
    unused = kinds[last] in _CHANGES
    forgotten = FselError(
        f"This {kinds[last].partition('_')[0]} would be forgotten when the command ends: SQL only "
        f"reads the store. {_HOW_TO_KEEP} `fsel remove` drops such a table."
    )
    if unused and "ATTACH" not in kinds:
        raise forgotten
    for at, statement in enumerate(statements):
        # A change that goes to an attached file lasts, and leaves the memory as it was.
        before = _in_memory(db) if unused and at == last else None
        if at == len(statements) - 1:
            rows = fetch(statement)
        else:
            db.execute(statement.query).fetchall()
        if before is not None and _in_memory(db) != before:
            raise forgotten
    if "CREATE" in kinds:
        _note_forgotten(db)
    return rows


def _note_forgotten(db: DuckDBPyConnection) -> None:
    """Name the tables that were made on the way, unless they were declared temporary."""
    if names := sorted(name for name, temporary, *_ in _in_memory(db) if not temporary):
        log.warning("Not kept after this command: %s. %s", ", ".join(names), _HOW_TO_KEEP)


def as_table(db: DuckDBPyConnection, statement: Statement) -> DuckDBPyRelation:
    """A query's rows, from running it exactly once."""
    db.execute(f"create temp table _fsel_result as {statement.query}").fetchall()
    return db.table("_fsel_result")


def _in_memory(db: DuckDBPyConnection) -> set[tuple]:
    return set(db.execute(_IN_MEMORY).fetchall())
