"""`ingest table`: rows of categorical and numeric columns, as a dataset."""

from typing import Any

import polars as pl

from fsel.formats.table import build
from fsel.formats.table_roles import agreed_recipe, rows_of
from fsel.ingest.direct import add_split
from fsel.io.line_counts import LineCounts
from fsel.io.paths import Paths, expand
from fsel.io.records import read_records
from fsel.io.spelling import one_spelling
from fsel.spec.dataset import Dataset
from fsel.spec.options import listed
from fsel.store.catalog import Catalog


def ingest_table(
    store: Catalog,
    paths: Paths,
    *,
    name: str = "table",
    split: str = "train",
    label: str | None = None,
    group: str | None = None,
    any_of: str | None = None,
    categorical: object = None,
    ignore: object = None,
    replace: bool = False,
    encoding: str = "utf-8",
) -> dict[str, Any]:
    """Read CSV, TSV, JSON Lines or Parquet. The label is the column so named, or else the last."""
    inputs, line_counts = expand(paths, encoding), LineCounts()
    asked = {"label": label, "group": group}
    named = {"categorical": categorical, "ignore": ignore}

    def read(others: Dataset | None) -> Dataset:
        tables = [read_records(source, line_counts) for source in inputs]
        given = asked | {key: listed(value, f"--{key}", str) for key, value in named.items()}
        recipe = agreed_recipe(name, split, tables[0], given, others.recipe if others else None)
        instances = pl.concat(rows_of(records, recipe, any_of) for records in tables)
        known = others.label_counts()["label"] if others else ()
        instances = instances.with_columns(one_spelling(instances[:, 1], known=known))
        return build(instances, tables, recipe, others.names if others else ())

    return add_split(store, name, "table", split, inputs, replace, read) | line_counts.report()
