"""The role of each column of a table: label, group, time, category, number, date or none."""

from dataclasses import replace
from itertools import pairwise

import polars as pl

from fsel.formats.labelled.labels import PLAIN_LABEL_COLUMNS, only_column, which_column
from fsel.formats.labelled.rows import Shipped
from fsel.formats.row_numbers import Numbering, is_row_number, numbering_of_classes
from fsel.formats.table import TableRecipe, stacked_column
from fsel.formats.values.kinds import CATEGORY, DATE, NUMBER, kinds_of
from fsel.io.names import ID_COLUMNS, header_key
from fsel.io.records import LABEL_COLUMNS, Records
from fsel.runtime.errors import FselError, InputError
from fsel.runtime.progress import log
from fsel.spec.options.tables import TableOptions

_OFTEN_FEATURES = ("category", "categories", "topic", "topics", "tags")
_ID_KEYS = frozenset(map(header_key, ID_COLUMNS))


def label_name(table: Shipped, options: TableOptions, old: TableRecipe | None) -> str:
    """The column that the user or the other splits name; or the one named so; or the last."""
    header = table.records.header
    if given := table.label or (old.label if old else None):
        return header.names[header.require(given, (), "--label")]
    coordinates = ("x", "y") in pairwise(map(header_key, header.names))
    taken = {
        table.split_place,
        *(header.column([x]) for x in (*options.ignore, options.group, options.time) if x),
    }
    free = [place for place, name in enumerate(header.names) if name and place not in taken]
    keys = {header_key(header.names[place]) for place in free} - ({"y"} if coordinates else set())
    usual = [name for name in LABEL_COLUMNS if name in keys]
    place = only_column(header, usual, [x for x in PLAIN_LABEL_COLUMNS if x in keys], "--label")
    if not free:
        raise InputError(header.source, header.line, "a table needs a label and other columns.")
    if place is None:
        place = free[-1]
    elif place != free[-1] and header_key(header.names[place]) in _OFTEN_FEATURES:
        raise which_column(header, [place, free[-1]], "--label")
    if header_key(header.names[place]) != "label":
        log.info("The label is the column %r. Name another with --label.", header.names[place])
    return header.names[place]


def agreed_recipe(
    tables: list[Shipped],
    label: str,
    labels: pl.Series,
    options: TableOptions,
    old: TableRecipe | None,
) -> TableRecipe:
    """The recipe for all splits. The training rows decide it, and no option is passed over.

    `tables` have the rows of the first of train, dev and test that is being ingested, and
    `labels` are those rows'.
    """
    exact = not options.merge_spellings
    if old is None:
        new = _recipe(tables, label, labels, options)
        return replace(new, exact_categories=exact)
    if options.merge_spellings is not None and exact != old.exact_categories:
        raise _disagreement(options, "their categories' spellings")
    group = options.group or old.group
    if tables[0].splits[0] == "train" and old.ignore is not None:
        as_before = replace(
            options,
            group=group,
            categorical=options.categorical or old.categorical or (),
            numeric=options.numeric or old.numeric or (),
            ignore=options.ignore or old.ignore,
        )
        new = _recipe(tables, label, labels, as_before)
        old = replace(old, decimal=None, dates=None)
    else:
        forced = set(map(header_key, options.categorical))
        ignored = set(map(header_key, options.ignore))
        columns = {
            column: CATEGORY if header_key(column) in forced else kind
            for column, kind in old.columns.items()
            if header_key(column) not in ignored
        }
        kept = set(map(header_key, old.columns))
        columns |= {name: NUMBER for name in options.numeric if header_key(name) not in kept}
        new = replace(
            old, label=old.label if options.labels else label, group=group, columns=columns
        )
    if differing := _roles(old).items() ^ _roles(new).items():
        raise _disagreement(options, f"the column {min(differing)[0]!r}")
    return old


def _disagreement(options: TableOptions, what: str) -> FselError:
    return FselError(
        f"The other splits of {options.name!r} read {what} in another way. "
        f"Run `fsel remove {options.name}`, and ingest the train split first."
    )


