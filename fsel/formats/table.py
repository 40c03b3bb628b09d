"""A table's columns as features: `Outlook=Sunny` for a category, and a number as it is."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import field, replace

import numpy as np
import polars as pl
import scipy.sparse as sp

from fsel.formats.values.categories import MISSING, as_known, read_categories, spellings
from fsel.formats.values.cells import BadCell
from fsel.formats.values.dates import read_dates
from fsel.formats.values.kinds import CATEGORY, DATE, NUMBER
from fsel.formats.values.numbers import read_numbers
from fsel.io.records import Records, is_binary
from fsel.linguistics import grams
from fsel.runtime.errors import InputError
from fsel.spec import dataset
from fsel.spec.dataset import Dataset, check_size, matrix
from fsel.spec.reading import Reading
from fsel.spec.recipes import Recipe


class TableRecipe(Recipe):
    label: str
    group: str | None
    columns: dict[str, str]  # each is a number, a date or a category
    weighting: str | None = field()  # always stored
    categorical: list[str] | None = None  # the options that decided `columns`, if they are known
    ignore: list[str] | None = None
    numeric: list[str] | None = None
    exact_categories: bool = False  # whether `Red` and `red` are two; in format 1 they never are
    decimal: str | None = None  # the training rows' decimal mark and order of day and month,
    dates: str | None = None  # for new rows that do not show theirs
    reading: Reading | None = None


def build(
    instances: pl.DataFrame,
    tables: list[Records],
    recipe: TableRecipe,
    known: Iterable[str],
    decimal: str | None = None,
    dates: str | None = None,
) -> Dataset:
    """`known` are features that exist already. `decimal` and `dates` are the user's word.

    The dataset's recipe has the decimal mark and the order of dates that these rows were read by.
    """
    check_size(len(instances) * len(recipe.columns), 0, "Split the file.")
    named = {
        kind: sorted(name for name, own in recipe.columns.items() if own == kind)
        for kind in (NUMBER, DATE, CATEGORY)
    }
    measured = []
    for records in tables:
        numbers, recipe = _numbers(records, named[NUMBER], recipe, decimal)
        days, recipe = _days(records, named[DATE], recipe, dates)
        measured.append(np.concatenate([numbers, days]) if len(days) else numbers)
    values = np.concatenate(measured, axis=1) if measured[1:] else measured[0]
    columns, earlier = (
        [stacked_column(tables, name) for name in named[CATEGORY]],
        values_by_column(known),
    )
    if earlier and all(is_binary(records.source) for records in tables):
        columns = [
            _as_known(c, earlier.get(name, ()))
            for name, c in zip(named[CATEGORY], columns, strict=True)
        ]
    batches = read_categories(named[CATEGORY], columns, earlier, recipe.exact_categories)
    blocks = [_measured_features(named[NUMBER] + named[DATE], values)]
    blocks += [(batch.features, batch.places) for batch in batches]
    x, features = _assembled(blocks, values)
    return Dataset(x, instances, features, recipe)


def stacked_column(tables: Sequence[Records], name: str) -> pl.Series:
    columns = [records.named(name) for records in tables]
    return pl.concat(columns) if columns[1:] else columns[0]


def _as_known(cells: pl.Series, values: Iterable[str]) -> pl.Series:
    known = set(values)
    changes = {text: own for text in cells.unique() if (own := as_known(text, known)) != text}
    return cells.replace(changes) if changes else cells


def readings(feature: str) -> list[tuple[str, str]]:
    """Each way to part a feature's name into a column and a value: either may hold a `=`."""
    return [(feature[:at], feature[at + 1 :]) for at, c in enumerate(f"{feature}=") if c == "="]


