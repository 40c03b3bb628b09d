"""`ingest table`: rows of categorical and numeric columns, as a dataset."""

from typing import Any

import polars as pl

from fsel.dataset import Dataset
from fsel.errors import InputError
from fsel.features.table import build, is_numeric
from fsel.ingest.direct import add_split
from fsel.ingest.inputs import Paths, expand
from fsel.ingest.records import LABEL_COLUMNS, Records, one_spelling, read_records
from fsel.ingest.sheets import ID_COLUMNS, header_key, spelling_key
from fsel.ingest.sources import Tally
from fsel.options import listed
from fsel.progress import log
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
    inputs, tally = expand(paths, encoding), Tally()

    def read(others: Dataset | None) -> Dataset:
        tables = [read_records(source, tally) for source in inputs]
        named = listed(categorical, "--categorical", str), listed(ignore, "--ignore", str)
        recipe = dict(others.recipe) if others else _recipe(tables[0], label, group, *named)
        frames = []
        for records in tables:
            labels = records.labels(records.sheet.require(recipe["label"], (), "--label"), any_of)
            frames.append(
                pl.DataFrame(
                    {
                        "name": records.names(),
                        labels.name: labels,
                        **records.groups(recipe["group"]),
                    }
                )
            )
        instances = pl.concat(frames)
        labels = one_spelling(instances[:, 1])
        if others and "label" in instances:
            labels = labels.replace(_as_before(labels, others.label_counts()["label"]))
        return build(
            instances.with_columns(labels), tables, recipe, others.names if others else None
        )

    return add_split(store, name, "table", split, inputs, replace, read) | tally.report()


def _as_before(labels: pl.Series, known: pl.Series) -> dict[str, str]:
    spelling = {spelling_key(name): name for name in known}
    return {name: spelling.get(spelling_key(name), name) for name in labels.unique()}


def _recipe(
    records: Records,
    label: str | None,
    group: str | None,
    categorical: list[str],
    ignore: list[str],
) -> dict[str, Any]:
    sheet = records.sheet
    header = sheet.header
    place = sheet.require(label, (), "--label") if label else sheet.column(LABEL_COLUMNS)
    if place is None:
        place = len(header) - 1
        log.info("The label is the last column, %r. Name another with --label.", header[place])
    skipped = {
        place,
        *(sheet.require(name, (), "--ignore") for name in [*ignore, *filter(None, [group])]),
    }
    forced = {sheet.require(name, (), "--categorical") for name in categorical}
    columns = {}
    for c, name in enumerate(header):
        if c in skipped or header_key(name) in map(header_key, ID_COLUMNS):
            continue
        sheet.column([name])  # refuses a name that two columns have
        column = records.text(c)
        # A value of its own in every row tells nothing, but in a file sorted by class it would win.
        counts_rows = (column.cast(pl.Int64, strict=False).diff().drop_nulls() == 1).sum() == len(
            column
        ) - 1
        numeric = c not in forced and is_numeric(column)
        if (
            len(column) > 9
            and c not in forced
            and (counts_rows if numeric else column.is_unique().all())
        ):
            log.info("The column %r only names the rows, so it is left out.", name)
        else:
            columns[name] = "number" if numeric else "category"
    unnamed = [
        name for name, kind in columns.items() if kind == "number" and is_numeric(pl.Series([name]))
    ]
    repeated = (
        header[place] in records.text(place) if records.columns[place].dtype == pl.String else False
    )
    if not columns or (repeated and (unnamed or not label)):
        raise InputError(
            sheet.source, sheet.rows[0][0], "a table needs a header row, a label and other columns."
        )
    weighting = "scale" if "number" in columns.values() else None
    return {
        "task": "table",
        "label": header[place],
        "group": group,
        "columns": columns,
        "weighting": weighting,
    }
