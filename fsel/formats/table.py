"""A table's columns as features: `Outlook=Sunny` for a category, and a number as it is."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import field

import numpy as np
import polars as pl
import scipy.sparse as sp

from fsel.io.records import Records
from fsel.io.spelling import one_spelling
from fsel.linguistics import grams
from fsel.runtime.parallel import map_jobs
from fsel.spec.dataset import Dataset, check_size, is_binary, matrix
from fsel.spec.recipes import Recipe

MISSING = "?"
_NO_NUMBER = ["", MISSING, "na", "n/a", "#n/a", "nan", "null", "none", "-"]
_DECIMAL_COMMA = r"^[-+]?(\d*,(\d{1,2}|\d{4,})|0,\d+)$"  # cannot part thousands
_NUMBER = r"^[-+−(]?[$€£]?[\d.,'\s]*\d\.?([eE][-+]?\d+)?\s?[%)€]?$"  # however it is dressed


class TableRecipe(Recipe):
    label: str
    group: str | None
    columns: dict[str, str]  # each is a number or a category
    weighting: str | None = field()  # always stored
    categorical: list[str] | None = None  # the options that decided `columns`, if they are known
    ignore: list[str] | None = None


def is_numeric(column: pl.Series) -> bool:
    """Whether most values are numbers. The odd one out is then an error, not a category."""
    counted = column.alias("value").value_counts()
    counted = counted.filter(~pl.col.value.str.to_lowercase().is_in(_NO_NUMBER))
    numbers = counted.filter(pl.col.value.str.contains(_NUMBER))
    return len(counted) > 0 and 4 * numbers["count"].sum() >= 3 * counted["count"].sum()


def build(
    instances: pl.DataFrame, tables: list[Records], recipe: TableRecipe, known: Iterable[str]
) -> Dataset:
    """`known` are features that exist already; a category takes their spelling."""
    kinds = dict(sorted(recipe.columns.items()))
    check_size(len(instances) * len(kinds), 0, "Split the file.")
    for records in tables:
        _check_points(records, [name for name, kind in kinds.items() if kind == "number"])
    spellings = defaultdict(list)
    for existing in known:
        for column, spelling in readings(existing):
            spellings[column].append(spelling)
    jobs = [(tables, name, kind, spellings[name]) for name, kind in kinds.items()]
    names, places, values = zip(*map_jobs(_column, jobs), strict=True)
    described = pl.concat(names)
    features = described.unique("name", keep="first").sort("name")
    ranks = np.split(grams.in_name_order(described["name"])[1], np.cumsum([*map(len, names)])[:-1])
    indices = np.stack([own[each] for own, each in zip(ranks, places, strict=True)], axis=1).ravel()
    indptr = np.arange(len(instances) + 1) * len(kinds)
    x = sp.csr_array(
        (np.stack(values, axis=1).ravel(), indices, indptr), (len(instances), len(features))
    )
    x.sum_duplicates()
    x.eliminate_zeros()
    x = matrix(x.indptr, x.indices, len(features), None if is_binary(x) else x.data)
    return Dataset(x, instances, features, recipe)


def _column(
    tables: list[Records], name: str, kind: str, known: list[str]
) -> tuple[pl.DataFrame, np.ndarray, np.ndarray]:
    """A column's features; and for each row, which of them it has, and with what value."""
    if kind == "number":
        numbers = pl.concat(_numbers(records, name) for records in tables)
        [used], _, places = grams.distinct([numbers.is_null().to_numpy()])
        names = pl.Series([name, f"{name}={MISSING}"]).gather(used)
        values = numbers.fill_null(1).to_numpy()
    else:
        texts = pl.concat(records.named(name) for records in tables)
        texts = texts.replace("", MISSING) if (texts == "").any() else texts
        spelt, places = grams.in_name_order(one_spelling(texts, f"in {name!r}", known))
        names, values = f"{name}=" + spelt, np.broadcast_to(1.0, len(texts))
    return names.to_frame("name").with_columns(attribute=pl.lit(name)), places, values


def readings(feature: str) -> list[tuple[str, str]]:
    """Each way to part a feature's name into a column and a value: either may hold a `=`."""
    return [(feature[:at], feature[at + 1 :]) for at, c in enumerate(f"{feature}=") if c == "="]


def _check_points(records: Records, names: list[str]) -> None:
    """Beside a column with decimal commas, `1.200` may be either of two numbers."""
    columns = {n: records.named(n) for n in names}
    commas = (c for c in columns.values() if c.str.contains(",", literal=True).any())
    if any(column.str.contains(_DECIMAL_COMMA).any() for column in commas):
        for name, column in columns.items():
            records.check(
                column.str.contains(r"^[-+]?[1-9]\d{0,2}\.\d{3}$"),
                f"{name!r} seems to have thousands separators, as this table has decimal commas. "
                "Remove them.",
            )


def _numbers(records: Records, name: str) -> pl.Series:
    """A decimal comma is read where some value shows that it cannot part thousands."""
    texts = records.named(name)
    if (values := texts.cast(pl.Float64, strict=False)).is_finite().all(ignore_nulls=False):
        return values
    texts = texts.str.replace("−", "-", literal=True)
    if texts.str.contains(_DECIMAL_COMMA).any() and not texts.str.contains(r"\.").any():
        texts = texts.str.replace(",", ".")
    missing = texts.str.to_lowercase().is_in(_NO_NUMBER)
    values = texts.cast(pl.Float64, strict=False)
    if (bad := ~missing & ~values.is_finite().fill_null(False)).any():
        records.check(
            bad,
            f"{texts.filter(bad)[0]!r:.40} in {name!r} is not a plain number, without units or "
            "thousands separators. Mend it, or name the column in --categorical.",
        )
    return values.set(missing, None)
