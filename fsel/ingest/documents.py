"""`ingest documents`: labelled texts."""

import re
from dataclasses import replace

import polars as pl

from fsel.formats.documents import joined_texts, label_place, read_documents, text_places
from fsel.formats.labelled.labels import Stored, label_column, settled
from fsel.formats.labelled.rows import (
    Shipped,
    counted,
    fingerprints,
    joined,
    labelled_rows,
    with_times,
)
from fsel.ingest.sources import NewPiece, Target
from fsel.io.line_counts import LineCounts
from fsel.io.names import ID_COLUMNS, header_key, numbered_names
from fsel.io.spelling import value_counts
from fsel.runtime.errors import InputError
from fsel.runtime.progress import log
from fsel.spec.options.tables import DocumentsOptions, LabelValues
from fsel.spec.reading import Reading
from fsel.spec.results.sources import DocumentFacts, IngestedDocuments
from fsel.store.catalog import Catalog
from fsel.store.columns import storable
from fsel.store.documents import stored_in
from fsel.store.schema import TABLES

_OWN = TABLES["documents"].columns
_POLARS_PATTERN = re.compile(r"\*|\^.*\$", re.S)  # a name that Polars takes for several columns
_NUMBER = r"^-?(0|[1-9]\d{0,14})(\.\d{1,17})?$"  # and no code, such as 007


def ingest(store: Catalog, options: DocumentsOptions) -> IngestedDocuments:
    target, line_counts = Target(options.name, "documents", options.replace), LineCounts()
    old = target.kept(store.manifest(), {})
    tables = read_documents(options, line_counts, stored_in(old.pieces if old else {}).reading)
    files, inputs = fingerprints(tables)
    stored = stored_in(target.other_splits(store, files, inputs))
    values = options.only(LabelValues)
    if tables[0].labels_are_folders:  # their names are meant, whatever they look like
        values = replace(values, as_classes=True, missing_labels="keep")
    options = replace(options, time=options.time or stored.reading.time)
    kept, frames = zip(
        *(_rows(each, options, values, stored, line_counts) for each in tables), strict=True
    )
    documents, reading = settled(joined(frames), values, stored)
    # The times are only checked here. Their column is stored as it is written, like any other.
    _, reading = with_times(documents, reading, kept, options, stored.reading)
    documents = storable("documents", pl.DataFrame(list(map(_typed, documents.iter_columns()))))
    text, label = list(options.text) or stored.reading.text, options.label or stored.reading.label
    reading = replace(reading, text=text, label=label)
    pieces = {}
    for split, own_files in files.items():
        rows = documents.filter(pl.col.split == split) if len(files) > 1 else documents
        pieces[split] = NewPiece({"documents": rows}, own_files, _facts(rows, reading))
    saved = target.save_all(store, pieces, line_counts)
    return IngestedDocuments(**saved, **_facts(documents, reading), **counted(documents["split"]))


def _rows(
    table: Shipped,
    options: DocumentsOptions,
    values: LabelValues,
    stored: Stored,
    line_counts: LineCounts,
) -> tuple[Shipped, pl.DataFrame]:
    """The rows that have a label; and their columns of `documents`, followed by their others."""
    header = table.records.header
    label = label_place(header, table.label, stored.reading)
    texts = text_places(header, options.text, stored.reading)
    table, rows = labelled_rows(table, label, options.group, values, stored.classes, line_counts)
    columns = {**rows.to_dict(), "text": joined_texts(table.records, texts)}
    is_empty = columns["text"] == ""
    if is_empty.all():
        raise InputError(header.source, None, "every text is empty. Name their column with --text.")
    if is_empty.any():
        note = "Empty texts are kept as documents, such as %s (%d in all)."
        log.info(note, rows["name"].filter(is_empty)[0], is_empty.sum())
    used = {*texts, header.column(ID_COLUMNS), None if options.split else table.split_place}
    if header_key(header.names[label]) in _OWN and not (
        values.bins or values.cuts or stored.reading.cuts
    ):
        used.add(label)
    if options.group and header_key(options.group) == "group":
        used.add(header.column(["group"]))
    if options.time:
        used.discard(header.column([options.time]))
    for place, name in enumerate(header.names):
        cells = table.records.columns[place]
        if place not in used and (name or cells.n_unique() > 1):
            columns[_free_name(name, columns, header.names)] = cells
    return table, storable("documents", pl.DataFrame(columns))


def _free_name(name: str, columns: dict[str, pl.Series], names: list[str]) -> str:
    """`name`, unless it would be taken for a column that has a role, or for another."""
    if name and name not in _OWN and name not in columns and not _POLARS_PATTERN.fullmatch(name):
        return name
    numbered = numbered_names(name or "column")
    new = next(each for each in numbered if each not in columns and each not in names)
    log.info("The column %r is stored as %r, so that SQL can tell it apart.", name, new)
    return new


def _typed(column: pl.Series) -> pl.Series:
    """A further column has NULL for an empty cell, and numbers if no two cells become one."""
    if column.name in _OWN or column.dtype != pl.String:
        return column
    column = column.replace("", None)
    if column.null_count() == len(column) or not column.str.contains(_NUMBER).all():
        return column
    has_point = column.str.contains(".", literal=True).any()
    numbers = column.cast(pl.Float64 if has_point else pl.Int64)
    return numbers if numbers.n_unique() == column.n_unique() else column


def _facts(documents: pl.DataFrame, reading: Reading) -> DocumentFacts:
    labels = dict(sorted(value_counts(documents[label_column(documents)]).items()))
    return DocumentFacts(documents=len(documents), labels=labels, reading=reading or None)
