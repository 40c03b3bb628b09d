"""A dataset from a matrix that the user already has."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import scipy.sparse as sp

from fsel.io.inputs import Input
from fsel.io.line_counts import LineCounts
from fsel.io.paths import Paths, expand
from fsel.models.file import Model
from fsel.runtime.errors import FselError, check_choice
from fsel.runtime.files import beside
from fsel.spec.dataset import Dataset, check_size, is_binary, matrix
from fsel.spec.options import SPLITS
from fsel.store import datasets
from fsel.store.catalog import Catalog, check_name


def features_matrix(
    store: Catalog,
    x: Any,
    labels: Sequence[Any],
    *,
    name: str = "matrix",
    feature_names: Sequence[str] | None = None,
    instance_names: Sequence[str] | None = None,
    groups: Sequence[Any] | None = None,
    splits: Sequence[str] | None = None,
) -> dict[str, Any]:
    """Store a SciPy sparse matrix or a NumPy array as a dataset.

    A label is a value, or a list of values in a multi-label task. Columns keep their order, and
    without names are numbered from 1, as in svmlight files. Rows of one group share a fold.
    """
    check_name(store.manifest(), name, "dataset")
    x = _checked(x)
    names = _texts("feature_names", feature_names, x.shape[1])
    if names.is_duplicated().any():
        raise FselError(f"Two columns are called {names.filter(names.is_duplicated())[0]!r}.")
    instances = pl.DataFrame({"name": _texts("instance_names", instance_names, x.shape[0])})
    instances = instances.with_columns(split=pl.lit("train"))
    if len(labels) == x.shape[0] and isinstance(next(iter(labels)), list | tuple | set):
        sets = [sorted(set(map(str, each))) for each in labels]
        instances = instances.with_columns(labels=pl.Series(sets, dtype=pl.List(pl.String)))
    else:
        instances = instances.with_columns(label=_texts("labels", labels, x.shape[0]))
    if groups is not None:
        instances = instances.with_columns(group=_texts("groups", groups, x.shape[0]))
    if splits is not None:
        instances = instances.with_columns(split=_texts("splits", splits, x.shape[0]))
        for split in instances["split"].unique():
            check_choice("split", split, SPLITS)
    dataset = Dataset(x, instances, names.to_frame("name"), {"task": "matrix"})
    return datasets.save(store, name, dataset, {})


def featurise(store: Catalog, model: Model, inputs: Paths, encoding: str) -> Dataset:
    """New rows: a matrix with the training matrix's columns, or svmlight files."""
    if sp.issparse(inputs) or isinstance(inputs, np.ndarray):
        x = _checked(inputs)
        if x.shape[1] != model.about["columns"]:
            raise FselError(f"The model needs {model.about['columns']} columns, not {x.shape[1]}.")
        instances, places = _texts("rows", None, x.shape[0]).to_frame("name"), model.columns
    else:
        from fsel.formats.svmlight import read_svmlight

        x, instances = read_svmlight(sources := expand(inputs), LineCounts())
        by_name = "first_index" in model.recipe
        # An export numbers its columns afresh. A model of an export has learned those numbers.
        listed = beside(Path(sources[0].location), "features")
        if model.recipe.get("own_indices", not by_name) and listed.is_file():
            names = Input(str(listed)).lines()
            if set(names) >= set(model.names):
                x.resize(x.shape[0], len(names) + 1)
                return Dataset(x[:, 1:], instances, pl.DataFrame({"name": names}, {"name": str}))
        places = list(map(int, model.names)) if by_name else [c + 1 for c in model.columns]
        x.resize(x.shape[0], max(x.shape[1], max(places, default=0) + 1))
    return Dataset(x[:, places], instances, pl.DataFrame({"name": model.names}, {"name": str}))


def _checked(x: Any) -> sp.csr_array:
    if len(np.shape(x)) != 2 or not np.shape(x)[0]:
        raise FselError("Give a matrix with a row for each instance and a column for each feature.")
    x = sp.csr_array(x, dtype=np.float64, copy=True)
    x.sum_duplicates()
    x.eliminate_zeros()
    check_size(x.nnz, x.shape[1], "Give fewer rows or columns.")
    if not np.isfinite(x.data).all():
        raise FselError("The matrix holds NaN or infinity. Fill in or drop those cells.")
    return matrix(x.indptr, x.indices, x.shape[1], None if is_binary(x) else x.data)


def _texts(what: str, values: Any, length: int) -> pl.Series:
    if values is None:
        return pl.int_range(1, length + 1, eager=True).cast(pl.String)
    if len(values) != length or np.ndim(values) != 1:
        raise FselError(f"`{what}` must be a flat list of {length} values.")
    if any(value is None or value != value for value in values):
        raise FselError(f"`{what}` has missing values. Fill them in, or drop those rows.")
    return pl.Series([str(value) for value in values])
