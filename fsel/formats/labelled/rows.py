"""The tables that an ingest was given, with each row's split, label and group."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

import polars as pl

from fsel.formats.labelled import label_files
from fsel.formats.labelled.labels import label_cells
from fsel.formats.labelled.splits import (
    in_splits_of,
    scored_split,
    split_column,
    splits_in_column,
    splits_of_files,
)
from fsel.formats.values.times import times_in
from fsel.io.inputs import Input
from fsel.io.line_counts import LineCounts
from fsel.io.records import Records
from fsel.runtime.errors import FselError, InputError
from fsel.runtime.progress import log
from fsel.spec.options.shared import SPLITS
from fsel.spec.options.tables import LabelledFiles, LabelledRows, LabelValues, TimeColumn
from fsel.spec.reading import Reading
from fsel.spec.results.ingested import InSplits


@dataclass(frozen=True)
class Shipped:
    """One table, or all the files of a folder as a table."""

    records: Records
    splits: pl.Series  # each row's
    files: dict[str, list[Input]]  # what each split was read from
    label: str | None = None  # the name of the labels' column, if that is settled
    split_place: int | None = None  # the column that names the splits
    labels_are_folders: bool = False

    def only(self, keep: pl.Series) -> Shipped:
        return replace(self, records=self.records.only(keep), splits=self.splits.filter(keep))


def read_tables(
    inputs: list[Input],
    labels: list[Input],
    options: LabelledFiles,
    read: Callable[[Input], Records],
) -> list[Shipped]:
    """`read` each input, join the files of `labels` to it, and find its splits."""
    label = options.label if isinstance(options, LabelledRows) else None
    by_file = splits_of_files(inputs, options.split)
    pairs = label_files.paired(inputs, labels) if labels else None
    tables = []
    for place, source in enumerate(inputs):
        records, name = read(source), label
        if pairs:
            records, name = label_files.with_labels(records, pairs[place], label, options.time)
        splits = pl.repeat(by_file[place], len(records.lines), eager=True)
        table = in_splits(Shipped(records, splits, {}, name), options)
        tables.append(replace(table, files={split: [source] for split in table.splits.unique()}))
    return tables


def in_splits(table: Shipped, options: LabelledFiles) -> Shipped:
    """--split overrules a column of splits, which overrules the names of folders and files."""
    records, place, splits = table.records, None, table.splits
    if isinstance(options, LabelledRows):
        place = split_column(
            records, options.split_column, [table.label, options.group, options.time]
        )
    if options.split:
        _note_pooled(records, splits if place is None else records.text(place), options.split)
        splits = pl.repeat(options.split, len(splits), eager=True)
    elif place is not None:
        splits = splits_in_column(records, place)
    return replace(table, splits=splits, split_place=place)


def _note_pooled(records: Records, splits: pl.Series, split: str) -> None:
    if len(own := splits.unique().sort()) > 1:
        note = "%s has splits of its own (%s), and all of their rows are read as %s."
        log.warning(note, records.source, ", ".join(own[:3]), split)


def tables_by_split(tables: list[Shipped]) -> dict[str, list[Shipped]]:
    """The rows of each split that there is, those of train first."""
    found = {
        split: [table.only(table.splits == split) for table in tables if split in table.files]
        for split in SPLITS
    }
    return {split: own for split, own in found.items() if own}


def held_out(tables: list[Shipped]) -> list[Shipped]:
    """The rows to score a model on: of several splits, the test split, or else the dev split."""
    by_split = tables_by_split(tables)
    return by_split[scored_split(by_split)]


def fingerprints(tables: Sequence[Shipped]) -> tuple[dict[str, list[str]], list[Input]]:
    """The fingerprints of each split's files; and all those files."""
    known: dict[Input, str] = {}
    by_split: dict[str, list[str]] = {}
    for split in SPLITS:
        for source in (each for table in tables for each in table.files.get(split, ())):
            if source not in known:  # a pipe has another each time that it is asked
                known[source] = source.fingerprint
            by_split.setdefault(split, []).append(known[source])
    return by_split, list(known)


def labelled_rows(
    table: Shipped,
    place: int,
    group: str | None,
    options: LabelValues,
    classes: Collection[str],
    line_counts: LineCounts,
) -> tuple[Shipped, pl.DataFrame]:
    """The rows that have a label; and their `split`, `name`, `label` or `labels`, and `group`."""
    labels = label_cells(table.records, place, options, classes, line_counts)
    kept = table.only(labels.is_not_null())
    for split in sorted(table.files.keys() - set(kept.splits.unique())):
        problem = f"no row of the {split} split has a label. Leave it out, and use `fsel predict`."
        raise InputError(table.records.source, None, problem)
    rows = {"split": kept.splits, "name": kept.records.names(), labels.name: labels.drop_nulls()}
    return kept, pl.DataFrame(rows | kept.records.groups(group))


def with_times(
    rows: pl.DataFrame,
    reading: Reading,
    tables: Sequence[Shipped],
    options: TimeColumn,
    earlier: Reading,
) -> tuple[pl.DataFrame, Reading]:
    """The `rows` of `tables` with their `time`, if --time is given or the other splits had it."""
    if not (name := options.time or earlier.time):
        return rows, reading
    order, times = earlier.time_dates, []
    for table in tables:
        own = times_in(table.records, name, options.dates, order)
        order = order or own.order
        times.append(pl.Series(own.values))
    return rows.with_columns(time=pl.concat(times)), replace(reading, time=name, time_dates=order)


def joined(frames: Sequence[pl.DataFrame]) -> pl.DataFrame:
    if len({"label" in frame for frame in frames}) > 1:
        raise FselError(
            "Some of these files have one label a row and some have lists. Use --any-of."
        )
    return pl.concat(frames, how="diagonal")


def counted(splits: pl.Series) -> InSplits:
    return in_splits_of(dict(splits.value_counts().iter_rows()))
