"""The whole store as one DuckDB database file."""

from pathlib import Path

from fsel import sql
from fsel.runtime.errors import FselError
from fsel.runtime.files import replacing
from fsel.runtime.progress import progress
from fsel.spec.options.store import DatabaseOptions
from fsel.store import views
from fsel.store.catalog import NOT_UTF8, Catalog
from fsel.store.schema import TABLES


def write(store: Catalog, out: Path, options: DatabaseOptions) -> list[str]:
    """Return the names of the tables."""
    full = out.resolve().as_posix()
    if "?" in full or "\\" in full or NOT_UTF8.search(full):
        raise FselError(
            f"DuckDB cannot write to {full}. Give an --out whose path is UTF-8, without ? or \\."
        )
    if out.exists() and not options.replace:
        raise FselError(
            f"{out} exists, and may hold tables of your own. Add --replace to lose them."
        )
    if Path(f"{out}.wal").exists():
        raise FselError(
            f"{out} is open in a shell, or was not closed. Close it, or give another --out."
        )
    if not store.manifest().entries:
        raise FselError(f"{store.path} is empty. Ingest something first.")
    tables = ["sources", *TABLES]
    with replacing(out) as scratch:
        try:
            _copy(store, tables, scratch)
        finally:
            Path(f"{scratch}.wal").unlink(missing_ok=True)
    return tables


def _copy(store: Catalog, tables: list[str], file: Path) -> None:
    store.check(store.manifest(), thorough=True)
    with store.connect() as db:
        db.execute(f"attach {sql.literal(file)} as target")
        with progress("Copying tables", len(tables)) as advance:
            for table in tables:
                db.execute(f"create table target.{table} as from {table}")
                advance(1)
        db.execute("use target;" + views.comments("table") + sql.script(sql.MACROS + sql.DERIVED))
        # Spelt out, so that a failure to move the log into the file cannot pass in silence.
        db.execute("checkpoint target; use memory; detach target")
