"""A dataset from cells that name their features."""

import numpy as np
import polars as pl

from fsel.spec.dataset import Dataset, check_size, matrix
from fsel.spec.recipes import Recipe


def from_cells(instances: pl.DataFrame, cells: pl.DataFrame, recipe: Recipe) -> Dataset:
    """`cells` has `row` (a place in `instances`) and `feature`, and may have `value`, `attribute`.

    Columns are numbered in name order. Repeated cells are summed, or count once without values.
    """
    described = [pl.col.attribute] if "attribute" in cells else []
    features = cells.select(pl.col.feature.alias("name"), *described).unique("name").sort("name")
    check_size(len(cells), len(features), "Use fewer features.")
    numbered = features.select(feature="name", column=pl.int_range(pl.len(), dtype=pl.Int32))
    value = pl.col.value.sum().cast(pl.Float64) if "value" in cells else pl.lit(1.0)
    cells = cells.join(numbered, on="feature").group_by("row", "column").agg(value=value)
    cells = cells.filter(pl.col.value != 0).sort("row", "column")
    indptr = np.searchsorted(cells["row"].to_numpy(), np.arange(len(instances) + 1))
    values = None if (cells["value"] == 1).all() else cells["value"].to_numpy(writable=True)
    x = matrix(indptr, cells["column"].to_numpy(writable=True), len(features), values)
    return Dataset(x, instances, features, recipe)
