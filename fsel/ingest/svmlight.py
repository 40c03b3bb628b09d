"""`ingest svmlight`: a sparse matrix with labels, straight to a dataset."""

from pathlib import Path
from typing import Any

import polars as pl

from fsel.formats.svmlight import (
    read_svmlight,
)
from fsel.ingest.direct import add_split
from fsel.io.line_counts import LineCounts
from fsel.io.paths import Paths, expand
from fsel.runtime.files import beside
from fsel.spec.dataset import Dataset, is_binary, matrix
from fsel.store.catalog import Catalog


def ingest_svmlight(
    store: Catalog,
    paths: Paths,
    *,
    name: str = "svmlight",
    split: str = "train",
    replace: bool = False,
) -> dict[str, Any]:
    """Read svmlight files as a dataset. A feature's name is its index in the file."""
    inputs, line_counts = expand(paths), LineCounts()

    def read(others: Dataset | None) -> Dataset:
        x, instances = read_svmlight(inputs, line_counts)
        # Indices start at 1 unless 0 occurs. Features go by name, so the splits always agree.
        first = min(int(x.indices.min(initial=1)), 1, others.recipe["first_index"] if others else 1)
        values = None if is_binary(x) else x.data
        x = matrix(x.indptr, x.indices - first, x.shape[1] - first, values)
        if values is not None:
            x.eliminate_zeros()
        names = pl.int_range(first, first + x.shape[1], eager=True).cast(pl.String)
        exported = any(beside(Path(each.location), "features").exists() for each in inputs)
        recipe = {"task": "matrix", "first_index": first, "own_indices": not exported}
        return Dataset(x, instances, names.to_frame("name"), recipe)

    return add_split(store, name, "svmlight", split, inputs, replace, read) | line_counts.report()
