"""`ingest svmlight`: a sparse matrix with labels, straight to a dataset."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from fsel.formats.labelled import label_files
from fsel.formats.labelled.labels import settled
from fsel.formats.labelled.rows import Shipped, joined, labelled_rows, read_tables, with_times
from fsel.formats.svmlight import SvmlightRecipe, as_labels, one_matrix, read_file
from fsel.ingest.direct import destination
from fsel.io.inputs import Input
from fsel.io.line_counts import LineCounts
from fsel.io.names import header_key
from fsel.io.paths import expand
from fsel.io.records import Records
from fsel.runtime.errors import FselError, InputError
from fsel.runtime.files import beside
from fsel.spec.dataset import Dataset, is_binary, matrix
from fsel.spec.options.tables import SvmlightOptions
from fsel.spec.results.ingested import IngestedDataset
from fsel.store.catalog import Catalog


def ingest(store: Catalog, options: SvmlightOptions) -> IngestedDataset:
    line_counts, matrices = LineCounts(), []
    inputs = expand(options.paths, line_counts=line_counts)
    inputs, labels = label_files.set_apart(inputs, options.labels, "utf-8")

    def read(source: Input) -> Records:
        x, records = read_file(source, line_counts)
        _check_labels(records, bool(labels))
        matrices.append(x)
        return records

    tables = read_tables(inputs, labels, options, read)
    target = destination(store, options.name, "svmlight", tables, options.replace)
    others, stored, frames = target.others, target.stored, []
    had_lists = others is not None and "labels" in others.instances
    time = options.time or stored.reading.time
    if time and any(table.records.header.column([time]) is None for table in tables):
        raise FselError(
            f"There is no column {time!r}. For svmlight files, --time names qid, or a column of "
            "the table that --labels gives."
        )
    group = "qid" if _have_qids(tables) and header_key(time or "") != "qid" else None
    cells = [table.records.columns[-1] for table in tables]
    for number, own in enumerate(as_labels(cells, options, had_lists)):
        table = tables[number]
        table = replace(table, records=table.records.with_columns({"label": own}))
        if own.dtype == pl.String and options.missing_labels != "drop":
            advice = "Label it, or give --missing-labels drop; for multi-label data, --any-of ','."
            table.records.check(own == "", f"this row has no label. {advice}")
        place = len(table.records.columns) - 1
        kept, rows = labelled_rows(table, place, group, options, stored.classes, line_counts)
        if len(rows) < len(own):
            is_kept = table.records.lines.is_in(kept.records.lines.implode())
            matrices[number] = matrices[number][is_kept.to_numpy()]
        tables[number] = kept
        frames.append(rows)
    rows, reading = settled(joined(frames), options, stored)
    rows, reading = with_times(rows, reading, tables, options, stored.reading)
    x = one_matrix(matrices)
    # Indices start at 1 unless 0 occurs. Features go by name, so the splits always agree.
    from_zero = others is not None and SvmlightRecipe.from_json(others.recipe).first_index == 0
    first = 0 if from_zero else int(x.indices.min(initial=1))
    values = None if is_binary(x) else x.data
    x = matrix(x.indptr, x.indices - first, x.shape[1] - first, values)
    if values is not None:
        x.eliminate_zeros()
    names = pl.int_range(first, first + x.shape[1], eager=True).cast(pl.String)
    exported = any(beside(Path(each.location), "features").exists() for each in inputs)
    recipe = SvmlightRecipe(
        task="matrix", first_index=first, own_indices=not exported, reading=reading or None
    )
    dataset = Dataset(x, rows, names.to_frame("name"), recipe)
    return target.save(store, [dataset], reading, line_counts)


def _check_labels(records: Records, are_elsewhere: bool) -> None:
    has_label = records.named("label") != ""
    if are_elsewhere:
        records.check(has_label, "this line has a label of its own. Leave out --labels.")
    elif not has_label.any():
        problem = "no line starts with a label. If the labels are in another file, give --labels."
        raise InputError(records.source, None, problem)


def _have_qids(tables: list[Shipped]) -> bool:
    qids = [table.records.named("qid") for table in tables]
    if not any((each != "").any() for each in qids):
        return False
    for table, own in zip(tables, qids, strict=True):
        table.records.check(own == "", "this row has no qid, and others have. Give it one.")
    return True
