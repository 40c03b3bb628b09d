"""The task of a table's rows: new rows get the features that the ingested ones have."""

from dataclasses import replace

import polars as pl

from fsel.features.task import Labelled, NewInput, TaskCode
from fsel.formats.table import TableRecipe, build, readings
from fsel.formats.table_roles import rows_of
from fsel.io.layout import Expected
from fsel.io.line_counts import LineCounts
from fsel.io.paths import expand, expand_rereadable
from fsel.io.records import read_records
from fsel.models.file import Model
from fsel.spec.dataset import Dataset


def _expected(recipe: TableRecipe) -> Expected:
    """The first row is the header if it has any of the model's names."""
    return Expected({"any": [recipe.label, *recipe.columns]})


def featurise(model: Model[TableRecipe], new: NewInput) -> Dataset:
    """New rows need only the columns that the model's features come from."""
    tables = [
        read_records(source, LineCounts(), _expected(model.recipe))
        for source in expand(new.inputs, new.encoding)
    ]
    columns = model.recipe.columns
    starts = {column for name in model.names for column, _ in readings(name)}
    used = {c: kind for c, kind in columns.items() if c in starts}
    instances = pl.concat(records.names() for records in tables).to_frame("name")
    return build(instances, tables, replace(model.recipe, columns=used or columns), model.names)


def read_labelled(model: Model[TableRecipe], new: NewInput) -> Labelled:
    inputs, label = expand_rereadable(new.inputs, new.encoding), new.label or model.recipe.label
    truth = pl.concat(
        rows_of(read_records(each, LineCounts(), _expected(model.recipe)), label) for each in inputs
    )
    return Labelled(new.inputs, truth)


TASK = TaskCode(TableRecipe, featurise, read_labelled=read_labelled)
