"""A user's further columns, in a form that the views can join across parts and sources."""

import json
from itertools import count

import polars as pl

from fsel.runtime.progress import log
from fsel.store.schema import TABLES


def storable(table: str, frame: pl.DataFrame) -> pl.DataFrame:
    """`frame`, with names and types that are safe in SQL for the columns that `table` lacks."""
    if table not in TABLES or not TABLES[table].takes_further_columns:
        return frame
    own = TABLES[table].columns
    further = [name for name in frame.columns if name not in own]
    names = _distinct(further, {TABLES[table].owner, *own})
    return pl.DataFrame(
        [
            column if column.name in own else _plain(column).alias(names[column.name])
            for column in frame.iter_columns()
        ]
    )


def _distinct(names: list[str], reserved: set[str]) -> dict[str, str]:
    """SQL ignores letter case, and has no name that is empty or holds a NUL."""
    taken, renamed = set(reserved), {}
    in_use = reserved | {name.lower() for name in names}
    for name in names:
        new = name
        if not name or "\0" in name or name.lower() in taken:
            stem = name.replace("\0", "") or "column"
            numbered = (f"{stem}_{number}" for number in count(1))
            new = next(each for each in numbered if each.lower() not in in_use)
            log.info("The column %r is stored as %r, so that SQL can tell it apart.", name, new)
        taken.add(new.lower())
        in_use.add(new.lower())
        renamed[name] = new
    return renamed


def _plain(column: pl.Series) -> pl.Series:
    """As a boolean, a number or text: DuckDB can put any two of those in one column."""
    kind = column.dtype
    if kind in (pl.String, pl.Boolean):
        return column
    if kind.is_float():
        return column.cast(pl.Float64)
    if kind.is_integer():
        narrow = column.cast(pl.Int64, strict=False)
        return narrow if narrow.null_count() == column.null_count() else column.cast(pl.String)
    if kind.is_nested() or kind in (pl.Binary, pl.Duration, pl.Object):
        return pl.Series(list(map(_text, column.to_list())), dtype=pl.String)
    return column.cast(pl.String)


def _text(value: object) -> str | None:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return None if value is None else str(value)
