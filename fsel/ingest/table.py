"""`ingest table`: rows of categorical and numeric columns, as a dataset."""

import polars as pl

from fsel.formats.table import TableRecipe, build
from fsel.formats.table_roles import agreed_recipe, rows_of
from fsel.ingest.direct import add_split
from fsel.io.layout import Expected
from fsel.io.line_counts import LineCounts
from fsel.io.paths import expand
from fsel.io.records import LABEL_COLUMNS, read_records
from fsel.io.spelling import one_spelling
from fsel.spec.dataset import Dataset
from fsel.spec.options.tables import TableOptions
from fsel.spec.results.ingested import IngestedDataset
from fsel.store.catalog import Catalog


def ingest(store: Catalog, options: TableOptions) -> IngestedDataset:
    inputs, line_counts = expand(options.paths, options.encoding), LineCounts()

    def read(others: Dataset | None) -> Dataset:
        expected = Expected({"label": [options.label] if options.label else LABEL_COLUMNS})
        tables = [read_records(source, line_counts, expected) for source in inputs]
        old = TableRecipe.from_json(others.recipe) if others else None
        recipe = agreed_recipe(tables[0], options, old)
        instances = pl.concat(
            rows_of(records, recipe.label, recipe.group, options.any_of) for records in tables
        )
        known = others.label_counts()["label"] if others else ()
        instances = instances.with_columns(one_spelling(instances[:, 1], known=known))
        return build(instances, tables, recipe, others.names if others else ())

    built = add_split(store, options.name, "table", options.split, inputs, options.replace, read)
    return IngestedDataset(**built, **line_counts.report(), split=options.split)
