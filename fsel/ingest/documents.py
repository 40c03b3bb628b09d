"""`ingest documents`: labelled texts."""

import polars as pl

from fsel.formats.documents import read_documents
from fsel.ingest.sources import Target
from fsel.io.line_counts import LineCounts
from fsel.io.paths import expand
from fsel.io.spelling import one_spelling
from fsel.spec.options.tables import DocumentsOptions
from fsel.spec.results.sources import DocumentFacts, IngestedDocuments
from fsel.store.catalog import Catalog


def ingest(store: Catalog, options: DocumentsOptions) -> IngestedDocuments:
    inputs, line_counts = expand(options.paths, options.encoding), LineCounts()
    target, split = Target(options.name, "documents", options.replace), options.split
    files = target.check_split(store, split, inputs)
    documents = read_documents(
        inputs, line_counts, options.text, options.label, options.group, options.any_of
    )
    labels = one_spelling(documents["label" if "label" in documents else "labels"])
    each_label = labels.explode().drop_nulls() if labels.dtype == pl.List else labels
    facts = DocumentFacts(
        documents=len(documents), labels=dict(sorted(each_label.value_counts().iter_rows()))
    )
    tables = {"documents": documents.with_columns(labels, split=pl.lit(split))}
    saved = target.save(store, split, tables, files, facts, line_counts)
    return IngestedDocuments(**saved, **facts, split=split)
