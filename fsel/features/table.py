"""The task of a table's rows: new rows get the features that the ingested ones have."""

from dataclasses import replace
from typing import NamedTuple

import polars as pl

from fsel.features.task import Labelled, NewInput, TaskCode
from fsel.formats.labelled.labels import as_learned
from fsel.formats.labelled.rows import held_out, joined, read_tables
from fsel.formats.table import TableRecipe, build, readings
from fsel.io.inputs import Input
from fsel.io.items import files
from fsel.io.layout import Expected
from fsel.io.line_counts import LineCounts
from fsel.io.names import UNNAMED
from fsel.io.paths import expand
from fsel.io.records import Records, read_records
from fsel.models.file import Model
from fsel.runtime.errors import InputError
from fsel.spec.dataset import Dataset
from fsel.spec.options.tables import LabelledRows
from fsel.spec.reading import PLAIN


class _Tables(NamedTuple):
    """Input that has been read already."""

    tables: list[Records]


def featurise(model: Model[TableRecipe], new: NewInput) -> Dataset:
    """New rows need only the columns that the model's features come from."""
    if isinstance(new.inputs, _Tables):
        tables = new.inputs.tables
    else:
        tables = [_read(source, model.recipe, new) for source in files(new.inputs, new.encoding)]
    columns = model.recipe.columns
    starts = {column for name in model.names for column, _ in readings(name)}
    used = {c: kind for c, kind in columns.items() if c in starts}
    instances = pl.concat(records.names() for records in tables).to_frame("name")
    return build(instances, tables, replace(model.recipe, columns=used or columns), model.names)


def read_labelled(model: Model[TableRecipe], new: NewInput) -> Labelled:
    recipe, label = model.recipe, new.label or model.recipe.label
    shipped = read_tables(
        expand(new.inputs, new.encoding),
        [],
        LabelledRows(new.inputs, label=label, group=recipe.group),
        lambda source: _read(source, recipe, new),
    )
    tables, frames = [table.records for table in held_out(shipped)], []
    for records in tables:
        place = records.header.require(label, (), "--label")
        frames.append(as_learned(records, place, recipe.reading or PLAIN, set(model.classes)))
    return Labelled(_Tables(tables), joined(frames))


def _read(source: Input, recipe: TableRecipe, new: NewInput) -> Records:
    """The first row is the header if it has any of the model's names."""
    names = [recipe.label, *recipe.columns]
    records = read_records(source, LineCounts(), Expected({"any": names}), new.layout)
    header = records.header
    if header.is_unnamed and not new.layout.columns and all(map(UNNAMED.fullmatch, names)):
        label, *others = (int(name.removeprefix("column")) for name in names)
        last = max(others)
        if label < last and len(header.names) < last:  # without the label, all have moved up
            problem = f"it has {len(header.names)} columns, and the training rows had more."
            raise InputError(source, None, f"{problem} Say which these are with --columns.")
    return records


TASK = TaskCode(TableRecipe, featurise, read_labelled=read_labelled)
