"""`ingest table`: rows of categories, numbers and dates, as a dataset."""

from dataclasses import replace

import polars as pl

from fsel.formats.labelled import label_files
from fsel.formats.labelled.labels import label_column, settled
from fsel.formats.labelled.rows import (
    Shipped,
    joined,
    labelled_rows,
    read_tables,
    tables_by_split,
    with_times,
)
from fsel.formats.table import TableRecipe, build, respelt
from fsel.formats.table_roles import agreed_recipe, label_name
from fsel.ingest.direct import destination, learned_features
from fsel.io.layout import Expected
from fsel.io.line_counts import LineCounts
from fsel.io.paths import expand
from fsel.io.records import LABEL_COLUMNS, read_records
from fsel.spec.options.tables import TableOptions
from fsel.spec.results.ingested import IngestedDataset
from fsel.store.catalog import Catalog


def ingest(store: Catalog, options: TableOptions) -> IngestedDataset:
    line_counts = LineCounts()
    tables = _read(options, line_counts)
    target = destination(store, options.name, "table", tables, options.replace)
    others, stored = target.others, target.stored
    old = TableRecipe.from_json(others.recipe) if others else None
    options = replace(options, time=options.time or stored.reading.time)
    label = label_name(tables[0], options, old)
    group, frames = options.group or (old.group if old else None), []
    for number, table in enumerate(tables):
        place = table.records.header.require(table.label or label, (), "--label")
        tables[number], rows = labelled_rows(
            table, place, group, options, stored.classes, line_counts
        )
        frames.append(rows)
    rows, reading = settled(joined(frames), options, stored)
    rows, reading = with_times(rows, reading, tables, options, stored.reading)
    by_split = tables_by_split(tables)
    first = next(iter(by_split))
    labels = rows[label_column(rows)].filter(rows["split"] == first)
    recipe = agreed_recipe(by_split[first], label, labels, options, old)
    recipe = replace(recipe, reading=reading or None)
    known = learned_features(others).to_list() if others and "train" not in by_split else []
    new = []
    for split, own in by_split.items():
        records, instances = [table.records for table in own], rows.filter(pl.col.split == split)
        dataset = build(instances, records, recipe, known, options.decimal, options.dates)
        if split == "train":  # it alone says how numbers and dates are usually written
            recipe = TableRecipe.from_json(dataset.recipe)
        new.append(replace(dataset, recipe=recipe))
        known += dataset.names.to_list()
    if others and "train" in by_split:
        others = replace(others, features=respelt(others.features, recipe, new[0].names))
    return replace(target, others=others).save(store, new, reading, line_counts)


def _read(options: TableOptions, line_counts: LineCounts) -> list[Shipped]:
    inputs = expand(options.paths, options.encoding, line_counts=line_counts)
    inputs, labels = label_files.set_apart(inputs, options.labels, options.encoding)
    expected = Expected({"label": [options.label] if options.label else LABEL_COLUMNS})
    return read_tables(
        inputs, labels, options, lambda source: read_records(source, line_counts, expected, options)
    )
