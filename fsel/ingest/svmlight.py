"""`ingest svmlight`: a sparse matrix with labels, straight to a dataset."""

from pathlib import Path

import polars as pl

from fsel.formats.svmlight import (
    read_svmlight,
)
from fsel.ingest.direct import add_split
from fsel.io.line_counts import LineCounts
from fsel.io.paths import expand
from fsel.runtime.files import beside
from fsel.spec.dataset import Dataset, is_binary, matrix
from fsel.spec.options.tables import SvmlightOptions
from fsel.spec.recipes import MatrixRecipe
from fsel.spec.results.ingested import IngestedDataset
from fsel.store.catalog import Catalog


def ingest(store: Catalog, options: SvmlightOptions) -> IngestedDataset:
    inputs, line_counts = expand(options.paths), LineCounts()

    def read(others: Dataset | None) -> Dataset:
        x, instances = read_svmlight(inputs, line_counts)
        # Indices start at 1 unless 0 occurs. Features go by name, so the splits always agree.
        from_zero = others is not None and MatrixRecipe.from_json(others.recipe).first_index == 0
        first = 0 if from_zero else int(x.indices.min(initial=1))
        values = None if is_binary(x) else x.data
        x = matrix(x.indptr, x.indices - first, x.shape[1] - first, values)
        if values is not None:
            x.eliminate_zeros()
        names = pl.int_range(first, first + x.shape[1], eager=True).cast(pl.String)
        exported = any(beside(Path(each.location), "features").exists() for each in inputs)
        recipe = MatrixRecipe(task="matrix", first_index=first, own_indices=not exported)
        return Dataset(x, instances, names.to_frame("name"), recipe)

    built = add_split(store, options.name, "svmlight", options.split, inputs, options.replace, read)
    return IngestedDataset(**built, **line_counts.report(), split=options.split)
