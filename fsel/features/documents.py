"""The labelled texts that a dataset is built from, and new ones that are read in the same way."""

from dataclasses import replace
from typing import NamedTuple

import polars as pl

from fsel.features.task import Labelled, NewInput
from fsel.formats.documents import (
    TEXT_COLUMNS,
    joined_texts,
    label_place,
    read_documents,
    text_places,
)
from fsel.formats.labelled.labels import (
    Stored,
    as_learned,
    label_cells,
    label_column,
    settled,
    spelt_as_in_training,
)
from fsel.formats.labelled.rows import held_out, joined
from fsel.formats.values.times import times_in
from fsel.io.inputs import Input
from fsel.io.layout import LayoutOptions
from fsel.io.line_counts import LineCounts
from fsel.io.names import Header, header_key
from fsel.io.records import Records
from fsel.runtime.errors import FselError, InputError
from fsel.runtime.progress import log
from fsel.spec.options.tables import DocumentRoles, DocumentsOptions, LabelValues
from fsel.spec.reading import PLAIN, Reading
from fsel.store import datasets
from fsel.store.catalog import Catalog
from fsel.store.documents import stored_in
from fsel.store.manifest import Entry
from fsel.store.schema import TABLES

_OWN = TABLES["documents"].columns


class Documents(NamedTuple):
    source: str
    entry: Entry
    rows: pl.DataFrame  # `name`, `split`, `text`, `label` or `labels`, and maybe `group`, `time`
    reading: Reading | None  # for the recipe


def stored_documents(store: Catalog, source: str | None, roles: DocumentRoles) -> Documents:
    """The documents of `source`, those of the test split last, labelled as `roles` says."""
    source = store.source_with(["documents"], source, "--documents", "fsel ingest documents PATH")
    entry = store.entry(source)
    table = datasets.read_table(store, source, entry, "documents")
    table = table.sort(pl.col.split == "test", maintain_order=True)
    rows = table.select(name for name in table.columns if name in _OWN)
    reading, values = stored_in(entry.pieces).reading, roles.only(LabelValues)
    if roles.group:
        groups = _as_records(source, table, roles.group, "--group").groups(roles.group)
        rows = rows.with_columns(**groups)
    if time := roles.time or reading.time:
        cells = _as_records(source, table, time, "--time")
        times = times_in(cells, time, roles.dates, reading.time_dates)
        rows = rows.with_columns(time=pl.Series(times.values))
    if roles.label or values != LabelValues():
        name = roles.label or label_column(table)
        rows, own = _relabelled(rows, _as_records(source, table, name, "--label"), values)
        reading = replace(own, text=reading.text, label=roles.label or reading.label)
    for column in {"label", "labels", "group"} & set(rows.columns):
        if rows[column].has_nulls():
            raise FselError(f"Only some splits of {source!r} have `{column}`. Ingest them alike.")
    return Documents(source, entry, spelt_as_in_training(rows, reading), reading or None)


def _relabelled(
    rows: pl.DataFrame, column: Records, values: LabelValues
) -> tuple[pl.DataFrame, Reading]:
    line_counts = LineCounts()
    labels = label_cells(column, 0, values, (), line_counts)
    if dropped := line_counts.dropped.total():
        log.info("%d documents have no label in that column, and are left out.", dropped)
    rows = rows.drop("label", "labels", strict=False).with_columns(labels)
    if (rows := rows.drop_nulls(labels.name)).is_empty():
        raise FselError("No document has a label in that column.")
    return settled(rows, values, Stored())


def _as_records(source: str, table: pl.DataFrame, name: str, flag: str) -> Records:
    """One stored column as text. Splits may spell its name in different ways."""
    # A user's column that is named like one of the table's own is stored with a number.
    keys = [header_key(name)]
    if name.lower() in (*_OWN, "source"):
        keys.insert(0, header_key(f"{name}_1"))
    for key in keys:
        if found := [column for column in table.iter_columns() if header_key(column.name) == key]:
            break
    else:
        names = ", ".join(repr(each) for each in table.columns[:20] if each != "text")
        raise FselError(f"{source!r} has no column {name!r} for {flag}. It has {names}.")
    if sum(column.count() for column in found) > len(table):  # no spellings, but several columns
        found = [column for column in found if column.name == name] or found[:1]
    cells = found[0]
    if cells.dtype != pl.List:
        texts = (pl.lit(column.cast(pl.String)) for column in found)
        cells = pl.select(pl.coalesce(texts).fill_null("")).to_series()
    lines = pl.repeat(None, len(table), dtype=pl.Int64, eager=True)
    return Records(Header(Input(source), [name, "rowid"]), [cells, table["name"]], lines)


def texts_in(records: Records, reading: Reading) -> pl.Series:
    """A table's texts, from the columns that a model was trained on if it has those."""
    header = records.header
    if header.column(reading.text or ()) is not None or "text" in map(header_key, header.names):
        return joined_texts(records, text_places(header, (), reading))
    if header.is_unnamed:
        problem = "no header says which column has the texts. Call it text, with --columns."
        raise InputError(records.source, None, problem)
    place = header.require(None, TEXT_COLUMNS)  # the first, since `predict` has no --text
    if sum(header_key(name) in TEXT_COLUMNS for name in header.names) > 1:
        note = "%s: the texts are the column %r. To read another, call it text."
        log.warning(note, records.source, header.names[place])
    return records.text(place)


def labelled_texts(new: NewInput, reading: Reading | None, classes: list[str]) -> Labelled:
    """The input of `score --model`, for a model with these `classes`."""
    reading = reading or PLAIN
    options = DocumentsOptions(
        new.inputs,
        encoding=new.encoding,
        text=new.text,
        label=new.label,
        **new.layout.only(LayoutOptions).as_keywords(),
    )
    frames = []
    for table in held_out(read_documents(options, LineCounts(), reading)):
        records, header = table.records, table.records.header
        label = label_place(header, table.label, reading)
        texts = joined_texts(records, text_places(header, options.text, reading))
        known = records.text(label).unique() if table.labels_are_folders else classes
        frames.append(as_learned(records, label, reading, set(known)).with_columns(text=texts))
    truth = joined(frames)
    return Labelled(truth["text"], truth)
