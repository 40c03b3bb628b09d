"""A table's columns as features: `Outlook=Sunny` for a category, and a number as it is."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import polars as pl

from fsel.dataset import Dataset
from fsel.features.cells import from_cells
from fsel.ingest.paths import Paths, expand
from fsel.ingest.records import Records, read_records
from fsel.ingest.sources import Tally
from fsel.ingest.spelling import one_spelling
from fsel.models.file import Model
from fsel.store.catalog import Catalog

MISSING = "?"
_NO_NUMBER = ["", MISSING, "na", "n/a", "#n/a", "nan", "null", "none", "-"]
_DECIMAL_COMMA = r"^[-+]?(\d*,(\d{1,2}|\d{4,})|0,\d+)$"  # cannot part thousands
_NUMBER = r"^[-+−(]?[$€£]?[\d.,'\s]*\d\.?([eE][-+]?\d+)?\s?[%)€]?$"  # however it is dressed


def is_numeric(column: pl.Series) -> bool:
    """Whether most values are numbers. The odd one out is then an error, not a category."""
    values = column.filter(~column.str.to_lowercase().is_in(_NO_NUMBER))
    return len(values) > 0 and values.str.contains(_NUMBER).sum() >= 0.75 * len(values)


def build(
    instances: pl.DataFrame, tables: list[Records], recipe: dict[str, Any], known: Iterable[str]
) -> Dataset:
    """`known` are features that exist already; a category takes their spelling."""
    for records in tables:
        _check_points(records, [c for c, kind in recipe["columns"].items() if kind == "number"])
    spellings = defaultdict(list)
    for existing in known:
        for column, spelling in _readings(existing):
            spellings[column].append(spelling)
    frames = []
    for name, kind in recipe["columns"].items():
        if kind == "number":
            value = pl.concat(_numbers(records, name) for records in tables)
            feature = value.is_null().replace_strict([True, False], [f"{name}={MISSING}", name])
        else:
            texts = pl.concat(records.named(name) for records in tables).replace("", MISSING)
            feature = f"{name}=" + one_spelling(texts, f"in {name!r}", spellings[name])
            value = pl.repeat(1.0, len(texts), eager=True)
        frame = pl.DataFrame({"feature": feature, "value": value.fill_null(1.0)})
        frames.append(frame.with_row_index("row").with_columns(attribute=pl.lit(name)))
    return from_cells(instances, pl.concat(frames), recipe)


def _readings(feature: str) -> list[tuple[str, str]]:
    """Each way to part a feature's name into a column and a value: either may hold a `=`."""
    return [(feature[:at], feature[at + 1 :]) for at, c in enumerate(f"{feature}=") if c == "="]


def featurise(store: Catalog, model: Model, inputs: Paths, encoding: str) -> Dataset:
    """New rows need only the columns that the model's features come from."""
    tables = [read_records(source, Tally()) for source in expand(inputs, encoding)]
    columns = model.recipe["columns"]
    starts = {column for name in model.names for column, _ in _readings(name)}
    used = {c: kind for c, kind in columns.items() if c in starts}
    instances = pl.concat(records.names() for records in tables).to_frame("name")
    return build(instances, tables, {"columns": used or columns}, model.names)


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
    texts = records.named(name).str.replace("−", "-")
    if texts.str.contains(_DECIMAL_COMMA).any() and not texts.str.contains(r"\.").any():
        texts = texts.str.replace(",", ".")
    missing, values = (
        texts.str.to_lowercase().is_in(_NO_NUMBER),
        texts.cast(pl.Float64, strict=False),
    )
    if (bad := ~missing & ~values.is_finite().fill_null(False)).any():
        problem = (
            f"{texts.filter(bad)[0]!r:.40} in {name!r} is not a plain number, without units or "
        )
        records.check(
            bad, f"{problem}thousands separators. Mend it, or name the column in --categorical."
        )
    return values.set(missing, None)
