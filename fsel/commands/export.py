"""`export`: a dataset as a matrix file with its names beside it, or the store as one database."""

import os
from pathlib import Path
from typing import Any

from fsel import sql
from fsel.runtime.errors import FselError, check_choice
from fsel.runtime.files import PathLike, beside, replacing
from fsel.runtime.progress import progress
from fsel.store import views
from fsel.store.catalog import NOT_UTF8, Catalog
from fsel.store.schema import TABLES

FORMATS = ("npz", "svmlight", "mtx", "parquet", "crfsuite", "duckdb")
_SUFFIXES = {".svm": "svmlight", ".libsvm": "svmlight", ".db": "duckdb"}


def export(
    store: Catalog,
    dataset: str | None = None,
    *,
    out: PathLike,
    format: str | None = None,
    features: object = None,
    replace: bool = False,
) -> dict[str, Any]:
    """Write `dataset` to `out`; or, in the format duckdb, the whole store.

    `features` keeps only these columns, in this order: a list of names, or a file with one a line.
    """
    suffix = Path(out).suffix.lower()
    format = format or _SUFFIXES.get(suffix, suffix[1:])
    check_choice("--format", format, FORMATS)
    # An earlier export may be written again, even if it has been ingested since.
    entries = store.manifest().entries.items()
    exports = [n for n, entry in entries if entry.params.get("ingested") == format and n != dataset]
    store.check_output(out, but=exports if beside(Path(out), "features").exists() else ())
    if format == "duckdb":
        if dataset or features is not None:
            raise FselError(
                "--format duckdb exports the whole store. Leave out the dataset's name."
            )
        return _database(store, Path(out), replace)
    if dataset is None:
        raise FselError(
            f"Name the dataset to export: fsel export DATASET --format {format} --out FILE."
        )
    from fsel.formats import matrix_files
    from fsel.store import datasets

    loaded = datasets.load(store, dataset)
    loaded = loaded if features is None else loaded.columns(_names(features))
    files = matrix_files.write(loaded, format, Path(out))
    rows, columns = loaded.x.shape
    return {
        "dataset": dataset,
        "format": format,
        "instances": rows,
        "features": columns,
        "files": files,
    }


def _names(features: Any) -> list[str]:
    from fsel.io.paths import single

    names = single(features).lines() if isinstance(features, str | os.PathLike) else features
    return list(dict.fromkeys(filter(None, map(str, names))))


def _database(store: Catalog, out: Path, replace: bool) -> dict[str, Any]:
    full = out.resolve().as_posix()
    if "?" in full or "\\" in full or NOT_UTF8.search(full):
        raise FselError(
            f"DuckDB cannot write to {full}. Give an --out whose path is UTF-8, without ? or \\."
        )
    if out.exists() and not replace:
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
    return {"format": "duckdb", "tables": tables, "files": [str(out)]}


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