def respelt(features: pl.DataFrame, recipe: TableRecipe, known: Iterable[str]) -> pl.DataFrame:
    """Features that were named before the training rows came, in the spelling of `known`."""
    earlier, names = values_by_column(known), []
    for name, column in features.select("name", "attribute").iter_rows():
        if recipe.columns[column] == CATEGORY:
            value = name.removeprefix(f"{column}=")
            spelt = spellings(column, {value: 1}, earlier[column], recipe.exact_categories)
            name = f"{column}={spelt.get(value, value)}"
        names.append(name)
    return features.with_columns(name=pl.Series(names, dtype=pl.String))


def values_by_column(features: Iterable[str]) -> dict[str, list[str]]:
    """For each column that these features may come from, their values."""
    values = defaultdict(list)
    for feature in features:
        for column, value in readings(feature):
            values[column].append(value)
    return values


def _numbers(
    records: Records, names: list[str], recipe: TableRecipe, given: str | None
) -> tuple[np.ndarray, TableRecipe]:
    if not names:
        return np.empty((0, len(records.lines))), recipe
    # Where a file stores numbers as numbers, they arrive with a point.
    is_typed = is_binary(records.source) or ".json" in records.source.path.suffix.lower()
    with _naming_the_cell(records, names):
        columns = [records.named(name) for name in names]
        values, decimal = read_numbers(columns, given, None if is_typed else recipe.decimal)
    return values, replace(recipe, decimal=recipe.decimal or decimal)


def _days(
    records: Records, names: list[str], recipe: TableRecipe, given: str | None
) -> tuple[np.ndarray, TableRecipe]:
    values = np.empty((len(names), len(records.lines)))
    with _naming_the_cell(records, names):
        for place, name in enumerate(names):
            values[place], order = read_dates(records.named(name), place, given, recipe.dates)
            if order and not recipe.dates:
                recipe = replace(recipe, dates=order)
    return values, recipe


@contextmanager
def _naming_the_cell(records: Records, names: list[str]) -> Iterator[None]:
    try:
        yield
    except BadCell as bad:
        name = names[bad.column]
        problem = f"{records.named(name)[bad.row]!r:.40} in {name!r} {bad.problem}"
        advice = "If the column holds codes, name it in --categorical."
        raise InputError(records.source, records.lines[bad.row], f"{problem} {advice}") from bad


def _measured_features(names: list[str], values: np.ndarray) -> tuple[pl.DataFrame, np.ndarray]:
    """A feature for each column, and `column=?` for its gaps, which become ones in `values`."""
    gaps = np.isnan(values)
    values[gaps] = 1
    is_used = np.stack([~gaps.all(axis=1), gaps.any(axis=1)], axis=1).ravel()
    both = [(name + end, name) for name in names for end in ("", f"={MISSING}")]
    features = pl.DataFrame(both, {"name": pl.String, "attribute": pl.String}, orient="row")
    firsts = np.cumsum(is_used, dtype=np.int32).reshape(-1, 2) - 1
    return features.filter(is_used), np.where(gaps, firsts[:, 1:], firsts[:, :1])


def _assembled(
    blocks: list[tuple[pl.DataFrame, np.ndarray]], values: np.ndarray
) -> tuple[sp.csr_array, pl.DataFrame]:
    """Each block has features, and which of them its columns' cells are. The first has `values`."""
    described = pl.concat(features for features, _ in blocks)
    features = described.unique("name", keep="first").sort("name")
    ends = np.cumsum([len(own) for own, _ in blocks])
    ranks = np.split(grams.in_name_order(described["name"])[1], ends[:-1])
    indices = np.concatenate([own[places] for own, (_, places) in zip(ranks, blocks, strict=True)])
    width, height = indices.shape
    data = np.ones((height, width))
    data[:, : len(values)] = values.T
    indptr = np.arange(height + 1, dtype=np.int32) * width
    x = sp.csr_array((data.ravel(), indices.T.ravel(), indptr), (height, len(features)))
    x.sum_duplicates()
    x.eliminate_zeros()
    values_if_any = None if dataset.is_binary(x) else x.data
    return matrix(x.indptr, x.indices, len(features), values_if_any), features
