"""The whole store as one DuckDB database file."""

import os
import subprocess
import sys
from pathlib import Path

from fsel import sql
from fsel.runtime.errors import FselError
from fsel.runtime.files import replacing
from fsel.runtime.progress import progress
from fsel.spec.options.store import DatabaseOptions
from fsel.store import views
from fsel.store.catalog import NOT_UTF8, Catalog
from fsel.store.listings import LISTINGS
from fsel.store.manifest import Manifest
from fsel.store.schema import TABLES

OLDEST_READER = "v1.4.0"  # of DuckDB

_TRY_LOCK = """
import fcntl, sys
with open(sys.argv[1], "r+b") as file:
    try:
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        print("locked")
"""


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
    _check_closed(out)
    if not (manifest := store.manifest()).entries:
        raise FselError(f"{store.path} is empty. Ingest something first.")
    tables = [*LISTINGS, *TABLES, *manifest.saved()]
    with replacing(out) as scratch:
        try:
            _copy(store, manifest, tables, scratch)
        finally:
            Path(f"{scratch}.wal").unlink(missing_ok=True)
        _check_closed(out)  # the copy can take minutes
    return tables


def _check_closed(database: Path) -> None:
    """Whoever has it open would go on writing to the old file, and lose that work."""
    if Path(f"{database}.wal").exists() or (database.exists() and _is_locked(database)):
        raise FselError(
            f"{database} is open in a shell or program, or was not closed. Close it, or give "
            "another --out."
        )


def _is_locked(database: Path) -> bool:
    """Another process tries DuckDB's lock, since this one would not see its own, and drop it."""
    if os.name != "posix":  # Windows itself refuses to replace an open file
        return False
    command = [sys.executable, "-I", "-S", "-c", _TRY_LOCK, str(database)]
    return subprocess.run(command, capture_output=True).stdout.strip() == b"locked"


def _copy(store: Catalog, manifest: Manifest, tables: list[str], file: Path) -> None:
    with store.connect(manifest) as db:
        db.execute(f"attach {sql.literal(file)} as target (storage_version '{OLDEST_READER}')")
        with progress("Copying tables", len(tables)) as advance:
            for table in map(sql.identifier, tables):
                db.execute(f"create table target.{table} as from {table}")
                advance(1)
        db.execute("use target;" + views.comments("table") + sql.script(sql.FILES))
        db.execute(views.keyness_view(manifest))
        for name, entry in manifest.saved().items():
            db.execute(views.saved_comment(name, entry, "table"))
        # Spelt out, so that a failure to move the log into the file cannot pass in silence.
        db.execute("checkpoint target; use memory; detach target")
