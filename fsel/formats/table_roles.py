"""The role of each column of a table: label, group, category, number or none."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import polars as pl

from fsel.formats.table import TableRecipe, is_numeric
from fsel.io.names import ID_COLUMNS, Header, header_key
from fsel.io.records import LABEL_COLUMNS, Records
from fsel.runtime.errors import FselError, InputError
from fsel.runtime.progress import log
from fsel.spec.options.tables import TableOptions


def rows_of(
    records: Records, label: str, group: str | None = None, any_of: str | None = None
) -> pl.DataFrame:
    """`name`, `label` or `labels`, and maybe `group`."""
    labels = records.labels(records.header.require(label, (), "--label"), any_of)
    return pl.DataFrame({"name": records.names(), labels.name: labels, **records.groups(group)})


def agreed_recipe(records: Records, options: TableOptions, old: TableRecipe | None) -> TableRecipe:
    """The recipe for all splits. The training rows decide it, and no option is passed over."""
    if old is None:
        return _recipe(records, options.label, options.group, options.categorical, options.ignore)
    label, group = options.label or old.label, options.group or old.group
    if options.split == "train" and old.ignore is not None:
        categorical = options.categorical or old.categorical or ()
        new = _recipe(records, label, group, categorical, options.ignore or old.ignore)
    else:
        forced = set(map(header_key, options.categorical))
        ignored = set(map(header_key, options.ignore))
        columns = {
            column: "category" if header_key(column) in forced else kind
            for column, kind in old.columns.items()
            if header_key(column) not in ignored
        }
        new = replace(old, label=label, group=group, columns=columns)
    if differing := _roles(old).items() ^ _roles(new).items():
        raise FselError(
            f"The other splits of {options.name!r} read the column {min(differing)[0]!r} in another "
            f"way. Run `fsel remove {options.name}`, and ingest the train split first."
        )
    return old


def _roles(recipe: TableRecipe) -> dict[str, str]:
    roles = recipe.columns | {recipe.label: "label"}
    if recipe.group:
        roles[recipe.group] = "group"
    return {header_key(column): role for column, role in roles.items()}


def _recipe(
    records: Records,
    label: str | None,
    group: str | None,
    categorical: Sequence[str],
    ignore: Sequence[str],
) -> TableRecipe:
    header, names = records.header, records.header.names
    place = header.require(label, (), "--label") if label else _label_column(header)
    unwanted = [*ignore, *filter(None, [group])]
    skipped = {place, *(header.require(name, (), "--ignore") for name in unwanted)}
    forced = {header.require(name, (), "--categorical") for name in categorical}
    columns = {}
    for c, name in enumerate(names):
        if c in skipped or not name:
            continue
        header.column([name])  # refuses a name that two columns have
        numeric = c not in forced and is_numeric(records.text(c))
        if c not in forced and _names_rows(name, records.text(c), numeric):
            log.info("The column %r only names the rows, so it is left out.", name)
        else:
            columns[name] = "number" if numeric else "category"
    # With no header row, the first row's label comes again below, and its numbers become names.
    repeated = records.columns[place].dtype == pl.String and names[place] in records.text(place)
    numbers = pl.Series([name for name in columns if columns[name] == "number"], dtype=pl.String)
    if not columns or (repeated and (not label or is_numeric(numbers))):
        problem = "a table needs a header row, a label and other columns."
        raise InputError(header.source, header.line, problem)
    return TableRecipe(
        task="table",
        label=names[place],
        group=group,
        columns=columns,
        weighting="scale" if len(numbers) else None,
        categorical=list(categorical),
        ignore=list(ignore),
    )


def _label_column(header: Header) -> int:
    coordinates = ("x", "y") in pairwise(map(header_key, header.names))
    place = header.column([name for name in LABEL_COLUMNS if not (name == "y" and coordinates)])
    place = len(header.names) - 1 if place is None else place
    if header_key(header.names[place]) != "label":
        log.info("The label is the column %r. Name another with --label.", header.names[place])
    return place


def _names_rows(name: str, column: pl.Series, numeric: bool) -> bool:
    """A value of its own in every row tells nothing, but in a file sorted by class it would win."""
    if header_key(name) in map(header_key, ID_COLUMNS):
        return header_key(name) != "index" or column.n_unique() > len(column) / 2
    if len(column) < 10 or column.head(1000).is_duplicated().any():
        return False
    if numeric:
        return (column.cast(pl.Int64, strict=False).diff() == 1).sum() == len(column) - 1
    return column.is_unique().all()
