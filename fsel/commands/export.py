"""`export`: a dataset as a matrix file with its names beside it, or the store as one database."""

import os
from pathlib import Path
from typing import Any

from fsel.runtime.errors import FselError, check_choice
from fsel.runtime.files import PathLike, beside
from fsel.store.catalog import Catalog
from fsel.store.database import write_database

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
        return write_database(store, Path(out), replace)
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
