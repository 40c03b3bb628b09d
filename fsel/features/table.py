"""The task of a table's rows: new rows get the features that the ingested ones have."""

from dataclasses import replace

import polars as pl

from fsel.features.task import Labelled, NewInput, TaskCode
from fsel.formats.labelled.labels import as_learned
from fsel.formats.labelled.rows import joined, note_pooled
from fsel.formats.labelled.splits import split_column
from fsel.formats.table import TableRecipe, build, readings
from fsel.io.inputs import Input
from fsel.io.layout import Expected
from fsel.io.line_counts import LineCounts
from fsel.io.names import UNNAMED, unnamed
from fsel.io.paths import expand, expand_rereadable
from fsel.io.records import Records, read_records
from fsel.models.file import Model
from fsel.runtime.errors import InputError
from fsel.spec.dataset import Dataset
from fsel.spec.reading import PLAIN


def featurise(model: Model[TableRecipe], new: NewInput) -> Dataset:
    """New rows need only the columns that the model's features come from."""
    tables = [_read(source, model.recipe, new) for source in expand(new.inputs, new.encoding)]
    columns = model.recipe.columns
    starts = {column for name in model.names for column, _ in readings(name)}
    used = {c: kind for c, kind in columns.items() if c in starts}
    instances = pl.concat(records.names() for records in tables).to_frame("name")
    return build(instances, tables, replace(model.recipe, columns=used or columns), model.names)


def read_labelled(model: Model[TableRecipe], new: NewInput) -> Labelled:
    recipe, frames = model.recipe, []
    for source in expand_rereadable(new.inputs, new.encoding):
        records = _read(source, recipe, new)
        place = records.header.require(new.label or recipe.label, (), "--label")
        if (splits := split_column(records, None, [recipe.label, *recipe.columns])) is not None:
            note_pooled(records, records.text(splits), "test")
        frames.append(as_learned(records, place, recipe.reading or PLAIN, set(model.classes)))
    return Labelled(new.inputs, joined(frames))


def _read(source: Input, recipe: TableRecipe, new: NewInput) -> Records:
    """The first row is the header if it has any of the model's names."""
    names = [recipe.label, *recipe.columns]
    records = read_records(source, LineCounts(), Expected({"any": names}), new.layout)
    header = records.header
    is_by_place = header.line is None and header.names[0] == unnamed(0) and not new.layout.columns
    if is_by_place and all(map(UNNAMED.fullmatch, names)):
        label, *others = (int(name.removeprefix("column")) for name in names)
        if label < max(others) > len(header.names):  # without the label, all have moved up
            problem = f"it has {len(header.names)} columns, and the training rows had more."
            raise InputError(source, None, f"{problem} Say which these are with --columns.")
    return records


TASK = TaskCode(TableRecipe, featurise, read_labelled=read_labelled)