def _roles(recipe: TableRecipe) -> dict[str, str]:
    roles = recipe.columns | {recipe.label: "label"}
    if recipe.group:
        roles[recipe.group] = "group"
    return {header_key(column): role for column, role in roles.items()}


def _recipe(
    tables: list[Shipped], label: str, labels: pl.Series, options: TableOptions
) -> TableRecipe:
    group, categorical, ignore = options.group, options.categorical, options.ignore
    first, header = tables[0].records, tables[0].records.header
    skipped = {tables[0].split_place, header.column([label]), header.column([group or label])}
    skipped |= {header.require(name, (), "--ignore") for name in ignore}
    if options.time:
        skipped.add(header.column([options.time]))
    numeric = {header.names[header.require(name, (), "--numeric")] for name in options.numeric}
    forced = {header.names[header.require(name, (), "--categorical")] for name in categorical}
    if both := numeric & forced:
        raise FselError(f"{min(both)!r} is in both --numeric and --categorical. Choose one.")
    names = [name for place, name in enumerate(header.names) if name and place not in skipped]
    records = [table.records for table in tables]
    columns = _kinds(records, labels, names, forced, numeric, first.categorical)
    if not columns:
        raise InputError(header.source, header.line, "a table needs a label and other columns.")
    return TableRecipe(
        task="table",
        label=label,
        group=group,
        columns=columns,
        weighting=None if set(columns.values()) == {CATEGORY} else "scale",
        categorical=list(categorical),
        ignore=list(ignore),
        numeric=list(options.numeric) or None,
    )


def _kinds(
    tables: list[Records],
    labels: pl.Series,
    names: list[str],
    forced: set[str],
    numeric: set[str],
    declared: frozenset[str],
) -> dict[str, str]:
    """A value of its own in every row tells nothing, but in a file sorted by class it would win."""
    columns = [stacked_column(tables, name) for name in names]
    lines = pl.concat(records.lines.cast(pl.Int64) for records in tables)
    kinds, left_out, in_runs = {}, [], []
    for name, cells, (kind, names_rows) in zip(
        names, columns, kinds_of(columns, lines), strict=True
    ):
        key = header_key(name)
        is_id = key in _ID_KEYS and (key != "index" or cells.n_unique() > len(cells) / 2)
        if key not in _ID_KEYS:
            is_id = names_rows or (kind == NUMBER and is_row_number(name, cells, lines))
        if name in forced or name in numeric:
            kinds[name] = CATEGORY if name in forced else NUMBER
        elif is_id:
            left_out.append(name)
        elif name in declared:
            kinds[name] = CATEGORY
        elif kind == NUMBER and _numbers_the_classes(name, cells, lines, labels):
            in_runs.append(name)
        else:
            kinds[name] = kind
    if left_out:
        note = "Left out, as they only name the rows: %s. Keep a measurement with --numeric."
        log.info(note, _some(left_out))
    if in_runs:
        log.info(
            "Left out, as they seem to number the rows one class after another, which would give "
            "the labels away: %s. Keep a measurement with --numeric.",
            _some(in_runs),
        )
    if dates := [name for name, kind in kinds.items() if kind == DATE]:
        log.info("Read as dates, in days since 1970: %s.", _some(dates))
    return kinds


def _numbers_the_classes(name: str, cells: pl.Series, lines: pl.Series, labels: pl.Series) -> bool:
    numbering = numbering_of_classes(cells, lines, labels)
    if numbering == Numbering.PERHAPS:
        raise FselError(
            f"The rows are sorted by {name!r}, and the labels come in runs along it. If it only "
            "numbers the rows, that gives the labels away: name it in --ignore. If it is a "
            "measurement, name it in --numeric."
        )
    return numbering == Numbering.YES


def _some(names: list[str]) -> str:
    listed = ", ".join(map(repr, names[:10]))
    return f"{listed} and {len(names) - 10:,} more columns" if names[10:] else listed
