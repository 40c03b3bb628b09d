"""The task of a table's rows: new rows get the features that the ingested ones have."""

import polars as pl

from fsel.formats.table import build, readings
from fsel.io.line_counts import LineCounts
from fsel.io.paths import Paths, expand
from fsel.io.records import read_records
from fsel.models.file import Model
from fsel.spec.dataset import Dataset
from fsel.store.catalog import Catalog


def featurise(store: Catalog, model: Model, inputs: Paths, encoding: str) -> Dataset:
    """New rows need only the columns that the model's features come from."""
    tables = [read_records(source, LineCounts()) for source in expand(inputs, encoding)]
    columns = model.recipe["columns"]
    starts = {column for name in model.names for column, _ in readings(name)}
    used = {c: kind for c, kind in columns.items() if c in starts}
    instances = pl.concat(records.names() for records in tables).to_frame("name")
    return build(instances, tables, {"columns": used or columns}, model.names)
