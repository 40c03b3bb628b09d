"""`ingest documents`: labelled texts."""

from typing import Any

import polars as pl

from fsel.formats.documents import read_documents
from fsel.ingest.sources import Target
from fsel.io.line_counts import LineCounts
from fsel.io.paths import Paths, expand
from fsel.io.spelling import one_spelling
from fsel.store.catalog import Catalog


def ingest_documents(
    store: Catalog,
    paths: Paths,
    *,
    name: str = "documents",
    split: str = "train",
    text: str | None = None,
    label: str | None = None,
    group: str | None = None,
    any_of: str | None = None,
    replace: bool = False,
    encoding: str = "utf-8",
) -> dict[str, Any]:
    """Read a folder per class, or CSV, TSV, JSON Lines or Parquet with text and label columns.

    A document has several labels where its label cell is a list, or is parted by `any_of`.
    """
    inputs, line_counts, target = (
        expand(paths, encoding),
        LineCounts(),
        Target(name, "documents", replace),
    )
    files = target.check_split(store, split, inputs)
    documents = read_documents(inputs, line_counts, text, label, group, any_of)
    documents = documents.with_columns(split=pl.lit(split))
    labels = one_spelling(documents["label" if "label" in documents else "labels"])
    counts = labels.explode().drop_nulls() if labels.dtype == pl.List else labels
    facts = {"documents": len(documents), "labels": dict(sorted(counts.value_counts().iter_rows()))}
    tables_out = {"documents": documents.with_columns(labels)}
    return target.save(store, split, tables_out, files, facts, line_counts) | {"split": split}
