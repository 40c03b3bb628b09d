"""Whether each column of a table holds numbers, dates or categories, or only names its rows."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from fsel.formats.values.cells import LOOKS_LIKE_NUMBER, NO_VALUE, map_batches
from fsel.formats.values.dates import LOOKS_LIKE_DATE
from fsel.formats.values.numbers import plain_numbers

NUMBER, DATE, CATEGORY = "number", "date", "category"
MOST = 0.75  # of a column's values make it numbers or dates; the others are then errors
FEWEST_NAMED = 10  # rows; in fewer, values may all differ by chance


class Kind(NamedTuple):
    kind: str
    names_rows: bool  # each row has a category of its own, or the next number


def kinds_of(columns: Sequence[pl.Series], lines: pl.Series) -> list[Kind]:
    """`lines` has each row's line, to know a row number that skips the rows of other splits."""
    steps = np.diff(lines.to_numpy().astype(np.int64))
    return [kind for batch in map_batches(partial(_kinds, steps), columns) for kind in batch]


def _kinds(line_steps: np.ndarray, cells: pl.Series, places: range) -> list[Kind]:
    values = plain_numbers(cells, len(places))
    height, steps = values.shape[1], np.diff(values)
    next_file = line_steps < 0  # where the numbers may start again
    counts_up = ((steps == 1) | (steps == line_steps) | next_file).all(axis=1)
    counts_up &= (values[:, 0] == values[:, 0].round()) & (height >= FEWEST_NAMED)
    kinds = [Kind(NUMBER, bool(each)) for each in counts_up]
    is_unsure = np.isnan(values).mean(axis=1) > 1 - MOST
    if not is_unsure.any():
        return kinds
    value = pl.col.text.str.to_lowercase().is_in(NO_VALUE).not_()
    is_date = pl.col.text.str.contains(LOOKS_LIKE_DATE)
    is_number = pl.col.text.str.contains(LOOKS_LIKE_NUMBER) & ~is_date
    shares = (
        pl.DataFrame({"column": np.repeat(np.arange(len(places)), height), "text": cells})
        .filter(np.repeat(is_unsure, height))
        .group_by("column", "text")
        .len("rows")
        .with_columns(
            values=pl.col.rows * value, dates=pl.col.rows * is_date, numbers=pl.col.rows * is_number
        )
        .group_by("column")
        .agg(pl.col("values", "dates", "numbers").sum(), distinct=pl.len())
    )
    for column, filled, dates, numbers, distinct in shares.iter_rows():
        if filled and dates >= MOST * filled:
            kinds[column] = Kind(DATE, False)
        elif not filled or numbers < MOST * filled:
            kinds[column] = Kind(CATEGORY, distinct == height >= FEWEST_NAMED)
    return kinds
