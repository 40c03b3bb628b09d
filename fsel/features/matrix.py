"""A dataset from a matrix that the user already has."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import scipy.sparse as sp

from fsel.features.task import Labelled, NewInput, TaskCode
from fsel.formats.labelled.labels import as_learned
from fsel.formats.labelled.rows import joined
from fsel.formats.labelled.splits import files_by_split
from fsel.formats.svmlight import SvmlightRecipe, as_labels, read_svmlight
from fsel.formats.values.cells import BadCell
from fsel.formats.values.times import read_times
from fsel.io.inputs import Input
from fsel.io.items import files
from fsel.io.line_counts import LineCounts
from fsel.io.paths import expand_rereadable
from fsel.models.file import Model
from fsel.runtime.errors import FselError, check_choice
from fsel.runtime.files import beside
from fsel.spec.dataset import Dataset, check_size, is_binary, matrix
from fsel.spec.options.shared import SPLITS
from fsel.spec.options.tables import LabelValues, MatrixOptions
from fsel.spec.reading import PLAIN
from fsel.spec.results.ingested import Built
from fsel.store import datasets
from fsel.store.catalog import Catalog, check_name


def build(store: Catalog, options: MatrixOptions) -> Built:
    name, labels, groups, splits = options.name, options.labels, options.groups, options.splits
    check_name(store.manifest(), name, "dataset")
    x = _checked(options.x)
    names = _texts("feature_names", options.feature_names, x.shape[1])
    if names.is_duplicated().any():
        raise FselError(f"Two columns are called {names.filter(names.is_duplicated())[0]!r}.")
    instances = pl.DataFrame({"name": _texts("instance_names", options.instance_names, x.shape[0])})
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
    if options.times is not None:
        instances = instances.with_columns(time=_times(_texts("times", options.times, x.shape[0])))
    dataset = Dataset(x, instances, names.to_frame("name"), SvmlightRecipe(task="matrix"))
    return datasets.save(store, name, dataset, {})


def featurise(model: Model[SvmlightRecipe], new: NewInput) -> Dataset:
    """New rows: a matrix with the training matrix's columns, or svmlight files."""
    inputs, recipe = new.inputs, model.recipe
    if new.layout.overrules:
        raise FselError(
            "This model reads svmlight files. Leave out --separator, --no-header and --columns."
        )
    if sp.issparse(inputs) or isinstance(inputs, np.ndarray):
        x = _checked(inputs)
        if x.shape[1] != model.about.columns:
            raise FselError(f"The model needs {model.about.columns} columns, not {x.shape[1]}.")
        instances, places = _texts("rows", None, x.shape[0]).to_frame("name"), model.columns
    else:
        x, tables = read_svmlight(sources := files(inputs), LineCounts())
        instances = pl.concat(records.names() for records in tables).to_frame("name")
        by_name = recipe.first_index is not None
        # An export numbers its columns afresh. A model of an export has learned those numbers.
        listed = beside(Path(sources[0].location), "features")
        own_indices = not by_name if recipe.own_indices is None else recipe.own_indices
        if own_indices and listed.is_file():
            names = Input(str(listed)).lines()
            if set(names) >= set(model.names):
                x.resize(x.shape[0], len(names) + 1)
                return Dataset(
                    x[:, 1:], instances, pl.DataFrame({"name": names}, {"name": str}), recipe
                )
        places = list(map(int, model.names)) if by_name else [c + 1 for c in model.columns]
        x.resize(x.shape[0], max(x.shape[1], max(places, default=0) + 1))
    return Dataset(
        x[:, places], instances, pl.DataFrame({"name": model.names}, {"name": str}), recipe
    )


def read_labelled(model: Model[SvmlightRecipe], new: NewInput) -> Labelled:
    sources, reading = expand_rereadable(new.inputs, new.encoding), model.recipe.reading or PLAIN
    if len(splits := files_by_split(sources, None)) > 1:
        raise FselError(
            f"These files are named for several splits ({', '.join(splits)}). "
            "Give only those of the one to score."
        )
    _, tables = read_svmlight(sources, LineCounts())
    labels = as_labels([records.named("label") for records in tables], LabelValues(), False)
    frames = [
        as_learned(records.with_columns({"label": own}), -1, reading, set(model.classes))
        for records, own in zip(tables, labels, strict=True)
    ]
    return Labelled(new.inputs, joined(frames))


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


def _times(cells: pl.Series) -> pl.Series:
    try:
        return pl.Series(read_times(cells).values)
    except BadCell as bad:
        problem = f"`times` has {cells[bad.row]!r:.40}."
        raise FselError(f"{problem} Give all dates, as in 2021-01-10, or all numbers.") from bad


def _texts(what: str, values: Any, length: int) -> pl.Series:
    if values is None:
        return pl.int_range(1, length + 1, eager=True).cast(pl.String)
    if len(values) != length or np.ndim(values) != 1:
        raise FselError(f"`{what}` must be a flat list of {length} values.")
    if any(value is None or value != value for value in values):
        raise FselError(f"`{what}` has missing values. Fill them in, or drop those rows.")
    return pl.Series([str(value) for value in values])


TASK = TaskCode(SvmlightRecipe, featurise, build, read_labelled)
