"""A dataset from a user's own query over the store."""

import polars as pl

from fsel.features.cells import from_cells
from fsel.features.task import NewInput, TaskCode
from fsel.io.items import files
from fsel.io.layout import Expected
from fsel.io.line_counts import LineCounts
from fsel.io.records import read_records
from fsel.models.file import Model
from fsel.runtime.errors import FselError, check_choice
from fsel.spec.dataset import Dataset
from fsel.spec.options.shared import SPLITS
from fsel.spec.options.store import SqlFeaturesOptions
from fsel.spec.recipes import Recipe
from fsel.spec.results.ingested import Built
from fsel.store import datasets, plan, query
from fsel.store.catalog import Catalog, check_name

_ROW = ("label", "split", "group")
_SHAPE = "a row per cell: instance, label and feature, and maybe value, split, group and attribute"


class SqlRecipe(Recipe):
    query: str
    valued: bool | None = None  # whether the query gives values


def build(store: Catalog, options: SqlFeaturesOptions) -> Built:
    name, sql = options.name, options.sql
    manifest = store.manifest()
    check_name(manifest, name, "dataset")
    cells = query.sql(store, sql).rename(str.lower)
    if missing := {"instance", "label", "feature"} - set(cells.columns):
        raise FselError(f"The query has no column {min(missing)!r}. It must give {_SHAPE}.")
    dataset = _dataset(cells, SqlRecipe(task="sql", query=sql, valued="value" in cells))
    inputs = plan.entries_read(store, manifest, sql)
    inputs.pop(name, None)
    return datasets.save(store, name, dataset, inputs)


def featurise(model: Model[SqlRecipe], new: NewInput) -> Dataset:
    """New cells, from tables with the columns instance, feature and maybe value."""
    frames = []
    expected = Expected({"instance": ["instance"], "feature": ["feature"]})
    for source in files(new.inputs, new.encoding):
        records = read_records(source, LineCounts(), expected, new.layout)
        valued = model.recipe.valued or records.header.column(["value"]) is not None
        names = ["instance", "feature", "value"] if valued else ["instance", "feature"]
        frames.append(pl.DataFrame({name: records.named(name) for name in names}))
    return _dataset(pl.concat(frames), model.recipe)


def _dataset(cells: pl.DataFrame, recipe: SqlRecipe) -> Dataset:
    described = [column for column in _ROW if column in cells]
    needed = ["instance", *described]
    if not len(cells) or any(cells[c].null_count() or cells[c].dtype.is_nested() for c in needed):
        raise FselError(f"There must be rows, each with a plain, non-null {', '.join(needed)}.")
    instances = (
        cells.select(needed).unique().sort("instance").cast(pl.String).rename({"instance": "name"})
    )
    if instances["name"].is_duplicated().any():
        shared = [column for column in instances.columns if column != "label"]
        instances = instances.group_by(shared, maintain_order=True).agg(
            labels=pl.col("label").sort()
        )
        if instances["name"].is_duplicated().any():
            raise FselError("An instance has two splits or two groups. Give each one.")
    instances = instances if "split" in instances else instances.with_columns(split=pl.lit("train"))
    for split in instances["split"].unique():
        check_choice("split", split, SPLITS)
    if any(cells[c].dtype.is_nested() for c in ("feature", "attribute", "value") if c in cells):
        raise FselError("The query gives a list where a cell needs one value. Use unnest().")
    if "label" in cells and cells["feature"].null_count() == len(cells):
        raise FselError("Every feature of the query is null.")
    texts = [column for column in ("instance", "feature", "attribute") if column in cells]
    cells = cells.filter(pl.col.feature.is_not_null()).with_columns(pl.col(texts).cast(pl.String))
    if "value" in cells:
        cells = cells.with_columns(pl.col.value.cast(pl.Float64, strict=False))
        if not cells["value"].is_finite().fill_null(False).all():
            raise FselError("Every value must be a finite number.")
    if "labels" in instances:  # a join gives each cell once per label
        cells = cells.drop("label").unique()
    rows = instances.select(instance="name").with_row_index("row")
    return from_cells(instances, cells.join(rows, "instance"), recipe)


TASK = TaskCode(SqlRecipe, featurise, build)
